//! What programs expect of an ordinary Linux machine.

use std::os::unix::fs::symlink;
use std::process::Command;

use assert_cmd::prelude::*;

use crate::support::installed;
use crate::{TIERS, adding, codes, judged, judged_with, on_path};

#[test]
fn temporary_files_locks_and_locales_work_at_both_tiers() {
    if !installed("gcc") || !installed("python3") || !installed("javac") {
        return;
    }
    let folder = adding();
    folder.write(
        "a.c",
        r#"#include <locale.h>
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            FILE *one = tmpfile(), *two = tmpfile();
            setlocale(LC_ALL, "");
            fprintf(one, "%d", (int)mbstowcs(NULL, "été", 0)), fputs("9", two), rewind(one);
            putchar(fgetc(one));
        }"#,
    );
    folder.write(
        "a.py",
        "import asyncio, getpass, os, shutil, sqlite3, tempfile\nasyncio.run(asyncio.sleep(0))\ngetpass.getuser()\n\
         sqlite3.connect('db').execute('create table t(x)')\n\
         shutil.copy2('db', 'copy')\nos.mkfifo('fifo')\n\
         with tempfile.TemporaryFile('w+') as f: f.write('3'); f.seek(0); print(f.read())\n",
    );
    folder.write(
        "Main.java",
        "class Main { public static void main(String[] a) throws Exception {
            System.out.println(java.nio.file.Files.size(java.nio.file.Files.createTempFile(null, null)) + 3); } }",
    );
    for tier in TIERS {
        assert_eq!(
            judged(&folder, &format!("./p a.c a.py Main.java --isolation {tier}")),
            ["AC"; 3]
        );
    }
}

#[test]
fn each_run_has_an_empty_tmp_of_its_own_that_counts_as_memory() {
    if !installed("python3") {
        return;
    }
    let folder = adding();
    folder.write("p/2.in", "1 2\n").write("p/2.ans", "3\n");
    folder.write("a.py", "import multiprocessing\nmultiprocessing.Lock()\nopen('/tmp/kibitzer-mine', 'x')\nprint(3)\n");
    folder.write("b.py", "import time\nf = open('/tmp/kibitzer-big', 'w')\nfor _ in range(60): f.write('x' * 2**20)\ntime.sleep(1)\nprint(3)\n");
    let all = judged(&folder, "./p a.py b.py -j1 --memory-limit 16MiB --isolation namespaces");
    assert_eq!(codes(&all), ["AC", "MLE"], "{all:#?}");
}

#[test]
fn one_java_array_may_take_most_of_the_memory_limit() {
    if !installed("javac") {
        return;
    }
    let folder = crate::Folder::new();
    folder
        .write("p/problem.yaml", "name: p\nlimits:\n  memory: 256\n")
        .write("p/data/secret/1.in", "")
        .write("p/data/secret/1.ans", "3\n");
    let main =
        |body: &str| format!("class Main {{ public static void main(String[] a) {{ {body} }} }}");
    folder
        .write("Big.java", main("long[] x = new long[21_000_000]; System.out.println(x[9] + 3);"));
    folder.write(
        "Churn.java",
        main("int[][] x = new int[40][]; for (int i = 0; i < 300; i++) x[i % 40] = new int[500_000]; System.out.println(3);"),
    );
    assert_eq!(judged(&folder, "./p Big.java Churn.java --time-limit 20s"), ["AC"; 2]);
}

#[test]
fn the_active_virtual_environment_offers_its_modules() {
    if !installed("python3") {
        return;
    }
    let folder = adding();
    let mut venv = Command::new("python3");
    venv.args(["-m", "venv", "--without-pip", "venv"])
        .current_dir(folder.path())
        .assert()
        .success();
    let lib = folder.join("venv/lib").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(lib.join("site-packages/course.py"), "ANSWER = 3\n").unwrap();
    folder.write("a.py", "import course\nprint(course.ANSWER)\nexit()\n");
    for tier in TIERS {
        let arguments = format!("./p a.py --isolation {tier}");
        assert_eq!(judged_with(&folder, &folder.join("venv/bin"), &arguments), ["AC"]);
    }
    assert_eq!(codes(&judged(&folder, "./p a.py")), ["RTE"]);
}

const OLD_C: &str = "order(int *a, int *b) { return *a - *b; }
    main() { int v[2]; scanf(\"%d %d\", v, v + 1); qsort(v, 2, sizeof *v, order); printf(\"%d\\n\", v[0] + v[1]); }";

#[test]
fn old_c_new_cpp_and_either_in_capitals() {
    if !installed("g++") {
        return;
    }
    let folder = adding();
    folder
        .write("old.c", OLD_C)
        .write("new.cpp", "#include <cstdio>\nint main() { auto n = 3uz; if consteval {} else { std::printf(\"%zu\", auto(n)); } }")
        .write("c/A.C", "#include <stdio.h>\nint main() { int class = 3; printf(\"%d\", class); }")
        .write("cpp/A.C", "#include <cstdio>\nint main() { std::puts(\"3\"); }")
        .write("quiet/A.C", "#include <stdio.h>\nint main() { printf(\"%d\", *new int(3)); }");
    assert_eq!(judged(&folder, "./p old.c new.cpp c/A.C cpp/A.C quiet/A.C"), ["AC"; 5]);
}

#[test]
fn clang_can_stand_in_for_gcc_with_bounds_checks() {
    if !installed("clang") {
        return;
    }
    let folder = adding();
    folder
        .write("bin/.keep", "")
        .write("problems/q/problem.toml", "version = 1\ntitle = 'q'\n[limits]\ntime = '1s'\nmemory = '64MiB'\n[judging]\nbounds_checks = true\n")
        .write("cases/q/secret/1.in", "1 2\n")
        .write("cases/q/secret/1.ans", "3\n")
        .write("old.c", OLD_C)
        .write("new.cpp", "#include <cstdio>\nint main() { int *n = new int[2]{3}; std::printf(\"%d\", n[0]); }")
        .write("over.c", "#include <stdio.h>\nint v[2], i;\nint main() { scanf(\"%*d %d\", &i); v[i] = 1; puts(\"3\"); }");
    for (name, real) in [("bin/gcc", "clang"), ("bin/g++", "clang++")] {
        symlink(on_path(real).unwrap(), folder.join(name)).unwrap();
    }
    let all = judged_with(&folder, &folder.join("bin"), "q old.c new.cpp over.c");
    assert_eq!(codes(&all), ["AC", "AC", "RTE"], "{all:#?}");
}
