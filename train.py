"""Train a model. The same as `titlesmith train`."""

import sys

from titlesmith.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
