//! `export`: the package judges as the problem does.

use predicates::str::contains;

use crate::checkers::{CHECKER, INTERACTOR, own_problem};
use crate::support::{self, Folder, installed};
use crate::{SUM, TESTLIB_CHECKER, TESTLIB_INTERACTOR, judged, script};

/// Exports `p/`, and checks that each candidate passes or fails, and scores, the same on both.
fn export_and_compare(folder: &Folder, out: &str, candidates: &str) -> Vec<f64> {
    folder.write("p/solution.c", SUM).run("generate p").success();
    folder.run(&format!("export p --out {out}")).success();
    let marks = |problem: &str| -> Vec<_> {
        let results = judged(folder, &format!("{problem} {candidates}"));
        results.iter().map(|one| (one["verdict"] == "AC", one["score"].as_f64().unwrap())).collect()
    };
    let original = marks("p");
    assert_eq!(marks(out), original);
    folder.run(&format!("verify {out}")).success();
    original.into_iter().map(|(_, score)| score).collect()
}

#[test]
fn each_comparison_is_kept() {
    if !installed("g++") {
        return;
    }
    let outputs =
        ["x 1.0\\n2\\n", "x 1.0 \\r\\n2\\n\\n", "x  1.0\\n2\\n", "X 1.0\\n2\\n", "x 1.01\\n2\\n"];
    for (judging, expected) in [
        ("compare = 'exact'", [100, 0, 0, 0, 0]),
        ("compare = 'tokens'", [100, 100, 100, 0, 0]),
        ("compare = 'lines'", [100, 100, 0, 0, 0]),
        ("compare = 'lines'\nfloat_tolerance = 0.1", [100, 100, 0, 0, 100]),
    ] {
        let folder = own_problem(judging);
        folder.edit("p/problem.toml", r#""3\n""#, r#""x 1.0\n2\n""#);
        for (number, output) in outputs.iter().enumerate() {
            folder.write(&format!("c/{number}"), script(&format!("printf '{output}'")));
        }
        folder.run("generate p").success();
        folder.run("export p --out q").success();
        for problem in ["p", "q"] {
            let results = judged(&folder, &format!("{problem} c"));
            let scores: Vec<_> = results.iter().map(|result| result["score"].clone()).collect();
            assert_eq!(scores, expected, "{problem} with {judging}");
        }
    }
}

#[test]
fn testlib_programs_and_validators_are_wrapped() {
    if !installed("gcc") {
        return;
    }
    for judging in [CHECKER.to_owned(), format!("{CHECKER}\n{INTERACTOR}")] {
        let folder = own_problem(&judging);
        folder.write("p/checker.c", TESTLIB_CHECKER).write("p/interactor.c", TESTLIB_INTERACTOR);
        folder.write("p/validator.c", "int main(void) { return 0; }");
        assert_eq!(export_and_compare(&folder, "q.zip", "4 9 words"), [100.0, 0.0, 0.0]);
    }
}

#[test]
fn groups_keep_their_points_and_requirements() {
    if !installed("gcc") {
        return;
    }
    let folder = own_problem("");
    let more = r#"
        [[cases]]
        name = "secret/b1"
        input = "2 2\n"
        [[cases]]
        name = "secret/b2"
        input = "3 2\n"
        [[groups]]
        name = "small"
        points = 40
        cases = ["secret/1"]
        [[groups]]
        name = "large"
        points = 60
        cases = ["secret/b*"]
        scoring = "each"
        requires = ["small"]"#;
    folder.write("p/problem.toml", folder.read("p/problem.toml") + more);
    for wrong in ["1", "2"] {
        folder.write(wrong, script(&format!("read a b; [ $a = {wrong} ] || echo $((a + b))")));
    }
    assert_eq!(export_and_compare(&folder, "q", "sum.c 1 2"), [100.0, 0.0, 70.0]);
}

#[test]
fn says_what_it_leaves_out_and_overwrites_nothing() {
    if !installed("gcc") {
        return;
    }
    let folder = own_problem("bounds_checks = true");
    let overrun = "int a[1];\nint main(int count, char **args) { a[count] = 1; }";
    folder.write("p/solution.c", SUM).write("p/submissions/run_time_error/overrun.c", overrun);
    folder.write("p/submissions/wrong_answer/silent one.c", "int main(void) { return 0; }");
    folder.write("p/submissions/rejected/broken.c", "not C").run("generate p").success();
    let document = support::json(&folder.run("export p --out q --json").success());
    let frozen = std::fs::read(support::repository("tests/frozen/packages/export.json")).unwrap();
    let frozen: serde_json::Value = serde_json::from_slice(&frozen).unwrap();
    for (key, value) in frozen.as_object().unwrap().iter().filter(|(key, _)| *key != "notes") {
        assert_eq!(&document[key], value, "{document:#}");
    }
    assert!(document["notes"].to_string().contains("needs an input validator"));

    folder.run("export p --out q").code(2).stderr(contains("already exists"));
    folder.run("export q --out r").code(2).stderr(contains("already a Kattis package"));
    assert!(folder.join("q/submissions/wrong_answer/silent_one.c").exists());
}
