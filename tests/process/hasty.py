"""The real entry point, with its waits cut short so that tests of them are quick."""

import sys

from bot import serve, time_limits
from bot.__main__ import main
from tests.process.launch import point_at

if __name__ == "__main__":
    time_limits.SECONDS, serve.START = 2, 5
    point_at(sys.argv[1])
    sys.exit(main([]))
