"""What a test needs from outside. Without it the test skips, which conftest turns into a failure in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def program(name):
    # pynetdicom installs scripts with DCMTK's names, so the environment's own folder is left out.
    folders = [folder for folder in os.get_exec_path() if not (Path(folder).parent / "pyvenv.cfg").exists()]
    folders = ["/usr/bin", "/usr/sbin", *folders, *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"{name} is not installed")


def shared_file(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the real data ({name}) is not beside the checkout")
    return path
