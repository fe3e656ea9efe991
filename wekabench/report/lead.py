"""What an experiment puts at the head of its study's page."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wekabench.report.page import Section


@dataclass(frozen=True, eq=False)
class Lead:
    #: The page's title, unless the user named the study.
    title: str
    #: A paragraph each. They open the page, and are the study's ``answer``.
    answer: Sequence[str]
    #: What follows the answer, the chart first. It is called only when a page is drawn.
    sections: Callable[[], Sequence["Section"]]
    _: KW_ONLY
    #: What the other sections call an ensemble.
    noun: str = "ensemble"
    #: False where an ordinary study merely holds the experiment, which then follows the study's own sections.
    first: bool = True
