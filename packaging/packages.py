"""Making the wheel, the Debian package and the tarball."""

import base64
import gzip
import hashlib
import io
import os
import tarfile
import tempfile
import time
import zipfile
from pathlib import Path

from release import ROOT, Release, run

# Contents by their paths below a prefix such as /usr.
Files = dict[str, bytes]

BINARY = "bin/kibitzer"
COMPLETIONS = {
    "bash": "share/bash-completion/completions/kibitzer",
    "fish": "share/fish/vendor_completions.d/kibitzer.fish",
    "zsh": "share/zsh/site-functions/_kibitzer",
}
DOCS = "share/doc/kibitzer"
# The earliest date that a zip can hold.
YEAR_1980 = 315_532_800


def installed_files(release: Release) -> Files:
    files = {BINARY: release.binary.read_bytes()}
    for shell, path in COMPLETIONS.items():
        files[path] = run(release.binary, "completions", shell).encode()
    with tempfile.TemporaryDirectory() as pages:
        run(release.binary, "completions", "--man", pages)
        for page in Path(pages).iterdir():
            files[f"share/man/man1/{page.name}.gz"] = gzip.compress(page.read_bytes(), mtime=0)
    manual = [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/*.png"), *ROOT.glob("*.md")]
    for path in [*manual, ROOT / "LICENSE"]:
        files[f"{DOCS}/{path.relative_to(ROOT)}"] = path.read_bytes()
    return dict(sorted(files.items()))


def mode(path: str) -> int:
    return 0o755 if path.endswith((BINARY, "scripts/kibitzer")) else 0o644


def wheel(release: Release, files: Files, out: Path) -> Path:
    """The binary is the wheel's script, so no Python starts when it runs."""
    name = f"kibitzer-{release.version}"
    tag = f"py3-none-manylinux_{release.glibc.replace('.', '_')}_{release.machine}"
    metadata = fields(
        {
            "Metadata-Version": "2.1",
            "Name": "kibitzer",
            "Version": release.version,
            "Summary": release.summary,
            "License": "MIT",
            "Description-Content-Type": "text/markdown",
        }
    )
    contents = {f"{name}.data/scripts/kibitzer": files[BINARY]}
    for path, content in files.items():
        if path != BINARY and not path.startswith(DOCS):
            contents[f"{name}.data/data/{path}"] = content
    contents[f"{name}.dist-info/LICENSE"] = files[f"{DOCS}/LICENSE"]
    contents[f"{name}.dist-info/METADATA"] = metadata + b"\n" + files[f"{DOCS}/README.md"]
    contents[f"{name}.dist-info/WHEEL"] = fields(
        {"Wheel-Version": "1.0", "Generator": "kibitzer", "Root-Is-Purelib": "false", "Tag": tag}
    )
    record = f"{name}.dist-info/RECORD"
    lines = [record_line(path, content) for path, content in contents.items()]
    contents[record] = "".join([*lines, f"{record},,\n"]).encode()

    package = out / f"{name}-{tag}.whl"
    with zipfile.ZipFile(package, "w") as archive:
        for path, content in contents.items():
            entry = zipfile.ZipInfo(path, time.gmtime(max(release.timestamp, YEAR_1980))[:6])
            entry.external_attr = (0o100000 | mode(path)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return package


def record_line(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{path},sha256={digest},{len(content)}\n"


def deb(release: Release, files: Files, out: Path) -> Path:
    # Debian has its own places for these two.
    moved = {
        COMPLETIONS["zsh"]: "share/zsh/vendor-completions/_kibitzer",
        f"{DOCS}/LICENSE": f"{DOCS}/copyright",
    }
    contents = {f"usr/{moved.get(path, path)}": content for path, content in files.items()}
    sums = [f"{hashlib.md5(content).hexdigest()}  {path}\n" for path, content in contents.items()]
    control = {
        "Package": "kibitzer",
        "Version": release.version,
        "Architecture": release.debian_machine,
        "Maintainer": os.environ.get("DEB_MAINTAINER", "The kibitzer project"),
        "Installed-Size": str(sum(map(len, files.values())) // 1024 + 1),
        "Depends": f"libc6 (>= {release.glibc}), libgcc-s1",
        "Recommends": "g++, python3",
        "Suggests": "default-jdk-headless, make, nats-server",
        "Section": "education",
        "Priority": "optional",
        "Description": f"{release.summary}\n"
        " It runs programs on a problem's cases in a sandbox, explains their failures,\n"
        " marks a class from a course system's download, and takes work in a browser.",
    }
    contents |= {"DEBIAN/control": fields(control), "DEBIAN/md5sums": "".join(sums).encode()}

    package = out / f"kibitzer_{release.version}_{release.debian_machine}.deb"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for path, content in contents.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        for item in [root, *root.rglob("*")]:
            item.chmod(0o755 if item.is_dir() else mode(str(item)))
            os.utime(item, (release.timestamp, release.timestamp))
        dated = {**os.environ, "SOURCE_DATE_EPOCH": str(release.timestamp)}
        # Ubuntu's default is zstd, which an older Debian cannot open.
        run("dpkg-deb", "--root-owner-group", "-Zgzip", "--build", root, package, env=dated)
    return package


def tarball(release: Release, files: Files, out: Path) -> Path:
    name = f"kibitzer-{release.version}-linux-{release.machine}"
    package = out / f"{name}.tar.gz"
    with gzip.GzipFile(package, "wb", compresslevel=6, mtime=0) as compressed:
        with tarfile.open(fileobj=compressed, mode="w") as archive:
            for path, content in files.items():
                entry = tarfile.TarInfo(f"{name}/{path}")
                entry.size, entry.mode, entry.mtime = len(content), mode(path), release.timestamp
                archive.addfile(entry, io.BytesIO(content))
    return package


def checksums(packages: list[Path]) -> Path:
    sums = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in packages]
    path = packages[0].with_name("SHA256SUMS")
    path.write_text("".join(sums))
    return path


def fields(values: dict[str, str]) -> bytes:
    return "".join(f"{key}: {value}\n" for key, value in values.items()).encode()
