//! Failures that look like one mistake and are another. The programs were written for these tests.

use serde_json::Value;

use crate::support::Folder;
use crate::{UNHURRIED, can_build, findings, outline, text};

/// A folder with a problem `p` of these inputs and answers, and the program in `file`.
pub fn exercise(cases: &[(&str, &str)], file: &str, program: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("p/problem.toml", "version = 1\n[judging]\ncompare = \"lines\"\n")
        .write(file, program);
    for (number, (input, answer)) in cases.iter().enumerate() {
        folder.write(&format!("p/cases/secret/{number}.in"), input);
        folder.write(&format!("p/cases/secret/{number}.ans"), answer);
    }
    folder
}

/// The findings for a C program whose `main` has this body, from line 4 on.
fn explain(cases: &[(&str, &str)], body: &str) -> Vec<Value> {
    let program =
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n{body}\n}}\n");
    findings(exercise(cases, "a.c", &program).run(&format!("explain ./p a.c --json {UNHURRIED}")))
}

#[test]
fn a_cause_is_not_named_for_its_look_alike() {
    if !can_build("a.c") {
        return;
    }
    for (case, body, lines, false_cause) in [
        (
            ("4\n", "even\n"),
            "int n; scanf(\"%d\", &n);\nif (n % 2 == 0) printf(\"even\");\nif (n == 0) printf(\"zero\");\nelse printf(\"odd\");",
            5..=7,
            "prompt",
        ),
        (
            ("40\n", "6\n"),
            "int n, bit = 1, bits = 0; scanf(\"%d\", &n);\nwhile (n) {\nbit *= 3; bits++;\n}\nprintf(\"%d\\n\", bits + !bit);",
            5..=7,
            "overflow",
        ),
        (
            ("3\n4 5 6\n", "15\n"),
            "int n, a[9], sum = 0; scanf(\"%d\", &n);\nfor (int i = 0; i < n; i++) scanf(\"%d\", a + i);\nfor (int i = 0; i < n + 2; i++) printf(i ? \" %d\" : \"%d\", a[i] + sum);",
            6..=6,
            "before it is given a value",
        ),
        (
            ("7\n", "7\n"),
            "int n;\nscanf(\"%d\", n);\nprintf(\"%d\\n\", n);",
            5..=5,
            "before it is given",
        ),
        (
            ("3 2\n", "###\n###\n"),
            "int w, h; scanf(\"%d %d\", &w, &h);\nfor (int y = 0; y < w; y++) {\nfor (int x = 0; x < h; x++) putchar('#');\nputs(\"\"); }",
            4..=7,
            "layout",
        ),
        (
            ("2\n", "0 1\n0 1\n"),
            "int n; scanf(\"%d\", &n);\nfor (int i = 0; i < n; i++)\nfor (int j = 0; j <= n; j++) printf(\"%d \", j);",
            5..=7,
            "without printing",
        ),
        (
            ("2\n", "2 4\n"),
            "int n; scanf(\"%d\", &n);\nprintf(\"%d%d\\n\", n, n * n);",
            5..=5,
            "is wrong",
        ),
    ] {
        let first = &explain(&[case], body)[0];
        assert!(lines.contains(&first["line"].as_u64().unwrap_or_default()), "{first:#}");
        assert!(!text(first, "message").contains(false_cause), "{first:#}");
    }
}

#[test]
fn a_change_that_passes_a_case_by_luck_is_no_advice() {
    if can_build("a.c") {
        let cases = [("1\n", "1\n"), ("5\n", "120\n"), ("6\n", "720\n")];
        let found = explain(&cases, "int n; scanf(\"%d\", &n);\nputs(\"todo 1\");");
        assert!(!text(&found[0], "message").contains("Mend"), "{found:?}");
    }
}

#[test]
fn a_program_that_prints_nothing_is_told_where_that_is_decided() {
    if !can_build("a.c") {
        return;
    }
    let cases = [("5\n", "120\n"), ("6\n", "720\n")];
    for (rest, line, words) in [
        ("if (n < 0)\nprintf(\"%d\", n);", 5, "they all depend on the test on line 5"),
        ("n++;\nn--;", 6, "the last one to run is on line 6"),
    ] {
        let found = explain(&cases, &format!("int n; scanf(\"%d\", &n);\n{rest}"));
        assert_eq!(outline(&found), format!("wrong-answer@{line}"));
        assert!(text(&found[0], "message").contains(words), "{found:?}");
    }
}

