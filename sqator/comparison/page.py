"""Write the comparison: a CSV for each table, a PNG for each plot, and one page with them all."""

from dataclasses import dataclass, field
from pathlib import Path

from sqator.comparison.roc import Plot, draw
from sqator.comparison.tables import Table, markdown, write_csv
from sqator.files import drafting

PAGE = "comparison.md"
_PREFACE = (
    "The tables follow those of Wang et al. (2025) and Cohan et al. (2016). They do not reproduce "
    "those papers' figures, whose data is private."
)


@dataclass
class Page:
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)

    def write(self, folder: Path) -> Path:
        parts = ["# Comparison", _PREFACE, *self.notes, *map(markdown, self.tables)]
        if self.plots:
            parts += ["## ROC curves", *(f"![{p.title}]({p.name}.png)" for p in self.plots)]
        with drafting(folder) as draft:
            for table in self.tables:
                write_csv(table, draft)
            for plot in self.plots:
                draw(plot, draft)
            (draft / PAGE).write_text("\n\n".join(parts) + "\n", "utf-8")
        return folder / PAGE
