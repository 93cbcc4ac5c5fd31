"""Serves moto on a free loopback port, which it prints, until its standard input closes."""

import logging
import os
import sys
import threading

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

# A Map worker recurses once for each item that it takes.
sys.setrecursionlimit(10_000)
logging.getLogger("werkzeug").setLevel(logging.ERROR)

# One request at a time, because moto's conditional writes are not atomic across threads.
server = make_server("127.0.0.1", 0, DomainDispatcherApplication(create_backend_app), threaded=False)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
os._exit(0)
