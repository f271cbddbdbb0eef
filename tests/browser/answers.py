"""Answering the exercises of a built page, for the tests and the benchmark of checks."""

import ast
import json
import runpy
from pathlib import Path

from playwright.sync_api import expect

from lib.course.comparing import plain, shown
from lib.course.exercises import declared_by
from lib.course.notebooks import imports
from tests.browser.driver import wait_until

ATTEMPTS = Path(__file__).parents[1] / "course" / "attempts"
# Types an answer, presses Check, and times the wait for the verdict.
CHECK = """async (form, text) => {
  work.update(JSON.parse(form.dataset.exercise).key, { answer: text });
  const [reply, start] = [form.querySelector("[role=status]"), performance.now()];
  form.requestSubmit();
  await new Promise((done) => {
    const observer = new MutationObserver(() => reply.querySelector("b") && done());
    observer.observe(reply, { childList: true });
  });
  return [reply.textContent, performance.now() - start];
}"""


def check(section, text):
    """Answer as a reader does, and give the reply."""
    section.get_by_role("textbox").fill(text)
    section.get_by_role("button", name="Check").click()
    status = section.get_by_role("status")
    wait_until(status, "status => status.querySelector('b')")
    expect(status.locator("b")).to_be_visible()
    return status.text_content()


def exercises_on(page):
    """Each checked exercise's section, and what its form says of it."""
    sections = page.locator("section.exercise:has(form.answer)").all()
    return [(s, json.loads(s.locator("form").get_attribute("data-exercise"))) for s in sections]


def printed_solution(section):
    fold = section.locator("details", has=section.page.locator("summary", has_text="Solution"))
    return "\n".join(fold.locator(".highlight-python pre").all_text_contents()).strip()


def declared_mistake(form):
    """The words for the first mistake, and an answer that makes it."""
    name, declaration = form["name"], form["declaration"]
    why, mistake = next(iter(declared_by(declaration)[name].mistakes.items()))
    if not form["is_code"]:
        return why, shown(plain(mistake))
    return why, f"{declaration}\n{name} = __exercises__[{name!r}].mistakes[{why!r}]"


def attempts(chapter, form):
    """The label, the due status and the text of each answer in tests/course/attempts."""
    path, name = ATTEMPTS / f"chapter_{chapter.stem[:2]}.py", form["name"]
    body = ast.parse(path.read_text("utf-8")).body
    # An attempt that needs more than NumPy then fails alone, with a NameError.
    lines = [f"try: {ast.unparse(line)}\nexcept ImportError: pass" for _, line in imports(body)]
    lines += [ast.unparse(s) for s in body if not isinstance(s, ast.Import | ast.ImportFrom)]
    lists = runpy.run_path(path)
    for kind in "RIGHT", "WRONG":
        for i, answer in enumerate(lists[kind][name]):
            if form["is_code"]:
                text = "\n".join([*lines, f"{name} = {kind}[{name!r}][{i}]"])
                yield getattr(answer, "__name__", str(i)), kind.lower(), text
            else:
                text = repr(answer) if type(answer) is float else shown(plain(answer))  # unrounded
                yield text, kind.lower(), text
