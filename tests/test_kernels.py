"""Kernels keep their form, and what only kernels may do is done nowhere else."""

import ast
from pathlib import Path

import pytest
from estimators import public_classes
from torch import nn

import edubook
from edubook.models import kernels

PACKAGE = Path(edubook.__file__).parent
LIBRARIES = ("torch", "sklearn", "imblearn")
DOCUMENTED = {"sklearn.utils._safe_indexing"}  # in scikit-learn's reference, despite its name
FOR_KERNELS = ("torch.ops.", "torch.autograd.Function", "torch.autograd.function.")


def library_names(source):
    """The full name of everything that the source takes from a library."""
    nodes, imported = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    paths = [ast.unparse(node).partition(".") for node in nodes if isinstance(node, ast.Attribute)]
    used = [f"{imported.get(first, first)}.{rest}" for first, _, rest in paths]
    return {name for name in [*imported.values(), *used] if name.split(".")[0] in LIBRARIES}


def liberties(source):
    """Private calls, and the means of writing a backward pass."""
    return {
        name
        for name in library_names(source) - DOCUMENTED
        if name.startswith(FOR_KERNELS)
        or any(part.startswith("_") and not part.endswith("__") for part in name.split("."))
    }


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.tree._tree import Tree",
        "import torch; torch._fused_adam_()",
        "import torch as t; t.ops.aten.relu(x)",
        "from torch import autograd\nclass Own(autograd.Function): ...",
        "from torch.autograd import Function",
    ],
)
def test_a_liberty_is_noticed(source):
    assert liberties(source)


def test_only_kernels_call_private_code_or_write_a_backward_pass():
    found = {
        str(file.relative_to(PACKAGE)): taken
        for file in PACKAGE.rglob("*.py")
        if file.parent.name != "kernels" and (taken := liberties(file.read_text("utf-8")))
    }
    assert found == {}


@pytest.mark.parametrize("kernel", list(public_classes(nn.Module, kernels)))
def test_a_kernel_changes_only_the_forward_pass_of_one_plain_layer(kernel):
    [plain] = kernel.__bases__
    assert plain.__module__.endswith(".network")
    overridden = {
        name for name, own in vars(kernel).items() if callable(own) and hasattr(plain, name)
    }
    assert overridden == {"forward"}
