assert average_bird.shape == (2,) and (birds @ halves).shape == (3, 1)
assert (birds[0] < average_bird).numpy().all() and (birds[2] > average_bird).numpy().all()
assert abs(slope + 8) < 0.01 and float(gradient) == -8

# The steps lead towards 2, and get shorter.
assert 1.95 < path[-1] < 2 and (np.diff(path) > 0).all() and (np.diff(path, 2) < 0).all()
assert loss_at(1 - 0.3 * float(gradient)) > loss_at(1)
