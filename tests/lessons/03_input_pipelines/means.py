assert results["network"] >= 0.795
assert results["network"] > results["sex alone"] > results["baseline"] + 0.1
