//! `new`, from a template and from an exercise that a course already has.

use crate::support::{Folder, installed, json, stderr, stdout};
use crate::{SUM, judged, script, verdicts};

fn add_tests(folder: &Folder, name: impl Fn(&str, usize) -> String, tests: &[(&str, &str)]) {
    for (number, (input, answer)) in tests.iter().enumerate() {
        folder.write(&name("in", number), input).write(&name("out", number), answer);
    }
}

const SUMS: [(&str, &str); 3] = [("100 250", "350\n"), ("1 2", "3\n"), ("30 12\r\n", "42\r\n")];

#[test]
fn a_folder_of_tests_becomes_a_problem_that_is_ready() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    add_tests(&folder, |side, number| format!("old/tests/t{number}.{side}"), &SUMS);
    folder.write("old/solution.c", SUM).write("old/description.txt", "Add two numbers.\n");
    let said = stdout(&folder.run("new sum --from old/tests").success());
    for words in ["with 3 cases", "only sample/t1", "old/solution.c passes", "description.txt"] {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(folder.read("cases/sum/secret/t0.in"), "100 250");
    assert!(stdout(&folder.run("show sum").success()).contains("Add two numbers."));
    folder.run("verify sum").success();
    assert!(stderr(&folder.run("new sum --from old").code(2)).contains("exists already"));
}

#[test]
fn one_exercise_is_picked_out_of_a_shared_folder() {
    let folder = Folder::new();
    add_tests(&folder, |side, number| format!("all/{side}.7.{number}.txt"), &SUMS);
    add_tests(&folder, |side, number| format!("all/{side}.70.{number}.txt"), &[("", "hello\n")]);
    folder.write("all/unfinished.in", "");
    for arguments in ["7", "by-word --only 7", "by-glob --only in.7.*.txt"] {
        let made = json(&folder.run(&format!("new {arguments} --from all --json")).success());
        assert_eq!((&made["cases"], &made["left_out"]), (&3.into(), &2.into()), "{arguments}");
        assert_eq!(made["samples"][0], "sample/1");
    }
    assert!(stderr(&folder.run("new x --from all --only 8").code(2)).contains("like `in.7.0`"));
    assert!(!folder.join("problems/x").exists());
}

#[test]
fn a_solution_that_disagrees_with_the_answers_is_reported() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    add_tests(&folder, |side, n| format!("old/{n}.{side}"), &[("1 2", "3"), ("2 2", "4\n")]);
    folder.write("model.c", SUM).write("bare", script("read a b; printf $((a + b))"));
    let run = folder.run("new sum --from old --solution model.c --compare exact").code(1);
    assert!(stdout(&run).contains("model.c gets PE on 1 of 2 cases"), "{}", stdout(&run));
    assert_eq!(verdicts(crate::cases(&judged(&folder, "sum bare")[0])), "AC PE");
}

#[test]
fn what_cannot_be_brought_in_is_refused_and_leaves_nothing() {
    let folder = Folder::new();
    folder.write("old/1.in", "").write("old/1.out", "").write("notes.txt", "# none\n");
    folder.write("kattis/problem.yaml", "").write("calls.txt", "f(1)\n");
    for (arguments, words) in [
        ("--from kattis", "a problem already"),
        ("--from notes.txt", "not a folder"),
        ("--from old --solution notes.txt", "not source code"),
        ("--from old --flags=-Wall", "which compiler"),
        ("--from old --language cobol", "choose one of"),
        ("--calls notes.txt", "lists no calls"),
        ("--calls calls.txt", "no solution to answer"),
    ] {
        let said = stderr(&folder.run(&format!("new x {arguments}")).code(2));
        assert!(said.contains(words) && !folder.join("problems/x").exists(), "{said}");
    }
}

#[test]
fn calls_come_from_a_list_or_from_the_inputs() {
    if !installed("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("old/solution.py", "def twice(xs):\n    return xs + xs\n");
    folder.write("old/calls.txt", "# short\ntwice([1, 2])\ntwice('')\n");
    add_tests(
        &folder,
        |side, n| format!("old/ans/{side}put_{n}.txt"),
        &[("twice([7])\n", "[7, 7]\n")],
    );
    folder.write("once.py", "def twice(xs):\n    return xs\n");
    folder.run("new listed --calls old/calls.txt").success();
    assert_eq!(verdicts(crate::cases(&judged(&folder, "listed once.py")[0])), "AC WA");
    folder.run("new given --from old/ans").success();
    assert_eq!(verdicts(&judged(&folder, "given once.py old/solution.py")), "WA AC");
}

#[test]
fn a_course_s_flags_belong_to_the_problem() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    add_tests(&folder, |side, number| format!("old/{number}.{side}"), &SUMS);
    folder.write("old/solution.c", SUM).write("lax.c", format!("static int unused;\n{SUM}"));
    let flags = ["--flags", "-Wunused-variable -Werror=unused-variable"];
    folder.kibitzer().args(["new", "sum", "--from", "old"]).args(flags).assert().success();
    assert_eq!(verdicts(&judged(&folder, "sum old/solution.c lax.c")), "AC CE");
    assert!(folder.read("problems/sum/problem.toml").contains("\"-O0\""));
    assert!(folder.read("problems/sum/input.ctd").contains("INT("));
}

#[test]
fn each_language_s_templates_pass_at_once() {
    let folder = Folder::new();
    let compilers =
        [("c", "gcc"), ("c++", "g++"), ("java", "javac"), ("py", "python3"), ("rust", "rustc")];
    for (index, (language, _)) in compilers.iter().enumerate().filter(|(_, it)| installed(it.1)) {
        // The C++ program is the default, which the tests of `generate` use throughout.
        for kind in ["--function", ""].iter().take(if *language == "c++" { 1 } else { 2 }) {
            let name = format!("p{index}{kind}");
            let made =
                json(&folder.run(&format!("new {name} {kind} --language {language} --json")));
            assert!(made["cases"].as_u64() > Some(3), "{language} {kind}: {made}");
            folder.run(&format!("verify {name}")).success();
        }
    }
}
