"""What greedy play loses on a course, against a run that finishes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._problem import Path, Problem, Run, load

_LEG_SECONDS = 1
# Around the player's centre where the run lands. The height takes in either stance.
_TARGET = np.array([24, 24, 20])
# Greedy has passed a place on the route if it came this near.
_NEAR = 128


@dataclass(frozen=True)
class Losses:
    route_seconds: float
    # From the route's start to its end, or None if greedy does not get there.
    greedy_seconds: float | None
    # Of the route's time, up to the first place that greedy does not pass.
    share_followed: float
    legs: int
    legs_finished: int
    # Over the legs that greedy finishes.
    route_leg_seconds: float
    greedy_leg_seconds: float


def _vectors(run: Run, prefix: str = "") -> NDArray[np.float64]:
    """A row for each frame."""
    return np.column_stack([run.trace[prefix + axis][: run.frames] for axis in "xyz"]).astype(np.float64)


class _Route:
    """Frames are rows of the trace, and so count from 0."""

    def __init__(self, course: Path, overrides: Mapping[str, object], run: Run) -> None:
        self._course = course
        self._overrides = overrides
        self._run = run
        self.places = _vectors(run)
        self._velocities = _vectors(run, "v")
        self.times = np.cumsum(run.trace["msec"][: run.frames]) / 1000
        self.seconds: float = run.summary.get("timer", run.time)
        self.first = int(np.searchsorted(self.times, run.time - self.seconds - 1e-6))
        self.last = run.frames - 1

    def legs(self) -> Iterator[tuple[int, int]]:
        """Each goes from a landing, or the timer's start, to the first landing that is long enough after."""
        start = self.first
        for jump in self._run.summary["jumps"]:
            # The last frame in the air.
            end = jump["landing_frame"] - 2
            is_far = self.times[end] - self.times[start] >= _LEG_SECONDS
            if jump["ends_in"] == "ground" and is_far and self._can_start_at(end):
                yield start, end
                start = end

    def seconds_between(self, start: int, end: int) -> float:
        """Up to the first frame in the target, as for greedy."""
        inside = (np.abs(self.places[start : end + 1] - self.places[end]) <= _TARGET).all(axis=1)
        return float(self.times[start + inside.argmax()] - self.times[start])

    def _can_start_at(self, frame: int) -> bool:
        """A leg begins in a fresh world, where a block that had sunk is up again."""
        try:
            self._leg(frame, self.last)
        except InputError:
            return False
        return True

    def greedy_between(self, start: int, end: int) -> Run:
        return self._leg(start, end).solve(solver="greedy")

    def _leg(self, start: int, end: int) -> Problem:
        state = {
            "position": self.places[start],
            "velocity": self._velocities[start],
            "ducked": bool(self._run.trace["ducked"][start]),
        }
        goal = {"reach": {"min": self.places[end] - _TARGET, "max": self.places[end] + _TARGET}}
        return load(self._course, {**self._overrides, "start": state, "goal": goal})

    def share_followed_by(self, other: Run) -> float:
        visited = np.vstack([self.places[self.first], _vectors(other)[::5]])
        for frame in range(self.first, self.last, 5):
            if np.linalg.norm(visited - self.places[frame], axis=1).min() > _NEAR:
                return (frame - self.first) / (self.last - self.first)
        return 1


def greedy_losses(course: Path, overrides: Mapping[str, object], run: Run) -> Losses:
    route = _Route(course, overrides, run)
    whole = route.greedy_between(route.first, route.last)
    legs = [(route.seconds_between(*leg), route.greedy_between(*leg)) for leg in route.legs()]
    finished = [(seconds, greedy.time) for seconds, greedy in legs if greedy.reached]
    return Losses(
        route.seconds,
        whole.time if whole.reached else None,
        1 if whole.reached else route.share_followed_by(whole),
        len(legs),
        len(finished),
        sum(seconds for seconds, _ in finished),
        sum(seconds for _, seconds in finished),
    )
