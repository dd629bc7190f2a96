# sentry_server.py SENTRY-CLI ENVELOPE...: has the client send each to a server on loopback, and prints the events that arrive.
import http.server
import os
import subprocess
import sys
import threading


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        lines = self.rfile.read(int(self.headers["Content-Length"])).splitlines()
        assert self.path == "/api/7/envelope/", self.path
        sys.stdout.buffer.write(lines[2] + b"\n")
        self.send_response(200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *arguments):
        pass


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
environment = {
    "PATH": os.environ["PATH"],
    "SENTRY_DSN": f"http://key@127.0.0.1:{server.server_port}/7",
    "SENTRY_DISABLE_UPDATE_CHECK": "true",
}
for envelope in sys.argv[2:]:
    subprocess.run([sys.argv[1], "send-envelope", envelope], env=environment, stdout=sys.stderr, check=True)
