"""The real entry point, with its waits cut short so that tests of them are quick."""

from tests.process.brisk import run

if __name__ == "__main__":
    from bot.chat import http_timeout
    from bot.hosting import serve

    http_timeout.SECONDS, serve.START_TIMEOUT = 2, 5
    run()
