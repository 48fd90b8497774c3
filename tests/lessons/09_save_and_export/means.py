assert (results.drop("baseline") >= results["baseline"] + 0.5).all()
