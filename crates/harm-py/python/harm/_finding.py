"""What every answer to a question about odds can do: show itself."""

import base64
import html
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._records import read
from ._values import Value

_SHOWN = ("text", "rows", "csv", "svg", "html")

EVERY_FORM = {"format": ["json", *_SHOWN]}
"""Part of each request for a finding. The work is done once, and the finding is then plain data that can be pickled."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Finding:
    """An answer that can show itself. It prints as the `harm` command's table, and in a notebook it draws its chart."""

    _shown: dict[str, Any] = field(compare=False)

    def rows(self) -> list[dict[str, Value]]:
        """The rows of its CSV, each value with its own type, for `pandas.DataFrame(finding.rows())`."""
        heading, *rows = self._shown["rows"]
        columns = _told_apart(heading)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def csv(self) -> str:
        """What `--csv` gives."""
        return str(self._shown["csv"])

    def svg(self) -> str:
        """Its charts, one under another."""
        return str(self._shown["svg"])

    def html(self) -> str:
        """One page that needs no network, with its charts, its tables and the texts that it came from."""
        return str(self._shown["html"])

    def __repr__(self) -> str:
        return str(self._shown["text"]).rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_html_(self) -> str:
        # As an image, the chart outlasts the cleaning that a notebook from someone else is given.
        chart = base64.b64encode(self.svg().encode()).decode()
        return (
            f'<img alt="A chart of the figures below" src="data:image/svg+xml;base64,{chart}">'
            f"<details><summary>Figures</summary><pre>{html.escape(repr(self))}</pre></details>"
        )


F = TypeVar("F", bound=Finding)


def read_finding(kind: type[F], reply: list[Any]) -> F:
    data, *shown = reply
    return read(kind, data | {"_shown": dict(zip(_SHOWN, shown, strict=True))})


def _told_apart(names: list[str]) -> list[str]:
    """A stat that is swept may be measured too. The second is then `name.1`, as pandas would read the CSV."""
    seen: Counter[str] = Counter()
    columns = []
    for name in names:
        columns.append(f"{name}.{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return columns
