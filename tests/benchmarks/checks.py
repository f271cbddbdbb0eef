"""Time the exercises of the built book, from Check to verdict, in Chromium.

    python -m tests.benchmarks.checks [CHAPTER ...]

The first check of a page starts from an empty cache. The others are each exercise's printed
solution, and then the right and wrong answers in tests/course/attempts.
"""

import sys
from statistics import median

from tests.browser import answers, driver

AIM = 300  # milliseconds


def measure(browser, server, chapter):
    """Print a line for each exercise, and give the first check's time and those of the others."""
    first, later = None, []
    with browser.new_page() as page:
        page.goto(driver.address(server.home, driver.built(chapter.name)))
        driver.wait_until_ready(page)
        for section, form in answers.exercises_on(page):
            box, solution = section.locator("form"), answers.printed_solution(section)
            first = first or box.evaluate(answers.CHECK, solution)[1]
            times = {"solution": box.evaluate(answers.CHECK, solution)[1]}
            for label, status, text in answers.attempts(chapter, form):
                reply, time = box.evaluate(answers.CHECK, text)
                if "NameError" not in reply and "ModuleNotFoundError" not in reply:
                    times[f"{label} ({status})"] = time
            later += times.values()
            slow = ", ".join(f"{label} {time:.0f}" for label, time in times.items() if time > AIM)
            figures = f"{first:6.0f}{times['solution']:9.0f}{median(times.values()):8.0f}"
            print(f"{chapter.stem[:2]} {form['name']:22}{figures}  {slow}", flush=True)
    return first, later


def main():
    chapters = list(map(driver.source_of, sys.argv[1:])) or driver.CHAPTERS
    print(f"{'Milliseconds':25} first solution  median  over {AIM}")
    with driver.chromium() as browser, driver.served(driver.SITE) as server:
        firsts, laters = zip(*(measure(browser, server, chapter) for chapter in chapters))
    later = [time for times in laters for time in times]
    print(f"First check: median {median(firsts):.0f}, slowest {max(firsts):.0f}")
    print(f"{len(later)} later checks: median {median(later):.0f}, slowest {max(later):.0f}")
    print(f"Over {AIM}: {sum(time > AIM for time in later)}")


if __name__ == "__main__":
    main()
