"""Adds a `physbed` command to gdb, which shows the debugged game's physics world.

    (gdb) source physbed_gdb.py
    (gdb) physbed
    (gdb) physbed select ragdoll->head

physbed is started with a socket for its standard input. At each stop gdb sends it
a line of JSON, and serves its requests for memory until it answers "done".
"""

from __future__ import annotations

import json
import os
import re
import socket
import struct
import subprocess
from typing import Any

import gdb

PATIENCE_SECONDS = 60
PAGE = 4096


class Setting(gdb.Parameter):
    def __init__(self, name: str, kind: int, value: object, doc: str) -> None:
        self.__doc__ = doc
        self.set_doc = "Set " + doc
        self.show_doc = "Show " + doc
        super().__init__(name, gdb.COMMAND_DATA, kind)
        self.value = value


PROGRAM = Setting("physbed-program", gdb.PARAM_FILENAME, os.environ.get("PHYSBED", "physbed"), "where physbed is.")
SERVE = Setting("physbed-serve-memory", gdb.PARAM_BOOLEAN, False, "whether physbed reads through gdb even where it could read for itself.")


def read_memory(address: int, size: int) -> bytes:
    """Returns as much from the start of a range as can be read."""
    try:
        return bytes(gdb.selected_inferior().read_memory(address, size))
    except (gdb.error, OverflowError, ValueError):
        first = (address + size // 2) // PAGE * PAGE - address
        if first <= 0:
            first = PAGE - address % PAGE
        if first >= size:
            return b""
        head = read_memory(address, first)
        return head + read_memory(address + first, size - first) if len(head) == first else head


def where() -> str:
    frame = gdb.newest_frame()
    place = frame.find_sal()
    # Without debug info, a function's name comes with its parameters.
    name = re.sub(r"(?<=[\w>])\(.*", "", frame.name() or hex(frame.pc()))[:200]
    return f"{name} at {os.path.basename(place.symtab.filename)}:{place.line}" if place.symtab else name


def is_stopped() -> bool:
    thread = gdb.selected_thread()
    return thread is not None and thread.is_stopped()


class Viewer:
    """One running physbed."""

    def __init__(self, arguments: list[str]) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            try:
                # In a session of its own, Ctrl+C in gdb doesn't reach it.
                self.process = subprocess.Popen([PROGRAM.value, *arguments, "gdb:"], stdin=theirs, start_new_session=True)
            except OSError as error:
                self.socket.close()
                raise gdb.GdbError(f"Can't start {PROGRAM.value}: {error.strerror}. Say where it is with `set physbed-program PATH`.") from None
        self.socket.settimeout(PATIENCE_SECONDS)
        self.lines = self.socket.makefile("rb")
        self.is_open = True
        self.last_problem = ""

    def close(self) -> None:
        self.is_open = False
        self.lines.close()
        self.socket.close()

    def tell(self, event: str, **details: Any) -> None:
        try:
            self.socket.sendall(json.dumps({"event": event, **details}).encode() + b"\n")
        except OSError:
            self.close()

    def show(self, event: str, **details: Any) -> str:
        """Has physbed read the stopped game, and returns what went wrong, if anything."""
        inferior = gdb.selected_inferior()
        name = os.path.basename(inferior.progspace.filename or "the game")[:200]
        self.tell(event, pid=inferior.pid, name=name, where=where(), serve=SERVE.value, **details)
        try:
            while self.is_open:
                request = json.loads(self.lines.readline())
                if "done" in request:
                    return "".join(c if c.isprintable() else " " for c in request["done"])
                for address, size in request["read"]:
                    data = read_memory(address, size)
                    self.socket.sendall(struct.pack("<Q", len(data)) + data)
        except (OSError, ValueError, KeyboardInterrupt):
            self.close()
        return "the window has closed; `physbed` opens another"

    def refresh(self) -> None:
        problem = self.show("stop")
        if problem and problem != self.last_problem:
            gdb.write(f"physbed: {problem}\n", gdb.STDERR)
        self.last_problem = problem


viewer: Viewer | None = None


def watching() -> Viewer | None:
    return viewer if viewer is not None and viewer.is_open else None


def open_viewer(arguments: list[str]) -> Viewer:
    global viewer
    connection = getattr(gdb.selected_inferior(), "connection", None)
    if connection is not None and connection.type != "native":
        raise gdb.GdbError("physbed follows only a game on this machine. For a core dump, run `physbed CORE` in a shell.")
    if old := watching():
        old.close()
    viewer = Viewer(arguments)
    return viewer


def on_stop(_: object) -> None:
    if (current := watching()) and is_stopped():
        current.refresh()


def on_continue(_: object) -> None:
    if current := watching():
        current.tell("run")


def on_exit(_: object) -> None:
    if current := watching():
        current.tell("exit")


class Open(gdb.Command):
    """Open the physbed window on the game being debugged.
Usage: physbed [FLAGS]

The view follows each stop. FLAGS are physbed's own, such as --world 1."""

    def __init__(self) -> None:
        super().__init__("physbed", gdb.COMMAND_DATA, gdb.COMPLETE_NONE, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        open_viewer(gdb.string_to_argv(argument))
        on_stop(None)


class Select(gdb.Command):
    """Select a body, cloth or joint in the physbed window.
Usage: physbed select EXPR

EXPR is the object, a pointer or reference to it, or its address."""

    def __init__(self) -> None:
        super().__init__("physbed select", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument or not is_stopped():
            raise gdb.GdbError("Stop the game, then say what to select: physbed select EXPR")
        address, size = locate(argument)
        if problem := (watching() or open_viewer([])).show("select", address=address, size=size):
            raise gdb.GdbError(f"physbed: {problem}")


def locate(expression: str) -> tuple[int, int]:
    """Returns the address and size of the object that an expression names."""
    try:
        value = gdb.parse_and_eval(expression)
        code = value.type.strip_typedefs().code
        if code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
            code = value.type.strip_typedefs().code
        if code == gdb.TYPE_CODE_PTR:
            return int(value), value.type.strip_typedefs().target().sizeof
        if code == gdb.TYPE_CODE_INT:
            return int(value) % 2**64, 0
        if value.address is not None:
            return int(value.address), value.type.sizeof
    except gdb.error as error:
        raise gdb.GdbError(str(error)) from None
    raise gdb.GdbError(f"{expression} has no address.")


Open()
Select()
gdb.events.stop.connect(on_stop)
gdb.events.memory_changed.connect(on_stop)
gdb.events.cont.connect(on_continue)
gdb.events.exited.connect(on_exit)
