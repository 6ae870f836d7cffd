"""Learns to strafe from nothing, and sets the result beside greedy and the search: learn_to_strafe.py [GENERATIONS]

The agent chooses the angle from its velocity to its push. It learns by an evolution strategy: each game plays a
policy of its own, and the next policies are drawn around the best.
"""

import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import strafeopt.gym

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
GAMES = 1024
ELITE = 64
WEIGHTS = 6


def play(envs: strafeopt.gym.StrafeEnv, policies: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """Each game's return, and its actions. A policy has two angles, and a linear rule that picks one."""
    columns = [envs.observation_names.index(name) for name in ("seconds_left", "vz", "speed")]
    observations, _ = envs.reset(seed=0)
    returns = np.zeros(GAMES)
    running = np.ones(GAMES, bool)
    history = []
    while running.any():
        seen = observations[:, columns] / (1, 500, 1000)
        picks_first = (policies[:, 3:] * seen).sum(axis=1) > policies[:, 2]
        actions = np.zeros(envs.action_space.shape, np.float32)
        actions[:, 0] = np.where(picks_first, policies[:, 0], policies[:, 1])
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        returns += rewards * running
        running &= ~(terminated | truncated)
        history.append(actions)
    return returns, np.stack(history, axis=1)


def learn(envs: strafeopt.gym.StrafeEnv, generations: int) -> strafeopt.Run:
    random = np.random.default_rng(0)
    policies = random.uniform(-1, 1, (GAMES, WEIGHTS))
    for _ in range(generations):
        returns, actions = play(envs, policies)
        elite = policies[np.argsort(-returns, kind="stable")[:ELITE]]
        parents = elite[random.integers(ELITE, size=GAMES)]
        policies = parents + random.normal(size=parents.shape) * 10 ** random.uniform(-4, -0.5, parents.shape)
        policies[:ELITE] = elite
    return envs.replay(actions[returns.argmax()])


def main(generations: int = 60) -> None:
    print(f"{'final speed':12}{'no keys':>9}{'learnt':>9}{'greedy':>9}{'search':>9}{'learning took':>15}")
    for name in ("free-air", "surf-ramp"):
        envs = strafeopt.gym.make_vec(SCENARIOS / f"{name}.toml", GAMES, hold=2, rays=())
        start = time.monotonic()
        learnt = learn(envs, generations)
        seconds = time.monotonic() - start
        coast, greedy, search = (envs.problem.solve(solver=way, effort="quick") for way in ("coast", "greedy", "beam"))
        scores = "".join(f"{run.score:9.2f}" for run in (coast, learnt, greedy, search))
        print(f"{name:12}{scores}{seconds:13.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
