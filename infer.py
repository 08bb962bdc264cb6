"""Title a document, or a batch of them. The same as `titlesmith infer`."""

import sys

from titlesmith.cli import main

if __name__ == "__main__":
    sys.exit(main(["infer", *sys.argv[1:]]))
