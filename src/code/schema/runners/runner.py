"""Runs a program once for each change to one of its files.

A fork costs several times as much as a small program does. So one worker runs change after change,
each with fresh modules and streams, and a new worker takes over only when a change has killed it.
"""

from __future__ import annotations


def kibitzer_start(source: bytes, seconds: float, room: int, changes: list[list]) -> None:
    """Each change is its number, the first and last line that it affects, and its edits."""
    import _signal
    import builtins
    import gc
    import os
    import sys
    import time

    stopped, unreached = 256, 257
    path = globals()["__file__"]
    outermost = sys._getframe()
    while outermost.f_back:
        outermost = outermost.f_back
    main = outermost.f_code
    folder = os.path.dirname(main.co_filename)
    finders = [it for it in sys.meta_path if type(it).__module__ != "__main__"]
    search_path, depth = sys.path[:], sys.getrecursionlimit()
    stdin, start = os.dup(0), os.lseek(0, 0, os.SEEK_CUR)
    stdout = os.open("kibitzer-output", os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
    report = os.open("kibitzer-report", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # A stream that an earlier run left behind would close the next run's descriptor when collected.
    gc.disable()
    errors: list[type] = []
    lines: set[int] = set()

    def trace(frame, event: str, argument: object) -> object:
        if frame.f_code.co_filename != path:
            return None
        lines.add(frame.f_lineno)
        return trace

    def edited(edits: list[list]) -> bytes:
        text, copied = b"", 0
        for first, end, new in edits:
            if first >= copied:
                text, copied = text + source[copied:first] + new.encode(), end
        return text + source[copied:]

    def reset() -> dict[str, object]:
        for name, module in list(sys.modules.items()):
            if (getattr(module, "__file__", None) or "").startswith(folder):
                del sys.modules[name]
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__ = main.co_filename
        sys.meta_path[:], sys.path[:] = finders, search_path
        sys.setrecursionlimit(depth)
        sys.excepthook = sys.__excepthook__ = lambda kind, *_: errors.append(kind)
        errors.clear()
        os.lseek(stdin, start, os.SEEK_SET)
        os.ftruncate(stdout, 0)
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        sys.stdin = sys.__stdin__ = open(0, closefd=False)
        sys.stdout = sys.__stdout__ = open(1, "w", closefd=False)
        return vars(module)

    def run(edits: list[list], allowed: float) -> int:
        names, status = reset(), 0
        _signal.setitimer(_signal.ITIMER_PROF, allowed)
        try:
            builtins.kibitzer_code = compile(edited(edits), path, "exec", dont_inherit=True)
            exec(main, names)
        except SystemExit as stop:
            status = stop.code & 255 if isinstance(stop.code, int) else int(stop.code is not None)
        except Exception as error:
            errors.append(type(error))
            status = 1
        for thread in sys.modules["threading"].enumerate()[1:] if "threading" in sys.modules else []:
            thread.join()
        for stream in (sys.stdout, sys.__stdout__):
            if not getattr(stream, "closed", True):
                stream.flush()
        names.clear()
        # A name that is not defined is certainly wrong, so any other error is a step forward.
        return stopped if {NameError, SyntaxError, IndentationError} & set(errors) else status

    def record(choice: int, end: int) -> None:
        output = os.pread(stdout, room, 0) if end < stopped else b""
        os.write(report, b"%d %d %d\n%s" % (choice, end, len(output), output))

    def work(progress: int, done: int, has_original: bool) -> None:
        """The original runs first in every worker, to learn its time and the lines that it reaches."""
        allowed = seconds
        if has_original:
            began = time.process_time()
            sys.settrace(trace)
            end = run([], max(3 * seconds, 0.3))
            sys.settrace(None)
            allowed += 3 * (time.process_time() - began)
            if done == 0:
                record(0, end)
                os.write(progress, b".")
        for choice, first, last, edits in changes[max(done - 1, 0) :]:
            is_reached = not has_original or not lines.isdisjoint(range(first, last + 1))
            record(choice, run(edits, allowed) if is_reached else unreached)
            os.write(progress, b".")

    done, has_original = 0, True
    while done <= len(changes):
        reader, writer = os.pipe()
        worker = os.fork()
        if worker == 0:
            try:
                work(writer, done, has_original)
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader, "rb") as progress:
            done += len(progress.read())
        os.waitpid(worker, 0)
        if done <= len(changes):
            record(changes[done - 1][0] if done else 0, stopped)
            has_original = has_original and done > 0
            done += 1
    os._exit(0)
