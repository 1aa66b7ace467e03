//! Which files make a program, in an upload and on disk.

use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::base::files::archive::tests::zip_of;
use crate::base::files::paths::has_extension;
use crate::base::{Result, Source, SourceFile, files};

type Files<'a> = &'a [(&'a str, &'a str)];

const MAIN: &str = "int main() {}";

fn is_source(name: &str) -> bool {
    has_extension(name, &["c", "cpp", "java", "py", "rs", "js"])
}

fn paths(source: &Source) -> String {
    source.files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join("+")
}

fn upload(form: &Form, files: Files<'_>) -> Result<Source> {
    let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    from_upload(files, form, None, &is_source).map(|upload| upload.source)
}

fn uploaded(form: &Form, files: Files<'_>) -> String {
    upload(form, files).map_or_else(|error| error.headline(), |source| paths(&source))
}

fn on_disk(files: Files<'_>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| files::write(&folder.path().join(name), text).unwrap());
    folder
}

fn below(form: &Form, folder: &Path) -> String {
    let found = Reader::new(form).below(folder, |source| is_source(&source.files[0].path));
    found.unwrap().iter().map(paths).collect::<Vec<_>>().join(", ")
}

/// The files are one program, and the same one whether uploaded, in a folder, or named by the first.
#[track_caller]
fn assert_program(form: &Form, files: Files<'_>, expected: &str) {
    let folder = on_disk(files);
    assert_eq!(uploaded(form, files), expected, "uploaded");
    assert_eq!(below(form, folder.path()), expected, "below the folder");
    assert_eq!(paths(&read(&folder.path().join(files[0].0), "", form).unwrap()), expected, "named");
}

#[test]
fn c_takes_its_headers_and_what_defines_them() {
    let files = [
        ("src/main.c", "#include \"list.h\"\n#include <geo/point.h>\nint main() { size(); }"),
        ("src/list.c", "#include \"list.h\"\nint size(void) { return count; }"),
        ("src/state.c", "int count = 3;"),
        ("include/list.h", "extern int count;\nint size(void);"),
        ("include/geo/point.h", ""),
        ("tests/check.c", "#include \"list.h\"\nint main() { return size(); }"),
    ];
    let expected = "src/main.c+include/geo/point.h+include/list.h+src/list.c+src/state.c";
    assert_eq!(uploaded(&Form::Whole, &files), expected);
    assert_program(&Form::Whole, &files[..5], expected);
    let implicit = [("a.c", "int main() { add(); }"), ("b.c", "int add() { return 1; }")];
    assert_program(&Form::Whole, &implicit, "a.c+b.c");
}

#[test]
fn cpp_takes_operators_and_static_members_from_files_of_any_name() {
    let files = [
        ("a.cpp", "#include \"h.h\"\nint main() {}"),
        ("h.h", "struct C { static int n; friend bool operator<(C, C); };"),
        ("less.cpp", "#include \"h.h\"\nbool operator<(::C a, C b) {}"),
        ("state.cpp", "#include \"h.h\"\nint C::n = 3;"),
    ];
    assert_program(&Form::Whole, &files, "a.cpp+h.h+less.cpp+state.cpp");
}

#[test]
fn what_does_nothing_when_run_is_no_rival() {
    let files = [
        ("a.py", "n = input()"),
        ("b.py", "import sys\nN = 5\ndef f():\n    print(N)\n"),
        ("setup.py", "from setuptools import setup\nsetup()"),
    ];
    assert_eq!(uploaded(&Form::Whole, &files), "a.py");
    let folder = on_disk(&files);
    let found = from_folder(folder.path(), &Form::Whole, &is_source).unwrap();
    assert_eq!(Path::new(&found.name), folder.path().join("a.py"));
}

