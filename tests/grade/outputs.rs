//! What the folder of marks holds, and what it keeps from students.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{installed, json, repository, stdout};
use crate::{BROKEN, ECHO, GRADE, NARROW, RIGHT, marks, results, with_class};

const SECRETS: [&str; 5] = ["7000000000", "14000000001", "86421357", "secret/huge", "secret/odd"];

/// The problem `sum` again, for `generate` to answer.
const MANIFEST: &str = r#"
version = 1
title = "Sum"
limits = { time = "1s", memory = "64MiB" }
judging = { bounds_checks = true }
cases = [
    { name = "sample/1", input = "1 2\n" },
    { name = "secret/odd", input = "86421357 2\n" },
    { name = "secret/zero", input = "0 0\n" },
]
"#;

#[test]
fn the_summary_accounts_for_everyone() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[
        ("ann.c", RIGHT),
        ("bob.c", NARROW),
        ("cat/a.c", RIGHT),
        ("cat/b.c", NARROW),
        ("dan.pdf", "%PDF"),
        ("guest.c", RIGHT),
    ]);
    folder.write("roster.csv", "id,name\n1,Ann\n2,Bob\n3,Cat\n4,Dan\n5,Eve\n");
    let run = folder.run(&format!("{GRADE} --roster roster.csv --fresh")).code(1);
    insta::assert_snapshot!(stdout(&run));
}

#[test]
fn feedback_shows_no_secret_and_nobody_else_unless_allowed() {
    if !installed("gcc") {
        return;
    }
    let twins = [("alice.c", BROKEN), ("bruno.c", BROKEN)];
    let folder = with_class(&[("echo.c", ECHO), twins[0], twins[1]]);
    folder.run(GRADE).success();
    let page = folder.read("marks/feedback/echo.html");
    assert!(page.contains("Wrong answer on secret case 1"));
    assert!(SECRETS.iter().all(|secret| !page.contains(secret)), "{page}");
    let twin = folder.read("marks/feedback/bruno.html");
    assert!(twin.contains("bruno.c:1:") && !twin.contains("alice") && !twin.contains("handed_in"));
    assert!(folder.read("marks/index.html").contains("7000000000"));

    folder.run(&format!("{GRADE} --reveal-secret")).success();
    assert!(folder.read("marks/feedback/echo.html").contains("7000000000"));
}

#[test]
fn feedback_shows_a_failed_sample_and_a_hint() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("ann.c", &RIGHT.replace(r"\n", "/n"))]);
    folder.run(GRADE).success();
    let page = folder.read("marks/feedback/ann.html");
    assert!(page.contains("Expected") && page.contains("with a backslash"), "{page}");
}

#[test]
fn findings_reach_the_feedback_without_a_secret_and_group_the_class() {
    if !installed("gcc") {
        return;
    }
    // The first fails on most inputs. The second fails only on a secret one, which no search
    // would make up; the third crashes with a secret value as its index.
    let folder = with_class(&[
        ("ann.c", &RIGHT.replace("a + b", "a + b + (a > 5)")),
        ("bob.c", &RIGHT.replace("a + b", "a + b + (a % 999331 == 478891)")),
        (
            "cat.c",
            &RIGHT
                .replace("printf", "static int t[9]; b += t[a % 999331 == 478891 ? a : 0]; printf"),
        ),
    ]);
    std::fs::remove_dir_all(folder.join("sum")).unwrap();
    let number = "INT(0, 9000000000)";
    folder.write("sum/input.ctd", format!("{number} SPACE {number} NEWLINE EOF\n"));
    folder.write("sum/solution.c", RIGHT).write("sum/problem.toml", MANIFEST);
    folder.run("generate sum").success();
    folder.run(&format!("{GRADE} --explain --budget 2s")).success();
    let results = results(&folder, "marks");
    let finding = |student: usize| &results["students"][student]["results"][0]["findings"][0];
    assert_eq!(finding(0)["example"]["input"], "6 0\n");
    assert_eq!((&finding(1)["secret"], &finding(1)["example"]), (&true.into(), &Value::Null));
    assert_eq!(
        (&finding(2)["kind"], &finding(2)["place"]["file"]),
        (&"out-of-bounds".into(), &"cat.c".into())
    );
    assert!(folder.read("marks/feedback/ann.html").contains("6 0</pre>"));
    for student in ["ann", "bob", "cat"] {
        let page = folder.read(&format!("marks/feedback/{student}.html")).replace(',', "");
        assert!(
            SECRETS.iter().chain(&["0 0</pre>"]).all(|secret| !page.contains(secret)),
            "{page}"
        );
    }
    assert!(folder.read("marks/index.html").contains("It goes outside an array"));
}

