"""The cells of a table of accuracies, beside a paper's."""

from collections.abc import Sequence

from lexadapt.evaluation.svm import chi_square_p


def accuracy_cells(
    counts: Sequence[int], rivals: Sequence[int], sizes: Sequence[int], paper: str, digits: int
) -> list[str]:
    """A star marks a count that differs from its rival's. `paper` lists the first few figures."""
    cells = [
        f"{100 * count / size:.{digits}f}{'*' if chi_square_p(count, rival, size) < 0.05 else ' '}"
        for count, rival, size in zip(counts, rivals, sizes, strict=True)
    ]
    for column, figure in enumerate(paper.split()):
        cells[column] += f" ({figure})"
    return cells
