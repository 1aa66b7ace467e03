//! Which files are chosen, from hand-ins made up in memory.

use super::*;
use crate::base::SourceFile;
use crate::base::files::archive::Minute;
use crate::code::programs::Form;

const MAIN: &str = "int main() {}";
const OTHER_MAIN: &str = "int main() { return 0; }";

fn target(name: &str) -> Target {
    Target {
        name: name.into(),
        title: format!("The {name} problem"),
        patterns: Vec::new(),
        form: Form::Whole,
    }
}

/// Each problem's choice in a line. Later files count as later uploads.
fn chosen(layout: Layout, targets: &[Target], picks: &[&str], files: &[(&str, &str)]) -> String {
    let handed = |(upload, &(path, text)): (u64, &(&str, &str))| Sifted {
        file: SourceFile::new(path, text),
        upload: if layout == Layout::Plain { 0 } else { upload },
        saved: text.split_once("// saved ").and_then(|(_, at)| at.parse().ok()).map(Minute),
    };
    let mut hand_in = HandIn::default();
    hand_in.work.files = (1..).zip(files).map(handed).collect();
    let picks: Vec<Pick> = picks.iter().map(|pick| pick.parse().unwrap()).collect();
    let describe = |choice: Choice| match choice {
        Choice::Program(source) => {
            source.files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>().join("+")
        }
        Choice::Nothing => "nothing".into(),
        Choice::Ambiguous(files) => format!("{}?", files.join(" or ")),
    };
    match select(&mut hand_in, layout, targets, &picks) {
        Ok(Selection { choices, .. }) => {
            choices.into_iter().map(describe).collect::<Vec<_>>().join(", ")
        }
        Err(error) => error.to_string(),
    }
}

fn for_one(files: &[(&str, &str)]) -> String {
    chosen(Layout::Plain, &[target("sum")], &[], files)
}

fn for_two(picks: &[&str], files: &[(&str, &str)]) -> String {
    chosen(Layout::Plain, &[target("sum"), target("2")], picks, files)
}

#[test]
fn a_program_takes_the_files_it_needs_and_no_others() {
    let files = [
        ("w.zip/w/add.c", "int add(int a) { if (a) {} }"),
        ("w.zip/w/lib/io.h", "void say();"),
        ("w.zip/w/main.c", "#include \"lib/io.h\"\nint add(int);\nint main() { if (1) {} }"),
        ("w.zip/w/old.c", "// int main() {\nint other() { if (1) {} }"),
        ("w.zip/w/unused.h", ""),
    ];
    assert_eq!(for_one(&files), "main.c+add.c+lib/io.h");
    let python = [("helper.py", "def main(): pass"), ("run.py", "from helper import main")];
    assert_eq!(for_one(&python), "run.py+helper.py");
    assert_eq!(for_one(&[("a.py", "print()"), ("test_sum.py", "import a")]), "a.py");
    let java = [("A.java", "class A { void main() { new B(); } }"), ("B.java", "class B {}")];
    assert_eq!(for_one(&java), "A.java+B.java");
}

#[test]
fn two_programs_are_ambiguous_unless_they_are_equal_or_one_is_named() {
    assert_eq!(for_one(&[("a.c", MAIN), ("b.c", OTHER_MAIN)]), "a.c or b.c?");
    assert_eq!(for_one(&[("a.c", MAIN), ("b.py", "print()")]), "a.c or b.py?");
    assert_eq!(for_one(&[("a.c", MAIN), ("w.zip/a.c", MAIN)]), "a.c");
    assert_eq!(for_one(&[("a.c", MAIN), ("my_sum.c", OTHER_MAIN)]), "my_sum.c");
}

#[test]
fn the_latest_version_counts() {
    assert_eq!(for_one(&[("a (2).c", MAIN), ("a (1).c", ""), ("a.c", OTHER_MAIN)]), "a (2).c");
    let canvas = |picks: &[&str], files: &[_]| chosen(Layout::Canvas, &[target("s")], picks, files);
    let twice = [("a.c", MAIN), ("a-1.c", OTHER_MAIN)];
    assert_eq!(canvas(&[], &twice), "a-1.c");
    assert_eq!(canvas(&["x=a.c"], &twice), "a.c");
    assert_eq!(canvas(&[], &[("w.zip/a.c", MAIN), ("w-1.zip/b.c", OTHER_MAIN)]), "b.c");
    assert_eq!(canvas(&[], &[("a-1.c", "#include \"u.h\"\nmain(){}"), ("u-1.h", "")]), "a.c+u.h");
}

