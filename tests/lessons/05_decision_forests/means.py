assert results["boosted trees"] >= 0.87
assert results["boosted trees"] > results["random forest"] > results["network"]
