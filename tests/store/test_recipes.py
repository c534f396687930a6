import re
from pathlib import Path

import pytest

import lexadapt
from lexadapt.store.views import VIEWS

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"### (.*?)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL))


@pytest.mark.parametrize("question", RECIPES)
def test_each_recipe_has_an_answer(sample_store, question):
    assert len(lexadapt.query(RECIPES[question], sample_store))


def test_the_recipes_find_the_building_work(sample_store):
    def ask(question):
        return lexadapt.query(RECIPES[question], sample_store)

    assert ask("Which items got worse, and why?")["item"][0] == "Harbour View"
    assert "drilling" in ask("Which complaints are new?")["aspect"][0]
    assert "drilling" in ask("What is one item's own problem?")["aspect"].head(3)


@pytest.mark.parametrize("view", VIEWS)
def test_the_manual_names_only_columns_that_the_view_has(sample_store, view):
    [cells] = re.findall(rf"^\| `{view}` \|.*\|(.*)\|$", PAGE, re.MULTILINE)
    named = set(re.findall(r"`(\w+)`", cells)) - set(VIEWS)
    assert named <= set(lexadapt.query(f"from {view} limit 0", sample_store).columns)
