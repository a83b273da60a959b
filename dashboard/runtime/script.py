"""A Python script that reproduces a page's numbers: the page's own functions, with the settings written out.

Nothing is written twice. The functions are copied from their source, with the functions, classes and CONSTANTS that
they use. For that to work, a page's computation imports names with `from module import name`, uses each name for one
thing across its modules, and reads a setting as `settings.name`.
"""

import ast
import inspect
import math
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from dashboard.data.dataset import Dataset
from dashboard.data.limits import LINK_ROWS
from dashboard.spec.page import Page

COPIED = "dashboard.topics"  # code from anywhere else is imported

SCRIPT = '''"""The numbers behind the gausslab page “{title}”, as CSV. It needs gausslab installed."""

from __future__ import annotations

{imports}

settings = SimpleNamespace(
{settings})


{definitions}


result = {compute}({arguments})
if __name__ == "__main__":
    sys.stdout.buffer.write(as_csv({numbers}(settings, result)))
'''


def as_script(page: Page, settings: Any, file: str | None = None) -> str:
    """The text of a script that prints the CSV that the page exports for `settings`.

    Rows that were pasted, or are few, are written into it. A longer file is read again: from the path `file` if that
    is given, and otherwise by its name from the working directory.
    """
    study, code = page.study(settings), _Code()
    functions, arguments = [study.compute, study.numbers], "settings"
    if study.slow and study.slow.wanted(settings):
        functions.append(study.slow.prepare)
        arguments += f", {study.slow.prepare.__name__}(settings, lambda share, partial=None: None)"
    elif study.slow:
        arguments += ", None"
    for function in functions:
        code.add(function.__module__, function.__name__)

    lines = []
    for name, kind in page.kinds.items():
        if name not in code.attributes:  # it only changes the figure
            continue
        value = getattr(settings, name)
        if isinstance(value, Dataset):
            expression, imports = _dataset_source(value, getattr(kind, "needs", ""), file or value.name)
            code.imports |= imports
        elif isinstance(value, float) and math.isinf(value):
            expression = f'float("{value}")'
        else:
            expression = repr(value)
        lines.append(f"    {name}={expression},\n")

    return SCRIPT.format(
        title=page.title,
        imports="\n".join(sorted(code.imports, key=lambda line: (line.startswith("from"), line))),
        settings="".join(lines),
        definitions="\n\n\n".join(code.definitions),
        compute=study.compute.__name__,
        arguments=arguments,
        numbers=study.numbers.__name__,
    )


def _dataset_source(data: Dataset, needs: str, file: str) -> tuple[str, set[str]]:
    """An expression that gives `data`, and the imports that it needs. Users' text only ever passes through `repr`."""
    if data.bundled:
        return f"bundled({data.bundled!r})", {"from dashboard.data.dataset import bundled"}
    if data.rows > LINK_ROWS and not data.pasted:
        imports = {"from dashboard.data.dataset import Roles", "from dashboard.data.roles import load"}
        return f"load({file!r}, {data.roles!r}, {needs!r}, **{dict(data.options)!r})", imports
    arguments = [repr(data.name), repr(data.roles)]
    arguments += [f"array({array.tolist()!r})" for array in (data.along, data.values, data.groups)]
    arguments += [repr(data.group_names), repr(data.clock), repr(data.offset)]
    expression = "Dataset(\n" + "".join(f"        {argument},\n" for argument in arguments) + "    )"
    return expression, {"from dashboard.data.dataset import Dataset, Roles", "from numpy import array, nan"}


class _Code:
    """Definitions copied from the pages, in an order that runs, with the imports and the attributes that they use."""

    def __init__(self) -> None:
        self.imports = {"import sys", "from types import SimpleNamespace", "from dashboard.data.export import as_csv"}
        self.definitions: list[str] = []
        self.attributes: set[str] = set()  # every `name` in an `anything.name`
        self._seen: set[tuple[str, str]] = set()

    def add(self, module: str, name: str) -> None:
        """Copy or import what `name` means in `module`, after all that it uses. Other names are local or built in."""
        lines, statements = _top_level(module)
        if (module, name) in self._seen or name not in statements:
            return
        self._seen.add((module, name))
        statement = statements[name]
        if isinstance(statement, ast.Import):
            self.imports.add(ast.unparse(statement))
        elif isinstance(statement, ast.ImportFrom):
            if str(statement.module).startswith(COPIED):
                self.add(str(statement.module), name)
            else:
                self.imports.add(f"from {statement.module} import {name}")
        else:
            for node in _nodes_that_run(statement):
                if isinstance(node, ast.Name):
                    self.add(module, node.id)
                elif isinstance(node, ast.Attribute):
                    self.attributes.add(node.attr)
            first_line = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
            text = "\n".join(lines[first_line - 1 : statement.end_lineno])
            if text not in self.definitions:  # one assignment may bind several names
                self.definitions.append(text)


def _nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    """`node` and all within it, except type annotations, which the script never evaluates."""
    yield node
    annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _nodes_that_run(child)


@cache
def _top_level(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """A module's lines, and the statement that binds each of its imports, functions, classes and CONSTANTS."""
    source = inspect.getsource(sys.modules[module])
    statements: dict[str, ast.stmt] = {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                statements[alias.asname or alias.name] = statement
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statements[statement.name] = statement
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id.isupper():
                    statements[node.id] = statement
    return source.split("\n"), statements
