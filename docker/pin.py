"""Write constraints.txt: the installed version of everything that deglut needs at run time."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HERE = Path(__file__).parent


def main() -> None:
    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text())["project"]
    todo = [Requirement(line) for line in project["dependencies"]]
    seen: set[tuple[str, str]] = set()
    versions: dict[str, str] = {}
    while todo:
        requirement = todo.pop()
        name, installed = canonicalize_name(requirement.name), distribution(requirement.name)
        versions[name] = installed.version.partition("+")[0]
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, installed.requires or ())
                todo += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    pins = "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))
    (HERE / "constraints.txt").write_text(
        f"# Written by docker/pin.py from an environment that passed the tests.\n{pins}"
    )


if __name__ == "__main__":
    main()
