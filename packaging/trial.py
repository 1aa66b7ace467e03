"""Trying a package in an empty folder, with no Rust on the PATH."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from release import Failure, Release, run

RUST = ("cargo", "rust")
# In seconds. It is generous, since a machine that builds releases is often busy.
PATIENCE = 120
RIGHT = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }\n'
COURSE = {
    "problems/twice/problem.toml": 'version = 1\ntitle = "Twice"\n'
    '[limits]\ntime = "1s"\nmemory = "64MiB"\n',
    "cases/twice/sample/1.in": "21\n",
    "cases/twice/sample/1.ans": "42\n",
    "course.toml": 'version = 1\ntitle = "Trial"\nroster = "roster.csv"\n'
    "[assignments.lab]\nproblems = { twice = 1 }\n",
    "roster.csv": "id,name\ns1,A Student\n",
}


def install_wheel(package: Path, folder: Path) -> Path:
    """Like the other two, gives the prefix that holds bin/ and share/."""
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--no-index", package)
    return folder


def install_deb(package: Path, folder: Path) -> Path:
    """It has no scripts, so unpacking it does all that installing would, and needs no root."""
    run("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


def install_tarball(package: Path, folder: Path) -> Path:
    folder.mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", package, "--directory", folder)
    return folder


def try_package(package: Path, install: Callable[[Path, Path], Path], release: Release) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prefix = install(package, folder / "installed")
        home = folder / "home"
        home.mkdir()
        path = f"{prefix / 'bin'}:{tools_without_rust(folder / 'tools')}"
        user = {"cwd": home, "env": {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8"}}
        expect(shutil.which("kibitzer", path=path), str(prefix / "bin/kibitzer"), "the command")
        expect(run("kibitzer", "--version", **user).split()[-1], release.version, "the version")
        for part in ["man/man1/kibitzer.1.gz", "bash-completion/completions/kibitzer"]:
            expect((prefix / "share" / part).is_file(), True, f"that {part} is there")
        judges(home, user)
        serves(home, user)


def tools_without_rust(folder: Path) -> Path:
    """Links to the system's programs, since Rust may be installed among them."""
    folder.mkdir()
    tools = {tool.name: tool for place in ["/bin", "/usr/bin"] for tool in Path(place).iterdir()}
    for name, tool in tools.items():
        if not name.startswith(RUST):
            (folder / name).symlink_to(tool)
    return folder


def judges(home: Path, user: dict[str, Any]) -> None:
    def verdict(problem: str, source: str, status: int) -> str:
        (home / "a.c").write_text(source)
        printed = run("kibitzer", "judge", problem, "a.c", "--json", status=status, **user)
        return str(json.loads(printed)["results"][0]["verdict"])

    expect(verdict("1657", "int main(void) {}\n", 1), "WA", "a verdict on a built-in problem")
    for path, text in COURSE.items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text)
    expect(verdict("twice", RIGHT, 0), "AC", "a right program's verdict")


def serves(home: Path, user: dict[str, Any]) -> None:
    command = ["kibitzer", "serve", "--listen", "127.0.0.1:0", "--json"]
    log = home / "serve.log"
    with log.open("w") as errors:
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, **user)
    try:
        url = announcement(server)["url"].rstrip("/")
        people = json.loads(run("kibitzer", "invite", "--json", **user))["people"]
        token = next(person["token"] for person in people if person["role"] == "student")
        files = [{"name": "a.c", "content": RIGHT}]
        work = {"assignment": "lab", "problem": "twice", "files": files}
        address = f"{url}/api/submissions/{ask(f'{url}/api/submissions', token, work)['id']}"
        deadline = time.monotonic() + PATIENCE
        while (answer := ask(address, token))["state"] != "done":
            if time.monotonic() > deadline:
                raise Failure("the server did not judge a submission")
            time.sleep(0.2)
        expect(answer["result"]["verdict"], "AC", "the server's verdict")
        server.send_signal(signal.SIGINT)
        server.wait(PATIENCE)
    except (Failure, OSError) as failure:
        raise Failure(f"{failure}\n{log.read_text()}") from failure
    finally:
        server.kill()
        server.communicate()


def announcement(server: "subprocess.Popen[bytes]") -> Any:
    """The document that the server prints once it listens."""
    assert server.stdout is not None
    printed = b""
    while select.select([server.stdout], [], [], PATIENCE)[0]:
        if not (more := os.read(server.stdout.fileno(), 4096)):
            break
        printed += more
        try:
            document = json.loads(printed)
        except ValueError:
            continue
        if "url" in document:
            return document
    raise Failure("the server did not start")


def ask(url: str, token: str, document: object = None) -> Any:
    body = None if document is None else json.dumps(document).encode()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    # The server is on this machine, whatever proxy the environment names.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(url, body, headers), timeout=PATIENCE) as response:
        return json.load(response)


def expect(actual: object, wanted: object, what: str) -> None:
    if actual != wanted:
        raise Failure(f"expected {wanted!r} for {what}, and got {actual!r}")
