"""Sets the best input for each frame against the best for the whole run: on a ramp, and on any courses."""

import argparse
import csv
import io
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from ._core import InputError
from ._problem import Problem, Run, load
from ._study_courses import Losses, greedy_losses
from ._study_plane import BASE, Speeds, ramp, speeds_on
from ._study_plots import courses_plot, plane_plot
from ._values import refusal

_SWEEPS = {
    "slope": "10,20,30,40",
    "frame_ms": "2,4,10,20",
    "air_acceleration": "1,3,10,100",
    "seconds": "0.2,0.5,1,2",
}


def numbers(text: str) -> list[float]:
    return sorted({float(item) for item in text.split(",")})


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m strafeopt.study", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the tables and plots")
    parser.add_argument("--format", choices=("png", "pdf", "svg"), default="png", help="of the plots; png by default")
    for key, values in _SWEEPS.items():
        name = "--" + key.replace("_", "-")
        parser.add_argument(name, type=numbers, default=values, metavar="A,B", help=f"by default {values}")
    parser.add_argument(
        "--course",
        nargs="+",
        action="append",
        default=[],
        metavar=("MAP", "SCRIPT"),
        help="a map or scenario to race, and a script that spares its search; may be repeated",
    )
    parser.add_argument("--rules", choices=("half-life", "cs"), help="of the courses")
    parser.add_argument("--effort", choices=("quick", "normal", "thorough"), default="quick", help="quick by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=0, help="all cores by default")
    arguments = parser.parse_args()
    if any(len(course) > 2 for course in arguments.course):
        parser.error("--course takes one map and at most one script; repeat it for more")
    return arguments


def _write(file: Path, content: bytes) -> None:
    partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
    partial.write_bytes(content)
    partial.replace(file)


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")):
        return "'" + value
    return round(value, 3) if isinstance(value, float) else value


def _write_table(file: Path, rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    _write(file, text.getvalue().encode())
    print(text.getvalue(), flush=True)


def _study_ramps(arguments: argparse.Namespace) -> None:
    settings = {(key, value): {**BASE, key: value} for key in _SWEEPS for value in getattr(arguments, key)}
    # The sweeps cross at one setting, which is solved once.
    problems = {tuple(setting.values()): ramp(setting) for setting in settings.values()}
    results: dict[tuple[float, ...], Speeds] = {}
    for values, problem in problems.items():
        print(f"ramp {len(results) + 1} of {len(problems)}", file=sys.stderr)
        results[values] = speeds_on(problem, arguments.effort, arguments.seed, arguments.threads)
    sweeps: dict[str, dict[float, Speeds]] = {key: {} for key in _SWEEPS}
    for (key, value), setting in settings.items():
        sweeps[key][value] = results[tuple(setting.values())]
    header = (*BASE, *(field.name for field in fields(Speeds)))
    _write_table(arguments.out / "ramp.csv", [header, *((*key, *astuple(row)) for key, row in results.items())])
    _write(arguments.out / f"ramp.{arguments.format}", plane_plot(sweeps, arguments.format))


def _rules(arguments: argparse.Namespace) -> dict[str, object]:
    return {"game.rules": arguments.rules} if arguments.rules else {}


def _open_course(arguments: argparse.Namespace, course: str, script: str = "") -> tuple[str, Problem, Run | None]:
    problem = load(course, _rules(arguments))
    if problem.higher_is_better:
        raise refusal(course, "this is no race", "give a map with a timer, or a scenario with a place to reach")
    run = problem.replay_file(script) if script else None
    if run and not run.reached:
        raise refusal(script, "this does not finish the course", "leave it out, and the course is searched")
    if script and any(Path(script).resolve() == (arguments.out / name).resolve() for name in ("ramp.csv", "courses.csv")):
        raise refusal(script, "the study would overwrite this", "give another --out")
    return course, problem, run


def _study_courses(arguments: argparse.Namespace, courses: Sequence[tuple[str, Problem, Run | None]]) -> bool:
    """Returns whether each had a route."""
    results = []
    for course, problem, given in courses:
        name = "".join(letter if letter.isprintable() else "?" for letter in Path(course).stem)
        print(f"course {name}", file=sys.stderr)
        run = given or problem.solve(effort=arguments.effort, seed=arguments.seed, threads=arguments.threads)
        if run.reached:
            results.append((name, greedy_losses(course, _rules(arguments), run)))
        else:
            print(f"warning: the search does not finish {name}, so it is left out", file=sys.stderr)
    if results:
        header = ("course", *(field.name for field in fields(Losses)))
        _write_table(arguments.out / "courses.csv", [header, *((name, *astuple(row)) for name, row in results)])
        _write(arguments.out / f"courses.{arguments.format}", courses_plot(results, arguments.format))
    return len(results) == len(courses)


def main() -> int:
    arguments = _parse_arguments()
    try:
        courses = [_open_course(arguments, *course) for course in arguments.course]
        arguments.out.mkdir(parents=True, exist_ok=True)
        _study_ramps(arguments)
        return 0 if _study_courses(arguments, courses) else 1
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
