"""Getting ready to write a report while the folds are still being fitted."""


def warm_up() -> None:
    """Import and compile what a study's page needs. It draws nothing, and is safe on any thread."""
    from wekabench.report.page import template
    from wekabench.report.study import TEMPLATES

    for name in TEMPLATES:
        template(name)
