"""The built wheel, used from outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution

import pytest
from packaging.requirements import Requirement

from .conftest import ROOT

COMMAND = "import sys; from posetile.cli import main; sys.exit(main())"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def run(site, *arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(site)} | variables
    return subprocess.run(
        [sys.executable, "-c", *arguments],
        cwd=site.parent,
        env=environment,
        check=True,
        capture_output=True,
        text=True,
    ).stdout


def test_the_wheel_holds_one_package_with_its_settings(site):
    assert [path.name for path in site.iterdir() if "dist-info" not in path.name] == ["posetile"]
    assert 'address = "localhost"' in (site / "posetile/.streamlit/config.toml").read_text()
    assert (site / "posetile/assets/components/player.js").exists()


def test_the_command_and_the_library_do_not_trip_over_each_others_kernels(site):
    rows = site.parent / "rows.txt"
    rows.write_text("".join(f"{i} {i + 500} 9999\n" * 2 for i in range(5_000)))
    assert run(site, COMMAND, "decompose", rows, "--min-count", "2").count("\n") == 5_002
    run(
        site,
        "from posetile.engine import *; import sys; decompose(read_patterns('rows.txt'), 0); assert"
        " 'engine' not in sys.modules",
    )


@pytest.mark.skipif(os.name == "nt", reason="blocks the home folder as on Unix")
@pytest.mark.parametrize("mode", [0o700, 0o777], ids=["its own", "open to others"])
def test_a_read_only_install_keeps_its_kernels_only_in_a_private_folder(site, tmp_path, mode):
    # A file in a folder's place blocks even the superuser, whom permissions do not.
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))
    for package in copy.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    home, cache = tmp_path / "home", tmp_path / f"posetile-kernels-{os.getuid()}"
    home.touch()
    cache.mkdir()
    cache.chmod(mode)
    script = "from posetile.engine import *; print(sample_tiling(200, 200, rng=0).shape)"
    variables = {"HOME": home, "XDG_CACHE_HOME": home, "TMPDIR": tmp_path, "NUMBA_CACHE_DIR": ""}
    assert run(copy, script, **variables) == "(200, 200)\n"
    assert any(cache.rglob("*.nbi")) == (mode == 0o700)


@pytest.mark.parametrize(
    ("package", "version", "machine", "allowed"),
    [
        ("numba", "0.62.1", "x86_64", True),
        ("numba", "0.63.0", "x86_64", False),
        ("numba", "0.68.1", "arm64", True),
        ("numba", "0.69.0", "arm64", False),
        ("streamlit", "1.70.0", "arm64", False),
        ("numpy", "2.1.1", "arm64", False),
    ],
)
def test_a_mac_gets_only_versions_that_work(site, package, version, machine, allowed):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    bounds = [
        needed.specifier
        for needed in map(Requirement, PathDistribution(next(site.glob("*.dist-info"))).requires)
        if needed.name == package and (not needed.marker or needed.marker.evaluate(mac))
    ]
    assert all(version in bound for bound in bounds) == allowed
