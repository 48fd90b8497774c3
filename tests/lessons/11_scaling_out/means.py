assert (results.drop("baseline") >= results["baseline"] + 0.06).all()
