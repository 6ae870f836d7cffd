"""Many games for agents, with no need of Gymnasium. docs/learning.md is the manual."""

import math
import operator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._problem import Problem, Run
from ._values import check_range, choice, refusal

ACTION_NAMES = ("turn", "pitch", "jump", "duck", "ducktap", "use", "coast")
# Ahead, half left, half right, down, and down ahead.
DEFAULT_RAYS = ((256, 0, 0), (181, 181, 0), (181, -181, 0), (0, 0, -256), (181, 0, -181))

Step = tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], NDArray[np.float64]]


def _action_rows(actions: ArrayLike, count: int | None) -> NDArray[np.float32]:
    rows = np.asarray(actions, np.float32)
    if rows.ndim != 2 or rows.shape[1] != len(ACTION_NAMES) or len(rows) == 0 or count not in (None, len(rows)):
        wanted = f"({count or 'steps'}, {len(ACTION_NAMES)})"
        raise refusal("actions", f"their shape is {rows.shape}", f"give {wanted}, with " + ", ".join(ACTION_NAMES))
    if np.isnan(rows).any():
        raise refusal("actions", "one of them is NaN", "give numbers from -1 to 1")
    return rows


def _ray_rows(rays: ArrayLike) -> list[list[float]]:
    rows = np.asarray(rays, np.float64)
    if rows.size == 0:
        return []
    if rows.ndim != 2 or rows.shape[1] != 3 or len(rows) > 1024 or not np.all(np.abs(rows) <= 16384):
        raise refusal("rays", "these are not rays", "give up to 1,024 rows of (ahead, left, up), each within 16,384")
    return [list(row) for row in rows]


class Environments:
    def __init__(
        self,
        problem: Problem,
        count: int,
        hold: int | None = None,
        steering: str = "angle",
        rays: ArrayLike = (),
        max_seconds: float | None = None,
        start_noise: float = 0,
    ) -> None:
        problem._require_goal()
        frame_ms = problem._game.frame_ms
        self.problem = problem
        self.count = operator.index(count)
        self.hold = max(1, 100 // frame_ms) if hold is None else operator.index(hold)
        check_range("num_envs", self.count, 1, 1 << 20)
        check_range("hold", self.hold, 1, 1000)
        check_range("start_noise", start_noise, 0, 2000)
        if max_seconds is not None:
            check_range("max_seconds", max_seconds, 0.001, 86400)
        max_frames = math.ceil(round((max_seconds or 0) * 1000) / frame_ms)
        mode = choice("steering", steering, ("angle", "heading"))
        ray_rows = _ray_rows(rays)
        self.observation_names = (*_core.observation_names, *(f"ray_{i}" for i in range(len(ray_rows))))
        self._games = _core.Environments(problem._game, self.count, self.hold, mode, max_frames, start_noise, ray_rows)

    @property
    def simulated_frames(self) -> int:
        return self._games.simulated_frames()

    def reset(self, seed: int) -> NDArray[np.float32]:
        return self._games.reset(seed)

    def step(self, actions: ArrayLike) -> Step:
        """Observations, rewards, terminations, truncations, and scores or NaN."""
        return self._games.step(_action_rows(actions, self.count))

    def replay(self, actions: ArrayLike) -> Run:
        return self.problem.replay(self._games.script(_action_rows(actions, None)))
