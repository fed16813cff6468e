"""The `posetile` command. With no subcommand it opens the app."""

import argparse
import atexit
import codecs
import gc
import io
import os
import re
import signal
import stat
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from engine import Patterns
    from engine.information.full_table import FullTable

ROOT = Path(__file__).resolve().parent
OFFSETS = {"both": True, "none": False, "rows": "rows", "columns": "columns"}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a symbol, as cp1252 does
        sys.stdout.reconfigure(errors="backslashreplace")
    # Import the engine as Streamlit has the app do, so that both share one set of compiled kernels.
    if str(ROOT) not in sys.path:
        sys.path.insert(0, str(ROOT))
    with quiet_interrupt():
        if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
            return open_app(arguments)
        if arguments[0] == "serve":
            return serve_room(*parser().parse_known_args(arguments))
        return write_table(parser().parse_args(arguments))


@contextmanager
def quiet_interrupt() -> Iterator[None]:
    """Let Ctrl+C end the process at once and with no traceback, even inside compiled code."""
    if threading.current_thread() is not threading.main_thread():  # only it may set a handler
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def write_table(options: argparse.Namespace) -> int:
    """Run a command, and write its table to standard output. Returns the exit status."""
    # Searching imported objects for garbage, on the way and at exit, takes a sixth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from engine import AmbiguousFileError, InputError
    from engine.data.export import to_csv

    try:
        content = to_csv(options.run(options))
    except AmbiguousFileError as error:
        say(f"posetile: {error.message(as_flag, ' ')}")
        return 2
    except InputError as error:
        say(f"posetile: {error}")
        return 2
    try:
        # Excel misreads UTF-8 without the mark, while a program at the end of a pipe may keep it.
        sys.stdout.buffer.write(codecs.BOM_UTF8 * (not content.isascii() and starts_a_file()))
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def starts_a_file() -> bool:
    """Whether standard output goes to a file that is still empty."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:  # it has been replaced by something that is no file
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def as_flag(name: str, value: Any) -> str:
    """Write a reading option as the command takes it."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    if isinstance(value, dict):
        value = [f"{column}={choice}" for column, choice in value.items()]
    words = ["N" if v is ... else str(v) for v in (value if isinstance(value, list) else [value])]
    return " ".join(
        [f"--{flag}", *(w if re.fullmatch(r"[\w=.-]+", w) else f'"{w}"' for w in words)]
    )


def open_app(streamlit_options: list[str]) -> int:
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(ROOT / "app.py"), *streamlit_options], prog_name="posetile")
    return 0


def serve_room(options: argparse.Namespace, streamlit_options: list[str]) -> int:
    """Open the app to the network, and print the address to hand out."""
    from ui.server import room

    hosts = [*options.name, *room.network_addresses()]
    port = options.port or room.free_port()
    print(room.announcement(hosts, port), flush=True)
    return open_app([*room.streamlit_options(options.name, hosts, port), *streamlit_options])


