"""The `harm` command, which is also `python -m harm`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only makes a note for later, and no Python runs until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["harm", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
