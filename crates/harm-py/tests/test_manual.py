"""What the docstrings, the READMEs and the notebook show."""

import doctest
import inspect
import pkgutil
import re
from importlib import import_module

import harm
import nbclient
import nbformat
import pytest
from conftest import ROOT


def test_everything_public_has_a_docstring():
    for name in set(harm.__all__) - {"__version__", "Outcome", "Value"}:
        public = getattr(harm, name)
        methods = [method for key, method in vars(public).items() if inspect.isfunction(method) and key[0] != "_"]
        for each in [public, *methods]:
            assert each.__doc__ and not each.__doc__.startswith(f"{name}("), each


def test_the_docstrings_examples():
    modules = [import_module(f"harm.{module.name}") for module in pkgutil.iter_modules(harm.__path__)]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.parametrize("page", ["README.md", "crates/harm-py/README.md", "docs/embedding.md"])
def test_a_pages_snippets_run_in_order(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    snippets = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert snippets
    exec("\n".join(snippets), {})  # noqa: S102


def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(ROOT / "examples/embedding/python/balance.ipynb", as_version=4)
    nbclient.NotebookClient(notebook).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in forms for forms in shown) >= 3
