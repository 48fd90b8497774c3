assert results["network"] >= 0.82
assert results["logistic regression"] >= 0.82
