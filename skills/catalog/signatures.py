"""Reading shortcuts from the syntax of implementation.py. None of it is run."""

import ast
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from skills.catalog.actions import Action, Parameter
from skills.catalog.kinds import PLAIN, kind_of
from skills.catalog.skill import BrokenSkill, Skill
from skills.catalog.text import read_text

Function = ast.FunctionDef | ast.AsyncFunctionDef
Constants = dict[str, ast.expr]
OLD_SPELLINGS = {"List": "list", "Dict": "dict"}


def read_actions(skill: Skill, file: Path) -> dict[str, Action]:
    try:
        module = ast.parse(read_text(file), file.name)
        # Some faults, such as a return outside a function, show only in compiling.
        compile(module, file.name, "exec", dont_inherit=True)
        functions = {node.name: node for node in module.body if isinstance(node, Function)}
        constants = _constants(module)
        offered = _offered(skill, functions, constants)
        return {name: _action(skill, name, functions[function], constants) for name, function in offered.items()}
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise BrokenSkill(
            _("implementation.py is not valid Python at line %(line)s: %(cause)s")
            % {"line": getattr(error, "lineno", None) or 1, "cause": getattr(error, "msg", error)}
        ) from error


def imported_packages(file: Path) -> set[str]:
    """Those that the file always imports, and so cannot do without."""
    body = ast.parse(read_text(file)).body
    names = [alias.name for node in body if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in body if isinstance(node, ast.ImportFrom) and node.module and not node.level]
    return {name.partition(".")[0] for name in names}


def _constants(module: ast.Module) -> Constants:
    found: Constants = {}
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found[name] = value
    return found


def _offered(skill: Skill, functions: dict[str, Function], constants: Constants) -> dict[str, str]:
    """Each shortcut's name, with its function's."""
    if "__all__" in constants:
        names = [str(getattr(each, "value", "?")) for each in getattr(constants["__all__"], "elts", ())]
    elif main := [name for name in (skill.name, "run") if name in functions]:
        names = main[:1]
    else:
        names = [name for name in functions if not name.startswith("_")]
    if missing := [name for name in names if name not in functions]:
        raise BrokenSkill(_("__all__ names %(name)s, which is no function in this file.") % {"name": missing[0]})
    if not names:
        raise BrokenSkill(_("implementation.py offers no function. Define one called run."))
    return {skill.name if name == "run" else name: name for name in names}


def _action(skill: Skill, name: str, function: Function, constants: Constants) -> Action:
    signature = function.args
    if signature.posonlyargs:
        raise BrokenSkill(
            _("%(name)s is called with named arguments, so its signature cannot have a /.") % {"name": function.name}
        )
    defaults = [None] * (len(signature.args) - len(signature.defaults)) + signature.defaults + signature.kw_defaults
    pairs = list(zip(signature.args + signature.kwonlyargs, defaults, strict=True))
    if pairs and pairs[0][0].arg == ("run" if skill.runs_in_server else "context"):
        del pairs[0]
    parameters = tuple(_parameter(function.name, argument, default, constants) for argument, default in pairs)
    summary = (ast.get_docstring(function) or skill.description).split("\n\n")[0]
    return Action(name, " ".join(summary.split()), parameters, function.name)


def _parameter(function: str, argument: ast.arg, default: ast.expr | None, constants: Constants) -> Parameter:
    where = {"function": function, "name": argument.arg}
    try:
        value = None if default is None else _literal(default, constants)
    except (ValueError, TypeError):
        raise BrokenSkill(
            _("In %(function)s, the default of %(name)s must be a plain value, such as 10 or None.") % where
        ) from None
    annotation = _spelled(argument.annotation, constants) if argument.annotation else _type_of(value)
    if default is not None and value is None and "None" not in annotation.split(" | "):
        annotation += " | None"
    try:
        kind_of(annotation)
    except (ValueError, SyntaxError, IndexError):
        raise BrokenSkill(
            _(
                "In %(function)s, %(name)s has the type %(type)s. Use str, int, float, bool, date, datetime, Literal, "
                "ContactId or a list of those, or begin a helper's name with _."
            )
            % {**where, "type": annotation}
        ) from None
    parameter = Parameter(argument.arg, annotation, is_required=default is None)
    try:
        return parameter if default is None else replace(parameter, default=parameter.accept(value))
    except ValueError:
        raise BrokenSkill(_("In %(function)s, the default of %(name)s is not of its type.") % where) from None


def _literal(node: ast.expr, constants: Constants) -> Any:
    return ast.literal_eval(constants.get(node.id, node) if isinstance(node, ast.Name) else node)


def _type_of(default: Any) -> str:
    name = type(default).__name__
    return name if name in PLAIN else "list" if name == "tuple" else "str"


def _spelled(node: ast.expr, constants: Constants) -> str:
    """One spelling for each type: `typing.Optional[List[str]]` is `list[str] | None`, and an alias is written out."""
    match node:
        case ast.Constant(str(quoted)):
            return _spelled(ast.parse(quoted, mode="eval").body, constants)
        case ast.Name(name) if name in constants and name not in PLAIN:
            return _spelled(constants[name], {key: each for key, each in constants.items() if key != name})
        case ast.Name(name) | ast.Attribute(_, name):
            return OLD_SPELLINGS.get(name, name)
        case ast.BinOp(left, ast.BitOr(), right):
            return f"{_spelled(left, constants)} | {_spelled(right, constants)}"
        case ast.Subscript(outer, inner):
            return _generic(_spelled(outer, constants), getattr(inner, "elts", [inner]), constants)
    return ast.unparse(node)


def _generic(outer: str, inner: list[ast.expr], constants: Constants) -> str:
    if outer == "Literal":
        return f"Literal[{', '.join(map(ast.unparse, inner))}]"
    if outer == "Annotated" and inner:
        return _spelled(inner[0], constants)
    parts = [_spelled(each, constants) for each in inner]
    if outer in ("Optional", "Union"):
        return " | ".join(parts + ["None"] * (outer == "Optional"))
    return f"{outer}[{', '.join(parts)}]"