#[test]
fn the_class_is_grouped_by_mistake_and_inputs_that_the_cases_miss_are_offered() {
    if !installed("gcc") {
        return;
    }
    let adds = |sum: &str| RIGHT.replace("a + b", sum);
    let folder = with_class(&[
        ("ann.c", &RIGHT.replace(r"\n", "/n")),
        ("bob.c", &adds("b + a").replace(r"\n", "/n")),
        ("cat.c", &adds("a + b + 1")),
        ("dan.c", &adds("a + b + (b > 2)")),
        ("eve.c", RIGHT),
    ]);
    std::fs::remove_dir_all(folder.join("sum")).unwrap();
    folder.write("sum/input.ctd", "INT(0, 90000000) SPACE INT(0, 9) NEWLINE EOF\n");
    folder.write("sum/solution.c", RIGHT).write("sum/problem.toml", MANIFEST);
    folder.run("generate sum").success();
    let run = folder.run(&format!("{GRADE} --explain --budget 5s")).success();
    assert!(stdout(&run).contains("Commonest mistakes:") && stdout(&run).contains("new-cases/"));
    let class = results(&folder, "marks");
    assert_eq!(class["mistakes"][0]["students"], serde_json::json!(["ann", "bob"]));
    assert_eq!(class["mistakes"][0]["example"]["place"]["line"], 2);
    let [missing] = &class["missing_cases"].as_array().unwrap()[..] else { panic!("{class:#}") };
    assert_eq!(
        [&missing["input"], &missing["answer"], &missing["students"][0]],
        ["0 3\n", "3\n", "dan"]
    );
    assert_eq!(marks(&class)[3], "dan judged 100");
    assert_eq!(folder.read("marks/feedback/ann.html").matches(r#"class="advice""#).count(), 1);

    // The offered entry is a case as it stands.
    let entry = folder.read("marks/new-cases/sum/cases.toml").replace("[[cases]]", "");
    let entry = entry.trim().replacen('\n', ", ", 1);
    folder.edit("sum/problem.toml", "cases = [", &format!("cases = [{{ {entry} }},"));
    folder.run("generate sum").success();
    folder.run(GRADE).success().stdout(predicates::str::contains("dan  100 → 0"));
}

#[test]
fn hints_stop_where_the_teacher_says() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("ann.c", &RIGHT.replace(r"\n", "/n"))]);
    for (level, expected) in [("verdict", 0), ("input", 1), ("line", 2), ("cause", 3)] {
        folder.run(&format!("{GRADE} --hints {level}")).success();
        let page = folder.read("marks/feedback/ann.html");
        let told =
            ["Expected", "ann.c, line 2", "with a backslash"].map(|part| page.contains(part));
        assert_eq!(told, [0, 1, 2].map(|part| part < expected), "{level}");
    }
}

#[test]
fn a_suggested_pick_is_never_wrapped() {
    let name = "Maria de las Mercedes Fernandez de la Torre";
    let file = "the first of two rather long file names.c";
    let folder = with_class(&[
        (&format!("{name}/{file}"), RIGHT),
        (&format!("{name}/z.c"), NARROW),
        ("x.pdf", ""),
    ]);
    let run = folder.run(GRADE).code(1);
    assert!(stdout(&run).contains(&format!("--pick '{name}={file}'\n")), "{}", stdout(&run));
}

#[test]
fn the_spreadsheet_opens_as_utf8_and_runs_nothing() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("=1+1.c", RIGHT), ("张三.c", NARROW)]);
    folder.run(&format!("{GRADE} --score-by cases")).success();
    let expected = "\u{feff}id,name,status,score,late,note,sum score,sum verdict\r\n\
                    '=1+1,'=1+1,judged,100,,,100,AC\r\n张三,张三,judged,75,,,75,WA\r\n";
    assert_eq!(folder.read("marks/grades.csv"), expected);
    assert_eq!(folder.read("marks/sources/张三/张三.c"), NARROW);
}

#[test]
fn a_missing_compiler_is_never_a_zero() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("ann.c", RIGHT), ("bob.odd", "begin end.")]);
    let language = "version = 1\n[odd]\nname = \"Odd\"\nextensions = [\"odd\"]\n\
                    run = [\"no-such-interpreter\", \"{folder}/{entry}\"]\n";
    folder.write("languages.toml", language).write("problems/.keep", "").write("cases/.keep", "");
    folder.run(GRADE).code(3).stdout(predicates::str::contains("no-such-interpreter"));
    assert_eq!(marks(&results(&folder, "marks")), ["ann judged 100", "bob judge-error null"]);
    assert!(folder.read("marks/feedback/bob.html").contains("it is not a zero"));
}

#[test]
fn gradescope_hides_secret_cases() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("echo.c", ECHO)]);
    folder.run("judge sum class/echo.c --gradescope results.json").code(1);
    let frozen = std::fs::read_to_string(repository("tests/frozen/grade/gradescope.json")).unwrap();
    assert_eq!(folder.read("results.json"), frozen);
    assert!(SECRETS.iter().all(|secret| !frozen.contains(secret)));
}

/// The path of every key, such as `students.results.verdict`.
fn keys(value: &Value) -> BTreeSet<String> {
    let below = |(key, inner): (&String, &Value)| {
        Vec::from_iter(keys(inner).iter().map(|rest| format!("{key}.{rest}")).chain([key.clone()]))
    };
    match value {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(map) => map.iter().flat_map(below).collect(),
        _ => BTreeSet::new(),
    }
}

#[test]
fn a_frozen_shard_is_still_read_and_its_keys_still_written() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("ann.c", NARROW), ("bob/a.c", RIGHT), ("bob/b.c", NARROW)]);
    folder.copy("tests/frozen/grade/shard", "marks");
    folder.run("merge marks --out whole").code(1);
    assert_eq!(marks(&results(&folder, "whole")), ["ann judged 0", "bob ambiguous null"]);

    let frozen = results(&folder, "marks");
    let today = json(&folder.run(&format!("{GRADE} --shard 1/1 --json")).code(1));
    assert_eq!(today, results(&folder, "marks"));
    assert_eq!(Vec::from_iter(keys(&frozen).difference(&keys(&today))), [""; 0]);

    folder.edit("marks/results.json", "\"schema\": 1", "\"schema\": 2");
    for command in [GRADE, "merge marks --out whole"] {
        folder.run(command).code(2).stderr(predicates::str::contains("a newer kibitzer"));
    }
}
