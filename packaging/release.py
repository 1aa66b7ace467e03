"""What the packages say of the binary, read from the binary itself."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# The kernel's name for each processor and Debian's, by the number in an ELF header.
MACHINES = {62: ("x86_64", "amd64"), 183: ("aarch64", "arm64")}
# A manylinux wheel may count on these libraries, and on few others.
LIBRARIES = re.compile(r"(lib(c|m|dl|rt|pthread|util|gcc_s)|ld-linux[-\w]*)\.so\.\d+")


class Failure(Exception):
    """A reason to stop, in words for whoever makes the release."""


def run(*command: str | Path, status: int = 0, **options: Any) -> str:
    """Runs a command that must end with `status`, and gives what it printed."""
    options = {"stderr": subprocess.PIPE, **options}
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", **options)
    if done.returncode != status:
        words = " ".join(map(str, command))
        said = done.stdout[-2000:] + (done.stderr or "")
        raise Failure(f"`{words}` ended with status {done.returncode}, not {status}\n{said}")
    return done.stdout


@dataclass(frozen=True)
class Release:
    binary: Path
    version: str
    summary: str
    machine: str
    debian_machine: str
    # The oldest that has every symbol that the binary asks for.
    glibc: str
    # Every file is given this date, so that one binary always makes the same packages.
    timestamp: int

    @staticmethod
    def of(binary: Path) -> "Release":
        with binary.open("rb") as file:
            header = file.read(20)
        machine = MACHINES.get(int.from_bytes(header[18:], "little"))
        if not header.startswith(b"\x7fELF") or machine is None:
            raise Failure(f"{binary} is not a Linux executable for x86-64 or ARM64")
        english = {**os.environ, "LC_ALL": "C"}
        needs = run("readelf", "--wide", "--dynamic", "--version-info", binary, env=english)
        for library in re.findall(r"Shared library: \[(.*)\]", needs):
            if not LIBRARIES.fullmatch(library):
                raise Failure(f"{binary} needs {library}, which users may lack; link it statically")
        minors = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", needs)]
        if not minors:
            raise Failure(f"{binary} is not linked with glibc")
        return Release(
            binary=binary,
            version=run(binary, "--version").split()[-1],
            summary=run(binary, "-h").split("\n\n")[0].replace("\n", " "),
            machine=machine[0],
            debian_machine=machine[1],
            glibc=f"2.{max(minors)}",
            timestamp=int(os.environ.get("SOURCE_DATE_EPOCH", binary.stat().st_mtime)),
        )
