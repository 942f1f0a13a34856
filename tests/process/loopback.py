"""Just enough of Discord, on 127.0.0.1, to run the bot as a real process."""

import asyncio
import itertools
import json
import os
import re
import sys
import time
from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web

ROOT = Path(__file__).parents[2]
TOKEN = "loopback.not-a-real.token"
GUILD, NARRATOR = 5000, 100
PLAYERS = {101: "Ada", 102: "Basil", 103: "Cora", 104: "Dunstan"}
RATED = {"clubs": "6", "diamonds": "7", "hearts": "8", "spades": "9"}
LOADING = 128  # the flag of a deferred answer
VIEW, SEND, ATTACH, SEND_IN_THREADS = 2**10, 2**11, 2**15, 2**38
HISTORY = 2**16
INVITED = VIEW | SEND | 2**14 | ATTACH | HISTORY | SEND_IN_THREADS  # what the bot's invite asks for
CHANNEL_TYPES = {0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15}  # in the published schema
HIDDEN = 1 << 17
_TIME = "2026-01-01T00:00:00+00:00"


def _user(id):
    return {"id": str(id), "username": f"u{id}", "discriminator": "0", "avatar": None}


def _member(id):
    return {"user": _user(id), "roles": [], "joined_at": _TIME, "flags": 0}


def _guild(id):
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(INVITED)}
    return {"id": str(id), "name": f"s{id}", "owner_id": str(NARRATOR), "roles": [everyone]}


def _thread(id, parent, private, locked):
    metadata = {"auto_archive_duration": 60, "archive_timestamp": _TIME}
    metadata |= {"archived": locked, "locked": locked}
    return {
        "id": str(id),
        "type": 12 if private else 11,
        "name": "t",
        "guild_id": str(GUILD),
        "parent_id": str(parent),
        "owner_id": str(NARRATOR),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": metadata,
    }


def _channel_types(options):
    for option in options:
        yield from option.get("channel_types", ())
        yield from _channel_types(option.get("options", ()))


async def _sent(request):
    """A request's JSON, and its files by name."""
    if not request.content_type.startswith("multipart/"):
        return await request.json(), {}
    payload, files = {}, {}
    async for part in await request.multipart():
        if part.filename:
            files[part.filename] = bytes(await part.read())
        else:
            payload = json.loads(await part.text())
    return payload, files


def _png_size(body):
    start = body.find(b"\x89PNG")
    return 0 if start < 0 else body.rindex(b"IEND") + 8 - start  # that word, and its checksum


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
    size: int  # of the request's body, in bytes
    picture_size: int
    seconds: float
    followups: list = field(default_factory=list)
    form: dict | None = None  # as the phone shows it

    @property
    def picture(self):
        return bool(self.picture_size)

    @property
    def text(self):
        return self.message["content"]

    @property
    def private(self):
        return bool(self.message["flags"] & 64)


