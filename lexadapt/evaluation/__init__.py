"""How well a lexicon agrees with ratings, alone and beside an SVM."""
