"""Find the statements of a notebook that a function depends on, without running any of them."""

import ast
import functools
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These change their object even where their result is used, as in `history = model.fit(...)`.
TRAINING_METHODS = ("fit", "fit_transform", "adapt")


def parse_or_raise(source: str) -> ast.Module:
    """Parse a cell as IPython does, with its magics and shell commands."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    # These two magics run the rest of the cell as ordinary code.
    source = re.sub(r"\A\s*%%(time|capture)\b.*", "", source)
    with warnings.catch_warnings(action="ignore"):
        try:
            module = ast.parse(TransformerManager().transform_cell(source))
            symtable.symtable(ast.unparse(module), "cell", "exec")  # finds more syntax errors
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error)) from error
    return module


@functools.cache  # hand-ins share most of their cells
def parse(source: str) -> ast.Module:
    """Parse a cell. One with a syntax error has no statements, since Jupyter runs none of it."""
    try:
        return parse_or_raise(source)
    except SyntaxError:
        return ast.Module([], [])


def of_cells(cells: Iterable[dict]) -> list[ast.stmt]:
    return [statement for cell in cells for statement in parse(cell["source"]).body]


def bound_by(statement: ast.stmt) -> set[str]:
    """Return the names to which a statement gives a value."""
    names = set()
    for node in _outside_scopes(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def defined_in(body: Iterable[ast.stmt]) -> set[str]:
    return {name for statement in body for name in bound_by(statement)}


def used_by(node: ast.AST) -> set[str]:
    """Return the global names that a statement or an expression reads, in its functions too."""
    names, scopes = set(), [symtable.symtable(ast.unparse(node), "cell", "exec")]
    for scope in scopes:
        names |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return names


def needed_for(names: Iterable[str], statements: Sequence[ast.stmt], end: int) -> list[ast.stmt]:
    """Return, in order, the statements that give `names` the values that they have at `end`."""
    bound = [bound_by(statement) for statement in statements]
    imported = defined_in(s for s in statements if isinstance(s, IMPORTS))
    functions = {s.name: s for s in statements if isinstance(s, ast.FunctionDef)}
    changed = [_changed_by(statement, functions) - imported for statement in statements]

    def sources_of(name: str, before: int) -> list[int]:
        found = []
        for index in reversed(range(before)):
            if name in bound[index] | changed[index]:
                found.append(index)
            if name in bound[index] and isinstance(statements[index], (*DEFINITIONS, ast.Assign)):
                break
        # Learners also run cells out of order, so a name may be defined further down.
        return found or [i for i in range(before, len(statements)) if name in bound[i]][:1]

    chosen = {index for index, names_bound in enumerate(bound) if "*" in names_bound}
    wanted = [(name, end) for name in names]
    while wanted:
        for index in set(sources_of(*wanted.pop())) - chosen:
            chosen.add(index)
            # A function reads its global names when it is called, not when it is defined.
            is_function = any(
                isinstance(n, (*DEFINITIONS, ast.Lambda)) for n in ast.walk(statements[index])
            )
            moments = {index, max(index, end)} if is_function else {index}
            wanted += [(name, moment) for name in used_by(statements[index]) for moment in moments]
    return [statements[index] for index in sorted(chosen)]


def _changed_by(statement: ast.stmt, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """Return the names whose objects a statement may change, as `table[key] = 1` does."""
    targets: list[ast.expr] = []
    names: set[str] = set()
    for node in _outside_scopes(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                targets.append(node)
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                targets.append(method)
            case ast.Call(ast.Attribute() as method) if method.attr in TRAINING_METHODS:
                targets.append(method)
            case ast.Expr(ast.Call(ast.Name(function), arguments)) if function in functions:
                targets += arguments
                body = functions[function].body
                names |= {n for s in body if isinstance(s, ast.Global) for n in s.names}
                names |= used_by(functions[function]) & {
                    n for s in body for n in _changed_by(s, {})
                }
    for target in targets:
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def _outside_scopes(statement: ast.AST) -> Iterator[ast.AST]:
    """Walk like `ast.walk`, but do not enter a function, a class or a comprehension."""
    nodes = [statement]
    for node in nodes:
        yield node
        if not isinstance(node, SCOPES):
            nodes += ast.iter_child_nodes(node)
