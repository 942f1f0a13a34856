import random

import pytest

from bot.store.store import Store


@pytest.fixture
async def store(path):
    store = Store(path, random.Random(1))
    await store.open()
    yield store
    await store.close()
