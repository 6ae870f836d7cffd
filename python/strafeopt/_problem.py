"""A scenario, and the runs through it."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._search import Progress, new_search, watch
from ._simulator import Simulator, Simulators, States
from ._values import check_range, override_texts, refusal, toml_value

Path = str | os.PathLike[str]
Objective = Callable[[States], ArrayLike]

_WHOLE_COLUMNS = {"frame", "msec", "forwardmove", "sidemove", "upmove", "buttons", "on_ground", "ducked", "water_level"}
# The game's floats are read as such, so that they equal the simulator's.
_FLOAT_COLUMNS = {"x", "y", "z", "vx", "vy", "vz"}


def _column(name: str, cells: list[str], is_goldsrc: bool) -> NDArray[Any]:
    try:
        values = np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return np.array(cells)
    if name in _WHOLE_COLUMNS:
        return values.astype(np.int64)
    return values.astype(np.float32) if is_goldsrc and name in _FLOAT_COLUMNS else values


class Run:
    """What a script does in the exact simulator. `summary` is the JSON of `strafeopt replay`."""

    def __init__(self, problem: _core.Problem, script: str, name: str) -> None:
        text, warnings = problem.replay(script, name)
        self._problem = problem
        self._name = name
        self.script = script
        self.warnings = warnings
        self.summary: dict[str, Any] = json.loads(text)
        self.reached: bool = self.summary["reached"]
        self.score: float | None = self.summary["score"]
        self.frames: int = self.summary["frames"]
        self.time: float = self.summary["time"]
        self.techniques: list[str] = self.summary.get("techniques", [])

    @cached_property
    def trace(self) -> dict[str, NDArray[Any]]:
        """The columns of the trace file, with an item for each frame."""
        names, *rows = csv.reader(self._problem.trace(self.script, self._name).splitlines())
        return {name: _column(name, [row[i] for row in rows], "msec" in names) for i, name in enumerate(names)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} reached={self.reached} score={self.score} frames={self.frames}>"


class Solution(Run):
    """The best run found."""

    def __init__(self, problem: _core.Problem, solved: tuple[str, int, bool, list[str]]) -> None:
        script, self.simulated_frames, self.stopped_early, warnings = solved
        super().__init__(problem, script, "the script")
        self.warnings += warnings


def _values_of(objective: Objective, rows: NDArray[np.float32]) -> NDArray[np.float64]:
    values = np.asarray(objective(States(rows)), np.float64)
    if values.shape != (len(rows),) or np.isnan(values).any():
        raise refusal("objective", "it must give one number for each state", "return an array of len(states), no NaN")
    return values


class Problem:
    """A scenario, from `load` or `build`."""

    def __init__(self, core: _core.Problem, read_game: Callable[[], _core.Scenario], name: str) -> None:
        self._core = core
        self._read_game = read_game
        self._name = name
        self.warnings = core.warnings()
        self.higher_is_better = core.higher_is_better()

    @cached_property
    def _game(self) -> _core.Scenario:
        return self._read_game()

    @cached_property
    def bound(self) -> float | None:
        """A score that no run can beat, where one is proved."""
        return self._core.bound()

    def solve(
        self,
        *,
        solver: str = "beam",
        effort: str = "normal",
        seed: int = 0,
        threads: int = 0,
        refine: bool = True,
        memory_mb: int = 2048,
        time_limit: float | None = None,
        progress: Progress | None = None,
        objective: Objective | None = None,
    ) -> Solution:
        """As `strafeopt solve`.

        `progress(share, best_score)` is called on this thread. `objective(states)` replaces the value of a
        `maximize` goal; it returns an array, in which higher is better.
        """
        self._require_goal()
        search = new_search(effort, seed, threads, refine, memory_mb)
        if objective is not None:
            if solver != "beam":
                raise refusal("solver", "an objective of your own has a search of its own", "leave this out")
            return self._solve_for(objective, search, time_limit, progress)

        def report(share: float, cost: float | None) -> None:
            if progress is not None:
                progress(share, -cost if cost is not None and self.higher_is_better else cost)

        return Solution(self._core, watch(search, lambda: self._core.solve(solver, search), time_limit, report))

    def _solve_for(
        self, objective: Objective, search: _core.Search, time_limit: float | None, progress: Progress | None
    ) -> Solution:
        def work() -> tuple[str, int, bool, list[str]]:
            return self._game.solve_for(lambda rows: _values_of(objective, rows), search)

        solution = Solution(self._core, watch(search, work, time_limit, progress))
        if solution.reached:
            game = self.simulator().repeat(1)
            names = ("msec", "pitch", "yaw", "forwardmove", "sidemove", "upmove", "buttons")
            for frame in range(solution.frames):
                game.step(**{name: solution.trace[name][frame] for name in names})
            solution.score = solution.summary["score"] = float(np.asarray(objective(game.states))[0])
        return solution

    def replay(self, script: str) -> Run:
        """Plays the text of a script or a trace."""
        return Run(self._core, script, "the script")

    def replay_file(self, path: Path) -> Run:
        return Run(self._core, _core.read_text(os.fspath(path)), os.fspath(path))

    def compare(
        self, scripts: Iterable[Path] = (), *, effort: str = "normal", seed: int = 0, threads: int = 0
    ) -> dict[str, Any]:
        """The JSON of `strafeopt compare`."""
        self._require_goal()
        search = new_search(effort, seed, threads)
        files = [os.fspath(script) for script in scripts]
        comparison: dict[str, Any] = json.loads(watch(search, lambda: self._core.compare(files, search)))
        return comparison

    def plane_value(self, cells: int, *, threads: int = 0) -> float:
        """The objective as the solver `dp` has it on a grid of so many cells a side, before any replay."""
        check_range("cells", cells, 8, 4096)
        search = new_search(threads=threads)
        return watch(search, lambda: self._game.plane_value(cells, search))

    def simulator(self) -> Simulator:
        """The game at the scenario's start."""
        return Simulator(Simulators(self._game.start(), self._game.frame_ms))

    def _require_goal(self) -> None:
        if not self._core.has_goal():
            raise refusal(self._name, "the scenario has no goal", "add a [goal] table")