def say(*lines: str) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="posetile",
        description=(
            "With no command, opens the app; options such as --server.port go to Streamlit."
        ),
        epilog="Commands write CSV to standard output and a summary to standard error.",
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "serve",
        help="serve the app to a room, and print the address to hand out",
        epilog="Other options, such as --server.maxUploadSize, go to Streamlit.",
    )
    command.add_argument("--port", "--server.port", type=int, help="8501, or the next free one")
    command.add_argument(
        "--name", action="append", default=[], help="a further name that leads to this machine"
    )

    command = commands.add_parser("interactions", help="find the pairs and triples among all items")
    command.set_defaults(run=run_interactions)
    command.add_argument(
        "--alpha", type=float, default=0.05, help="the chance of any false finding"
    )
    command.add_argument("--max-order", type=int, default=3, metavar="K", help="2 for pairs alone")
    command.add_argument("--adjust", nargs="+", metavar="NAME", help="columns to hold fixed")
    command.add_argument(
        "--size", action=argparse.BooleanOptionalAction, help="hold the row's size fixed"
    )
    command.add_argument("--effort", type=float, default=1, help="a multiple of the usual work")
    command.add_argument("--explain", nargs=2, metavar="NAME", help="say why a pair is not found")
    add_pattern_options(command)

    command = commands.add_parser("decompose", help="score every frequent pattern of a file")
    command.set_defaults(run=run_decompose)
    threshold = command.add_mutually_exclusive_group()
    threshold.add_argument("--sigma", type=float, help="keep patterns with this share of rows")
    threshold.add_argument("--min-count", type=int, help="keep patterns with this many rows")
    command.add_argument("--rare", default="drop", help="drop, or pool as the paper does")
    command.add_argument("--df", default="tested", help="tested (1), or paper (|S| - 1)")
    command.add_argument(
        "--correction", default="border", help="border, or kept (kept patterns alone)"
    )
    add_pattern_options(command)

    command = commands.add_parser("orders", help="a full table's information, order by order")
    command.set_defaults(run=run_orders)
    command.add_argument("--max-order", type=int, metavar="K")
    add_pattern_options(command)

    command = commands.add_parser("loglinear", help="fit a hierarchical model to a full table")
    command.set_defaults(run=run_loglinear)
    command.add_argument("--model", default=".**2", help="such as 'a*b + c'; all pairs by default")
    output = command.add_mutually_exclusive_group()
    output.add_argument("--pairs", action="store_true", help="write pairwise theta, not the cells")
    output.add_argument("--terms", action="store_true", help="write each theta with its interval")
    output.add_argument("--drop", action="store_true", help="write a test for dropping each term")
    add_pattern_options(command)

    command = commands.add_parser("fit", help="find the blocks of a matrix or an edge list")
    command.set_defaults(run=run_fit)
    command.add_argument("--model", default="irm", help="irm, mondrian or tiling")
    outputs = "assignments members blocks predictions missing surprises comparison"
    command.add_argument("--output", default="assignments", choices=outputs.split())
    command.add_argument(
        "--likelihood", help="binary, categorical, count, overdispersed, ordinal, ranks or real"
    )
    command.add_argument("--offsets", choices=OFFSETS, help="a level for each row or column")
    command.add_argument(
        "--network", action=argparse.BooleanOptionalAction, help="rows and columns are one set"
    )
    command.add_argument("--groups", type=int, metavar="K", help="merge to at most K groups a side")
    command.add_argument("--labels", metavar="FILE", help="known classes to compare with, as CSV")
    for name in ("seed", "chains", "sweeps"):
        command.add_argument(f"--{name}", type=int)
    group = add_file_options(command)
    group.add_argument("--form", help="matrix, edges, directed, undirected or two-mode")
    group.add_argument("--row-labels", action=argparse.BooleanOptionalAction)
    group.add_argument("--unlisted", help="a pair that an edge list leaves out: zero or missing")
    group.add_argument("--repeated", help="a pair that it lists again: sum, mean or once")

    command = commands.add_parser("cluster", help="cluster the rows of a table of measurements")
    command.set_defaults(run=run_cluster)
    command.add_argument("--output", default="rows", choices=["rows", "clusters", "posterior"])
    command.add_argument("--columns", nargs="+", metavar="NAME", help="only these columns")
    command.add_argument("--beta", type=float, help="the concentration; larger expects more")
    for name in ("seed", "sweeps"):
        command.add_argument(f"--{name}", type=int)
    add_file_options(command)
    return top


def add_file_options(command: argparse.ArgumentParser) -> Any:
    command.add_argument(
        "file", help="text, or a format that docs/files.md lists; - for standard input"
    )
    group = command.add_argument_group("reading the file (recognised unless given)")
    group.add_argument("--sheet", help="a workbook's sheet, or a .mat file's variable")
    group.add_argument("--separator", help="comma, semicolon, tab, bar, space, or one character")
    group.add_argument("--encoding")
    group.add_argument("--skip-rows", type=int, help="title rows above the data")
    group.add_argument("--header", action=argparse.BooleanOptionalAction)
    group.add_argument("--match-case", action="store_true", help="keep milk and Milk apart")
    group.add_argument("--missing-values", nargs="*", metavar="WORD", help="codes such as -99")
    group.add_argument("--roles", nargs="+", type=named_word, metavar="NAME=ROLE")
    return group


def add_pattern_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--columns", nargs="+", metavar="NAME", help="only these columns or items")
    command.add_argument("--top", type=int, metavar="K", help="only the K most frequent items")
    command.add_argument(
        "--beside-others", action="store_true", help="only rows with an item besides those chosen"
    )
    command.add_argument(
        "--all-rows", action="store_true", help="take a lack of empty rows as real"
    )
    group = add_file_options(command)
    group.add_argument("--layout", help="baskets, list, long, table or cross")
    group.add_argument("--item-axis", type=int, help="the axis of the items; 0 turns a table")
    group.add_argument("--id-columns", nargs="*", metavar="NAME", help="no name for none")
    group.add_argument("--count-column", metavar="NAME", help='"" for none')
    group.add_argument("--total", type=int, metavar="N", help="rows, if the counts are shares")
    group.add_argument("--types", nargs="+", type=named_word, metavar="NAME=TYPE")
    group.add_argument("--item-column", metavar="NAME", help="for the list and long layouts")
    group.add_argument("--missing", help="drop the row, or read as a level, or as zero")
    group.add_argument("--blank-lines", help="empty (baskets) or skip")
    group.add_argument("--categorical", nargs="+", metavar="NAME", help="numbers that are codes")
    group.add_argument("--ordered", nargs="+", type=assignment, metavar="NAME=LOW,MID,HIGH")
    group.add_argument("--bins", nargs="+", type=binning, metavar="NAME=N|NAME=CUT,CUT")


