"""Runs the suite's Python handlers, its .asis files and its pipes, with as much of wptserve's interface as the runner's folders use.

Arguments: the checkout, the port of the runner's own site, which gives every other file, and a PEM file with a certificate and key.
It prints two http and two https ports, and ends with its standard input.
"""

import base64
import datetime
import email
import email.utils
import gzip
import http.client
import http.server
import io
import json
import os
import re
import runpy
import ssl
import sys
import threading
import time
import types
import urllib.parse

CHECKOUT, SITE_PORT, CERTIFICATE = sys.argv[1:]
MISSING = object()


def to_bytes(value):
    return value if isinstance(value, bytes) else str(value).encode("latin-1")


def to_text(value):
    return value.decode("latin-1") if isinstance(value, bytes) else value


def json_handler(main):
    return lambda request, response: ([("Content-Type", "application/json")], json.dumps(main(request, response)))


sys.path.append(CHECKOUT)  # some handlers import others
sys.modules["wptserve"] = types.ModuleType("wptserve")
sys.modules["wptserve.utils"] = types.SimpleNamespace(isomorphic_encode=to_bytes, isomorphic_decode=to_text)
sys.modules["wptserve.handlers"] = types.SimpleNamespace(json_handler=json_handler)


class Fields(dict):
    """The values of a query or a form, as a list for each name."""

    def __init__(self, pairs):
        for name, value in pairs:
            self.setdefault(to_bytes(name), []).append(value)

    def first(self, name, default=MISSING):
        return dict.__getitem__(self, name)[0] if name in self or default is MISSING else default

    def __getitem__(self, name):
        return self.first(name)

    def get(self, name, default=None):
        return self.first(name, default)


def parse_query(query):
    return Fields((name, to_bytes(value)) for name, value in urllib.parse.parse_qsl(query, True, encoding="latin-1"))


class RequestHeaders(dict):
    """By name in any case, with the lines of one name joined."""

    def __init__(self, message):
        for name in message:
            self[to_bytes(name).lower()] = [to_bytes(value) for value in message.get_all(name)]

    def __contains__(self, name):
        return dict.__contains__(self, to_bytes(name).lower())

    def __getitem__(self, name):
        return b", ".join(dict.__getitem__(self, to_bytes(name).lower()))

    def get(self, name, default=None):
        return self[name] if name in self else default

    def get_list(self, name):
        return dict.__getitem__(self, to_bytes(name).lower())


class Stash:
    """Keeps a value from one request to the next, by default for one handler alone."""

    kept = {}
    lock = threading.RLock()

    def __init__(self, path):
        self.path = path

    def put(self, key, value, path=None):
        self.kept[path or self.path, to_text(key)] = value

    def take(self, key, path=None):
        return self.kept.pop((path or self.path, to_text(key)), None)


class Request:
    def __init__(self, connection):
        self.method, self.request_path, self.raw_headers = connection.command, connection.path, connection.headers
        self.headers = RequestHeaders(connection.headers)
        self.body = connection.rfile.read(int(self.headers.get("content-length", 0)))
        self.url = f"{connection.server.scheme}://{connection.headers['host']}{connection.path}"
        self.url_parts = urllib.parse.urlsplit(self.url)
        self.GET = parse_query(self.url_parts.query)
        self.server = types.SimpleNamespace(stash=Stash(self.url_parts.path))
        pairs = (pair.strip().partition(b"=") for pair in self.headers.get("cookie", b"").split(b";") if pair)
        self.cookies = {name: types.SimpleNamespace(value=value) for name, _, value in pairs}

    @property
    def auth(self):
        scheme, _, token = self.headers.get("authorization", b"").partition(b" ")
        username, _, password = base64.b64decode(token).partition(b":") if scheme == b"Basic" else (None, None, None)
        return types.SimpleNamespace(username=username, password=password)

    @property
    def POST(self):
        kind = self.headers.get("content-type", b"")
        if not kind.startswith(b"multipart/"):
            return parse_query(to_text(self.body))
        parts = email.message_from_bytes(b"Content-Type: %s\r\n\r\n%s" % (kind, self.body)).get_payload()
        return Fields((part.get_param("name", header="content-disposition"), form_value(part)) for part in parts if not isinstance(part, str))


def form_value(part):
    content = part.get_payload(decode=True)
    if not part.get_filename():
        return content
    return types.SimpleNamespace(filename=part.get_filename(), headers=part, file=io.BytesIO(content))


class ResponseHeaders(list):
    def set(self, name, value):
        self[:] = [line for line in self if line[0].lower() != to_bytes(name).lower()]
        self.append(name, value)

    def append(self, name, value):
        list.append(self, (to_bytes(name), to_bytes(value)))

    def update(self, lines):
        for name, value in lines:
            self.append(name, value)

    def has(self, name):
        return any(line[0].lower() == name for line in self)


class Writer:
    """The connection itself, for a handler that frames its own response."""

    def __init__(self, out):
        self.out, self.used = out, False

    def write(self, data):
        self.used = True
        try:
            self.out.write(data.encode() if isinstance(data, str) else data)
        except OSError:
            return False
        return True

    write_content = write

    def write_status(self, code, reason=None):
        reason = http.client.responses.get(code, "") if reason is None else reason
        self.write(b"HTTP/1.1 %d %s\r\n" % (code, to_bytes(reason)))

    def write_header(self, name, value):
        self.write(b"%s: %s\r\n" % (to_bytes(name), to_bytes(value)))

    def end_headers(self):
        self.write(b"\r\n")


