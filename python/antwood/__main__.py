"""The `antwood` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's SIGINT handler would defer Ctrl-C until `run_command` returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
