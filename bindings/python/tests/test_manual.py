import doctest
import re
from pathlib import Path

import pytest

import prall

README = Path(__file__).parents[1] / "README.md"


def test_the_readme_snippets_run_in_order():
    snippets = re.findall(r"```python\n(.*?)```", README.read_text(), re.DOTALL)
    assert snippets
    exec(compile("\n".join(snippets), "README snippets", "exec"), {})  # noqa: S102


def test_the_readme_links_lead_somewhere():
    links = re.findall(r"\]\((?!https)([^)#]+)", README.read_text())
    assert links
    assert [link for link in links if not (README.parent / link).exists()] == []


@pytest.mark.parametrize("module", [prall, prall._body])
def test_the_docstring_examples_hold(module):
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed
