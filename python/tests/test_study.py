import csv
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
ONE_SETTING = "--slope 30 --frame-ms 10 --air-acceleration 100 --seconds 0.1,1 --threads 1".split()


def study(*arguments):
    command = [sys.executable, "-B", "-m", "strafeopt.study", *ONE_SETTING, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def rows_of(file):
    return list(csv.DictReader(file.read_text().splitlines()))


class Study(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def test_writes_tables_and_plots(self):
        course = self.folder / "=$a_{$.toml"
        text = (SCENARIOS / "routes/flat.toml").read_text().replace("../maps", str(SCENARIOS / "maps"))
        course.write_text(text.replace("2000.0", "1000.0"))
        result = study("--out", self.folder, "--format", "svg", "--course", course)
        self.assertEqual(result.returncode, 0, result.stderr)
        ramp = rows_of(self.folder / "ramp.csv")[0]
        greedy, constant, search, bound = (float(ramp[key]) for key in ("greedy", "constant", "search", "bound"))
        self.assertTrue(583 < greedy < search < bound < 1.01 * search)
        # One of the angles pushes nothing, and sliding gives 607.
        self.assertTrue(607 < constant < search)
        [losses] = rows_of(self.folder / "courses.csv")
        self.assertEqual(losses["course"], "'=$a_{$")
        self.assertAlmostEqual(float(losses["greedy_seconds"]), float(losses["route_seconds"]), delta=0.5)
        for name in ("ramp.svg", "courses.svg"):
            self.assertIn("<svg", (self.folder / name).read_text())

    def test_bad_input_is_refused_before_any_search(self):
        for bad in (("--course", SCENARIOS / "surf-ramp.toml"), ("--frame-ms", "0.5")):
            result = study("--out", self.folder, *bad)
            self.assertEqual(result.returncode, 2)
            self.assertTrue(result.stderr.startswith("error: "), result.stderr)
