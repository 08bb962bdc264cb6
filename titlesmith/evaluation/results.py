"""What an evaluation returns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from titlecore.corpus.document import Document
from titlesmith.evaluation.metrics import TitleScore

Source = Literal["model", "predictions", "baseline"]


@dataclass(frozen=True)
class Estimate:
    """A figure and its bootstrap 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".1f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


@dataclass(frozen=True)
class System:
    """What a model, a file or a baseline wrote for each record, and what each title scored."""

    name: str
    source: Source
    titles: tuple[str, ...] = field(repr=False)
    """Empty where it gave none."""
    scores: tuple[TitleScore, ...] = field(repr=False)


@dataclass(frozen=True)
class Result:
    """One row of the table. Scores and shares run from 0 to 100."""

    system: str
    rouge1: Estimate
    rouge2: Estimate
    rougeL: Estimate
    bleu: Estimate
    bleu1: Estimate
    bleu2: Estimate
    bleu3: Estimate
    bleu4: Estimate
    catchiness: Estimate
    length: Estimate
    absent: Estimate
    """The share of title words that the document lacks."""
    distinct: float
    """Different titles, as a share of the records."""
    untitled: int


@dataclass(frozen=True)
class Difference:
    """How far `system` is ahead of `other` on the same records."""

    system: str
    other: str
    metric: str
    lead: Estimate
    p_value: float


@dataclass(frozen=True)
class Group:
    """The results on all records, or on those that share a column's value."""

    name: str
    records: int
    reference_length: float
    reference_absent: float
    results: tuple[Result, ...]
    differences: tuple[Difference, ...]

    def result(self, system: str) -> Result:
        return {result.system: result for result in self.results}[system]


@dataclass(frozen=True)
class Evaluation:
    data: str
    split: str | None
    """None where a single file was scored whole."""
    fingerprint: str
    """A hash of the titles and texts that were scored."""
    settings: Mapping[str, Any]
    groups: tuple[Group, ...]
    """All records first."""
    warnings: tuple[str, ...]
    documents: tuple[Document, ...] = field(repr=False)
    systems: tuple[System, ...] = field(repr=False)

    def result(self, system: str) -> Result:
        """One system's figures on all records."""
        return self.groups[0].result(system)

    def to_json(self) -> dict[str, Any]:
        return {
            "data": self.data,
            "split": self.split,
            "records": len(self.documents),
            "fingerprint": self.fingerprint,
            "settings": dict(self.settings),
            "groups": [asdict(group) for group in self.groups],
            "warnings": list(self.warnings),
        }
