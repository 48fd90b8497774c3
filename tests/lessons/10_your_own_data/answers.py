import numpy as np

from course_utils import read_table


def reader(**options):
    return lambda path: read_table(path, **{"dayfirst": True, "decimal": ","} | options)


def in_place(rows, name):
    rows[name] = np.random.permutation(rows[name])
    return rows


RIGHT = {
    "awkward_file": [reader(missing=["?"], sep=";", text=["shop"])],
    "time_split": [
        lambda o, t: [o.query("ordered < @t").sort_values("ordered"), o[o.ordered >= t]]
    ],
    "shuffling": [lambda rows, name: in_place(rows.copy(), name)],
}
WRONG = {
    "awkward_file": [
        (read_table, "`dayfirst=True`"),
        (reader(decimal="."), "1250"),
        (reader(dayfirst=False), "February"),
        (reader(), "North America"),
    ],
    "time_split": [
        (lambda o, t: o[o.ordered < t], "two DataFrames"),
        (lambda o, t: (o[o.ordered < t], o[o.ordered > t]), "exactly one"),
        (lambda o, t: (o[o.ordered <= t], o[o.ordered > t]), "all be before"),
        (lambda o, t: (o.ordered < t, o.ordered >= t), "two DataFrames"),
        (lambda o, t: (o[:4], o[4:]), "all be before"),
    ],
    "shuffling": [
        (in_place, "change a copy"),
        (lambda rows, name: rows[name].sample(frac=1), "Return a DataFrame"),
        (lambda rows, name: rows.sample(frac=1), "other columns"),
        (lambda rows, name: rows.assign(age=rows.age.sample(frac=1)), "back in the row"),
        (lambda r, n: r.assign(age=r.age.sample(frac=1, ignore_index=True)), "all of its values"),
    ],
}
