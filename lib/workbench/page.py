"""The workbench's parts, from top to bottom."""

from typing import Any

from lib.frontend.app import App, Still
from lib.frontend.markup import Html, alert, button, joined, tag
from lib.workbench import controls, reading, stable
from lib.workbench.choices import suggested_sizes
from lib.workbench.display import Display
from lib.workbench.profile import Profile
from lib.workbench.script import script
from lib.workbench.session import Session
from lib.workbench.source import Source

ALT = (
    "The rows of a table as dots, coloured by cluster, beside the tree or the density plot that "
    "the clusters are read from."
)
PARTS = (
    "intake found columns left_out options likeness method status marks stage pointed profile keep"
)


class Page(App):
    """`Workbench` adds what each event does."""

    kind = key = "workbench"

    def __init__(self, source: Source, given: dict[str, Any]) -> None:
        super().__init__()
        self.is_live = False
        self._level: float | None = None  # where a dashed line is being dragged to
        self._at_fault = "pointed"  # the part that shows the `problem`
        self._open(source, given, later=False)

    def _open(self, source: Source, given: dict[str, Any], later: bool = True) -> None:
        self.session = Session(source, given)
        self.session.update(later)
        self.pages: dict[str, int] = {}
        self._last: Display | None = None
        self._panels: dict[str, Html] = {}
        self._wanted, self._note = "", ""  # what is to be saved, and a word on what was

    @property
    def display(self) -> Display | None:
        """Of the result of the present choices, if there is one."""
        if (result := self.session.result) and not (self._last and self._last.result is result):
            self._last, self._note = Display(result, self._last), ""
        return self._last if result else None

    def parts(self) -> dict[str, Html]:
        self._panels = self._panels or self._reading() | self._clustering()
        parts = dict.fromkeys(PARTS.split(), Html()) | self._panels
        if shown := self._visible():
            parts["marks"] = shown.pictures.marks(shown.pointed, self._level)
            parts["pointed"] = shown.about_pointed()
        parts[self._at_fault] = joined(parts[self._at_fault], alert(self.problem))
        return parts

    def still(self) -> Still:
        self.session.work(patience=None)
        if not (display := self.display):
            raise self.session.source.error or ValueError(self.session.failure)
        caption = f"The workbench on {self.session.source.name}. {display.result.summary()}"
        return Still(display.pictures.for_paper(), caption, ALT)

    def _visible(self) -> Display | None:
        """While a job runs the last result holds its place, greyed out and out of reach."""
        return self.display or (self._last if self.session.job else None)

    def _reading(self) -> dict[str, Html]:
        session, source = self.session, self.session.source
        parts = {
            "intake": controls.intake(self.in_notebook),
            "found": joined(controls.step(1, "Check what was read"), reading.found(source)),
            "options": reading.options(source),
        }
        if table := source.table:
            parts["columns"] = reading.columns(table, session.hints, session.choices, self.pages)
            parts["left_out"] = joined(
                reading.left_out(table, session.choices, self.pages),
                reading.thin(table, session.choices),
            )
        return parts

    def _clustering(self) -> dict[str, Html]:
        session, shown = self.session, self._visible()
        if not (table := session.source.table):
            return {}
        c, suggested = session.choices, suggested_sizes(*session.size)
        if self._last and (last := self._last.result).choices[:5] == c[:5]:
            suggested = last.suggested
        code = script(session.source, session.result, session.stability) if session.result else ""
        parts = {
            "likeness": joined(
                controls.step(2, "Say what makes rows alike"),
                controls.likeness(table, session.hints, c),
            ),
            "method": joined(
                controls.step(3, "Move the sliders"),
                controls.method(c, suggested, session.size[0], session.is_slow),
            ),
            "status": self._status(),
            "keep": joined(
                controls.step(4, "Keep the result"),
                controls.keeping(code, session.source.is_pasted, self._note),
            ),
        }
        if shown:
            profile = Profile(shown.result, shown.shades, self.pages)
            detail = shown.chosen is not None and profile.cluster(shown.chosen)
            asked = tag("div", session.result and stable.question(session, not self.in_notebook))
            parts["stage"] = shown.stage(self.is_live)
            parts["profile"] = joined(
                profile.clusters(shown.chosen, session.stability), asked, detail
            )
        return parts

    def _status(self) -> Html:
        session, action = self.session, None
        if session.result:
            words = session.result.summary()
        elif session.job:
            words, action = f"Clustering {session.size[0]:,} rows…", button("stop", "Stop")
        elif session.failure in session.source.table.strays.values():  # type: ignore[union-attr]
            return tag("p", "Nothing is clustered until you answer under step 1.", role="status")
        elif session.failure:
            words = "Nothing is clustered."
        else:
            words, action = "Stopped. Nothing is clustered.", button("start", "Start again")
        classes = "strip" + " pending" * bool(session.job and not session.result)
        line = tag("div", tag("p", words, role="status"), action, class_=classes)
        return joined(line, not session.result and alert(session.failure))
