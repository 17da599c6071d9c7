"""A stand-in for the Hugging Face Hub: the routes that the real client needs, on loopback."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_API = re.compile(r"/api/(models|spaces)/([^/]+/[^/]+)/(revision|tree|preupload|commit)/([^/]+)")
_XET_TOKEN = re.compile(r"/api/models/([^/]+/[^/]+)/xet-read-token/")
_XET = re.compile(r"/xet/(\d+)/")
_RESOLVE = re.compile(r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)")


class RefusalError(Exception):
    """A status and the Hub's error code."""


@dataclass
class Repository:
    settings: dict = field(default_factory=dict)
    commits: dict = field(default_factory=dict)  # sha -> files
    gated: bool = False
    claimed_size: int | None = None
    xet_status: int | None = None  # if set, its weights are on Xet, which answers with this

    @property
    def files(self):
        return next(reversed(self.commits.values()), {})

    @property
    def private(self):
        return bool(self.settings.get("private")) or self.settings.get("visibility") == "private"

    def commit(self, files, deleted=()):
        sha = hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()
        self.commits[sha] = {n: c for n, c in self.files.items() if n not in deleted} | files
        return sha

    def at(self, revision):
        sha = next(reversed(self.commits)) if revision == "main" else revision
        if sha not in self.commits:
            raise RefusalError(404, "RevisionNotFound")
        return sha, self.commits[sha]


class StandInHub:
    def __init__(self):
        self.clear()
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.hub = self
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def clear(self):
        self.repositories = {"models": {}, "spaces": {}}
        self.requests = []  # method, path, token
        self.faults = {}  # a part of a path -> the status, headers and content to answer instead

    def add(self, name, files, **options):
        repository = self.repositories["models"][name] = Repository(**options)
        repository.commit(files)
        return repository

    def _find(self, kind, name, token):
        repository = self.repositories[kind].get(name)
        if repository is None or (repository.private and not token):
            raise RefusalError(404, "RepoNotFound")
        if repository.gated:
            raise RefusalError(403, "GatedRepo")
        return repository

    def answer(self, method, path, token, body):
        """The status, the headers and the content."""
        self.requests.append((method, path, token))
        for part, fault in self.faults.items():
            if part in path:
                return fault
        if found := _XET_TOKEN.match(path):
            status = self._find("models", found[1], token).xet_status
            return 200, self._xet_access(status), {}
        if found := _XET.match(path):
            return int(found[1]), {}, {}
        if path in ("/api/validate-yaml", "/startup-report"):  # the latter is ZeroGPU's
            return 200, {}, {}
        if method == "POST" and not token:
            raise RefusalError(401, "")
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        if found := _API.match(path):
            kind, name, action, revision = found.groups()
            return 200, {}, self._act(self._find(kind, name, token), name, action, revision, body)
        if found := _RESOLVE.fullmatch(path):
            repository = self._find("models", found[1], token)
            sha, files = repository.at(found[2])
            if found[3] in files:
                tag = hashlib.sha1(files[found[3]]).hexdigest()
                headers = {"ETag": f'"{tag}"', "X-Repo-Commit": sha}
                if repository.xet_status and found[3].endswith(".safetensors"):
                    route = f"{self.url}/api/models/{found[1]}/xet-read-token/{sha}"
                    headers |= {"X-Xet-Hash": (tag * 2)[:64], "X-Xet-Refresh-Route": route}
                return 200, headers, files[found[3]]
        raise RefusalError(404, "EntryNotFound")

    def _xet_access(self, status):
        return {
            "X-Xet-Cas-Url": f"{self.url}/xet/{status}",
            "X-Xet-Access-Token": "stand-in",
            "X-Xet-Token-Expiration": 2**32,
        }

    def _create(self, settings):
        is_space = settings.get("type") == "space"
        name = f"{settings['organization']}/{settings['name']}"
        known = self.repositories["spaces" if is_space else "models"]
        status = 409 if name in known else 200
        if name not in known:
            known[name] = Repository(settings)
            known[name].commit({})
        return status, {}, {"url": f"{self.url}/{'spaces/' * is_space}{name}"}

    def _act(self, repository, name, action, revision, body):
        sha, files = repository.at(revision)
        if action == "revision":
            return {"id": name, "sha": sha, "private": repository.private}
        if action == "tree":
            return [
                {
                    "type": "file",
                    "path": path,
                    "size": repository.claimed_size or len(c),
                    "oid": sha,
                }
                for path, c in files.items()
            ]
        if action == "preupload":
            mode = {"uploadMode": "regular", "shouldIgnore": False}
            return {"files": [{"path": f["path"], **mode} for f in json.loads(body)["files"]]}
        changes = list(map(json.loads, body.splitlines()))
        added = [each["value"] for each in changes if each["key"] == "file"]
        deleted = [each["value"]["path"] for each in changes if each["key"] == "deletedFile"]
        sha = repository.commit({f["path"]: base64.b64decode(f["content"]) for f in added}, deleted)
        return {"commitUrl": f"{self.url}/{name}/commit/{sha}", "commitOid": sha}


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        path = unquote(urlsplit(self.path).path)
        try:
            status, headers, content = self.server.hub.answer(self.command, path, token, body)
        except RefusalError as refusal:
            status, headers, content = refusal.args[0], {"X-Error-Code": refusal.args[1]}, {}
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = respond  # noqa: N815

    def log_message(self, *arguments):
        pass