def named_word(text: str) -> tuple[str, str]:
    name, word = text.rsplit("=", 1)
    return name, word


def assignment(text: str) -> tuple[str, list[str]]:
    name, values = named_word(text)
    return name, values.split(",")


def binning(text: str) -> tuple[str, int | list[float]]:
    name, values = assignment(text)
    if len(values) == 1 and values[0].isdigit():
        return name, int(values[0])
    return name, [float(value) for value in values if value]


def source_of(options: argparse.Namespace) -> Any:
    from engine import Upload

    return Upload("stdin", sys.stdin.buffer.read()) if options.file == "-" else options.file


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    from engine.io.options import Options

    given = {name: getattr(options, name, None) for name in Options.__dataclass_fields__}
    for name in ("ordered", "bins", "roles", "types"):
        given[name] = dict(given[name] or ()) or None
    return {name: value for name, value in given.items() if value is not None}


def patterns_of(options: argparse.Namespace) -> "Patterns":
    from engine import read_patterns

    patterns = read_patterns(
        source_of(options), options.columns, options.top, **reading_options(options)
    )
    if options.beside_others:
        patterns = patterns.beside_others()
    return patterns.all_rows() if options.all_rows else patterns


def run_interactions(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import find_interactions

    patterns = patterns_of(options)
    say(*patterns.describe_file())
    found = find_interactions(
        patterns,
        options.alpha,
        options.max_order,
        adjust=options.adjust,
        size=options.size,
        effort=options.effort,
    )
    say(*found.describe())
    if found.can_continue:
        say("To search further, raise --effort.")
    if not options.explain:
        return found.flat_table()
    explanation = found.explain(*options.explain)
    say(str(explanation))
    return explanation.steps


def full_table_of(options: argparse.Namespace) -> "FullTable":
    from engine.information.full_table import FullTable

    patterns = patterns_of(options).testable
    say(*patterns.describe())
    table = FullTable.of(patterns)
    say(*table.cautions)
    return table


def run_decompose(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import decompose

    patterns = patterns_of(options)
    say(*patterns.describe())
    result = decompose(
        patterns,
        options.sigma,
        options.rare,
        min_count=options.min_count,
        df=options.df,
        correction=options.correction,
    )
    say(*result.describe())
    return result.full_table.drop(columns="items")


def run_orders(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import by_order, share_of_pairs

    orders = by_order(full_table_of(options), options.max_order)
    if (share := share_of_pairs(orders)) is not None:
        say(f"Pairs explain {share:.1%} of the dependence.")
    return orders


def run_loglinear(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import fit_loglinear

    fit = fit_loglinear(full_table_of(options), options.model)
    say(*fit.describe())
    if options.pairs:
        return fit.pairwise().reset_index(names="θ")
    return fit.terms() if options.terms else fit.drop_tests() if options.drop else fit.cells()


def run_fit(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import compare_labels, compare_models, fit_blocks, read_matrix
    from engine.errors import require_whole
    from engine.inference.direction import without_false_direction
    from engine.inference.known import read_labels

    categorical = options.likelihood == "categorical"
    matrix = read_matrix(
        source_of(options),
        categorical=categorical,
        **reading_options(options),
    )
    matrix = without_false_direction(matrix)
    say(*matrix.describe())
    names = ("likelihood", "network", "seed", "chains", "sweeps")
    given = {name: getattr(options, name) for name in names}
    given["offsets"] = OFFSETS.get(options.offsets)
    settings = {name: value for name, value in given.items() if value is not None}
    if options.output == "comparison":
        return compare_models(matrix, **settings)
    if options.groups is not None:  # checked, as the labels are, before the long work
        require_whole("--groups", options.groups)
    known = read_labels(options.labels) if options.labels else None
    fit = fit_blocks(matrix, options.model, **settings)
    if options.groups:
        fit = fit.coarsen(options.groups)
    say(f"Model: {fit.model}. {fit.cells.describe()}", *fit.describe(), fit.convergence.figures())
    if known is not None:
        say(*compare_labels(fit, known).describe())
    table = getattr(fit, options.output)
    return table() if callable(table) else table


def run_cluster(options: argparse.Namespace) -> "pd.DataFrame":
    from engine import fit_mixture, read_points

    points = read_points(source_of(options), options.columns, **reading_options(options))
    given = {name: getattr(options, name) for name in ("beta", "seed", "sweeps")}
    mixture = fit_mixture(points, **{name: v for name, v in given.items() if v is not None})
    say(f"Columns: {', '.join(points.columns)}.", *mixture.describe())
    if options.output == "rows":
        return mixture.assignments
    table = mixture.table if options.output == "clusters" else mixture.n_clusters
    return table.reset_index(allow_duplicates=True)


if __name__ == "__main__":
    sys.exit(main())
