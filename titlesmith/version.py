"""The version, which is written once, in pyproject.toml."""

import tomllib
from pathlib import Path


def version() -> str:
    """A clone's version, or else that of the installed package."""
    project_file = Path(__file__).parents[1] / "pyproject.toml"
    if project_file.is_file():
        project = tomllib.loads(project_file.read_text(encoding="utf-8")).get("project", {})
        if project.get("name") == "titlesmith":
            return project["version"]
    from importlib import metadata

    return metadata.version("titlesmith")
