"""The language that code is written in: Python under RestrictedPython, less only what leads into the interpreter."""

import ast
import builtins
from collections.abc import Callable, Sequence
from copy import deepcopy
from importlib import import_module
from types import CodeType, ModuleType
from typing import Any

from RestrictedPython.compile import compile_restricted_exec
from RestrictedPython.transformer import INSPECT_ATTRIBUTES, RestrictingNodeTransformer

from ..model.errors import Refusal

FILE = "<code>"
LIBRARIES = ("pandas", "numpy", "rapidfuzz", "phonenumbers", "dateutil")
STANDARD = (
    *("base64", "bisect", "calendar", "cmath", "collections", "copy", "csv", "dataclasses", "datetime", "decimal"),
    *("difflib", "enum", "fnmatch", "fractions", "functools", "hashlib", "heapq", "html", "io", "ipaddress"),
    *("itertools", "json", "math", "numbers", "operator", "pprint", "random", "re", "statistics", "string", "textwrap"),
    *("time", "typing", "unicodedata", "urllib.parse", "uuid", "warnings", "zoneinfo"),
)
_IMPLICIT = ("__future__", "_strptime", "copyreg", "encodings")  # C code imports these in its caller's name.
_ALLOWED = tuple(f"{name}." for name in (*LIBRARIES, *STANDARD, *_IMPLICIT))
_WITHHELD = {"breakpoint", "compile", "eval", "exec", "globals", "help", "input", "locals", "vars"}
_HARMLESS_ATTRIBUTES = {"_", "__name__", "__doc__", "__init__", "_asdict", "_replace", "_fields"}
_RESERVED = {"_getattr_", "_write_", "__builtins__", "__import__", "__build_class__"}

# Loaded now, because a confined process cannot open the system libraries that some of them need.
for _name in (*LIBRARIES, *STANDARD, "_strptime", "dateutil.parser", "numpy.random"):
    import_module(_name)


def _is_private(owner: Any, attribute: str) -> bool:
    if attribute in _HARMLESS_ATTRIBUTES or attribute[1:].isdigit():  # `itertuples` names columns `_1`, `_2`.
        return False
    is_own = type(owner).__module__ == "__main__"
    return attribute.startswith("__" if is_own else "_") or attribute in INSPECT_ATTRIBUTES


class _Policy(RestrictingNodeTransformer):
    """Attributes and imports are guarded. Items, loops and calls need no guard, and so keep their speed and meaning."""

    def _as_written(self, node: ast.AST) -> Any:
        return self.node_contents_visit(node)

    visit_Subscript = visit_Call = visit_AugAssign = visit_AnnAssign = guard_iter = _as_written
    visit_With = visit_Nonlocal = visit_ClassDef = visit_Match = visit_match_case = visit_MatchOr = _as_written
    visit_MatchAs = visit_MatchSingleton = visit_MatchSequence = visit_MatchStar = _as_written

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        self.check_name(node, node.id)
        return node

    def check_name(self, node: ast.AST, name: str | None, allow_magic_methods: bool = False) -> None:
        if name in _RESERVED:
            self.error(node, f"The name {name} is reserved.")

    def visit_Assign(self, node: ast.Assign) -> Any:
        """With sheet rows as labels, pandas' idiom for a new row would overwrite a record."""
        for target in node.targets:
            match target:
                case ast.Subscript(ast.Attribute(frame, "loc"), ast.Call(ast.Name("len"), [_]) as length):
                    target.slice = ast.Call(ast.Name("_new_label_", ast.Load()), [deepcopy(frame), length], [])
        return self._as_written(ast.fix_missing_locations(node))

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """Whether a name such as `_x` may be read depends on its owner, which is known only at run time."""
        if not node.attr.startswith("_") or (node.attr.startswith("__") and node.attr not in _HARMLESS_ATTRIBUTES):
            return super().visit_Attribute(node)
        node = self._as_written(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        call = ast.Call(ast.Name("_getattr_", ast.Load()), [node.value, ast.Constant(node.attr)], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))


def compile_code(source: str) -> CodeType:
    """As in a notebook, a last line that is only an expression is shown."""
    tree = ast.parse(source, FILE)
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        last.value = ast.Call(ast.Name("_show_", ast.Load()), [last.value], [])
        ast.fix_missing_locations(tree)
    compiled = compile_restricted_exec(tree, FILE, policy=_Policy)
    if not compiled.code:
        raise Refusal("\n".join(compiled.errors))
    return compiled.code


def _new_label(frame: Any, length: int) -> int:
    return max(length, frame.index.max() + 1) if len(frame) and frame.index.dtype.kind == "i" else length


def _checked(value: Any) -> Any:
    if isinstance(value, ModuleType):
        _check_module(value.__name__)
    return value


def _check_module(name: str) -> None:
    if not f"{name}.".startswith(_ALLOWED):
        raise ImportError(f"{name} is not available. There are {', '.join((*LIBRARIES, *STANDARD))}.")


def _import(name: str, _globals: Any = None, _locals: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
    _check_module("." * level + name)
    module = __import__(name, fromlist=fromlist)
    for member in fromlist or ():
        _checked(getattr(module, member, None))
    return module


def namespace(adapt: Callable[[Any, str, Any], Any]) -> dict[str, Any]:
    """Globals for compiled code. Each attribute that it reads passes through `adapt(owner, name, value)`."""

    def read(owner: Any, name: str, *default: Any) -> Any:
        if _is_private(owner, name):
            raise AttributeError(f"The attribute {name} is private.")
        return adapt(owner, name, _checked(getattr(owner, name, *default)))

    offered = {name: value for name, value in vars(builtins).items() if name[0] != "_" and name not in _WITHHELD}
    offered |= {"getattr": read, "__import__": _import, "__build_class__": builtins.__build_class__}
    return {
        "__builtins__": offered,
        "__name__": "__main__",
        "_getattr_": read,
        "_write_": lambda owner: owner,
        "_new_label_": _new_label,
        "_show_": lambda value: None if value is None else print(value),
    }
