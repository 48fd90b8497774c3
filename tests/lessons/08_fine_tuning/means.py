# "On average over seeds, fine-tuning gains about one percentage point."
assert 0.005 <= results["fine-tuned"] - results["frozen"] < 0.02
assert results["fine-tuned"] >= 0.865
