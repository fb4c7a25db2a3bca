"""Turn a function of radcore.theorems into a program that runs alone."""

import ast
import dis
import inspect
import re
import symtable
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from radcore import theorems

MOST_LINES = 60  # with imports and helpers; a longer proof is better read in a notebook
WIDTH = 88


class Import(NamedTuple):
    module: str  # empty in `import sympy as sp`
    alias: str  # such as `rules` or `sympy as sp`


@dataclass(frozen=True)
class Definition:
    module: str
    text: str
    names: frozenset[str]


class NameClash(Exception):
    """Two modules mean different things by one name."""


def assigned(code: str) -> frozenset[str]:
    # From Python 3.12 on, symtable would also list the variables of a comprehension.
    instructions = dis.get_instructions(code)
    return frozenset(x.argval for x in instructions if x.opname == "STORE_NAME")


def globals_used(code: str) -> set[str]:
    scopes, names = [symtable.symtable(code, "", "exec")], set()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        used = [x for x in scope.get_symbols() if x.is_global() and x.is_referenced()]
        names.update(x.get_name() for x in used)
    return names


@cache
def contents(module: str) -> dict[str, Import | Definition]:
    """Return the statement that binds each name of a module."""
    source = inspect.getsource(sys.modules[module])
    lines, found = source.splitlines(), {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = getattr(node, "module", "")
            for alias in node.names:
                found[alias.asname or alias.name] = Import(origin, ast.unparse(alias))
        else:
            first = min(x.lineno for x in [node, *getattr(node, "decorator_list", [])])
            text = "\n".join(lines[first - 1 : node.end_lineno])
            definition = Definition(module, text, assigned(text))
            found |= dict.fromkeys(definition.names, definition)
    return found


def resolve(name: str, module: str, copying: bool) -> Import | Definition:
    """Another theorem is imported by its public name. A helper may be copied."""
    item = contents(module)[name]
    value = getattr(sys.modules[module], name)
    if name in theorems.__all__ and value is getattr(theorems, name):
        return Import(theorems.__name__, name)
    if not copying:
        return item if isinstance(item, Import) else Import(module, name)
    is_helper = isinstance(item, Import) and item.module.startswith(theorems.__name__)
    if is_helper and item.alias == name:
        return resolve(name, item.module, copying)
    return item


def needs(theorem: Definition, copying: bool) -> dict[str, Import | Definition]:
    """Return what its names mean, each after the names that it uses in turn."""
    found: dict[str, Import | Definition] = {}
    seen = {theorem}

    def visit(user: Definition) -> None:
        for name in sorted(globals_used(user.text) & contents(user.module).keys()):
            item = resolve(name, user.module, copying)
            if isinstance(item, Definition) and item not in seen:
                seen.add(item)
                visit(item)
            for bound in item.names if isinstance(item, Definition) else [name]:
                if found.setdefault(bound, item) != item:
                    raise NameClash(bound)

    visit(theorem)
    return found


def import_lines(imports: set[Import]) -> str:
    by_module = defaultdict(list)
    for module, alias in sorted(imports):
        by_module[module].append(alias)
    lines = [f"import {alias}" for alias in by_module.pop("", [])]
    for module, aliases in by_module.items():
        listed = ", ".join(aliases)
        if len(f"from {module} import {listed}") > WIDTH:
            rows = textwrap.indent(textwrap.fill(listed, WIDTH - 4), "    ")
            listed = f"(\n{rows}\n)"
        lines.append(f"from {module} import {listed}")
    return "\n".join(lines)


def unwrapped(function: str, taken: set[str]) -> str:
    """Return the body as a script, unless that would change what it does."""
    node = ast.parse(function).body[0]
    last = node.body[-1]
    returns = [x for x in ast.walk(node) if isinstance(x, ast.Return)]
    nested = [x for x in node.body if isinstance(x, ast.FunctionDef)]
    inner = [x for helper in nested for x in ast.walk(helper)]
    has_one_exit = [x for x in returns if x not in inner] == [last]
    has_nonlocal = any(isinstance(x, ast.Nonlocal) for x in inner)
    if has_one_exit and not has_nonlocal and not ast.unparse(node.args):
        lines = function.splitlines()
        lines[last.lineno - 1] = lines[last.lineno - 1].replace("return", "proof =", 1)
        first = node.body[0]
        skipped = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
        script = textwrap.dedent("\n".join(lines[skipped:])).strip()
        if not assigned(script) & taken:
            return script
    return f"{function}\n\nproof = {node.name}()"


def program(name: str) -> str:
    function = getattr(theorems, name)
    module = function.__module__
    text = contents(module)[function.__name__].text.removeprefix("@cache\n")
    theorem = Definition(module, text, frozenset([name]))
    try:
        needed = needs(theorem, copying=True)
    except NameClash:
        needed = needs(theorem, copying=False)
    items = list(dict.fromkeys(needed.values()))
    parts = [import_lines({x for x in items if isinstance(x, Import)})]
    parts += [x.text for x in items if isinstance(x, Definition)]
    parts.append(unwrapped(text, set(needed)))
    return re.sub(r" *# fmt: \w+", "", "\n\n".join(parts)) + "\nproof\n"


@cache
def snippet(name: str) -> str | None:
    """Return the program for a theorem, or None if it is too long."""
    code = program(name)
    return code if code.count("\n") <= MOST_LINES else None
