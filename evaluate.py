"""Score models and baselines on a corpus. The same as `titlesmith evaluate`."""

import sys

from titlesmith.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