def load(path: Path, overrides: Mapping[str, object] | None = None) -> Problem:
    """Reads a scenario, or a map with a timer. `overrides` are as for --set: {"game.frame_ms": 4}."""
    name = os.fspath(path)
    whole = os.path.abspath(name)
    texts = override_texts(overrides)
    return Problem(_core.Problem(name, texts), lambda: _core.Scenario(whole, texts), name)


def load_with_goal(path: Path, overrides: Mapping[str, object] | None = None) -> Problem:
    """As `load`, for any map. Where there is no goal, it is the speed after ten seconds."""
    name = os.fspath(path)
    whole = os.path.abspath(name)
    texts = override_texts(overrides)
    if name.lower().endswith(".bsp"):
        problem = Problem(_core.Problem.of_any_map(name, texts), lambda: _core.Scenario.of_any_map(whole, texts), name)
    else:
        problem = load(path, overrides)
    if problem._core.has_goal():
        return problem
    return load_with_goal(path, {**(overrides or {}), "goal.maximize": "speed", "goal.seconds": 10})


def build(scenario: Mapping[str, object], overrides: Mapping[str, object] | None = None) -> Problem:
    """Makes a scenario from what its file would hold. Paths in it are relative to the current folder."""
    text = "format = 1\n" if "format" not in scenario else ""
    text += "".join(f"{toml_value(key)} = {toml_value(value)}\n" for key, value in scenario.items())
    texts = override_texts(overrides)
    name = "<scenario>"
    whole = os.path.abspath(name)
    return Problem(_core.Problem(text, name, texts), lambda: _core.Scenario(text, whole, texts), name)
