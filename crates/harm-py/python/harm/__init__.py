"""Plays a tabletop game's harm system from its ruleset, and works out its exact odds.

- `Game` plays, a step at a time. `run` plays a whole scenario, and `roll` some dice.
- `odds`, `sim` and `dice` give a `Report`. `why`, `sweep`, `tune`, `levers` and `diff` answer a designer's further
  questions. Each answer prints as a table, draws itself in a notebook, and has `rows()` for pandas.
- `test`, `snapshot` and `coverage` test a ruleset. `check`, `outline`, `rulebook` and `handout` describe one.

A scenario is its text or a `Path`. So is a ruleset, or it is the name of one that is `bundled`. Whatever is wrong is a
`HarmError`, which shows the place. Long work releases the GIL, and Ctrl-C stops it.
"""

from ._answers import Cause, Diff, Difference, Lever, Levers, Notch, Point, Sweep, Target, Tuning, Way, Why
from ._asking import Progress, call
from ._character import Character
from ._editor import Completion, Completions, EditedFile, Heading, Hover, MeasureOdds, Mention, Token
from ._errors import FailedCheck, HarmError, HarmWarning, InputError, RequestError, TooLarge
from ._finding import Finding
from ._game import Changes, Game, Side
from ._loading import Source
from ._native import VERSION as __version__
from ._odds import dice, odds, sim
from ._outline import (
    Bundled,
    EventOutline,
    FieldOutline,
    Kind,
    ListOutline,
    Outline,
    Parameter,
    QuestionOutline,
    SettingOutline,
    ValueOutline,
)
from ._play import Asked, Done, Option, Outcome, Playthrough, Question, Refused, Step
from ._playing import roll, run
from ._problems import Checked, Edit, Location, Problem
from ._questions import diff, levers, sweep, tune, why
from ._report import Measure, Odds, Report
from ._rules import bundled, cases, cast, check, handout, outline, rulebook
from ._sheet import FieldState, Level, ListState, Sheet, TimerState
from ._testing import Coverage, CoveredFile, CoveredPart, Failure, FigureChange, Verdict, coverage, snapshot, test
from ._values import Value

__all__ = [
    "Asked",
    "Bundled",
    "Cause",
    "Changes",
    "Character",
    "Checked",
    "Completion",
    "Completions",
    "Coverage",
    "CoveredFile",
    "CoveredPart",
    "Diff",
    "Difference",
    "Done",
    "Edit",
    "EditedFile",
    "EventOutline",
    "FailedCheck",
    "Failure",
    "FieldOutline",
    "FieldState",
    "FigureChange",
    "Finding",
    "Game",
    "HarmError",
    "HarmWarning",
    "Heading",
    "Hover",
    "InputError",
    "Kind",
    "Level",
    "Lever",
    "Levers",
    "ListOutline",
    "ListState",
    "Location",
    "Measure",
    "MeasureOdds",
    "Mention",
    "Notch",
    "Odds",
    "Option",
    "Outcome",
    "Outline",
    "Parameter",
    "Playthrough",
    "Point",
    "Problem",
    "Progress",
    "Question",
    "QuestionOutline",
    "Refused",
    "Report",
    "RequestError",
    "SettingOutline",
    "Sheet",
    "Side",
    "Source",
    "Step",
    "Sweep",
    "Target",
    "TimerState",
    "Token",
    "TooLarge",
    "Tuning",
    "Value",
    "ValueOutline",
    "Verdict",
    "Way",
    "Why",
    "__version__",
    "bundled",
    "call",
    "cases",
    "cast",
    "check",
    "coverage",
    "dice",
    "diff",
    "handout",
    "levers",
    "odds",
    "outline",
    "roll",
    "rulebook",
    "run",
    "sim",
    "snapshot",
    "sweep",
    "test",
    "tune",
    "why",
]