#[test]
fn versions_whose_dates_and_numbers_disagree_wait_for_the_teacher() {
    let copy = ("a (1).c", "main() {} // saved 10");
    assert_eq!(for_one(&[copy, ("a.c", "main() {} // saved 11")]), "a (1).c");
    assert_eq!(for_one(&[copy, ("a.c", "main() {} // saved 12")]), "a (1).c or a.c?");
}

#[test]
fn a_numbered_series_is_not_taken_for_versions_and_any_version_can_be_picked() {
    let targets = [target("s"), target("t")];
    let series = [("ex-1.c", MAIN), ("ex-2.c", OTHER_MAIN)];
    assert_eq!(chosen(Layout::Canvas, &targets[..1], &[], &series), "ex-1.c or ex-2.c?");
    let twice = [("a.c", MAIN), ("a-1.c", OTHER_MAIN)];
    assert_eq!(chosen(Layout::Canvas, &targets, &["x:s=a.c"], &twice), "a.c, a-1.c?");
    assert_eq!(chosen(Layout::Canvas, &targets, &["x:s=a.c", "x:t=a-1.c"], &twice), "a.c, a-1.c");
}

#[test]
fn a_number_that_names_a_problem_is_not_a_version() {
    let files = [("task-1.c", MAIN), ("task-2.c", OTHER_MAIN)];
    let targets = [target("1"), target("2")];
    assert_eq!(chosen(Layout::Canvas, &targets, &[], &files), "task-1.c, task-2.c");
}

#[test]
fn files_are_matched_by_their_name_or_their_folders() {
    assert_eq!(for_two(&[], &[("SUM.c", MAIN), ("q2/main.c", MAIN)]), "SUM.c, main.c");
    assert_eq!(for_two(&[], &[("hw2/sum.c", MAIN)]), "sum.c, nothing");
    let mut first = target("sum");
    first.patterns.push("sum=Q1*".parse::<Pattern>().unwrap().glob);
    let files = [("w/q1a.c", MAIN), ("2.c", MAIN)];
    assert_eq!(chosen(Layout::Plain, &[first, target("2")], &[], &files), "q1a.c, 2.c");
}

#[test]
fn a_file_named_after_no_problem_waits_for_the_teacher() {
    let files = [("sum.c", MAIN), ("w/b.c", OTHER_MAIN)];
    assert_eq!(for_two(&[], &files), "sum.c, w/b.c?");
    assert_eq!(for_two(&["x:2=b.c"], &files), "sum.c, b.c");
    assert_eq!(for_two(&["x:2=none"], &files), "sum.c, nothing");
    assert!(for_two(&["x=b.c"], &files).contains("write STUDENT:PROBLEM=FILE"));
    assert!(for_two(&["x:2=c.c"], &files).contains("pick from `sum.c`, `w/b.c`"));
}

#[test]
fn names_that_a_disk_cannot_hold_together_are_dropped() {
    assert_eq!(for_one(&[("a.c", MAIN), ("a.c", ""), ("b.h", ""), ("b.h/c.h", "")]), "a.c");
}

#[test]
fn exercises_are_matched_however_their_numbers_are_written() {
    let targets = [target("ex01"), target("ex04")];
    let choose = |files: &[_]| chosen(Layout::Plain, &targets, &[], files);
    assert_eq!(choose(&[("ex1.c", MAIN), ("Ex_004/main.c", MAIN)]), "ex1.c, main.c");
    assert_eq!(
        choose(&[("ex01.c", MAIN), ("ex02.c", OTHER_MAIN), ("ex10.c", "")]),
        "ex01.c, nothing"
    );
    assert_eq!(
        choose(&[("ex01.py", "x = 1"), ("ex04.py", "import ex01")]),
        "ex01.py, ex04.py+ex01.py"
    );
}

#[test]
fn the_last_attempt_counts_whatever_it_is_called() {
    let choose = |files: &[_]| chosen(Layout::Brightspace, &[target("sum")], &[], files);
    assert_eq!(choose(&[("old.c", MAIN), ("new.c", OTHER_MAIN)]), "new.c");
    assert_eq!(choose(&[("a.c", "#include \"a.h\"\nmain() {}"), ("a.h", "")]), "a.c+a.h");
}

#[test]
fn a_later_pick_replaces_an_earlier_one_or_withdraws_it() {
    let files = [("a (1).c", MAIN), ("a.c", OTHER_MAIN), ("b.py", "print()")];
    let choose = |picks: &[&str]| chosen(Layout::Plain, &[target("sum")], picks, &files);
    assert_eq!(choose(&["x=a.c", "x:sum=b.py"]), "b.py");
    assert_eq!(choose(&["x=a.c", "x=auto"]), "a (1).c or b.py?");
}
