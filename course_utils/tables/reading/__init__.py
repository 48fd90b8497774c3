"""The table reader. `reader.py` calls the steps in order: decode, split, trim, type."""
