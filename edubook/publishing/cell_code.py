"""Small edits to a cell's code, which leave the rest of it as it was written."""

import ast
import re
from collections.abc import Collection, Iterable


def replaced(source: str, edits: Iterable[tuple[ast.stmt | ast.expr, str]]) -> str:
    """The source with each node's text replaced. A statement replaced by nothing loses its line."""
    lines = [line.encode() for line in source.split("\n")]  # ast counts columns in bytes
    for node, text in sorted(edits, key=lambda e: (e[0].lineno, e[0].col_offset), reverse=True):
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        new = lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [new] if text else []
    return re.sub(r"\n{4,}", "\n\n\n", b"\n".join(lines).decode()).strip()


def called(node: ast.AST) -> str:
    """What a call, or a statement that is one, calls: such as "quote" or "run.finish"."""
    call = node.value if isinstance(node, ast.Expr | ast.Assign) else node
    return ast.unparse(call.func) if isinstance(call, ast.Call) else ""


def without_imports(source: str, names: Collection[str]) -> str:
    edits = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and bound_by(node) & set(names):
            kept = [alias for alias in node.names if (alias.asname or alias.name) not in names]
            edits.append((node, ast.unparse(ast.ImportFrom(node.module, kept, 0)) if kept else ""))
    return replaced(source, edits)


def bound_by(statement: ast.stmt) -> set[str]:
    """The names that an import, a definition or a plain assignment binds."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if not isinstance(statement, ast.Assign):
        return set()
    return {name for target in statement.targets for name in names_in(target)}


def names_in(node: ast.AST) -> set[str]:
    """Every name that the code mentions, as `@name` in a query too."""
    texts = [str(each.value) for each in ast.walk(node) if isinstance(each, ast.Constant)]
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return names | set(re.findall(r"@(\w+)", " ".join(texts)))
