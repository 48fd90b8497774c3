# The hand-written rule is too flat, and predicts too little for the large penguins.
assert exact_weight > 2 * (hand_written_rule(21) - hand_written_rule(20))
assert (hand_written_rule(flippers_cm) < masses_kg)[flippers_cm > 22].all()

assert column_means.shape == (2,) and (birds @ halves).shape == (3, 1)
assert (birds[0] < column_means).numpy().all() and (birds[2] > column_means).numpy().all()
assert np.isclose((birds @ halves)[0, 0], 110.05)

# The chain rule, the small change and the tape agree.
assert abs(slope + 8) < 0.01 and float(gradient) == -8

# The steps approach 2 and become shorter. At a rate of 0.3 a step passes it, and the loss grows.
assert 1.95 < path[-1] < 2 and (np.diff(path) > 0).all() and (np.diff(path, 2) < 0).all()
assert 1 - 0.3 * float(gradient) > 2 and loss_at(1 - 0.3 * float(gradient)) > loss_at(1)

# The path goes down the surface that is drawn, to its lowest point, which is the best line.
assert np.allclose(line_path[-1], [exact_weight, exact_bias], atol=0.002)
assert (np.diff(surface_height(*np.array(line_path).T)) < 0).all()
assert model_loss < heights.min() + 1e-4 and model_loss < rule_loss / 2
assert abs(predicted_mass - np.median(masses_kg[abs(flippers_cm - 22) < 0.25])) < 0.3

# Centring saves steps: the steps needed grow with the ratio of the surface's two curvatures.
raw_ratio, centred_ratio = (
    np.linalg.cond(np.vander(feature, 2)) ** 2
    for feature in (flippers_cm, flippers_cm - flippers_cm.mean())
)
assert raw_ratio > 1000 * centred_ratio
