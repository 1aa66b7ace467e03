//! A teacher's driver, and projects with a Makefile.

use crate::support::{Folder, installed};
use crate::{assert_gets, assert_says, generated, judged, problem};

const CASES: &str =
    "[[cases]]\nname = 'sample/1'\ninput = '4'\n[[cases]]\nname = 'secret/2'\ninput = '9'\n";
const HEADER: &str = "int twice(int n);\n";
const MAIN: &str = "#include <stdio.h>\n#include \"twice.h\"\n\
                    int main(void) { int n; if (scanf(\"%d\", &n) != 1) return 1; printf(\"%d\\n\", twice(n)); return 0; }\n";
const TWICE: &str = "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n";

fn driven(files: &[(&str, &str)]) -> Folder {
    generated(&format!("[build]\ndriver = 'driver'\n{CASES}"), files)
}

#[test]
fn a_c_driver_takes_the_student_s_functions_from_wherever_they_are() {
    let folder =
        driven(&[("driver/main.c", MAIN), ("driver/twice.h", HEADER), ("solution.c", TWICE)]);
    let with_main = format!("{TWICE}int main(void) {{ twice(1); }}\n");
    assert_gets(&judged(&folder, &[("main.c", &with_main)]), "AC", "");
    let files = [
        ("main.c", "#include \"twice.h\"\nint main(void) { return twice(0); }"),
        ("twice.c", TWICE),
        ("twice.h", HEADER),
    ];
    assert_gets(&judged(&folder, &files), "AC", "");

    for (text, phrase) in [
        (
            "int Twice(int n) { return 2 * n; }",
            "needs `int twice(int n)`, which the program does not define; it has `Twice`",
        ),
        (
            "#include \"twice.h\"\nlong twice(long n) { return 2 * n; }",
            "but the program has `long twice(long n)`",
        ),
        ("int twice(int n) {\n return 2 * m; }", "line 2"),
    ] {
        assert_gets(&judged(&folder, &[("a.c", text)]), "CE", phrase);
    }
    assert_gets(&judged(&folder, &[("a.py", "print(8)")]), "CE", "a driver only for: c");
}

#[test]
fn each_language_has_its_own_folder_of_the_driver() {
    let java = "public class Main { public static void main(String[] words) { \
                System.out.println(new Doubler().twice(new java.util.Scanner(System.in).nextInt())); } }";
    let rust = "mod solution;\nfn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); \
                println!(\"{}\", solution::twice(s.trim().parse().unwrap())); }";
    let folder = driven(&[
        ("driver/python/main.py", "from solution import twice\nprint(twice(int(input())))\n"),
        ("driver/cpp/main.cpp", MAIN),
        ("driver/java/Main.java", java),
        ("driver/rust/main.rs", rust),
        ("solution.py", "def twice(n):\n    return 2 * n\n"),
    ]);
    let own_main = "package lab;\nclass Doubler { int twice(int n) { return 2 * n; } }\n\
                    public class Main { public static void main(String[] words) {} }";
    for (tool, name, text) in [
        ("python3", "main.py", "def twice(n):\n    return n + n\nprint(twice(int(input())))\n"),
        ("g++", "mine.cpp", "template <class T> T twice(T n) { return n + n; }\nint main() {}\n"),
        ("javac", "Main.java", own_main),
        ("rustc", "main.rs", "pub fn twice(n: i32) -> i32 { 2 * n }\nfn main() {}\n"),
    ] {
        if installed(tool) {
            assert_gets(&judged(&folder, &[(name, text)]), "AC", "");
        }
    }
    let misnamed = judged(&folder, &[("a.py", "def double(n):\n    return 2 * n\n")]);
    assert_gets(&misnamed, "RTE", "the driver needs `def twice(n)`");
}

#[test]
fn a_changed_driver_makes_the_answers_stale() {
    let folder =
        driven(&[("driver/main.c", MAIN), ("driver/twice.h", HEADER), ("solution.c", TWICE)]);
    folder.edit("p/driver/main.c", "twice(n)", "twice(n + 1)");
    assert_says(&folder.run("generate ./p --check").failure(), &["sample/1", "stale"]);
    folder.run("generate ./p").success();
    assert_eq!(folder.read("p/cases/sample/1.ans"), "10\n");
}

#[test]
fn a_driver_that_would_show_secrets_or_is_missing_is_refused() {
    for (name, phrase) in [(".", "holds secrets"), ("drivr", "there is no `drivr`")] {
        let folder = problem(&format!("[build]\ndriver = '{name}'\n{CASES}"), &[]);
        assert_says(&folder.run("generate ./p").failure(), &["problem.toml:3", phrase]);
    }
}

#[test]
fn a_project_is_built_by_its_makefile() {
    if !installed("make") {
        return;
    }
    let makefile = "calc: src/main.c src/twice.c\n\t$(CC) -Iinclude -o calc $^\n";
    let project = [
        ("Makefile", makefile),
        ("src/main.c", MAIN),
        ("src/twice.c", TWICE),
        ("include/twice.h", HEADER),
    ];
    let paths = project.map(|(path, _)| format!("solution/{path}"));
    let solution: Vec<_> =
        paths.iter().zip(project).map(|(path, (_, text))| (&**path, text)).collect();
    let folder = generated(&format!("[build]\nmake = 'calc'\n{CASES}"), &solution);
    assert_gets(&judged(&folder, &project), "AC", "");
    let mut misnamed = project;
    misnamed[0].1 = "other: src/main.c src/twice.c\n\t$(CC) -Iinclude -o other $^\n";
    assert_gets(&judged(&folder, &misnamed), "CE", "calc");
}

#[test]
fn a_solution_may_be_all_in_a_header() {
    let header = "template <class T> T twice(T n) { return n + n; }\n";
    let wrong = header.replace('+', "*");
    let folder = driven(&[
        ("driver/main.cpp", MAIN),
        ("solution.h", header),
        ("submissions/wrong_answer/square.hpp", &wrong),
    ]);
    assert_says(&folder.run("verify ./p").success(), &["solution.h", "square.hpp"]);
    assert_gets(&judged(&folder, &[("twice.h", header)]), "AC", "");
}
