"""The declared lower bounds are the tested ones, and the pins lie within them."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for_users = (line for name in extras.keys() - {"test", "dev"} for line in extras[name])
    return [Requirement(line) for line in (*project["dependencies"], *for_users)]


def pins(name):
    lines = (
        line.partition("#")[0].strip() for line in (ROOT / "constraints" / name).read_text().splitlines()
    )
    return [
        (pin.name, str(pin.specifier).removeprefix("==")) for pin in map(Requirement, filter(None, lines))
    ]


def test_the_oldest_environment_pins_every_lower_bound():
    bounds = {each.name: str(each.specifier) for each in declared()}
    assert bounds == {name: f">={version}" for name, version in pins("oldest.txt")}


def test_every_dependency_is_pinned_within_its_bounds():
    pinned = pins("pinned.txt")
    for each in declared():
        versions = [version for name, version in pinned if name == each.name]
        assert versions or each.name == "scikit-learn-intelex", f"{each.name} has no pin: make pins"
        assert all(version in each.specifier for version in versions)
