"""The real entry point as the tests start it. The benchmark uses `launch`, with no help."""

import atexit
import gc
import sys

gc.set_threshold(100_000)  # little that is imported is garbage; the bot sets its own on connecting


def run():
    from bot.__main__ import main
    from bot.chat import responder
    from tests.process.launch import point_at

    responder.LATE = 60  # or a busy machine would cost a reply its picture
    point_at(sys.argv[1])
    atexit.register(gc.freeze)  # or Python takes a sixth of the run to collect it all
    sys.exit(main(sys.argv[2:]))


if __name__ == "__main__":
    run()
