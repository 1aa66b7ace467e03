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

const TWO_CASES: &str = "[[cases]]\nname = \"secret/2\"\ninput = \"2 2\\n\"\n\
    [[groups]]\nname = \"all\"\npoints = 20\ncases = [\"*\"]\nscoring = \"each\"\n";

#[test]
fn a_testlib_checker_s_partial_points_are_kept_in_both_versions() {
    if !installed("gcc") {
        return;
    }
    let checker = r#"case $(cat $2) in
        $(cat $3)) ;;
        9) echo 'partially correct (50) half' >&2; exit 50 ;;
        words) echo 'partially correct (0) none' >&2 ;;
        *) echo 'points 2.5 some' >&2; exit 7 ;;
    esac"#;
    for version in ["", "[build]\nlanguages = [\"c\"]\n"] {
        let folder = own_problem(&CHECKER.replace("checker.c", "checker"));
        folder.write("p/checker/run", script(checker));
        folder.write("p/problem.toml", folder.read("p/problem.toml") + TWO_CASES + version);
        for said in ["4", "9", "words"] {
            let program = format!("#include <stdio.h>\nint main(void) {{ puts(\"{said}\"); }}");
            folder.write(&format!("{said}.c"), program);
        }
        assert_eq!(export_and_compare(&folder, "q", "4.c 9.c words.c"), [62.5, 50.0, 0.0]);
    }
}

#[test]
fn arguments_files_a_driver_and_pictures_go_along() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    let manifest = "version = 1\n[build]\ndriver = \"driver\"\n[judging]\nignore = [\"case\"]\n\
        [[cases]]\nname = \"secret/1\"\narguments = [\"n.txt\"]\nfiles = { \"n.txt\" = \"21\" }\n";
    let main = r#"#include <stdio.h>
        const char *parity(int n);
        int main(int count, char **args) {
            int n;
            return fscanf(fopen(args[1], "r"), "%d", &n) != 1 || puts(parity(n)) < 0;
        }"#;
    let parity = |word| format!("const char *parity(int n) {{ return \"{word}\"; }}");
    folder.write("p/problem.toml", manifest).write("p/driver/main.c", main);
    folder
        .write("p/solution.c", parity("odd"))
        .write("loud.c", parity("ODD"))
        .write("even.c", parity("even"));
    folder.write("p/statement.md", "![A figure](figures/odd.png)").write("p/figures/odd.png", "\0");
    folder.run("generate p").success();
    folder.run("export p --out q").success().stdout(contains("2025-09"));
    assert_eq!(crate::verdicts(&judged(&folder, "q loud.c even.c")), "AC WA");
    assert!(folder.read("q/statement/problem.en.tex").contains("{figures/odd.png}"));
    assert_eq!(folder.read("q/statement/figures/odd.png"), "\0");
    folder.run("verify q").success();
}

#[test]
fn what_the_format_lacks_is_refused_by_name() {
    let folder =
        own_problem("extract = 'x'\n[rules]\nforbid = [\"goto\"]\n[build.flags]\nc = [\"-ansi\"]");
    folder.run("generate p").success();
    folder.run("export p --out q").code(2).stderr(contains("`flags`, `forbid`, `extract`"));
    assert!(!folder.join("q").exists());
}

#[test]
fn students_get_the_samples_and_the_rules_and_nothing_secret() {
    if !installed("python3") {
        return;
    }
    let folder = Folder::new();
    folder.run("new digits --function").success();
    let rules = "[rules]  # HIDDEN remark\nforbid = [\"str\"]\n\n[build]";
    folder.edit("problems/digits/problem.toml", "[build]", rules);
    folder.write("right.py", folder.read("problems/digits/solution.py"));
    folder.write("cheap.py", "def digit_sum(n): return sum(map(int, str(n)))");
    folder.write("wrong.py", "def digit_sum(n): return 0");
    for out in ["handout", "handout.zip"] {
        folder.run(&format!("export digits --for students --out {out}")).success();
        let results = judged(&folder, &format!("./{out} right.py cheap.py wrong.py"));
        assert_eq!(crate::verdicts(&results), "AC RV WA");
    }
    let shown = support::stdout(&folder.run("show ./handout").success());
    assert!(shown.contains("digit_sum(472)") && shown.contains("`str`"), "{shown}");
    for file in walkdir::WalkDir::new(folder.join("handout")).into_iter().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        for secret in ["HIDDEN", "999999999", "secret", "// 10"] {
            assert!(!text.contains(secret), "{secret} is in {}", file.path().display());
        }
    }
}
