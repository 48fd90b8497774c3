# The same table as in lesson 03, so every model must reach what a model of sex alone does.
assert 0.61 < results["baseline"] < 0.63
assert results.drop("baseline").min() >= 0.78
assert results.max() >= 0.795
