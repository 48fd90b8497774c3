assert results["hybrid"] >= 0.95 and results["network"] >= 0.95
assert text_results["hybrid"] >= text_results[["forest", "network"]].max() + 0.03
assert text_results["hybrid"] >= 0.75
assert 0 < text_results["hybrid"] - text_results["TF-IDF"] < 0.05
assert 0 < text_results["stacking"] - text_results["hybrid"] < 0.05
