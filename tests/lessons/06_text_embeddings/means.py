assert results["forest, vectors"] >= 0.825
assert results["chosen on validation"] >= 0.845
assert results["linear, vectors"] > results["forest, vectors"]
