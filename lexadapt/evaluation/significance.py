"""Whether two accuracies differ by more than chance."""

from scipy.stats import chi2_contingency


def chi_square_p(first_right: int, second_right: int, size: int) -> float:
    """The p-value of Pearson's chi-square test, for two methods that each judged `size` reviews."""
    if first_right == second_right:
        return 1.0
    table = [[right, size - right] for right in (first_right, second_right)]
    return float(chi2_contingency(table, correction=False).pvalue)
