"""A real PostgreSQL and Redis on loopback, each of which a test may stop and start."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from stack import eventually, free_port


def _program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"needs {name}")


class _Engine:
    user = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        self.process = subprocess.Popen(
            self.command,
            user=self.user,
            cwd="/",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
        )
        eventually(lambda: subprocess.run(self.probe, capture_output=True).returncode == 0, 120)

    def crash(self):
        self.process.send_signal(self.fatal_signal)
        self.process.wait()


class PostgreSQL(_Engine):
    # Its children end too, with no checkpoint, so the next start must recover.
    fatal_signal = signal.SIGQUIT
    # It refuses to run as root.
    user = "nobody" if os.getuid() == 0 else None

    def __init__(self):
        self.port, initdb = free_port(), _program("initdb")
        self.folder = tempfile.mkdtemp(prefix="attune-postgresql-")
        if self.user:
            shutil.chown(self.folder, self.user)
        setup = [initdb, self.folder, "-U", "attune", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(setup, user=self.user, cwd="/", check=True, capture_output=True)
        self.url = f"postgresql://attune@127.0.0.1:{self.port}/postgres"
        self.address = ["-h", "127.0.0.1", "-p", str(self.port)]
        self.command = [_program("postgres"), "-D", self.folder, "-k", "", *self.address]
        # No test stops the machine, and a crash of the server alone loses nothing by this.
        self.command += ["-c", "fsync=off"]
        self.probe = [_program("pg_isready"), *self.address]

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def new_database(self):
        """A schema, which is much quicker to make."""
        name = f"d{uuid.uuid4().hex}"
        with closing(psycopg2.connect(self.url)) as connection:
            connection.cursor().execute(f"CREATE SCHEMA {name}")
            connection.commit()
        return f"{self.url}?options=-csearch_path%3D{name}"


class Redis(_Engine):
    fatal_signal = signal.SIGKILL

    def __init__(self):
        self.port = port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
        self.command += ["--save", ""]
        self.probe = [_program("redis-cli"), "-h", "127.0.0.1", "-p", str(port), "ping"]
