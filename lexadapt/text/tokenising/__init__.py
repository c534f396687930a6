"""Text to numbered forms: cut cheaply, then do the string work once per distinct piece."""

from lexadapt.text.tokenising.vocabulary import split_sentences

__all__ = ["split_sentences"]
