"""Stands in for the student's module, and runs it once for each choice in the plan, in a fork."""


def kibitzer_start(data: str) -> None:
    import atexit
    import gc
    import json
    import os
    import signal
    import sys
    import warnings

    del globals()["kibitzer_start"]
    warnings.simplefilter("ignore")
    original, changes = json.loads(data)
    source = original.encode()
    with open("kibitzer-plan") as plan:
        allowance, *runs = plan.read().splitlines()
    milliseconds, room = map(int, allowance.split()[2:])
    seconds = milliseconds / 1000
    start = os.lseek(0, 0, os.SEEK_CUR)
    report = os.open("kibitzer-report", os.O_WRONLY | os.O_CREAT, 0o600)
    # A collection in a fork would copy every page that it looks at.
    gc.disable()

    def edited(choice: str) -> bytes:
        text, copied = b"", 0
        for first, end, new in sorted(changes.get(choice, []), key=lambda edit: edit[0]):
            if first >= copied:
                text, copied = text + source[copied:first] + new.encode(), end
        return text + source[copied:]

    def leave(status: object = 0) -> None:
        """Ends a fork without the interpreter's slow clearing up."""
        try:
            sys.stdout.flush()
            sys.__stdout__.flush()
        finally:
            os._exit(status if isinstance(status, int) else int(status is not None))

    for choice in (run.split()[0] for run in runs):
        try:
            code = compile(edited(choice), __file__, "exec")
        except (SyntaxError, ValueError):
            os.write(report, b"%s 256 0\n" % choice.encode())
            continue
        os.lseek(0, start, os.SEEK_SET)
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            os.dup2(writer, 1)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for own in (reader, writer, report):
                os.close(own)
            atexit.register(leave)
            sys.exit = leave
            sys.excepthook = lambda *_: leave(1)
            signal.setitimer(signal.ITIMER_PROF, seconds if choice != "0" else max(seconds, 0.1))
            try:
                exec(code, globals())
            except SystemExit as stop:
                leave(stop.code)
            return
        os.close(writer)
        output = b""
        while len(output) < room and (more := os.read(reader, room - len(output))):
            output += more
        os.close(reader)
        _, status, usage = os.wait4(child, 0)
        end = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 256
        if choice == "0" and end < 256:
            seconds += 6 * (usage.ru_utime + usage.ru_stime)
        os.write(report, b"%s %d %d\n%s" % (choice.encode(), end, len(output), output))
    os._exit(0)