class Response:
    def __init__(self, out):
        self.status, self.headers, self.content, self.writer = 200, ResponseHeaders(), b"", Writer(out)
        self.add_required_headers, self.close_connection = True, False

    def set_cookie(self, name, value, secure=False, expires=None):
        line = b"%s=%s; Path=/%s" % (name, value, b"; Secure" * secure)
        if isinstance(expires, datetime.timedelta):
            line += b"; Max-Age=%d" % expires.total_seconds()
        self.headers.append("Set-Cookie", line)

    def set_error(self, code, message):
        self.status, self.content = code, message

    def write_status_headers(self):
        self.writer.write_status(*(self.status if isinstance(self.status, tuple) else (int(self.status),)))
        required = [(b"server", "wpt"), (b"date", email.utils.formatdate(usegmt=True))] if self.add_required_headers else []
        for name, value in self.headers + [line for line in required if not self.headers.has(line[0])]:
            self.writer.write_header(name, value)
        self.writer.end_headers()

    def take(self, result):
        """Takes what a handler returned: content, after headers, after a status."""
        *head, content = result if isinstance(result, tuple) else (result,)
        if len(head) == 2:
            self.status = head.pop(0)
        for lines in head:
            self.headers.update(lines)
        self.content = self.content if content is None else content

    def pieces(self):
        for piece in [self.content] if isinstance(self.content, (bytes, str)) else self.content:
            yield piece.encode() if isinstance(piece, str) else piece


def fill_in_request(request, content):
    """Fills in the placeholders that tell of the request. The site has done the others."""
    url = request.url_parts
    location = {"server": f"{url.scheme}://{url.netloc}", "scheme": url.scheme, "host": url.netloc, "hostname": url.hostname,
                "port": url.port, "path": url.path, "pathname": url.path, "query": "?" + url.query}
    content = re.sub(rb"{{location\[(\w+)\]}}", lambda found: to_bytes(location[to_text(found[1])]), content)
    content = re.sub(rb"{{headers\[([\w-]+)\]}}", lambda found: request.headers.get(found[1], b""), content)
    return re.sub(rb"{{header_or_default\(([\w-]+), *(.*?)\)}}", lambda found: request.headers.get(found[1], found[2]), content)


def trickle(content, steps):
    """A number is so many bytes, dN a wait of N seconds, and rN repeats the N steps before it."""
    while steps and content:
        step = steps.pop(0)
        if step[0] == "d":
            time.sleep(float(step[1:]))
        else:
            yield content[: int(step)]
            content = content[int(step) :]
    yield content


def apply_pipes(request, response):
    pipes = to_text(request.GET.first(b"pipe", b""))
    for name, given in re.findall(r"(\w+)(?:\(((?:\\.|[^)])*)\))?", pipes):
        arguments = [re.sub(r"\\(.)", r"\1", argument).strip() for argument in re.split(r"(?<!\\),", given)]
        if name == "header":
            (response.headers.append if arguments[2:] == ["True"] else response.headers.set)(*arguments[:2])
        elif name == "status":
            response.status = int(given)
        elif name == "gzip":
            response.content = gzip.compress(b"".join(response.pieces()))
            response.headers.set("Content-Encoding", "gzip")
            response.headers.set("Content-Length", len(response.content))
        elif name == "trickle":
            steps, content = given.split(":"), b"".join(response.pieces())
            if steps[-1][0] == "r":
                steps = steps[:-1] + steps[-1 - int(steps[-1][1:]) : -1] * len(content)
            response.content = trickle(content, steps)
            response.headers.set("Cache-Control", "no-store")


class Connection(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name):
        if name.startswith("do_"):  # whatever the method
            return self.answer
        raise AttributeError(name)

    def log_message(self, *_):
        pass

    def answer(self):
        request, response = Request(self), Response(self.wfile)
        try:
            self.fill(request, response)
        except Exception as error:
            response.set_error(500, repr(error))
        if response.writer.used:
            self.close_connection = True
            return
        apply_pipes(request, response)
        if isinstance(response.content, (bytes, str)) and response.add_required_headers and not response.headers.has(b"content-length"):
            response.headers.set("Content-Length", len(next(response.pieces())))
        self.close_connection = response.close_connection or not response.headers.has(b"content-length")
        response.write_status_headers()
        for piece in response.pieces() if request.method != "HEAD" else []:
            response.writer.write(piece)

    def fill(self, request, response):
        file = CHECKOUT + os.path.normpath(urllib.parse.unquote(request.url_parts.path))
        if file.endswith(".py") and os.path.isfile(file):
            response.take(runpy.run_path(file)["main"](request, response))
        elif file.endswith(".asis"):
            with open(file, "rb") as whole:
                response.writer.write(whole.read())
        else:
            site = http.client.HTTPConnection("127.0.0.1", int(SITE_PORT))
            site.request("GET", request.request_path)
            with site.getresponse() as served:
                lines = [line for line in served.getheaders() if line[0] not in ("Content-Length", "Transfer-Encoding")]
                response.take((served.status, lines, served.read()))
            site.close()
            if ".sub." in file or b"sub" in request.GET.first(b"pipe", b""):
                response.content = fill_in_request(request, response.content)


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """Tests hang up on purpose."""


def start(scheme):
    server = Server(("127.0.0.1", 0), Connection)
    server.scheme = scheme
    if scheme == "https":
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(CERTIFICATE)
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]


print(*map(start, ["http", "http", "https", "https"]), flush=True)
sys.stdin.read()
