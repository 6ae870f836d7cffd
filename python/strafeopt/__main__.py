"""The command-line tool, which a wheel carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / "strafeopt", ["strafeopt", *sys.argv[1:]])


if __name__ == "__main__":
    main()
