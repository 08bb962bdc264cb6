"""`python -m titlesmith`."""

import sys

from titlesmith.cli import main

if __name__ == "__main__":
    sys.exit(main())
