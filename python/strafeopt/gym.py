"""A Gymnasium vector environment on the search's own vector code. docs/learning.md is the manual."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._environments import ACTION_NAMES, DEFAULT_RAYS, Environments
from ._problem import Path, Problem, Run, load_with_goal
from ._values import refusal

__all__ = ["ACTION_NAMES", "DEFAULT_RAYS", "StrafeEnv", "make_vec"]


class StrafeEnv(gymnasium.vector.VectorEnv):  # type: ignore[misc]
    """From `make_vec`."""

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}
    action_names = ACTION_NAMES

    def __init__(self, games: Environments) -> None:
        self._games = games
        self._was_reset = False
        self.problem = games.problem
        self.hold = games.hold
        self.num_envs = games.count
        self.observation_names = games.observation_names
        size = len(self.observation_names)
        self.single_observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (size,), np.float32)
        self.single_action_space = gymnasium.spaces.Box(-1, 1, (len(ACTION_NAMES),), np.float32)
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, games.count)
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, games.count)

    @property
    def simulated_frames(self) -> int:
        return self._games.simulated_frames

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if options:
            raise refusal("options", "a reset takes none", "leave them out; a game that ends resets itself")
        super().reset(seed=seed)
        self._was_reset = True
        return self._games.reset(int(self.np_random.integers(2**63))), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        if not self._was_reset:
            raise gymnasium.error.ResetNeeded("call reset before step")
        observations, rewards, terminated, truncated, scores = self._games.step(actions)
        return observations, rewards, terminated, truncated, {"score": scores, "_score": ~np.isnan(scores)}

    def replay(self, actions: ArrayLike) -> Run:
        """Writes one game's actions, a row for each step, as a script, and plays it from the scenario's start."""
        return self._games.replay(actions)


def make_vec(
    scenario: Path | Problem,
    num_envs: int = 1,
    *,
    overrides: Mapping[str, object] | None = None,
    hold: int | None = None,
    steering: str = "angle",
    rays: ArrayLike = DEFAULT_RAYS,
    max_seconds: float | None = None,
    start_noise: float = 0,
) -> StrafeEnv:
    """So many games of a scenario, a map or a `Problem`. A step lasts `hold` frames: 100 ms by default."""
    if not isinstance(scenario, Problem):
        scenario = load_with_goal(scenario, overrides)
    elif overrides:
        raise refusal("overrides", "this problem is loaded already", "give them to load or build")
    return StrafeEnv(Environments(scenario, num_envs, hold, steering, rays, max_seconds, start_noise))