#[test]
fn an_overrun_that_passes_by_luck_is_mended_and_offers_no_new_case() {
    if !can_build("a.c") {
        return;
    }
    let program = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
                   int n, *a; long sum = 0; scanf(\"%d\", &n); a = calloc(n, sizeof *a);\n\
                   for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\n\
                   for (int i = 0; i <= n; i++) sum += a[i];\n\
                   printf(\"%ld\\n\", sum); free(a);\n}\n";
    let folder = exercise(&[("2\n4 5\n", "9\n"), ("3\n1 2 4\n", "7\n")], "class/ann.c", program);
    let found = findings(folder.run(&format!("explain ./p class/ann.c --json {UNHURRIED}")));
    assert_eq!(outline(&found), "out-of-bounds@6");
    assert!(found[0]["mend"]["patch"].to_string().contains("+for (int i = 0; i < n;"), "{found:?}");

    let graded = folder.run("grade class --problem ./p --out marks --explain --reveal-secret");
    let said = crate::support::stdout(&graded.success());
    assert!(said.contains("only by luck") && said.contains("bounds_checks"), "{said}");
    assert!(!folder.join("marks/new-cases").exists());
}

#[test]
fn a_harmless_overrun_comes_after_the_cause() {
    if can_build("a.c") {
        let body = "int n; scanf(\"%d\", &n);\nchar *word = malloc(n);\nscanf(\"%s\", word);\n\n\
                    printf(\"%s %d\\n\", word, n - 1);";
        let found = explain(&[("2 hi\n", "hi 2\n"), ("4 stop\n", "stop 4\n")], body);
        assert_eq!(outline(&found), "wrong-answer@8 out-of-bounds@6");
        assert_eq!(
            [text(&found[0], "standing"), text(&found[1], "standing")],
            ["cause", "harmless"]
        );
    }
}

#[test]
fn an_endless_recursion_that_the_optimiser_hides_is_found() {
    if can_build("a.c") {
        let program = "#include <stdio.h>\nint last(int n) { return n < 1 ? 1 : last(n); }\n\
                       int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", last(n)); }\n";
        let folder = exercise(&[("5\n", "1\n")], "a.c", program);
        let found = findings(folder.run(&format!("explain ./p a.c --json {UNHURRIED}")));
        assert_eq!(found[0]["line"], 2, "{found:#?}");
    }
}

#[test]
fn a_string_with_no_room_for_its_end_and_a_name_from_std_are_named() {
    for (program, phrase) in [
        (
            "int main() {\nchar a[3], b[3];\ncin >> a >> b;\ncout << a << b << endl; }",
            "`\\0` at its end",
        ),
        ("int left;\nint main() { cin >> left; }", "clashes with `std::left`"),
    ] {
        if can_build("a.cpp") {
            let program = format!("#include <iostream>\nusing namespace std;\n{program}\n");
            let folder = exercise(&[("one two\n", "onetwo\n")], "a.cpp", &program);
            let found = findings(folder.run(&format!("explain ./p a.cpp --json {UNHURRIED}")));
            assert!(text(&found[0], "message").contains(phrase), "{found:#?}");
        }
    }
}

#[test]
fn a_reference_that_is_broken_or_wrong_accuses_nobody() {
    if !can_build("a.c") {
        return;
    }
    let echo =
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
    let folder = exercise(&[("1\n", "1\n"), ("20\n", "20\n")], "a.c", echo);
    folder.write("p/input.ctd", "INT(1, 50) NEWLINE").write("b.c", echo.replace(", n);", ", -n);"));
    for reference in ["no program".to_owned(), echo.replace(", n);", ", n % 9);")] {
        folder.write("p/solution.c", reference);
        assert_eq!(outline(&findings(folder.run("explain ./p a.c --json --budget 200ms"))), "");
        let wrong = findings(folder.run(&format!("explain ./p b.c --json {UNHURRIED}")));
        assert_eq!(text(&wrong[0], "expected"), "1\n");
    }
}
