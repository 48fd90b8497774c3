# The three APIs are one function, so their scores are three samples of one accuracy.
assert results[["Sequential", "Functional", "subclass"]].mean() >= 0.95
