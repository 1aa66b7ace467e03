//! Kattis packages, judged in place by their own rules.

use std::fs::File;
use std::io::Write;

use predicates::str::contains;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{self, Folder, installed};
use crate::{SUM, VERSION_2025, add_case, assert_says, cases, judged, script, verdicts};

#[test]
fn a_zip_is_judged_like_its_folder() {
    let folder = Folder::new();
    let mut zip = ZipWriter::new(File::create(folder.join("p.kpp")).unwrap());
    let options = SimpleFileOptions::default();
    for (name, text) in [
        ("__MACOSX/._p", ""),
        ("p/problem.yaml", "validator_flags: float_tolerance 0.1"),
        ("p/.timelimit", "3"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "Yes 1.0\r\n"),
    ] {
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.add_symlink("p/data/sample", "secret", options).unwrap();
    zip.finish().unwrap();
    folder.write("near", script("echo YES; echo 1.05")).write("far", script("echo Yes 1.2"));
    let results = judged(&folder, "p.kpp near far");
    assert_eq!(verdicts(&results), "AC WA");
    assert_eq!(cases(&results[0]).len(), 2);
    assert_eq!(results[0]["limits"]["time"], "3 s");
}

#[test]
fn the_time_limit_follows_from_all_cases_of_the_accepted_submissions() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    let spins = r#"#include <stdio.h>
        #include <time.h>
        int main(void) { long ms; scanf("%ld", &ms); while (clock() < ms * 1000) {} }"#;
    folder.write("p/problem.yaml", "limits: {time_multiplier: 50}").write("quick", script(""));
    add_case(&folder, "secret/long", "50", "");
    add_case(&folder, "secret/short", "0", "");
    folder.run("judge p quick").success().stderr(contains("states no time limit"));

    folder.write("p/submissions/accepted/spins.c", spins);
    let limit =
        |arguments| judged(&folder, arguments)[0]["limits"]["time"].as_str().unwrap().to_owned();
    let derived = limit("p quick --only secret/short");
    let seconds: u32 = derived.trim_end_matches(" s").parse().unwrap();
    assert!(seconds >= 3, "50 ms times 50 is at least 2.5 s, not {derived}");
    assert_eq!(limit("p quick"), derived);
    assert_eq!(limit("p quick --time-limit 1500ms"), "1.5 s");
}

#[test]
fn included_files_join_the_candidate() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    let folder = Folder::new();
    let keys = "constants: {k: 40}\nlanguages: [c, python3]\nlimits: {time_limit: 5, code: 1}";
    folder.write("p/problem.yaml", format!("{VERSION_2025}{keys}"));
    let driver = "#include <stdio.h>\nint f(int);\nint main(void) { printf(\"%d\", f({{k}})); }";
    folder.write("p/include/c/driver.c", driver).write("p/include/default/k.txt", "{{k}}");
    add_case(&folder, "secret/1", "", "42");
    folder.write("p/data/secret/1.files/more.txt", "2");
    folder.write("f.c", "int f(int k) { return k + 2; }");
    folder.write("reads.py", "print(sum(int(open(f).read()) for f in ['k.txt', 'more.txt']))");
    folder.write("long.c", "\n".repeat(1025)).write("other.rs", "fn main() {}");
    let results = judged(&folder, "p f.c reads.py long.c other.rs");
    assert_eq!(verdicts(&results), "AC AC CE CE");
    assert_says(&results[2], "the limit is 1 KiB");
    assert_says(&results[3], "only these languages: c, python");
}

#[test]
fn a_grader_combines_the_checker_s_scores() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "type: scoring\nvalidation: custom score");
    folder.write("p/.timelimit", "5").write("p/data/testdata.yaml", "range: 0 50");
    folder.write("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2");
    folder.write("p/output_validators/v/run", script("cat > $3/score.txt; exit 42"));
    folder.write("p/graders/g/run", script("read _ a; read _ b; echo AC $((a * b * $1))"));
    add_case(&folder, "secret/1", "3\n", "");
    add_case(&folder, "secret/2", "5\n", "");
    folder.write("cat", script("cat"));
    let result = judged(&folder, "p cat").remove(0);
    assert_eq!((result["points"].as_u64(), result["score"].as_u64()), (Some(30), Some(60)));

    folder.write("p/graders/g/run", script("echo fine"));
    let result = judged(&folder, "p cat").remove(0);
    assert!(result["verdict"] == "JE" && result["score"].is_null(), "{result}");
    assert_says(&result, "the grader graders/g failed: it printed `fine`");
}

#[test]
fn verify_checks_inputs_and_labels_and_names_what_it_skips() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Sum").write("p/.timelimit", "5");
    add_case(&folder, "secret/1", "1 2\n", "3\n");
    folder.write("p/data/secret/testdata.yaml", "input_validator_flags: 42");
    folder.write("p/input_validators/flags/run", script("exit $1"));
    folder.write("p/input_validators/sum.ctd", "INT(0, 9) SPACE INT(0, 9) NEWLINE");
    folder.write("p/input_validators/old.viva", "<a b>;");
    folder.write("p/submissions/accepted/sum.c", SUM);
    folder.write("p/submissions/accepted/old.py", "print 3");
    folder.write("p/submissions/accepted/rare.hs", "main = print 3");
    folder.write(
        "p/submissions/run_time_error/parts/main.c",
        "int f(void); int main(void) { return f(); }",
    );
    folder.write("p/submissions/run_time_error/parts/f.c", "int f(void) { return 1; }");
    let listing = || walkdir::WalkDir::new(folder.join("p")).into_iter().count();
    let before = listing();
    let run = folder.run("verify p").success();
    let said = support::stdout(&run) + &support::stderr(&run);
    for skipped in ["old.viva", "old.py", "rare.hs"] {
        assert!(said.contains(skipped), "{said}");
    }
    assert_eq!(listing(), before);

    folder.write("p/submissions/wrong_answer/right.c", SUM);
    folder.run("verify p").code(1).stdout(contains("expected WA"));
    std::fs::remove_file(folder.join("p/submissions/wrong_answer/right.c")).unwrap();
    folder.write("p/data/secret/testdata.yaml", "input_validator_flags: 43");
    folder.run("verify p").code(1).stdout(contains("input_validators/flags"));
}

#[test]
fn a_grammar_that_checktestdata_reads_otherwise_is_warned_of() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: p").write("p/.timelimit", "1");
    folder.write("p/data/secret/1.in", "7\n").write("p/data/secret/1.ans", "7\n");
    folder.write("p/input_validators/digit.ctd", "REGEX(\"\\d\") NEWLINE\n");
    folder.run("verify ./p").stderr(contains("digit.ctd:1"));
}
