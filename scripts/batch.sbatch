#!/usr/bin/env bash
# One shard of a batch for each task of a job array. The arguments go to `strafeopt batch`:
#
#   sbatch --array=1-8 scripts/batch.sbatch hard.bsp --seeds 1-64 --out results
#
# The last task to end gathers the results. To run a lost task again, give the same arguments with --array=3.
# Set STRAFEOPT to the program if it is not build/strafeopt under the folder that you submit from.
# Options given to sbatch override these. Each core may run a search of up to 2 GB (--memory).
#SBATCH --job-name=strafeopt
#SBATCH --array=1-4
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2500M
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --output=strafeopt-%A-%a.log
set -euo pipefail

exec "${STRAFEOPT:-build/strafeopt}" batch "$@"
