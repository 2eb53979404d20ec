"""The one long-lived `kernelpad serve` process, and the messages to and from it."""

from __future__ import annotations

import ast
import atexit
import functools
import json
import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelpad.errors import NoDevice, Report

Array = NDArray[Any]

PROTOCOL = 1
MOST_DESCRIPTORS = 253
SPLIT_FROM_BYTES = 1 << 20


def program() -> str:
    built_here = Path(__file__).resolve().parents[2] / "build/bin/kernelpad"
    named = os.environ.get("KERNELPAD_PROGRAM")
    found = shutil.which(named) if named else shutil.which("kernelpad") or shutil.which(str(built_here))
    if not found:
        raise NoDevice(f"KERNELPAD_PROGRAM names {named}, which is no program" if named else
                       "the program kernelpad is not on the PATH; install it, or set KERNELPAD_PROGRAM to its path")
    return os.path.abspath(found)


@functools.lru_cache(maxsize=256)
def layout_of(npy_header: str) -> tuple[tuple[int, ...], np.dtype[Any]]:
    header = ast.literal_eval(npy_header)
    return header["shape"], np.dtype(header["descr"])


def fill(room: memoryview, read: Callable[[memoryview, int], int]) -> None:
    done = 0
    while done < len(room):
        count = read(room[done:], done)
        if count == 0:
            raise ConnectionResetError
        done += count


class Connection:
    """One process. Once anything has gone wrong with it, it is closed, and the session starts another."""

    def __init__(self, remote: str | None) -> None:
        self.owner = os.getpid()
        self.released: list[int] = []
        self._rest = b""
        self._copier = ThreadPoolExecutor(1, "kernelpad")
        command = [program(), "serve", *(["--remote", remote] if remote else [])]
        self._socket, theirs = socket.socketpair()
        with theirs:
            # In a session of its own, it is out of reach of the terminal's Ctrl-C.
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL,
                                             start_new_session=True)
        try:
            is_same = self.receive()[0].get("protocol") == PROTOCOL
        except ConnectionError:
            is_same = False
        if not is_same:
            self.close()
            raise NoDevice(f"{command[0]} does not start, or is of another release than this package")

    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self._process.poll() is None

    def close(self) -> None:
        """The process stops its job, and ends, once its socket is closed."""
        if self.owner == os.getpid():
            self._socket.shutdown(socket.SHUT_RDWR)
            try:
                self._process.wait(5)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._copier.shutdown()
        self._socket.close()

    def in_halves(self, size: int, copy: Callable[[slice], object]) -> None:
        """Copying takes most of a repeated run's time, and two threads do it almost twice as fast."""
        if size < SPLIT_FROM_BYTES:
            copy(slice(0, size))
            return
        second = self._copier.submit(copy, slice(size // 2, size))
        copy(slice(0, size // 2))
        second.result()

    def send(self, request: Report, blocks: Sequence[int]) -> None:
        if self.released:
            request = {**request, "release": [self.released.pop() for _ in range(len(self.released))]}
        line = json.dumps(request).encode() + b"\n"
        self._socket.sendall(line[socket.send_fds(self._socket, [line], blocks) if blocks else 0:])

    def receive(self) -> tuple[Report, dict[str, Array]]:
        blocks: list[int] = []
        try:
            pieces = [b""]
            while b"\n" not in pieces[-1]:
                piece, more, _, _ = socket.recv_fds(self._socket, 1 << 16, MOST_DESCRIPTORS)
                blocks += more
                if not piece:
                    raise ConnectionResetError
                pieces.append(piece)
            line, _, self._rest = b"".join(pieces).partition(b"\n")
            report = json.loads(line)
            unread = iter(blocks)
            return report, {name: self._read_array(header, next(unread) if is_shared else None)
                            for name, header, is_shared in report.pop("arrays")}
        finally:
            for block in blocks:
                os.close(block)

    def _read_array(self, header: str, block: int | None) -> Array:
        array = np.empty(*layout_of(header))
        room = array.reshape(-1).view(np.uint8).data
        if block is not None:
            read = functools.partial(os.preadv, block)
            self.in_halves(len(room), lambda part: fill(room[part], lambda rest, done: read([rest], part.start + done)))
            return array
        ready = min(len(self._rest), len(room))
        room[:ready], self._rest = self._rest[:ready], self._rest[ready:]
        fill(room[ready:], lambda rest, _: self._socket.recv_into(rest))
        return array


class Session:
    """Threads take turns with it. A forked process gets a connection of its own."""

    def __init__(self, remote: str | None) -> None:
        self.lock = threading.RLock()
        self.connection: Connection | None = None
        self._remote = remote
        atexit.register(self.close)
        os.register_at_fork(after_in_child=lambda: setattr(self, "lock", threading.RLock()))

    def ask(self, request: Report, blocks: Sequence[int] = ()) -> tuple[Report, dict[str, Array]]:
        with self.lock:
            if not (self.connection and self.connection.is_usable()):
                self.close()
                self.connection = Connection(self._remote)
            try:
                self.connection.send(request, blocks)
                return self.connection.receive()
            except BaseException as error:  # After a KeyboardInterrupt too, the reply would be left half read.
                self.close()
                if isinstance(error, ConnectionError):
                    raise NoDevice("the program kernelpad has ended; the next call starts it again") from None
                raise

    def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            connection.close()


@functools.cache
def session_for(remote: str | None) -> Session:
    return Session(remote)
