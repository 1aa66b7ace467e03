//! The command itself: its report, its document, and `--save`.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Folder, json, kibitzer, repository, stdout};
use crate::{UNHURRIED, can_build};

const TWO_FAULTS: &str = "explain 1915 problems/1915/submissions/wrong_answer/two_faults.cpp";

fn run(line: &str) -> assert_cmd::assert::Assert {
    kibitzer().args(line.split(' ')).assert()
}

fn strings() -> Folder {
    let folder = Folder::new();
    folder
        .copy("tests/workspace/problems/strings", "problems/strings")
        .copy("tests/workspace/cases/strings", "cases/strings")
        .copy("tests/workspace/uncaught/strings/stale_marks.c", "marks.c");
    folder
}

#[test]
fn the_report_shows_both_faults() {
    if can_build(TWO_FAULTS) {
        insta::assert_snapshot!(stdout(&run(&format!("{TWO_FAULTS} {UNHURRIED}")).code(1)));
    }
}

#[test]
fn the_document_keeps_its_keys_and_does_not_depend_on_the_jobs() {
    if !can_build("marks.c") {
        return;
    }
    let folder = strings();
    let explain =
        |jobs| json(&folder.run(&format!("explain strings marks.c --json -j {jobs} {UNHURRIED}")));
    let (one, three) = (explain(1), explain(3));
    assert_eq!(one["findings"], three["findings"]);
    let frozen = std::fs::read(repository("tests/frozen/explain/explain.json")).unwrap();
    let frozen: Value = serde_json::from_slice(&frozen).unwrap();
    for part in ["", "/findings/0", "/tried"] {
        let keys = frozen.pointer(part).unwrap().as_object().unwrap().keys();
        let lost: Vec<_> =
            keys.filter(|key| one.pointer(part).unwrap().get(key).is_none()).collect();
        assert!(lost.is_empty(), "{part}: {lost:?}");
    }
}

#[test]
fn an_accepted_submission_answers_where_the_reference_has_no_compiler() {
    let folder = strings();
    std::fs::remove_file(folder.join("problems/strings/solution.c")).unwrap();
    let language = "version = 1\n[odd]\nextensions = ['odd']\ncompile = ['no-such-compiler']\nrun = ['{program}']\n";
    folder.write("languages.toml", language).write("problems/strings/solution.odd", "odd");
    folder.copy("tests/workspace/uncaught/strings/stale_marks.c", "a.c");
    let explained = folder.run(&format!("explain strings a.c {UNHURRIED}")).code(1);
    explained.stdout(contains("State is left over")).stderr(contains("seen_letters.c"));
    folder.run("generate strings").code(3).stderr(contains("no-such-compiler"));
}

#[test]
fn finding_nothing_is_no_claim_of_correctness() {
    if can_build("solution.c") {
        let passed =
            strings().run("explain strings problems/strings/solution.c --budget 200ms").success();
        let report = stdout(&passed).replace('\n', " ");
        assert!(report.contains("made-up input") && report.contains("does not prove"), "{report}");
    }
}

#[test]
fn a_saved_counterexample_survives_regeneration() {
    if !can_build("marks.c") {
        return;
    }
    let folder = strings();
    folder.run("judge strings marks.c").success();
    let explain = format!("explain strings marks.c --save {UNHURRIED}");
    folder.run(&explain).code(1).stdout(contains("saved as: secret/counterexample"));
    std::fs::remove_dir_all(folder.join("cases")).unwrap();
    folder.run("generate").success();
    folder.run("judge strings marks.c").code(1).stdout(contains("secret/counterexample"));
}

#[test]
fn what_cannot_be_done_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("plain/1.in", "1\n").write("plain/1.ans", "1\n");
    folder.write("two/a.c", "int main() {}").write("two/b.c", "int main() {}");
    folder.run("explain plain two/a.c --save").code(2).stderr(contains("problem.toml"));
    folder.run("explain plain two").code(2).stderr(contains("holds 2 programs"));
}
