"""Imports run one way, from the command line down to the bindings."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import offlattice

PACKAGE = Path(offlattice.__file__).parent
# From the top. A module may import those of its own layer, and those below.
LAYERS = (
    "__main__ cli",
    "__init__ bench demo kat",
    "api",
    "hardware",
    "keys cpu",
    "arguments blocks catalogue engine files",
    "errors _native",
)
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}


def imports():
    """The modules of ours that each one imports when it runs, in a function or not."""
    paths = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (*PACKAGE.rglob("*.py"), PACKAGE / "_native.pyi")
    }

    def found(node):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "offlattice":
            parent = node.module.split(".")[1:]
            for alias in node.names:
                module = ".".join([*parent, alias.name])
                yield module if module in paths else ".".join(parent) or "__init__"
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            for child in ast.iter_child_nodes(node):
                yield from found(child)

    return {name: set(found(ast.parse(path.read_text()))) for name, path in paths.items()}


def test_no_module_imports_from_a_layer_above_its_own():
    upward = [
        (name, used)
        for name, uses in imports().items()
        for used in uses
        if DEPTH[used.split(".")[0]] < DEPTH[name.split(".")[0]]
    ]
    assert upward == []


def test_there_is_no_cycle():
    order = list(TopologicalSorter(imports()).static_order())
    assert order.index("keys") < order.index("api") < order.index("cli")
