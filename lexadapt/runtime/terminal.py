"""Users' text on a terminal."""


def printable(text: str) -> str:
    """One line, in which a review cannot send commands to the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