class Loopback:
    def __init__(self, guilds=None, tls=None, module="tests.process.launch"):
        self._module = module  # what is run, unless a start names another
        # Where the bot is a member. Commands come from GUILD whether it is one of them or not.
        self.guilds = {GUILD: range(1, 101)} if guilds is None else guilds
        self.commands = {}  # by server, with None for those offered everywhere
        # A pattern for "METHOD /path", and a status, "silence", "half a body", "drop" (before it
        # is acted on), "lose the receipt" or "fail late" with a 500 (after), or an Event to wait
        # for; or a list of those, each used once.
        self.broken = {}
        self.messages = {}  # by id, as they now stand
        self.posts = []  # those sent as ordinary messages
        self.said = {}  # by channel, what people have posted, oldest first
        self.page_delay = 0  # seconds before a page of that is given
        self.files = {}  # by the id of their attachment
        self.threads = {}  # by id: its parent, and whether it is private. The bot caches none
        self.shut_out = set()  # private threads that the bot has not been added to
        self.locked, self.archived = set(), set()  # threads
        self.nonces = {}  # the message that each made. Discord forgets them after a few minutes
        self.pings = {}  # by message, whom its posting notified
        self.in_threads = {}  # by private thread, the people in it
        self.lookups = (5, 1.0)  # how many of them can be asked about, in how many seconds
        self._lookups_made, self._lookups_reset = 0, 0
        self.left = set()  # people who are no longer in the server
        self.hidden_from = {}  # by channel, the people whom an overwrite denies View
        self.upload_limit = 20 * 2**20
        self.command_error = None  # why the next lists of commands are refused
        self.forums = set()
        self.denied = {}  # by channel, the permissions that an overwrite takes from everyone
        self.system_channel = None
        self.app = {  # as the developer portal has it
            "interactions_endpoint_url": None,
            "bot_require_code_grant": False,
            "integration_types_config": {"0": {"oauth2_install_params": None}},
        }
        self.requests = []  # each as "METHOD /path"
        self._joined = _TIME
        self._forms = {}  # a phone shows what it first saw under a form's id
        self.managers = set()  # people with Manage Channels
        self.edit_delay = lambda: 0  # seconds before the next edit of a message is applied
        self.editing = 0  # edits under way
        self._answered = {}
        self._tls = tls
        self.faults = []  # statuses to give the next callbacks
        self.faulted = asyncio.Event()
        self.connected = asyncio.Event()
        self.answers, self.syncs, self.resumes = [], 0, 0
        self._ids, self._waiting, self._missed = itertools.count(10**18), {}, []
        self._sequence, self._socket = itertools.count(1), None
        self._processes = []

    async def __aenter__(self):
        app = web.Application(middlewares=[self._break], client_max_size=2**26)
        app.router.add_get("/ws", self._gateway)
        app.router.add_get("/ws/", self._gateway)
        app.router.add_post("/interactions/{id}/{token}/callback", self._callback)
        app.router.add_route("*", "/webhooks/1/t{id}/messages/@original", self._original)
        app.router.add_post("/webhooks/1/t{id:\\d+}", self._follow_up)
        app.router.add_get("/channels/{channel}", self._get_channel)
        app.router.add_get("/channels/{channel}/thread-members/{person}", self._thread_member)
        app.router.add_get("/guilds/{guild}/members/{person}", self._guild_member)
        app.router.add_get("/channels/{channel}/messages", self._history)
        app.router.add_get("/guilds/{guild}/threads/active", self._no_threads)
        app.router.add_get("/channels/{channel}/{path:.*threads/archived/.*}", self._no_threads)
        app.router.add_post("/channels/{channel}/messages", self._post)
        app.router.add_patch("/channels/{channel}/messages/{message}", self._edit)
        app.router.add_get("/attachments/{id}", self._download)
        app.router.add_route("*", "/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048, ssl_context=self._tls).start()
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        self._gateway_url = self.url.replace("http", "ws") + "/ws"
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            if process.returncode is None:
                process.kill()
                await process.communicate()
        await self._runner.cleanup()

    async def spawn(self, database, module=None, *command, **settings):
        defaults = {
            "DISCORD_TOKEN": TOKEN,
            "NEVERMORE_DATABASE": str(database),
            "NEVERMORE_BACKUPS": "off",
            "PYTHONPATH": str(ROOT),
        }
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", module or self._module, self.url, *command),
            env=os.environ | defaults | settings,
            cwd=Path(database).anchor,  # away from any real .env
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE if command else None,
            stderr=asyncio.subprocess.PIPE,
        )
        self._processes.append(process)
        return process

    async def start(self, database, module=None, **settings):
        self.connected.clear()
        process = await self.spawn(database, module, **settings)
        await asyncio.wait_for(self.connected.wait(), 60)
        return process

    @web.middleware
    async def _break(self, request, handler):
        asked = f"{request.method} {request.path}"
        way = next((way for p, way in self.broken.items() if re.search(p, asked)), None)
        if isinstance(way, list):
            way = way.pop(0) if way else None
        self.requests.append(asked)
        if self._refuses(int(request.match_info.get("channel", 0)), request.method):
            return _json({"message": "Missing Access", "code": 50001}, 403)
        if request.method != "GET" and int(request.match_info.get("channel", 0)) in self.locked:
            return _json({"message": "Thread is locked", "code": 160005}, 403)
        if request.method == "PATCH" and int(request.match_info.get("channel", 0)) in self.archived:
            return _json({"message": "Thread is archived", "code": 50083}, 400)
        if isinstance(way, asyncio.Event):
            await way.wait()
            way = None
        if way is None:
            try:
                return await handler(request)
            except ConnectionResetError:  # the bot was killed part-way through its request
                return _json({})
        self.faulted.set()
        if way in ("drop", "lose the receipt"):
            await (request.read() if way == "drop" else handler(request))
            request.transport.abort()
            return _json({})
        if way == "fail late":
            await handler(request)
            way = 500
        if isinstance(way, int):
            return _json({"message": "fault", "code": 0}, way)
        if way == "half a body":
            response = web.StreamResponse(headers={"Content-Length": "4"})
            await response.prepare(request)
            await response.write(b"{}")
        await asyncio.Event().wait()
        return None

    def _may(self, channel):
        """The bot's permissions. A thread has its parent's, and without View there are none."""
        (parent, *_) = self.threads.get(int(channel), [int(channel)])
        may = INVITED & ~self.denied.get(parent, 0)
        return may if may & VIEW else 0

    def _refuses(self, channel, method):
        to_send = SEND_IN_THREADS if channel in self.threads else SEND
        needed = to_send if method == "POST" else VIEW
        return channel in self.shut_out or not self._may(channel) & needed

    def _channel(self, id):
        """One that the bot cannot view has a false name and false permissions."""
        id = int(id)
        denials = [(GUILD, 0, self.denied[id])] if id in self.denied else []
        denials += [(person, 1, VIEW) for person in self.hidden_from.get(id, ())]
        name, flags = f"c{id}", 0
        if not self._may(id):
            name, flags, denials = "___hidden___", HIDDEN, [(GUILD, 0, VIEW)]
        return {
            "id": str(id),
            "type": 15 if id in self.forums else 0,
            "name": name,
            "flags": flags,
            "position": 0,
            "permission_overwrites": [
                {"id": str(whom), "type": kind, "allow": "0", "deny": str(denied)}
                for whom, kind, denied in denials
            ],
        }

    async def lock(self, thread, locked=True):
        (self.locked.add if locked else self.locked.discard)(thread)
        await self._dispatch("THREAD_UPDATE", self._place(thread))

    async def unarchive(self, thread):
        self.archived.discard(thread)
        await self._dispatch("THREAD_UPDATE", self._place(thread))

    async def _guild_member(self, request):
        person = int(request.match_info["person"])
        if int(request.match_info["guild"]) not in self.guilds:
            return _json({"message": "Unknown Guild", "code": 10004}, 404)
        unknown = _json({"message": "Unknown Member", "code": 10007}, 404)
        return unknown if person in self.left else _json(_member(person))

    async def _thread_member(self, request):
        """It has a rate limit, as every route of Discord's does."""
        (most, seconds), now = self.lookups, time.monotonic()
        if now >= self._lookups_reset:
            self._lookups_made, self._lookups_reset = 0, now + seconds
        self._lookups_made += 1
        wait = self._lookups_reset - now
        limit = {
            "X-RateLimit-Bucket": "thread-members",
            "X-RateLimit-Limit": str(most),
            "X-RateLimit-Remaining": str(max(0, most - self._lookups_made)),
            "X-RateLimit-Reset-After": str(wait),
        }
        if self._lookups_made > most:
            return _json({"message": "slow down", "retry_after": wait}, 429, Via="1.1", **limit)
        thread, person = (int(request.match_info[each]) for each in ("channel", "person"))
        if person not in self.in_threads.get(thread, ()):
            return _json({"message": "Unknown Member", "code": 10007}, 404, **limit)
        return _json({"id": str(thread), "user_id": str(person), "flags": 0}, **limit)

    async def deny(self, channel, permissions):
        """Edit a channel's permissions while the bot runs."""
        self.denied[channel] = permissions
        await self._dispatch("CHANNEL_UPDATE", self._channel(channel) | {"guild_id": str(GUILD)})

    async def add_bot(self, channels=range(1, 101)):
        """Follow the invite link."""
        assert not self.app["bot_require_code_grant"], "Integration requires code grant"
        self.guilds[GUILD], self._joined = channels, datetime.now(UTC).isoformat()
        await self._dispatch("GUILD_CREATE", self._whole_guild(GUILD))

    def _whole_guild(self, id):
        channels = list(map(self._channel, self.guilds[id]))
        me = _member(1) | {"joined_at": self._joined}
        known = {"channels": channels, "members": [me], "member_count": 1}
        return _guild(id) | known | {"system_channel_id": self.system_channel}

    async def _commands(self, request, guild):
        if request.method == "PUT":
            is_in_schema = set(_channel_types(await request.json())) <= CHANNEL_TYPES
            if fault := self.command_error or (not is_in_schema and "Not a valid channel type"):
                errors = {"0": {"name": {"_errors": [{"code": "INVALID", "message": fault}]}}}
                return _json({"message": "Invalid Form Body", "code": 50035, "errors": errors}, 400)
            self.syncs += 1
            self.commands[guild] = [
                {"description": ""} | each | {"id": str(next(self._ids)), "application_id": "1"}
                for each in await request.json()
            ]
        return _json(self.commands.get(guild, []))

    def shown(self, name):
        """How many times a person in GUILD sees a command."""
        both = self.commands.get(None, []) + self.commands.get(GUILD, [])
        return sum(each["name"] == name for each in both)

    async def remove_bot(self):
        del self.guilds[GUILD]
        await self._dispatch("GUILD_DELETE", {"id": str(GUILD)})

    def _place(self, id):
        if int(id) in self.threads:
            return _thread(id, *self.threads[int(id)], int(id) in self.locked)
        return self._channel(id)

    async def _get_channel(self, request):
        id = request.match_info["channel"]
        known = {"guild_id": str(GUILD), "last_message_id": str(next(self._ids))}  # people chat
        return _json(self._place(id) | known)

    def say(self, person, channel, text, id):
        self.said.setdefault(channel, []).append((id, person, text))

    async def _history(self, request):
        await asyncio.sleep(self.page_delay)
        channel, limit = int(request.match_info["channel"]), int(request.query["limit"])
        said = self.said.get(channel, [])
        end = bisect(said, (int(request.query["before"]),))
        blank = self._message(channel, {})
        return _json(
            [
                blank | {"id": str(id), "author": _user(person), "content": text}
                for id, person, text in reversed(said[max(end - limit, 0) : end])
            ]
        )

    async def _no_threads(self, _):
        return _json({"threads": [], "members": [], "has_more": False})

    async def _post(self, request):
        (data, files), channel = await _sent(request), request.match_info["channel"]
        assert data["enforce_nonce"] and len(data["nonce"]) <= 25
        if data["nonce"] not in self.nonces:
            self.posts.append(
                self.nonces.setdefault(data["nonce"], self._message(channel, data, files))
            )
            self.archived.discard(int(channel))
        return _json(self.nonces[data["nonce"]])

    async def _edit(self, request):
        self.editing += 1
        try:
            sent = await _sent(request)
            await asyncio.sleep(self.edit_delay())
            if (message := self.messages.get(request.match_info["message"])) is None:
                return _json({"message": "Unknown Message", "code": 10008}, 404)
            return _json(self._write(message, *sent))
        finally:
            self.editing -= 1

    async def _original(self, request):
        if request.match_info["id"] not in self._answered:
            return _json({"message": "Unknown Webhook", "code": 10015}, 404)
        message = self._answered[request.match_info["id"]].message
        if request.method == "PATCH":
            data, files = await _sent(request)
            if any(len(each) > self.upload_limit for each in files.values()):
                return _json({"message": "Request entity too large", "code": 40005}, 413)
            self._write(message, data, files)
        return _json(message)

    async def _follow_up(self, request):
        answer, (data, files) = self._answered[request.match_info["id"]], await _sent(request)
        answer.followups.append(message := self._message(answer.message["channel_id"], data, files))
        if answer.message["flags"] & LOADING:  # it takes the defer's place, and its privacy
            message["flags"] = self._write(answer.message, data, files)["flags"]
        return _json(message)

    async def _download(self, request):
        file = self.files.get(request.match_info["id"])
        return web.Response(status=404) if file is None else web.Response(body=file)

    def _attach(self, name, data):
        id = str(next(self._ids))
        self.files[id], url = data, f"{self.url}/attachments/{id}"
        return {"id": id, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    def file(self, answer, part):
        """The attachment with this in its name."""
        attached = answer.message["attachments"]
        return next(self.files[each["id"]] for each in attached if part in each["filename"])

    async def finished(self, answer):
        """Wait for a deferred answer to be written."""
        async with asyncio.timeout(600):
            while answer.message["flags"] & LOADING:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        return answer

    async def _rest(self, request):
        if request.path.startswith("/webhooks/"):
            return _json(self._message(1, {}))
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if scope := re.fullmatch(r"/applications/1(?:/guilds/(\d+))?/commands", request.path):
            return await self._commands(request, scope[1] and int(scope[1]))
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
            "/users/@me/guilds": list(map(_guild, self.guilds)),
            "/oauth2/applications/@me": app | {"bot_public": False, "owner": _user(2)} | self.app,
            "/gateway/bot": {"url": self._gateway_url, "shards": 1, "session_start_limit": limit},
        }
        for id in self.guilds:
            known[f"/guilds/{id}"] = _guild(id)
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
        for id in list(self.guilds):
            await self._dispatch("GUILD_CREATE", self._whole_guild(id) | {"unavailable": False})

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

    def _message(self, channel, data, files=None):
        empty = {
            key: [] for key in ("attachments", "embeds", "mentions", "mention_roles", "components")
        }
        flags = {"type": 0, "tts": False, "pinned": False, "mention_everyone": False, "flags": 0}
        stamps = {"timestamp": _TIME, "edited_timestamp": None, "content": ""}
        ids = {"id": str(next(self._ids)), "channel_id": str(channel or 0), "author": _user(1)}
        message = ids | empty | flags | stamps | {"flags": data.get("flags", 0)}
        self.messages[message["id"]] = message
        self.pings[message["id"]] = set(map(int, data.get("allowed_mentions", {}).get("users", ())))
        return self._write(message, data, files or {})

    def _write(self, message, data, files):
        message |= {key: data[key] for key in ("content", "components", "embeds") if key in data}
        message["flags"] &= ~LOADING
        if "attachments" in data:
            kept = {name: file for name, file in files.items() if not name.endswith(".png")}
            message["attachments"] = [self._attach(*each) for each in kept.items()]
        return message

    async def _callback(self, request):
        body, id = await request.read(), request.match_info["id"]
        arrived = time.perf_counter()
        if self.faults:
            self.faulted.set()
            return _json({"message": "fault", "retry_after": 0.5}, self.faults.pop(0), Via="1.1")
        if id not in self._waiting:
            self.answers.append(None)
            return _json({"message": "already acknowledged", "code": 40060}, 400)
        channel, began, future, pressed = self._waiting.pop(id)
        payload, _ = json.JSONDecoder().raw_decode(
            body[body.index(b"{") :].decode(errors="replace")
        )
        form = None
        if payload["type"] == 9:
            form = self._forms.setdefault(payload["data"]["custom_id"], payload["data"])
            message = self._message(channel, {"flags": 64})
        elif payload["type"] == 7:  # it is written over the message that was pressed
            message = self._write(self.messages[pressed["id"]], payload["data"], {})
        else:
            message = self._message(channel, payload.get("data", {}))
            message["flags"] |= LOADING if payload["type"] == 5 else 0
        answer = self._answered[id] = Answer(
            id, message, len(body), _png_size(body), arrived - began, form=form
        )
        self.answers.append(answer)
        if not future.done():
            future.set_result(answer)
        receipt = {"id": id, "type": 2, "response_message_id": message["id"]}
        return _json({"interaction": receipt, "resource": {"type": 4, "message": message}})

    async def _interact(self, person, channel, payload, deliveries=1):
        id, future = str(next(self._ids)), asyncio.get_running_loop().create_future()
        if self.app["interactions_endpoint_url"]:  # it goes there, and not to the gateway
            raise TimeoutError("The application did not respond")
        member = _member(person) | {"permissions": "16" if person in self.managers else "0"}
        payload |= {
            "id": id,
            "application_id": "1",
            "token": f"t{id}",
            "version": 1,
            "member": member,
        }
        payload |= {"guild_id": str(GUILD), "attachment_size_limit": self.upload_limit}
        if channel:  # Discord's schema lets it be left out
            payload |= {"channel": self._place(channel), "app_permissions": str(self._may(channel))}
        self._waiting[id] = channel, time.perf_counter(), future, payload.get("message")
        for _ in range(deliveries):
            await self._dispatch("INTERACTION_CREATE", payload)
        async with asyncio.timeout(60):
            return await future

    async def slash(self, person, channel, command, /, deliveries=1, **options):
        given, resolved = [], {}
        for name, value in options.items():
            kind = {str: 3, int: 4, bool: 5, bytes: 11}[type(value)]
            if isinstance(value, bytes):
                attached = self._attach("table.json", value)
                value, resolved = attached["id"], {"attachments": {attached["id"]: attached}}
            elif name == "channel":
                may = {"permissions": str(INVITED), "app_permissions": str(self._may(value))}
                place = self._place(value) | may
                kind, value, resolved = 7, str(value), {"channels": {str(value): place}}
            given.append({"name": name.rstrip("_"), "type": kind, "value": value})
        name, _, inner = command.partition(" ")
        if inner:
            given = [{"name": inner, "type": 1, "options": given}]
        data = {"id": "2", "name": name, "type": 1, "options": given, "resolved": resolved}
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

    async def turn(self, person, answer, *path):
        """Open a person's panel from a message, and press each label in turn on it."""
        for label in ("My turn", *path):
            answer = await self.press(person, answer, label)
        return answer

    async def submit(self, person, answer, **typed):
        """Submit a form as it is shown, with text typed into the fields of these labels."""

        def filled(label):
            field = label["component"]
            chosen = [each["value"] for each in field.get("options", ()) if each.get("default")]
            text = typed.get(label["label"], field.get("value") or "".join(chosen))
            if isinstance(text, bytes):
                file = self._attach("upload", text)
                chosen, uploads[file["id"]] = [file["id"]], file
            value = {"value": text} if field["type"] == 4 else {"values": chosen}
            given = {"type": field["type"], "custom_id": field["custom_id"], **value}
            return {"type": label["type"], "component": given}

        form, uploads = answer.form, {}
        assert typed.keys() <= {each["label"] for each in form["components"]}, "no such field"
        data = {"custom_id": form["custom_id"], "components": list(map(filled, form["components"]))}
        data["resolved"] = {"attachments": uploads}
        return await self._interact(person, answer.message["channel_id"], {"type": 5, "data": data})

    async def seat(self, channel):
        """A story with four protagonists."""
        await self.slash(NARRATOR, channel, "story start")
        for person, name in PLAYERS.items():
            assert not (await self.slash(person, channel, "join", name=name, **RATED)).private
