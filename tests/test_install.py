"""The built wheel, used from outside the checkout."""

import json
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


def test_installed_views_use_the_installed_engine_and_no_streamlit(site):
    script = """
import importlib, pkgutil, sys
import posetile.views
from posetile.engine import InputError, Poset

for module in pkgutil.iter_modules(posetile.views.__path__):
    importlib.import_module(f"posetile.views.{module.name}")
posetile.views.show(Poset.from_covers([("low", "lofty")])).save("chain.html")
try:
    posetile.views.show(3)
except InputError:
    print(sorted({"engine", "views", "ui", "streamlit"} & sys.modules.keys()))
"""
    assert run(site, script) == "[]\n"
    assert "lofty" in (site.parent / "chain.html").read_text("utf-8")


def test_each_name_of_the_views_keeps_to_its_own_engine(site):
    script = """
import sys
import posetile.engine, posetile.views
sys.path.insert(0, posetile.__path__[0])  # as the command does
import engine, views

for library, figures in [(engine, views), (posetile.engine, posetile.views)]:
    print(figures.show(library.Poset.from_covers([(0, 1)])).title)
"""
    assert run(site, script) == "Hasse diagram\n" * 2


def test_the_example_notebook_runs(site):
    notebook = ROOT / "docs" / "example.ipynb"
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    # As in Jupyter, a cell's last value is displayed.
    script = """
import json, pathlib, sys

names, displayed = {}, []
for cell in json.loads(pathlib.Path(sys.argv[1]).read_text("utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"][:-1]), names)
        value = eval(cell["source"][-1], names)
        if hasattr(value, "_repr_html_"):
            displayed.append(value._repr_html_().partition(" sandbox")[0])
links = sorted(sorted(items) for items in names["found"].table["items"])
print(json.dumps([displayed, links]))
"""
    (table, *frames), links = json.loads(run(site, script, notebook))
    assert "<table" in table
    titles = ["Findings", "Hasse diagram", "Entropy waterfall", "Sorted matrix"]
    assert frames == [f'<iframe title="{title}"' for title in titles]
    assert links == [["bread", "butter"], ["butter", "jam"], ["coffee", "tea"]]
    assert (site.parent / "blocks.html").exists()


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
