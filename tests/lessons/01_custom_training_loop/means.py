assert results["our loop"] >= 0.98 and results["fit"] >= 0.98