#[test]
fn a_search_that_would_not_end_is_refused() {
    let pool = Pool::of([Unit::new(SourceFile::new("a.py", "import b"), "a.py".into())]);
    assert!(pool.spend(usize::MAX / 2).is_err());
    let error = Program::all(pool.units(), &pool, &Form::Whole).unwrap_err();
    assert!(error.headline().contains("too many ways"));
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn any_files_give_a_refusal_or_a_source_that_can_be_stored(
        files in prop::collection::vec(
            (
                r"((\.\.|a|b|src)[/\\]){0,2}(a|b|main)\.(c|h|py|java)",
                r#"(#include "(\.\./|src\\)?[aAb]\.[ch]"\n|import [ab]\n|from \.+ import b\n|int main\(\)|int [ab]\(\)|class [ab]|[{};é"]|/\*){0,8}"#,
            ),
            1..5,
        ),
    ) {
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        if let Ok(source) = upload(&Form::Whole, &files) {
            prop_assert!(source.entry.iter().all(|entry| source.file(entry).is_some()));
            prop_assert_eq!(serde_json::from_value::<Source>(serde_json::json!(source))?, source);
        }
    }
}

#[test]
fn a_self_test_is_no_rival() {
    let files = [
        ("run.cpp", "#include \"Lib\\List.h\"\nint main() {}"),
        ("lib/list.h", "namespace n { class List { void push(); }; }"),
        ("lib/list.cpp", "#include \"list.h\"\nvoid n::List::push() {}\nint main() {}"),
    ];
    assert_program(&Form::Whole, &files, "run.cpp+lib/list.cpp+lib/list.h");
    let source = upload(&Form::Whole, &files).unwrap();
    assert!(source.files[0].text().contains("\"lib/list.h\""));
    assert!(source.files[1].text().ends_with("int unused_main_2() {}"));

    let java = [
        ("hw/App.java", "package hw; import util.*; class App { void main() { Calc.total(); } }"),
        ("util/Calc.java", "package util; public class Calc { void main() {} }"),
        ("hw/AppTest.java", "package hw; class AppTest { void main() { new App(); } }"),
    ];
    assert_program(&Form::Whole, &java, "hw/App.java+util/Calc.java");
    assert_eq!(upload(&Form::Whole, &java).unwrap().entry.unwrap(), "hw/App.java");
}

#[test]
fn a_folder_that_is_one_program_keeps_all_but_its_tests() {
    let folder = on_disk(&[
        ("main.c", "int f(); int main() {}"),
        ("f.c", "int f() {}"),
        ("test_f.c", "int f(); int main() {}"),
        ("words.txt", ""),
    ]);
    assert_eq!(paths(&read(folder.path(), "", &Form::Whole).unwrap()), "f.c+words.txt+main.c");
}

#[test]
fn scripts_and_crates_take_what_they_import() {
    let python = [
        ("run.py", "import sys, a.b as c\n'''\nimport old\n'''"),
        ("a/__init__.py", ""),
        ("a/b.py", "from . import (\n  d,\n)"),
        ("a/d.py", "import a.b"),
        ("test_run.py", "import run"),
    ];
    assert_program(&Form::Whole, &python, "run.py+a/__init__.py+a/b.py+a/d.py");
    let circle = [("main.py", "import view"), ("view.py", "import main")];
    assert_program(&Form::Whole, &circle, "main.py+view.py");
    let rust = [("main.rs", "mod a;\nfn main() {}"), ("a/mod.rs", "pub mod b;"), ("a/b.rs", "")];
    assert_program(&Form::Whole, &rust, "main.rs+a/b.rs+a/mod.rs");
    let script = [("a.js", "const b = require('./lib/b')"), ("lib/b.js", "")];
    assert_program(&Form::Whole, &script, "a.js+lib/b.js");
}

