//! Causes on problems unlike the bundled ones: an array, a graph and strings.

use serde_json::Value;

use crate::support::{Folder, kibitzer};
use crate::{UNHURRIED, can_build, findings, numbers, outline, text};

/// The findings for a program under `tests/`, unless its compiler is missing.
fn explain(problem: &str, program: &str) -> Option<Vec<Value>> {
    let line =
        format!("explain {problem} tests/{program} --workspace tests/workspace --json {UNHURRIED}");
    can_build(program).then(|| findings(kibitzer().args(line.split(' ')).assert()))
}

#[test]
fn programs_in_other_styles_and_languages_are_explained() {
    for (problem, program, expected, phrase) in [
        (
            "graph",
            "workspace/uncaught/graph/small_array.c",
            "out-of-bounds@16",
            "`parent` (line 6)",
        ),
        ("strings", "workspace/uncaught/strings/stale_marks.c", "stale-state@4", "never reset"),
        ("array", "explain/programs/unset_sum.c", "uninitialised@6", "with -O0 it prints"),
        ("array", "explain/programs/endless_recursion.c", "stack-overflow@7", "calls itself"),
        ("array", "explain/programs/huge_local.c", "stack-overflow@4", "100,000,000 elements"),
        ("array", "explain/programs/dying_thread.py", "out-of-bounds@7", "numbers["),
        ("array", "explain/programs/narrow_sum.rs", "integer-overflow@5", "wider type"),
        ("strings", "explain/programs/first_word_only.c", "wrong-answer", "stops answering"),
        ("strings", "explain/programs/macro_loop.cpp", "stale-state@6", "never reset"),
        ("strings", "explain/programs/Marks.java", "stale-state@4", "`letters`"),
        ("strings", "explain/programs/stale_and_short.py", "out-of-bounds@5", "word[1]"),
    ] {
        let Some(findings) = explain(problem, program) else { continue };
        assert_eq!(outline(&findings[..1]), expected, "{program}: {findings:#?}");
        assert!(text(&findings[0], "message").contains(phrase), "{program}: {findings:#?}");
    }
}

#[test]
fn an_overflow_in_a_long_sum_shrinks_to_the_numbers_that_it_takes() {
    if !can_build("sum.c") {
        return;
    }
    let folder = Folder::new();
    folder
        .copy("tests/workspace/problems/array", "problems/array")
        .copy("tests/workspace/uncaught/array/narrow_sum.c", "sum.c")
        .write("problems/array/long.in", format!("100000\n{}\n", ["999999999"; 100_000].join(" ")));
    let case = "[[cases]]\nname = \"secret/long\"\nfile = \"long.in\"\n";
    folder.write("problems/array/problem.toml", folder.read("problems/array/problem.toml") + case);
    folder.run("generate").success();

    let found = findings(folder.run(&format!("explain array sum.c --json {UNHURRIED}")));
    assert_eq!(outline(&found), "integer-overflow@7 integer-overflow@11");
    assert_eq!((text(&found[0], "case"), numbers(&found[0])[0]), ("secret/long", 3));
}

#[test]
fn without_a_grammar_the_smallest_case_is_shown_and_the_variable_still_found() {
    if !can_build("marks.c") {
        return;
    }
    let folder = Folder::new();
    folder.copy("tests/workspace/uncaught/strings/stale_marks.c", "marks.c");
    folder.write("plain/1.in", "3\nabc\nabc\nxyz\n").write("plain/1.ans", "3\n3\n3\n");
    folder.write("plain/2.in", "2\nab\nb\n").write("plain/2.ans", "2\n1\n");

    let found = findings(folder.run(&format!("explain plain marks.c --json {UNHURRIED}")));
    assert_eq!(outline(&found), "stale-state@4");
    assert_eq!(text(&found[0], "input"), "2\nab\nb\n");
    assert!(text(&found[0], "not_shrunk").contains("no grammar"));
}

/// The problem `array`, with a judge's program of its own.
fn array_with(judging: &str, program: &str) -> Folder {
    let folder = Folder::new();
    folder
        .copy("tests/workspace/problems/array", "problems/array")
        .write("problems/array/own.c", program);
    let own = format!("[judging]\n{judging} = {{ path = \"own.c\", convention = \"kattis\" }}\n");
    let manifest = folder.read("problems/array/problem.toml");
    let cases = &manifest[manifest.find("[[cases]]").unwrap()..];
    folder.write(
        "problems/array/problem.toml",
        format!("version = 1\ntitle = \"Sum\"\n{own}{cases}"),
    );
    folder.write("seven.c", "#include <stdio.h>\nint main(void) { puts(\"7\"); }\n");
    folder.run("generate").success();
    folder
}

#[test]
fn a_checker_decides_what_is_wrong() {
    if can_build("seven.c") {
        let folder = array_with("checker", "int main(void) { return 42; }");
        assert_eq!(
            outline(&findings(folder.run("explain array seven.c --json --budget 100ms"))),
            ""
        );
    }
}

#[test]
fn an_interactive_problem_says_that_it_cannot_be_shrunk() {
    if can_build("seven.c") {
        let rejects = "#include <stdio.h>\nint main(void) { getchar(); return 43; }";
        let found = findings(array_with("interactor", rejects).run("explain array seven.c --json"));
        assert_eq!(outline(&found), "wrong-answer");
        assert!(text(&found[0], "not_shrunk").contains("interactive"));
        assert!(text(&found[0], "transcript").contains('7') && found[0]["expected"].is_null());
    }
}
