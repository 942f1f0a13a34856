"""Just enough of Discord, on 127.0.0.1, to run the bot as a real process."""

import asyncio
import itertools
import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

ROOT = Path(__file__).parents[2]
TOKEN = "loopback.not-a-real.token"
GUILD, NARRATOR = 5000, 100
PLAYERS = {101: "Ada", 102: "Basil", 103: "Cora", 104: "Dunstan"}
RATED = {"clubs": "6", "diamonds": "7", "hearts": "8", "spades": "9"}
_TIME = "2026-01-01T00:00:00+00:00"


def _user(id):
    return {"id": str(id), "username": f"u{id}", "discriminator": "0", "avatar": None}


def _channel(id):
    return {"id": str(id), "type": 0, "name": "c", "position": 0, "permission_overwrites": []}


def _json(body, status=200, **headers):
    return web.Response(
        body=json.dumps(body).encode(),
        status=status,
        headers={"Content-Type": "application/json", **headers},
    )


@dataclass
class Answer:
    interaction: str
    message: dict
    picture: bool
    seconds: float

    @property
    def text(self):
        return self.message["content"]

    @property
    def private(self):
        return bool(self.message["flags"] & 64)


class Loopback:
    def __init__(self, guilds=None):
        self.guilds = guilds or {GUILD: range(1, 101)}
        self.faults = []  # statuses to give the next callbacks
        self.faulted = asyncio.Event()
        self.connected = asyncio.Event()
        self.answers, self.syncs, self.resumes = [], 0, 0
        self._ids, self._waiting, self._missed = itertools.count(10**18), {}, []
        self._sequence, self._socket = itertools.count(1), None
        self._processes = []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/ws", self._gateway)
        app.router.add_get("/ws/", self._gateway)
        app.router.add_post("/interactions/{id}/{token}/callback", self._callback)
        app.router.add_route("*", "/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._gateway_url = self.url.replace("http", "ws") + "/ws"
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            if process.returncode is None:
                process.kill()
                await process.communicate()
        await self._runner.cleanup()

    async def spawn(self, database, module="tests.process.launch", **settings):
        defaults = {
            "DISCORD_TOKEN": TOKEN,
            "NEVERMORE_DATABASE": str(database),
            "PYTHONPATH": str(ROOT),
        }
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", module, self.url),
            env=os.environ | defaults | settings,
            cwd=Path(database).anchor,  # away from any real .env
            stderr=asyncio.subprocess.PIPE,
        )
        self._processes.append(process)
        return process

    async def start(self, database, module="tests.process.launch", **settings):
        self.connected.clear()
        process = await self.spawn(database, module, **settings)
        await asyncio.wait_for(self.connected.wait(), 60)
        return process

    async def _rest(self, request):
        if request.path.startswith("/webhooks/"):
            return _json(self._message(1, {}))
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if request.method == "PUT":
            self.syncs += 1
            return _json([])
        if request.method == "PATCH":
            return _json(self._message(1, await request.json()))
        app = {
            "id": "1",
            "name": "n",
            "description": "",
            "icon": None,
            "verify_key": "",
            "flags": 0,
        }
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        known = {
            "/users/@me": _user(1),
            "/oauth2/applications/@me": app
            | {"bot_public": False, "bot_require_code_grant": False, "owner": _user(2)},
            "/gateway/bot": {"url": self._gateway_url, "shards": 1, "session_start_limit": limit},
        }
        return _json(known[request.path]) if request.path in known else _json({"code": 0}, 404)

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._transport = request.transport
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op = frame.json()["op"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op in (2, 6):
                self._socket = socket
                await (self._identified() if op == 2 else self._resumed())
                self.connected.set()
        return socket

    async def _identified(self):
        guilds = [{"id": str(id), "unavailable": True} for id in self.guilds]
        session = {"session_id": "s", "resume_gateway_url": self._gateway_url, "shard": [0, 1]}
        await self._dispatch(
            "READY",
            {"user": _user(1), "guilds": guilds, "application": {"id": "1", "flags": 0}} | session,
        )
        for id, channels in self.guilds.items():
            await self._dispatch(
                "GUILD_CREATE",
                {"id": str(id), "unavailable": False, "channels": list(map(_channel, channels))},
            )

    async def _resumed(self):
        self.resumes += 1
        missed, self._missed = self._missed, []
        for event in (*missed, ("RESUMED", {})):
            await self._dispatch(*event)

    async def _dispatch(self, name, data):
        if self._socket is None:
            self._missed.append((name, data))
            return
        with suppress(ConnectionError):
            await self._socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    def drop(self):
        """Cut the gateway's connection. What is dispatched meanwhile is replayed on resuming."""
        self._socket = None
        self._transport.abort()

    def _message(self, channel, data):
        empty = {
            key: [] for key in ("attachments", "embeds", "mentions", "mention_roles", "components")
        }
        flags = {"type": 0, "tts": False, "pinned": False, "mention_everyone": False, "flags": 0}
        stamps = {"timestamp": _TIME, "edited_timestamp": None, "content": ""}
        sent = {key: data[key] for key in ("content", "components", "flags") if key in data}
        return (
            {"id": str(next(self._ids)), "channel_id": str(channel), "author": _user(1)}
            | empty
            | flags
            | stamps
            | sent
        )

    async def _callback(self, request):
        body, id = await request.read(), request.match_info["id"]
        arrived = time.perf_counter()
        if self.faults:
            self.faulted.set()
            return _json({"message": "fault", "retry_after": 0.5}, self.faults.pop(0), Via="1.1")
        if id not in self._waiting:
            self.answers.append(None)
            return _json({"message": "already acknowledged", "code": 40060}, 400)
        channel, began, future = self._waiting.pop(id)
        payload, _ = json.JSONDecoder().raw_decode(
            body[body.index(b"{") :].decode(errors="replace")
        )
        message = self._message(channel, payload.get("data", {}))
        answer = Answer(id, message, b"\x89PNG" in body, arrived - began)
        self.answers.append(answer)
        if not future.done():
            future.set_result(answer)
        receipt = {"id": id, "type": 2, "response_message_id": message["id"]}
        return _json({"interaction": receipt, "resource": {"type": 4, "message": message}})

    async def _interact(self, person, channel, payload, deliveries=1):
        id, future = str(next(self._ids)), asyncio.get_running_loop().create_future()
        member = {
            "user": _user(person),
            "roles": [],
            "joined_at": _TIME,
            "flags": 0,
            "permissions": "0",
        }
        payload |= {
            "id": id,
            "application_id": "1",
            "token": f"t{id}",
            "version": 1,
            "member": member,
        }
        payload |= {"guild_id": str(GUILD), "channel": _channel(channel), "app_permissions": "3072"}
        self._waiting[id] = channel, time.perf_counter(), future
        for _ in range(deliveries):
            await self._dispatch(
                "INTERACTION_CREATE", payload | {"attachment_size_limit": 10 * 2**20}
            )
        async with asyncio.timeout(60):
            return await future

    async def slash(self, person, channel, command, deliveries=1, **options):
        kinds = {str: 3, int: 4, bool: 5}
        given = [
            {"name": k.rstrip("_"), "type": kinds[type(v)], "value": v} for k, v in options.items()
        ]
        name, _, inner = command.partition(" ")
        if inner:
            given = [{"name": inner, "type": 1, "options": given}]
        data = {"id": "2", "name": name, "type": 1, "options": given}
        return await self._interact(person, channel, {"type": 2, "data": data}, deliveries)

    async def press(self, person, answer, label):
        buttons = (each for row in answer.message["components"] for each in row["components"])
        data = {
            "component_type": 2,
            "custom_id": next(b for b in buttons if label in b["label"])["custom_id"],
        }
        return await self._interact(
            person,
            answer.message["channel_id"],
            {"type": 3, "data": data, "message": answer.message},
        )

    async def seat(self, channel):
        """A story with four protagonists."""
        await self.slash(NARRATOR, channel, "story start")
        for person, name in PLAYERS.items():
            assert not (await self.slash(person, channel, "join", name=name, **RATED)).private
