"""How the rows of each input become reviews: a `survey` of its cells settles its plan."""