#[test]
fn strangers_in_one_folder_stay_apart() {
    let folder = on_disk(&[
        ("A.java", "class A { void main() { int[] B = {}; B[0] = B.length; } }"),
        ("B.java", "class B { void main() {} }"),
        ("ann.c", "int max(int); int main() { abs(max(1)); }"),
        ("bfs.py", "from queue import Queue"),
        ("bob.c", "int max(int a) {} int main() {}"),
        ("cat.c", "int abs(int a) {} int mian() {}"),
        ("dan/main.c", "#include \"list.h\"\nint main() {}"),
        ("eve/list.h", ""),
        ("queue.py", "print(1)"),
    ]);
    let expected = "A.java, B.java, ann.c, bfs.py, bob.c, cat.c, main.c, queue.py";
    assert_eq!(below(&Form::Whole, folder.path()), expected);
}

#[test]
fn a_program_reaches_neither_a_problem_nor_sources_outside_its_project() {
    let includes = ["../p/driver/d.h", "../bob/b.c", "link/b.h", "../common/c.h"];
    let folder = on_disk(&[
        ("ann/a.c", &includes.map(|name| format!("#include \"{name}\"\n")).concat()),
        ("a.py", "import p.solution"),
        ("bob/b.c", MAIN),
        ("bob/b.h", ""),
        ("common/c.h", ""),
        ("p/driver/d.h", ""),
        ("p/problem.toml", ""),
        ("p/solution.py", ""),
    ]);
    std::os::unix::fs::symlink("../bob", folder.path().join("ann/link")).unwrap();
    let named = |path| paths(&read(&folder.path().join(path), "", &Form::Whole).unwrap());
    assert_eq!([named("ann/a.c"), named("a.py")], ["ann/a.c+common/c.h", "a.py"]);
}

#[test]
fn under_a_driver_the_program_is_what_the_driver_calls() {
    let form =
        Form::driven(&[SourceFile::new("main.cpp", "int main() { Queue q; q.push(); pop(); }")]);
    let own_main = ("try.cpp", "#include \"queue.h\"\nint main() { Queue q; }");
    let header = ("queue.h", "class Queue { void push(); };");
    let queue = ("queue.cpp", "#include \"queue.h\"\nvoid Queue::push() {}");
    assert_program(&form, &[queue, header, own_main], "queue.cpp+queue.h");
    assert_program(&form, &[header, own_main], "queue.h");
    assert_eq!(upload(&form, &[header]).unwrap().language.unwrap(), "cpp");
    assert_eq!(uploaded(&form, &[("pop.cpp", "int pop() {}"), queue]), "pop.cpp+queue.cpp");

    let library = ["words.txt", "tools.py"].map(|name| SourceFile::new(name, "fib"));
    assert!(matches!(Form::driven(&library), Form::Whole));

    let calls = Form::driven(&[SourceFile::new("calls", "fib(10)")]);
    let fib = "def fib(n): pass";
    assert_program(&calls, &[("a.py", fib), ("try.py", "import a")], "a.py");
    assert_eq!(below(&calls, on_disk(&[("a.py", fib), ("b.py", fib)]).path()), "a.py, b.py");
}

#[test]
fn a_makefile_takes_its_folder_without_what_was_built() {
    let files = [("w/src/a.c", MAIN), ("w/Makefile", "all:"), ("w/b.c", MAIN), ("w/calc", "\0ELF")];
    assert_program(&Form::Make, &files, "Makefile+b.c+src/a.c");
}

#[test]
fn an_upload_is_unzipped_and_its_faults_are_named() {
    let zip =
        zip_of(&[("w/a.c", MAIN.as_bytes()), ("__MACOSX/w/._a.c", b""), ("w/docs/x.js", b"1")]);
    let upload = from_upload(vec![("../w.zip".into(), zip)], &Form::Whole, None, &is_source);
    assert_eq!(paths(&upload.unwrap().source), "a.c");
    let refusal = |files| uploaded(&Form::Whole, files);
    assert!(refusal(&[("a.c", MAIN), ("b.py", "1")]).contains("several programs: `a.c`, `b.py`"));
    assert!(refusal(&[("a.pdf", "")]).contains("no source file"));
    assert!(refusal(&[("a.rar", "")]).contains("only zips"));
    assert!(refusal(&[("a.zip", "PK")]).contains("not a whole zip"));
}
