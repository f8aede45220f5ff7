"""The modules that run inside LibreOffice, rewritten for its Python, which may be as old as 3.8."""

import ast
from importlib.resources import files

# Under a name of its own, the copy cannot meet a pctdiff that is installed for the same Python.
PACKAGE = "pctdiff_calc"
_OURS = "pctdiff"


def bundle(entry: str) -> dict[str, str]:
    """Returns the source of a module and of all it imports from pctdiff, by path in the renamed package."""
    sources: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        parts = waiting.pop().split(".")[1:]
        path = "/".join([PACKAGE, *parts]) + ".py"
        if path in sources:
            continue
        rewriter = _Rewriter()
        source = files(_OURS).joinpath("/".join(parts) + ".py").read_text(encoding="utf-8")
        sources[path] = ast.unparse(rewriter.visit(ast.parse(source))) + "\n"
        waiting += rewriter.imported
        # Packages stay empty: the real ones import what LibreOffice does not have.
        for depth in range(len(parts)):
            sources["/".join([PACKAGE, *parts[:depth], "__init__.py"])] = ""
    return sources


class _Rewriter(ast.NodeTransformer):
    """Renames the package, and replaces type aliases, `isinstance` unions and `zip(strict=)`."""

    def __init__(self) -> None:
        self.imported: list[str] = []

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        module = node.module or ""
        if module.partition(".")[0] == _OURS:
            if _is_package(module):
                self.imported += [f"{module}.{alias.name}" for alias in node.names]
            else:
                self.imported.append(module)
            node.module = PACKAGE + module.removeprefix(_OURS)
        node.names = [alias for alias in node.names if alias.name != "TypeAlias"]
        return node if node.names else None

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value and ast.unparse(node.annotation) == "TypeAlias":
            members = ", ".join(_members(node.value))
            is_union = isinstance(node.value, ast.BinOp)
            alias = _expression(f"__import__('typing').Union[{members}]" if is_union else members)
            return ast.copy_location(ast.Assign([node.target], alias), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = ast.unparse(node.func)
        if called == "isinstance":
            node.args[1] = _expression(", ".join(_members(node.args[1])))
        elif called == "zip":
            node.keywords = []
        return self.generic_visit(node)


def _is_package(module: str) -> bool:
    return files(_OURS).joinpath("/".join(module.split(".")[1:])).is_dir()


def _members(kind: ast.expr) -> list[str]:
    """Returns the classes in a union, without their subscripts."""
    match kind:
        case ast.BinOp(left, ast.BitOr(), right):
            return _members(left) + _members(right)
        case ast.Constant(None):
            return ["type(None)"]
        case ast.Subscript(generic):
            return [ast.unparse(generic)]
    return [ast.unparse(kind)]


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body
