"""The Gymnasium environment's frames a second, as shares of the C++ lanes': environments.py STRAFEOPT_BENCH

The games and their actions are those of environments.cpp. Times are the processor's, and the best of three.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import strafeopt.gym

SCENARIOS = Path(__file__).resolve().parents[1] / "scenarios"
GAMES = 1024
HOLD = 10
STEPS = 300
ROUNDS = 3


def python_rate(envs: strafeopt.gym.StrafeEnv) -> float:
    actions = np.zeros((2, *envs.action_space.shape), np.float32)
    actions[:, :, envs.action_names.index("turn")] = np.outer([1, -1], 0.47 + 0.04 * np.arange(GAMES) / GAMES)
    actions[:, :, envs.action_names.index("jump")] = 1
    envs.reset(seed=0)
    before = envs.simulated_frames
    start = time.thread_time()
    for step in range(STEPS):
        envs.step(actions[step % 2])
    return (envs.simulated_frames - before) / (time.thread_time() - start)


def main(bench: str) -> None:
    options = ["--benchmark_filter=^environments/", "--benchmark_format=json", f"--benchmark_repetitions={ROUNDS}"]
    lanes: dict[str, float] = {}
    for row in json.loads(subprocess.check_output([bench, *options]))["benchmarks"]:
        name = row["name"].removeprefix("environments/").split("/iterations")[0]
        if row["run_type"] == "iteration":
            lanes[name] = max(lanes.get(name, 0), row["lanes_frames_per_s"])
    print(f"{'scenario':14}{'C++ lanes, frames/s':>21}{'Python, no rays':>17}{'default rays':>14}")
    for name, rate in lanes.items():
        shares = []
        for rays in ((), strafeopt.gym.DEFAULT_RAYS):
            envs = strafeopt.gym.make_vec(SCENARIOS / f"{name}.toml", GAMES, hold=HOLD, rays=rays)
            shares.append(max(python_rate(envs) for _ in range(ROUNDS)) / rate)
        print(f"{name:14}{rate:21,.0f}{shares[0]:17.2f}{shares[1]:14.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
