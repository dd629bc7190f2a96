# recipe.py MANUAL FORMAT [refuse|stall]: runs the manual's ExecStart lines for that format as systemd would, in the
# current folder, against a server on loopback. It prints what arrives, and exits as the unit would. With a third word,
# the server treats the first file that it is sent in that way, each time.
import http.server
import os
import re
import shlex
import subprocess
import sys
import threading

manual, service, *trouble = sys.argv[1:]
first = []
finished = threading.Event()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        assert self.path.split("?")[0] == {"sentry": "/api/7/envelope/", "otlp": "/v1/logs"}[service], self.path
        first.append(body)
        is_troubled = trouble and body == first[0]
        if is_troubled and trouble == ["stall"]:
            finished.wait()
            return
        if not is_troubled:
            sys.stdout.buffer.write(body.splitlines()[-1] + b"\n")
        self.send_response(429 if is_troubled else 200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *arguments):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"127.0.0.1:{server.server_port}"
blocks = re.findall(r"```ini\n(.*?)```", open(manual).read().replace("\\\n", " "), re.S)
unit = next(block for block in blocks if "--format sentry" in block)
lines = re.findall(r"(?m)^ExecStart=(.*)", unit)
if service == "otlp":  # its lines take the place of the first ones
    own = re.findall(r"(?m)^ExecStart=(.*)", next(block for block in blocks if "--format otlp" in block))
    lines[: len(own)] = own

environment = {"PATH": os.environ["PATH"], "HOME": "/nonexistent"}
for settings in re.findall(r"(?m)^Environment=(.*)", unit):
    settings = settings.replace("https://KEY@sentry.example.com", f"http://key@{address}")
    environment.update(pair.split("=", 1) for pair in settings.replace("/var/lib/shop", os.getcwd()).split())
status = 0
for line in lines:
    words = shlex.split(line.lstrip("-").replace("/usr/local/bin/", "").replace("localhost:4318", address))
    status = subprocess.run(words, env=environment, stdout=sys.stderr).returncode * (line[0] != "-")
    if status:
        break
finished.set()
sys.exit(status)
