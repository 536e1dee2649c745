import ast
import re
from collections import defaultdict
from pathlib import Path

import damhwa

PACKAGE = Path(damhwa.__file__).parent


def type_names(path):
    """A module's classes and public type aliases."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.ClassDef):
            yield node.name.lstrip("_")
        elif isinstance(node, ast.Assign) and re.fullmatch(r"[A-Z][a-z]\w*", name := ast.unparse(node.targets[0])):
            yield name


def test_no_two_types_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for name in type_names(path):
            homes[name].append(path.name)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_no_loose_module_sits_at_the_top():
    assert sorted(path.name for path in PACKAGE.glob("*.py")) == ["__init__.py", "__main__.py"]


def test_only_the_assistant_s_code_has_schedule_words():
    found = {
        path.name
        for path in PACKAGE.rglob("*.py")
        if path.relative_to(PACKAGE).parts[0] != "assistant"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Assign) and re.search("알람|일정|약속|회식|깨워|삭제|timetable", ast.unparse(node))
    }
    assert found == set()
