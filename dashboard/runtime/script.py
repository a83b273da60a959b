"""A Python script that reproduces a page's numbers: the scenario's own functions, with the settings written out.

Nothing is written twice. The functions are copied from their source, with whatever they call.
"""

import ast
import inspect
import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from dashboard.data.dataset import Dataset
from dashboard.data.limits import LINK_ROWS
from dashboard.spec.page import Page

COPIED = "dashboard.topics"  # anything else is imported


def as_script(page: Page, settings: Any, file: str | None = None) -> str:
    """The script's text. It prints the CSV that the page exports. `file` is the path of the data, if known."""
    study = page.study(settings)
    slow = study.slow if study.slow and study.slow.wanted(settings) else None
    copy = _Copy()
    for function in (study.compute, study.numbers, *([slow.prepare] if slow else [])):
        copy.add(function.__module__, function.__name__)

    prepared = (
        f", {slow.prepare.__name__}(settings, lambda share, partial=None: None)"
        if slow
        else ", None" * bool(study.slow)
    )
    values = [
        f"    {key}={_literal(getattr(settings, key), page, copy, file)},"
        for key in page.kinds
        if key in copy.attributes
    ]
    return "\n".join(
        [
            f'"""The numbers behind the gausslab page “{page.title}”, as CSV. It needs gausslab installed."""\n',
            "from __future__ import annotations\n",
            *sorted(copy.imports, key=lambda line: (line.startswith("from"), line)),
            "\nsettings = SimpleNamespace(",
            *values,
            ")\n\n",
            "\n\n\n".join(copy.definitions),
            f"\n\nresult = {study.compute.__name__}(settings{prepared})",
            'if __name__ == "__main__":\n    '
            f"sys.stdout.buffer.write(as_csv({study.numbers.__name__}(settings, result)))\n",
        ]
    )


def _literal(value: Any, page: Page, copy: "_Copy", file: str | None) -> str:
    """Python for a setting. Users' text only ever passes through `repr`."""
    if isinstance(value, float) and math.isinf(value):
        return 'float("inf")'
    if not isinstance(value, Dataset):
        return repr(value)
    if value.bundled:
        copy.imports.add("from dashboard.data.dataset import bundled")
        return f"bundled({value.bundled!r})"
    if value.rows > LINK_ROWS and not value.pasted:
        copy.imports |= {"from dashboard.data.dataset import Roles", "from dashboard.data.roles import load"}
        needs = getattr(page.kinds["data"], "needs", "")
        return f"load({file or value.name!r}, {value.roles!r}, {needs!r}, **{dict(value.options)!r})"
    copy.imports |= {"from dashboard.data.dataset import Dataset, Roles", "from numpy import array, nan"}
    arrays = (f"array({np.asarray(array).tolist()!r})" for array in (value.along, value.values, value.groups))
    parts = [repr(value.name), repr(value.roles), *arrays, *map(repr, (value.group_names, value.clock, value.offset))]
    return "Dataset(\n" + "".join(f"        {part},\n" for part in parts) + "    )"


class _Copy:
    """Definitions in an order that runs, with the imports and the attributes that they use."""

    def __init__(self) -> None:
        self.imports = {"import sys", "from types import SimpleNamespace", "from dashboard.data.export import as_csv"}
        self.definitions: list[str] = []
        self.attributes: set[str] = set()
        self._seen: set[tuple[str, str]] = set()

    def add(self, module: str, name: str) -> None:
        source, statements = _top_level(module)
        if (module, name) in self._seen or name not in statements:
            return
        self._seen.add((module, name))
        node = statements[name]
        if isinstance(node, ast.Import):
            self.imports.add(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            if str(node.module).startswith(COPIED):
                self.add(str(node.module), name)
            else:
                self.imports.add(f"from {node.module} import {name}")
        else:
            _walk(node, lambda used: self.add(module, used), self.attributes.add)
            first = min([node.lineno, *(line.lineno for line in getattr(node, "decorator_list", []))])
            if (text := "\n".join(source[first - 1 : node.end_lineno])) not in self.definitions:
                self.definitions.append(text)


def _walk(node: ast.AST, on_name: Callable[[str], None], on_attribute: Callable[[str], None]) -> None:
    """Report each name and attribute that running `node` may need: annotations are never run."""
    if isinstance(node, ast.Name):
        on_name(node.id)
    if isinstance(node, ast.Attribute):
        on_attribute(node.attr)
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                _walk(child, on_name, on_attribute)


@cache
def _top_level(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """A module's lines, and the statement that binds each of its names."""
    source = inspect.getsource(sys.modules[module])
    statements: dict[str, ast.stmt] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            statements |= {alias.asname or alias.name: node for alias in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            statements[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = (name for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store))
            statements |= {name.id: node for name in stored if name.id.isupper()}
    return source.split("\n"), statements
