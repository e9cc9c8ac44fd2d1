"""A loopback stand-in for the files, containers and skills endpoints."""

import email
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

PAGE = 2


class Service(ThreadingHTTPServer):
    """`containers` maps an id to a list of (path, content). Content of None breaks off."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self.files, self.containers, self.skills, self.requests = {}, {}, [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        server, url = self.server, urlsplit(self.path)
        server.requests.append(f"{self.command} {self.path}")
        self.after = parse_qs(url.query).get("after", [None])[0]
        name, content = self.upload()
        match [self.command, *url.path.split("/")[2:]]:
            case ["POST", "files"] if name != "refused.txt":
                server.files[file_id := f"file-{len(server.requests)}"] = (name, content)
                self.send({"id": file_id})
            case ["DELETE", "files", file_id]:
                del server.files[file_id]
                self.send({"id": file_id, "deleted": True})
            case ["GET", "containers", box, "files"] if box in server.containers:
                entries = enumerate(server.containers[box])
                self.page(
                    [{"id": f"f{n}", "path": p, "bytes": len(c or "")} for n, (p, c) in entries]
                )
            case ["POST", "containers", box, "files"]:
                server.containers[box].append((f"/mnt/data/{name}", content))
                self.send({"id": "new"})
            case ["GET", "containers", box, "files", file_id, "content"]:
                self.send(server.containers[box][int(file_id[1:])][1])
            case ["POST", "skills"]:
                server.skills.append([content])
                self.send({"id": f"skill_{len(server.skills)}", "latest_version": "1"})
            case ["POST", "skills", skill_id, "versions"]:
                (versions := server.skills[int(skill_id[6:]) - 1]).append(content)
                self.send({"version": str(len(versions))})
            case ["GET", "skills"]:
                named = {"name": "csv-report", "description": "Reports\x1b[2J"}
                counts = enumerate(map(len, server.skills), 1)
                self.page(
                    [{"id": f"skill_{n}", "latest_version": str(v), **named} for n, v in counts]
                )
            case ["GET", "hello"]:
                self.send(b"hello")
            case _:
                self.send({"error": {"message": "Not found."}}, 404)

    do_GET = do_POST = do_DELETE = answer

    def upload(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        for part in email.message_from_bytes(head + body).walk():
            if part.get_filename():
                return part.get_filename(), part.get_payload(decode=True)
        return None, None

    def page(self, entries):
        start = [entry["id"] for entry in entries].index(self.after) + 1 if self.after else 0
        self.send({"data": entries[start : start + PAGE], "has_more": start + PAGE < len(entries)})

    def send(self, content, status=200):
        body = json.dumps(content).encode() if isinstance(content, dict) else content
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(100 if body is None else len(body)))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass
