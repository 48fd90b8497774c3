"""A learner's own table: read it, describe it, and write the results."""
