"""A reference solution of project B: the notebook's text, and what replaces it."""

import ast

from course_cli.files import read_notebook
from course_utils.paths import NOTEBOOKS

FIXES = {
    "choose_features": (
        '["sched_dep_time", "distance", "dep_delay", "air_time"]',
        '["sched_dep_time", "distance"]',
    ),
    "split_rows": (
        "rows.shuffle(len(rows), seed=seed)",
        "rows.shuffle(len(rows), seed=seed, reshuffle_each_iteration=False)",
    ),
    "make_scaler": ("train.concatenate(validation).concatenate(test)", "train"),
    "choose_threshold": ("test)\n    thresholds", "validation)\n    thresholds"),
    "evaluate": (
        '"baseline": 1 / class_count',
        '"baseline": np.mean(labels == np.bincount(predict(network, train)[0]).argmax())',
    ),
}


def functions_with(fixes):
    """Run the notebook's imports and definitions, with these replacements. Return its names."""
    cells = read_notebook(NOTEBOOKS / "projects" / "B_audit.ipynb").cells
    source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for old, new in fixes:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    definitions = [node for node in ast.parse(source).body if isinstance(node, kinds)]
    names = {"seed": 0}
    exec(compile(ast.Module(definitions, []), "B_audit", "exec"), names)
    return {name: names[name] for name in names["exercises"].flight_delays.function_names}
