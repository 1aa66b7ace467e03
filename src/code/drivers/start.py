"""Runs a teacher's driver, or one call, on a student's functions and classes."""

from __future__ import annotations

import _ast
import builtins
import io
import os
import sys

# Paths from this file's folder, and the modules that the teacher's files import.
SETTINGS: dict[str, list[str]] = {}  # SETTINGS
FOLDER = os.path.dirname(os.path.abspath(__file__))
Module = type(sys)
ModuleSpec = type(sys.__spec__)
DEFINITIONS = (_ast.FunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)

modules: dict[str, Module] = {}
# The names that each failed top-level statement was to set, with its error.
passed_over: list[tuple[tuple[str, ...], BaseException]] = []


class Muted:
    """A stream that is a dummy while a student's file loads, and the real one afterwards.

    The file may keep it, as `input = sys.stdin.readline` does, for its functions to use later.
    """

    is_loading = False

    def __init__(self, dummy: io.IOBase, real: io.IOBase) -> None:
        self.streams = (real, dummy)

    def __getattr__(self, name: str) -> object:
        real, dummy = self.streams
        if name == "buffer":
            return Muted(dummy.buffer, real.buffer)
        value = getattr(self.streams[Muted.is_loading], name)
        if not callable(value):
            return value
        return lambda *args, **keys: getattr(self.streams[Muted.is_loading], name)(*args, **keys)

    def __iter__(self) -> object:
        return iter(self.streams[Muted.is_loading])


def parse(path: str, name: str) -> _ast.Module:
    with open(path, "rb") as file:
        return compile(file.read(), name, "exec", _ast.PyCF_ONLY_AST, True)


def load_student(path: str, given: dict[str, object]) -> Module:
    """Runs a student's file a statement at a time, so that a failing self-test does no harm."""
    if path in modules:
        return modules[path]
    module = modules[path] = Module(module_name(path))
    vars(module).update(given, __file__=os.path.join(FOLDER, path))
    sys.modules.setdefault(module.__name__, module)
    streams, was_loading = (sys.stdin, sys.stdout), Muted.is_loading
    sys.stdin, sys.stdout = (Muted(io.TextIOWrapper(io.BytesIO()), real) for real in streams)
    Muted.is_loading = True
    flags = 0
    try:
        for statement in parse(module.__file__, module.__file__).body:
            code = compile(_ast.Module([statement], []), module.__file__, "exec", flags, True)
            flags |= code.co_flags & annotations.compiler_flag
            # A menu that catches every error would ask for input for ever.
            if isinstance(statement, _ast.While) and "input" in code.co_names:
                continue
            try:
                exec(code, vars(module))
            except (Exception, SystemExit) as error:
                if isinstance(statement, DEFINITIONS):
                    raise
                passed_over.append((assigned(statement), error))
    finally:
        (sys.stdin, sys.stdout), Muted.is_loading = streams, was_loading
    return module


def assigned(statement: _ast.stmt) -> tuple[str, ...]:
    targets = getattr(statement, "targets", [getattr(statement, "target", None)])
    return tuple(target.id for target in targets if isinstance(target, _ast.Name))


def module_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


class Finder:
    """Imports the student's files, each under the names in `paths`."""

    def __init__(self, paths: dict[str, str]) -> None:
        self.paths = paths

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.paths else None

    def create_module(self, spec: ModuleSpec) -> Module:
        return load_student(self.paths[spec.name], {})

    def exec_module(self, module: Module) -> None:
        pass


class Scope(dict):
    """What a call sees: its own names and the teacher's, and then the student's."""

    def __init__(self, teacher: dict[str, object], student: dict[str, object]) -> None:
        super().__init__(teacher)
        self.student = student

    def __missing__(self, name: str) -> object:
        value = self.student[name]
        # A self-test's `list = [1, 2]` must not take `list(...)` away from the call.
        return value if callable(value) else getattr(builtins, name, value)


def shown(value: object) -> str:
    """`repr`, but with sets and dictionaries sorted, so that equal values look the same."""
    kind = type(value)
    if kind is list:
        return "[" + ", ".join(map(shown, value)) + "]"
    if kind is tuple:
        return "(" + ", ".join(map(shown, value)) + ("," if len(value) == 1 else "") + ")"
    if kind is set and value:
        return "{" + ", ".join(map(shown, in_order(value))) + "}"
    if isinstance(value, dict) and kind.__name__ in ("dict", "defaultdict", "Counter"):
        items = (f"{shown(key)}: {shown(value[key])}" for key in in_order(value))
        return "{" + ", ".join(items) + "}"
    return repr(value)


def in_order(values: set[object] | dict[object, object]) -> list[object]:
    by_text = sorted(values, key=shown)
    try:
        return sorted(by_text)
    except TypeError:
        return by_text


def make_call(path: str) -> None:
    call = parse(path, "<the call>")
    with open(path, "rb") as file:
        is_statement = file.read().rstrip().endswith(b";")
    teacher: dict[str, object] = {}
    for helper in SETTINGS["helpers"]:
        names = vars(__import__(module_name(helper))).items()
        teacher.update((name, value) for name, value in names if not name.startswith("__"))
    scope = Scope(teacher, vars(load_student(SETTINGS["host"][0], teacher)))
    last = call.body[-1] if call.body and not is_statement else None
    callee = getattr(getattr(last, "value", None), "func", None)
    has_value = isinstance(last, _ast.Expr) and getattr(callee, "id", None) != "print"
    if has_value:
        call.body.pop()
    exec(compile(call, "<the call>", "exec", 0, True), scope)
    if has_value:
        show(compile(_ast.Expression(last.value), "<the call>", "eval", 0, True), scope)


def show(expression: object, scope: Scope) -> None:
    """What a function prints on its way to a value goes to stderr. With no value, it is output."""
    stdout, value = sys.stdout, None
    printed = sys.stdout = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    try:
        value = eval(expression, scope)
    finally:
        sys.stdout = stdout
        text = printed.buffer.getvalue().decode(errors="replace")
        (stdout if value is None else sys.stderr).write(text)
    print(shown(value))


def run_driver(path: str) -> None:
    path = sys.argv[0] = os.path.join(FOLDER, path)
    module = Module("__main__")
    module.__file__ = path
    # Kept, since Python clears the names of a module that nothing refers to.
    sys.modules["kibitzer_start"], sys.modules["__main__"] = sys.modules["__main__"], module
    exec(compile(parse(path, path), path, "exec", 0, True), vars(module))


def report(error: BaseException) -> None:
    """Prints a traceback without this file. A name that was never set is blamed on what sets it."""
    if isinstance(error, (NameError, ImportError)):
        quoted = str(error).split("'")[1:2]
        causes = (cause for names, cause in passed_over if quoted and quoted[0] in names)
        error = next((cause for cause in causes if isinstance(cause, Exception)), error)
    frames = error.__traceback__
    while frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    sys.__excepthook__(type(error), error.with_traceback(frames), frames)


def main() -> None:
    host, (call,) = SETTINGS["host"], SETTINGS["call"]
    sys.path[1:1] = [os.path.join(FOLDER, os.path.dirname(path)) for path in host if "/" in path]
    own = {module_name(path): path for path in SETTINGS["own"] if "/" not in path or path in host}
    sys.meta_path.insert(0, Finder(own))
    # Whatever the teacher's files import that nobody has is the student's file, by any name.
    sys.meta_path.append(Finder({name: path for name in SETTINGS["imported"] for path in host}))
    try:
        if os.path.exists(call):
            make_call(call)
        else:
            run_driver(SETTINGS["main"][0])
    except Exception as error:
        report(error)
        sys.exit(1)


main()
