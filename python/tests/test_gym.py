import importlib.util
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

import strafeopt

if importlib.util.find_spec("gymnasium") is None:
    raise unittest.SkipTest("Gymnasium is not installed; scripts/gym has it")

import gymnasium

from strafeopt.gym import make_vec

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = ROOT / "scenarios"
AIR = {"start": {"position": [0, 0, 0], "velocity": [300, 0, 0]}, "goal": {"maximize": "speed", "frames": 25}}


def column(envs, observations, name):
    return observations[..., envs.observation_names.index(name)]


def action(envs, **parts):
    rows = np.zeros(envs.action_space.shape, np.float32)
    for name, value in parts.items():
        rows[:, envs.action_names.index(name)] = value
    return rows


def first_episode(envs, policy):
    """Of the first game: its first observation, actions, return, and last step."""
    first = observations = envs.reset(seed=0)[0]
    actions, total = [], 0
    while True:
        chosen = policy(observations)
        actions.append(chosen[0])
        observations, rewards, terminated, truncated, info = last = envs.step(chosen)
        total += rewards[0]
        if terminated[0] or truncated[0]:
            return first[0], actions, total, last


def towards_aim(envs, **keys):
    def policy(observations):
        turn = np.arctan2(column(envs, observations, "aim_left"), column(envs, observations, "aim_ahead"))
        return action(envs, turn=turn / np.pi, **keys)

    return policy


class Environment(unittest.TestCase):
    def test_random_actions_replay_to_the_bit(self):
        names = ("surf-ramp", "routes/cistern", "courses/hops", "courses/lift", "techniques/ladder", "tricks/long-jump")
        for name in names:
            for steering in ("angle", "heading"):
                with self.subTest(name=name, steering=steering):
                    envs = make_vec(SCENARIOS / f"{name}.toml", 40, steering=steering, max_seconds=3)
                    envs.action_space.seed(1)
                    _, actions, _, (observations, *_) = first_episode(envs, lambda _: envs.action_space.sample())
                    self.assertIn(observations, envs.observation_space)
                    final = envs.replay(actions).summary["final"]
                    self.assertEqual(observations[0, :6].tolist(), final["position"] + final["velocity"])

    def test_a_seed_repeats_whatever_the_number_of_games(self):
        def rollout(count, seed):
            envs = make_vec(strafeopt.build(AIR), count, start_noise=50)
            return np.stack([envs.reset(seed=seed)[0], *(envs.step(action(envs, turn=0.5))[0] for _ in range(6))])

        few = rollout(3, 7)
        np.testing.assert_array_equal(few, rollout(70, 7)[:, :3])
        self.assertFalse((few == rollout(3, 8)).all())
        self.assertNotEqual(few[0, 0, 3], few[0, 1, 3])

    def test_each_game_has_its_own_reward_and_score(self):
        envs = make_vec(strafeopt.build(AIR), 3, hold=25)
        envs.reset()
        _, rewards, _, _, info = envs.step(action(envs, turn=[0, 0.5, 0.49]))
        self.assertTrue(300 == info["score"][0] < info["score"][2] < info["score"][1])
        np.testing.assert_allclose(np.diff(rewards), np.diff(info["score"]))

    def test_a_game_resets_on_the_step_after_its_end(self):
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(make_vec(strafeopt.build(AIR), 2))
        first, _, total, (_, _, terminated, truncated, info) = first_episode(
            envs, lambda _: action(envs.unwrapped, turn=0.5)
        )
        self.assertTrue(terminated.all() and info["_score"].all() and not truncated.any())
        self.assertAlmostEqual(info["score"][0], (300**2 + 25 * 900) ** 0.5, delta=0.1)
        self.assertAlmostEqual(info["episode"]["r"][0], total, 4)
        observations, rewards, terminated, *_ = envs.step(action(envs.unwrapped))
        np.testing.assert_array_equal(observations[0], first)
        self.assertFalse(rewards.any() or terminated.any())

    def test_a_race_pays_the_time_saved_on_the_estimate(self):
        envs = make_vec(SCENARIOS / "routes/flat.toml", steering="heading")
        first, actions, total, (*_, info) = first_episode(envs, towards_aim(envs, jump=1))
        self.assertAlmostEqual(envs.replay(actions).score, info["score"][0])
        self.assertAlmostEqual(total, column(envs, first, "cost_to_go") - info["score"][0] / 100, 3)

    def test_dying_pays_no_more_than_standing_still(self):
        box = {"min": [50, -99, 0], "max": [99, 99, 99]}
        envs = make_vec(SCENARIOS / "routes/flat.toml", overrides={"goal.keep_out": [box]}, max_seconds=5)
        *_, dying, (_, _, terminated, _, info) = first_episode(envs, lambda _: action(envs))
        self.assertTrue(terminated[0] and not info["_score"][0])
        *_, standing, (_, _, _, truncated, _) = first_episode(envs, lambda _: action(envs, coast=1))
        self.assertTrue(truncated[0])
        self.assertAlmostEqual(standing, -5, 2)
        self.assertAlmostEqual(dying, standing, delta=1)

    def test_a_bare_maps_timer_starts_with_the_use_key(self):
        envs = make_vec(SCENARIOS / "maps/hops.bsp", overrides={"game.rules": "cs"}, max_seconds=2)
        for use in (0, 1):
            _, actions, _, (observations, *_) = first_episode(envs, towards_aim(envs, use=use))
            self.assertEqual(column(envs, observations, "timer_runs"), use)
            self.assertEqual("never pressed" in envs.replay(actions).summary["closest"]["reason"], not use)

    def test_a_map_with_no_timer_asks_for_speed(self):
        envs = make_vec(SCENARIOS / "maps/flat.bsp", hold=100)
        _, actions, _, (*_, info) = first_episode(envs, lambda _: action(envs, coast=1))
        self.assertEqual((len(actions), envs.replay(actions).score), (10, info["score"][0]))

    def test_rays_turn_with_the_player(self):
        walls = [{"normal": [0, -1, 0], "point": [0, 116, 0]}, {"normal": [0, 0, 1], "point": [0, 0, -86]}]
        problem = strafeopt.build({**AIR, "world": {"plane": walls}}, {"start.velocity": [0, 300, 0]})
        envs = make_vec(problem, rays=[(200, 0, 0), (0, 200, 0), (0, 0, -200)])
        np.testing.assert_allclose(envs.reset()[0][0, -3:], [0.5, 1, 0.25], atol=1e-3)

    def test_bad_input_is_refused(self):
        problem = strafeopt.build(AIR)
        for bad in ({"num_envs": 0}, {"hold": 0}, {"steering": "yaw"}, {"rays": [1, 2]}, {"max_seconds": -1}):
            with self.subTest(bad), self.assertRaises(strafeopt.InputError):
                make_vec(problem, **bad)
        envs = make_vec(problem, 2)
        with self.assertRaises(gymnasium.error.ResetNeeded):
            envs.step(action(envs))
        envs.reset()
        for bad in (action(envs, turn=np.nan), action(envs)[:1], [0, 0]):
            with self.assertRaises(strafeopt.InputError):
                envs.step(bad)

    def test_the_example_learns(self):
        text = subprocess.check_output([sys.executable, "-B", ROOT / "python/examples/learn_to_strafe.py", "6"], text=True)
        air, ramp = (dict(zip(("coast", "learnt", "greedy"), map(float, row.split()[1:4]))) for row in text.splitlines()[1:])
        self.assertGreater(air["learnt"], 0.99 * air["greedy"])
        self.assertGreater(ramp["learnt"], 1.1 * max(ramp["greedy"], ramp["coast"]))
