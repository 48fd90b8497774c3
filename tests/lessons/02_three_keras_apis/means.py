assert (results[["Sequential", "Functional", "subclass"]] >= 0.95).all()
