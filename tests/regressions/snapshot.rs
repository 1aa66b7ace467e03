use predicates::str::contains;

use crate::support::{Folder, installed, json, stdout};
use crate::{RIGHT, assert_keeps_keys, printing, program, workspace};

const MINE: &str = "problems/twice/snapshots/my.c.snap";
const SQUARES: &str =
    "kibitzer snapshot 1\n\nAC sample/1\n| 4\n\nWA secret/five\n| 25\n\nWA secret/nine\n| 81\n";

/// A workspace in which `my.c` squares its input, and has a snapshot that says so.
fn recorded() -> Folder {
    let folder = workspace();
    folder.write("my.c", printing("n * n")).write(MINE, SQUARES);
    folder
}

#[test]
fn only_accept_writes() {
    let folder = workspace();
    folder.write("work/my.c", printing("n * n"));
    folder.run("snapshot twice work/my.c").code(1).stdout(contains("+| 25"));
    assert!(!folder.join("problems/twice/snapshots").exists());

    folder.run("snapshot twice work/my.c --accept").success().stdout(contains(MINE));
    assert_eq!(folder.read(MINE), SQUARES);
    folder.run("snapshot twice work/my.c").success();
}

#[test]
fn an_edit_shows_even_from_one_wrong_answer_to_another() {
    let folder = recorded();
    folder.write("my.c", printing("n + 2"));
    insta::assert_snapshot!(stdout(&folder.run("snapshot twice my.c").code(1)), @r"
    different my.c (WA)
         WA secret/five
        -| 25
        +| 7
         WA secret/nine
        -| 81
        +| 11

    twice: 1 different
    To record this behaviour, run again with --accept.
    ");
    assert_keeps_keys("snapshot.json", &json(&folder.run("snapshot twice my.c --json").code(1)));
    assert_eq!(folder.read(MINE), SQUARES);
}

#[test]
fn a_change_that_judging_forgives_still_shows() {
    let folder = recorded();
    folder.write("my.c", program(r#"printf("%d \r\n", n * n);"#));
    folder.run("snapshot twice my.c").code(1).stdout(contains(r"+| 4 \r"));
}

#[test]
fn a_program_seeded_by_the_clock_is_reported_and_not_recorded() {
    let folder = recorded();
    folder.write("my.c", printing("(int)(time(0) % 1000)"));
    folder.run("snapshot twice my.c --accept").code(1).stdout(contains("two runs of it differ"));
    assert_eq!(folder.read(MINE), SQUARES);
}

#[test]
fn nothing_that_depends_on_the_machine_is_recorded() {
    let folder = workspace();
    let ends =
        r#"puts("partial"); fflush(stdout); if (n == 2) return 3; if (n == 5) abort(); for (;;);"#;
    folder.write("class/ann/main.c", program(ends)).write("class/bo/main.c", "int main( {");
    folder.run("snapshot twice class --accept").success();
    insta::assert_snapshot!(folder.read("problems/twice/snapshots/ann/main.c.snap"), @r"
    kibitzer snapshot 1

    RTE sample/1
    | partial

    RTE secret/five
    ~ output not kept

    TLE secret/nine
    ~ output not kept
    ");
    assert_eq!(
        folder.read("problems/twice/snapshots/bo/main.c.snap"),
        "kibitzer snapshot 1\n\nCE\n"
    );
    folder
        .run("snapshot twice class/ann/main.c class/bo/main.c")
        .code(2)
        .stderr(contains("would share a snapshot"));
}

#[test]
fn submissions_are_the_default_and_keep_their_names_however_they_are_given() {
    let folder = workspace();
    folder.write("problems/twice/submissions/time_limit_exceeded/spin.c", program("for (;;);"));
    folder.run("snapshot twice --accept").success().stdout(contains("1 skipped, 2 written"));
    for given in [RIGHT, "accepted/right.c", "problems/twice/submissions/accepted"] {
        let same = folder.run(&format!("snapshot twice {given} --json")).success();
        assert_eq!(json(&same)["snapshots"][0]["candidate"], "accepted/right.c");
    }
}

#[test]
fn a_file_as_windows_saves_it_still_matches() {
    let folder = recorded();
    let windows = format!("\u{feff}{}", SQUARES.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.into_bytes(), utf16] {
        folder.write(MINE, saved).run("snapshot twice my.c").success();
    }
}

#[test]
fn accept_mends_a_damaged_file_but_leaves_a_newer_one() {
    let folder = recorded();
    folder.edit(MINE, "| 25", "<<<<<<< HEAD");
    folder.run("snapshot twice my.c").code(1).stdout(contains("my.c.snap:7:1"));
    folder.run("snapshot twice my.c --accept").success();
    assert_eq!(folder.read(MINE), SQUARES);

    folder.edit(MINE, "snapshot 1", "snapshot 2");
    folder.run("snapshot twice my.c --accept").code(2).stderr(contains("use a newer kibitzer"));
    assert!(folder.read(MINE).starts_with("kibitzer snapshot 2"));
}

#[test]
fn a_package_or_a_built_in_problem_needs_a_folder_of_the_users() {
    let folder = Folder::new();
    crate::verify::write_package(&folder);
    folder.write("my.c", printing("n * n"));
    for problem in ["pkg", "1657"] {
        let refused = folder.run(&format!("snapshot {problem} my.c --accept"));
        refused.code(2).stderr(contains("--snapshots DIR"));
    }
    folder.run("snapshot pkg my.c --accept --snapshots kept").success();
    assert!(folder.read("kept/my.c.snap").contains("WA secret/five\n| 25\n"));
}

#[test]
fn calls_and_written_files_are_recorded() {
    let case = "[[cases]]\nname = 'sample/1'\ncall = 'copy(\"in\", \"out\")'\n\
                files = { in = \"a\\n\" }\nwrites = { out = \"a\\n\" }\nanswer = \"'!'\\n\"\n";
    let copy = "def copy(a, b):\n    with open(b, 'w') as to:\n        \
                to.write(open(a).read() * 2)\n    return '!'\n";
    let folder = workspace();
    let settings = "version = 1\ntitle = 'Copy'\n[limits]\ntime = '1s'\nmemory = '64MiB'\n";
    folder.write("problems/copy/problem.toml", format!("{settings}{case}"));
    folder.write("work/mine.py", copy).write("work/try.py", "import mine\n");
    folder.run("generate copy").success();
    folder.run("snapshot copy work --accept").success();
    let recorded = folder.read("problems/copy/snapshots/mine.py.snap");
    assert!(recorded.ends_with("WA sample/1\n| '!'\n~ file out\n| a\n| a\n"), "{recorded}");
    folder.edit("work/mine.py", "* 2", "* 3");
    folder.run("snapshot copy work").code(1).stdout(contains("+| a"));
}

#[test]
fn a_frozen_workspace_of_assignments_still_verifies() {
    if !["gcc", "make", "python3"].into_iter().all(installed) {
        return;
    }
    let folder = Folder::new();
    folder.copy("tests/frozen/assignments", ".").run("generate --check").success();
    folder.run("verify").success().stdout(contains("1 snapshot"));
}
