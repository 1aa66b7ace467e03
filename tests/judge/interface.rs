//! What `judge` prints and writes, and what it says of wrong usage.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Folder, assert_same_shape, installed, json, stdout};
use crate::{SUM, adding, assert_verdict, judged};

/// Cases 2 and 4 have answers that `sum.c` does not give.
fn failing_twice() -> Folder {
    let folder = adding();
    for (case, answer) in [(2, "3\u{a0}"), (3, "3"), (4, "5")] {
        folder
            .write(&format!("p/{case}.in"), "1 2\n")
            .write(&format!("p/{case}.ans"), format!("{answer}\n"));
    }
    folder
}

#[test]
fn a_failure_shows_its_case_its_difference_and_a_command() {
    if !installed("gcc") {
        return;
    }
    let folder = failing_twice();
    folder.write("my program.c", SUM);
    let shown =
        stdout(&folder.kibitzer().args(["judge", "p", "my program.c"]).assert().code(1).stderr(""));
    let filters = vec![
        (r"isolation \w+", "isolation TIER"),
        (r"at most \d+ ms(.*) and [\d.]+ \w+", "at most N ms$1 and N"),
    ];
    insta::with_settings!({filters => filters}, { insta::assert_snapshot!(shown) });
}

#[test]
fn the_first_failing_case_decides_whatever_the_jobs() {
    if !installed("gcc") {
        return;
    }
    let folder = failing_twice();
    let names = |arguments: &str| -> Vec<String> {
        let result = judged(&folder, &format!("p sum.c {arguments}"));
        result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| format!("{} {}", case["name"], case["verdict"]).replace('"', ""))
            .collect()
    };
    assert_eq!(names("-j1"), ["1 AC", "2 WA"]);
    assert_eq!(names("-j8"), ["1 AC", "2 WA"]);
    assert_eq!(names("--all"), ["1 AC", "2 WA", "3 AC", "4 WA"]);
    assert_eq!(names("--only [34]"), ["3 AC", "4 WA"]);
}

#[test]
fn json_and_junit_keep_their_shape() {
    if !installed("gcc") {
        return;
    }
    let folder = failing_twice();
    folder.write("bad.c", "int main() { return <missing>; }");
    let document = json(&folder.run("judge p sum.c bad.c --json --junit out/results.xml").code(1));
    assert_same_shape("judge/judge.json", &document);
    assert_same_shape("judge/error.json", &json(&folder.run("judge p absent.c --json").code(2)));

    let xml = folder.read("out/results.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failures = xml
        .descendants()
        .filter(|node| node.has_tag_name("failure"))
        .flat_map(|node| node.attribute("type"));
    assert_eq!(failures.collect::<Vec<_>>(), ["WA", "CE"]);
}

#[test]
fn what_a_program_prints_cannot_drive_the_terminal() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    folder.write(
        "a\x1b[2J.c",
        "#include <stdio.h>\nint main() { puts(\"\\033]0;x\\a\"); fputs(\"\\033[2J\", stderr); }",
    );
    let shown =
        folder.kibitzer().args(["judge", "p", "a\x1b[2J.c", "--color", "always"]).assert().code(1);
    shown.stdout(
        contains("\x1b[1m")
            .and(contains("\x1b]").not())
            .and(contains("\x1b[2J").not())
            .and(contains(r"\u{1b}")),
    );
}

#[test]
fn windows_case_files_give_the_same_verdict() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    folder.write("p/2.in", "\u{feff}1 2\r\n").write("p/2.ans", "\u{feff}3\r\n");
    folder.write("p/3.in", utf16("\u{feff}1 2\r\n")).write("p/3.ans", utf16("\u{feff}3\r\n"));
    assert_verdict(&judged(&folder, "p sum.c"), "AC", "3 cases");
}

#[test]
fn wrong_usage_names_the_cause_and_exits_2() {
    let folder = adding();
    folder.write("notes.txt", "hello").write("empty/notes.txt", "");
    for (arguments, words) in [
        ("p absent.c", "absent.c: cannot read it"),
        ("p notes.txt", "neither a Linux executable nor source"),
        ("p empty", "no source file"),
        ("p /dev/null", "not a regular file"),
        ("p sum.c --only 7", "no case of p matches"),
        ("p sum.c --time-limit 1", "like 1s"),
        ("p sum.c --memory-limit lots", "like 64MiB"),
        ("p sum.c -j0", "--jobs"),
        ("1951 sum.c", "1915"),
    ] {
        folder.run(&format!("judge {arguments}")).code(2).stdout("").stderr(contains(words));
    }
}

#[test]
fn doctor_gives_a_remedy_for_what_is_missing() {
    let folder = Folder::new();
    let health = json(
        &folder.kibitzer().args(["doctor", "--json"]).env("PATH", folder.path()).assert().code(1),
    );
    assert_same_shape("judge/doctor.json", &health);
    assert!(health["languages"][1]["remedy"].as_str().unwrap().contains("apt install g++"));
    if installed("gcc") {
        folder.run("doctor").success().stdout(contains("ok C: work"));
    }
}
