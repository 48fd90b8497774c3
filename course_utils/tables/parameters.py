"""A report's parameters: the columns that they name, and what becomes old when one changes."""

import copy
from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython import get_ipython

from course_utils.tables.reading.options import check_names


def column_name(value: object, table: pd.DataFrame) -> str | None:
    """Return the column that a parameter names, or None if the parameter is empty."""
    if value == "" or (value is None and "None" not in table):
        return None
    check_names([str(value)], list(table))  # papermill passes the name 0 as a number
    return str(value)


def column_names(value: object, table: pd.DataFrame) -> list[str]:
    """Return the columns that a parameter names: in a list, or with commas between them."""
    if not isinstance(value, list | tuple):
        is_list = isinstance(value, str) and value not in table
        value = [name.strip() for name in str(value).split(",")] if is_list else [value]
    return [name for item in value if (name := column_name(item, table))]


def watch_parameters(variables: dict[str, Any], results: Mapping[str, str]) -> None:
    """After each cell, delete the results of every parameter that has changed.

    `variables` is the notebook's `globals()`. `results` maps names of parameters to the names of
    the variables that are computed from them, both with spaces between the names.
    """
    if "_watcher" not in variables:
        variables["_watcher"] = watcher = _Watcher(variables)
        if shell := get_ipython():
            shell.events.register("post_run_cell", watcher.after_cell)
    variables["_watcher"].results = results
    variables["_watcher"].delete_old_results()


class _Watcher:
    def __init__(self, variables: dict[str, Any]) -> None:
        self.variables = variables
        self.results: Mapping[str, str] = {}
        self.values: dict[str, Any] = {}
        self.deleted: dict[str, str] = {}  # each variable, and the parameter that changed

    def delete_old_results(self) -> None:
        for parameters, results in self.results.items():
            for parameter in parameters.split():
                value = self.variables.get(parameter)
                old = self.variables.keys() & results.split()
                if self.values.get(parameter, value) != value and old:
                    print(f"`{parameter}` has changed, so the old results are deleted.")
                    for name in old:
                        del self.variables[name]
                        self.deleted[name] = parameter
                self.values[parameter] = copy.deepcopy(value)

    def after_cell(self, outcome: Any) -> None:
        self.delete_old_results()
        error = getattr(outcome, "error_in_exec", None)
        if isinstance(error, NameError) and error.name in self.deleted:
            parameter = self.deleted[error.name]
            print(f"`{error.name}` was deleted when `{parameter}` changed. Run all cells again.")
