"""Serves moto on a free loopback port, which it prints, until its standard input closes."""

import logging
import os
import sys
import threading
from importlib.metadata import version
from pathlib import Path

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

# Older releases fail at their second execution, in ways that look like Winnow's fault.
requirements = Path(__file__).parents[3] / ".ci/requirements.txt"
if f"moto[server]=={version('moto')}" not in requirements.read_text().split():
    sys.exit(f"Found moto {version('moto')}, which is not the version in .ci/requirements.txt.")

# A Map worker recurses once for each item that it takes.
sys.setrecursionlimit(10_000)
logging.getLogger("werkzeug").setLevel(logging.ERROR)

# One request at a time, because moto's conditional writes are not atomic across threads.
server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app), threaded=False)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
os._exit(0)
