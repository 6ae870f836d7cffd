"""The best for each frame against the best for the run, on one endless ramp."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ._environments import ACTION_NAMES, Environments
from ._problem import Problem, Run, build

# What holds while one of them varies.
BASE = {"slope": 30.0, "frame_ms": 10.0, "air_acceleration": 100.0, "seconds": 1.0}


@dataclass(frozen=True)
class Speeds:
    """Horizontal, at the end of each replayed script."""

    greedy: float | None
    constant: float | None
    constant_angle: float
    search: float | None
    bound: float | None


def ramp(setting: Mapping[str, float]) -> Problem:
    frame_ms = setting["frame_ms"]
    return build(
        {
            "game": {
                "sv_airaccelerate": setting["air_acceleration"],
                "frame_ms": int(frame_ms) if frame_ms % 1 == 0 else frame_ms,
            },
            "world": {"plane": [{"slope": setting["slope"], "point": [0, 0, 0]}]},
            "start": {"position": [0, 0, 1000], "settle": True, "velocity": [500, 0, 0]},
            "goal": {"maximize": "speed", "seconds": setting["seconds"]},
        }
    )


def best_constant_angle(problem: Problem) -> tuple[float, Run]:
    """Of the runs that push at one angle to the velocity on every frame. The angle is in degrees to the left."""
    count = 1024
    games = Environments(problem, count, hold=1)
    actions = np.zeros((count, len(ACTION_NAMES)), np.float32)
    best = 0.0
    # The whole circle, and then around its best, more finely than the game's own yaws.
    for spread in (1, 8 / count):
        actions[:, 0] = best + spread * np.linspace(-1, 1, count, endpoint=False)
        games.reset(0)
        scores = np.full(count, -np.inf)
        running = np.ones(count, bool)
        frames = 0
        while running.any():
            _, _, terminated, truncated, ended = games.step(actions)
            scores[running] = np.fmax(scores, ended)[running]
            running &= ~(terminated | truncated)
            frames += 1
        best = float(actions[scores.argmax(), 0])
    return 180 * best, games.replay(np.tile(actions[scores.argmax()], (frames, 1)))


def speeds_on(problem: Problem, effort: str, seed: int, threads: int) -> Speeds:
    angle, constant = best_constant_angle(problem)
    search = problem.solve(effort=effort, seed=seed, threads=threads)
    return Speeds(problem.solve(solver="greedy").score, constant.score, angle, search.score, problem.bound)
