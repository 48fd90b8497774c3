# "On average over seeds, fine-tuning gains one to two percentage points."
assert 0.01 <= results["fine-tuned"] - results["frozen"] < 0.025
assert results["fine-tuned"] >= 0.865
