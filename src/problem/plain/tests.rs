//! Loading plain folders.

use super::*;
use crate::base::{ByteSize, files};

fn folder_of(names: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names.split(' ') {
        files::write(&folder.path().join(name), name).unwrap();
    }
    folder
}

/// Each case as `name=answer file`.
fn pairs(names: &str) -> String {
    let folder = folder_of(names);
    let pair = |case: &Case| {
        format!("{}={}", case.name, String::from_utf8_lossy(&case.answer.read().unwrap()))
    };
    load(folder.path(), "x").unwrap().cases.iter().map(pair).collect::<Vec<_>>().join(" ")
}

#[test]
fn pairs_the_usual_namings_in_natural_order() {
    assert_eq!(pairs("10.in 10.out 2.in 2.ans 2.out main.c"), "2=2.ans 10=10.out");
    assert_eq!(pairs("input1.txt output1.txt input.py"), "input1=output1.txt");
    assert_eq!(pairs("01 01.a 02 02.a README"), "01=01.a 02=02.a");
    assert_eq!(pairs("input/input00.txt output/output00.txt"), "input/input00=output/output00.txt");
    assert_eq!(pairs("in/1.txt out/1.txt"), "in/1=out/1.txt");
    assert_eq!(pairs("input/1.in input/1.out"), "input/1=input/1.out");
    assert_eq!(pairs("SUM1.IN SUM1.OUT"), "SUM1=SUM1.OUT");
    assert_eq!(pairs("sum.in.1 sum.out.1"), "sum.in.1=sum.out.1");
    assert_eq!(pairs("A.in A.out a.in a.out"), "A=A.out a=a.out");
}

#[test]
fn an_input_with_no_answer_is_an_error() {
    for lone in ["2.in", "input2.txt", "02"] {
        let folder = folder_of(&format!("1.in 1.out {lone}"));
        let error = load(folder.path(), "x").unwrap_err().to_string();
        assert!(error.contains(&format!("{lone}: this input has no answer")), "{error}");
    }
}

#[test]
fn files_that_look_as_if_they_mattered_are_named() {
    let folder = folder_of("1.in 1.out 1.ans 2.out a.out check.cpp");
    let skipped = load(folder.path(), "x").unwrap().skipped;
    let [answer, checker] = &skipped[..] else { panic!("{skipped:?}") };
    assert_eq!(answer, "2.out: an answer with no input");
    assert!(checker.starts_with("check.cpp: a plain folder has no checker"));
}

#[test]
fn the_output_limit_leaves_room_for_the_largest_answer() {
    let folder = folder_of("1.in 1.out");
    let answer = std::fs::File::create(folder.path().join("1.out")).unwrap();
    answer.set_len(ByteSize::mib(100).0).unwrap();
    assert!(load(folder.path(), "x").unwrap().limits.output >= ByteSize::mib(200));
}

#[test]
fn a_case_cannot_be_a_link_to_elsewhere() {
    let (folder, elsewhere) = (folder_of("1.in"), folder_of("private"));
    std::os::unix::fs::symlink(elsewhere.path().join("private"), folder.path().join("1.out"))
        .unwrap();
    let error = load(folder.path(), "x").unwrap_err().to_string();
    assert!(error.contains("1.out: it leads out of the problem's folder"), "{error}");
}

#[test]
fn pairs_the_namings_of_other_judges() {
    assert_eq!(pairs("I.1 O.1 I.2 O.2"), "I.1=O.1 I.2=O.2");
    assert_eq!(pairs("001.dat 001.ans"), "001=001.ans");
    assert_eq!(pairs("x.in.1a x.out.1a x.in.1b x.out.1b"), "x.in.1a=x.out.1a x.in.1b=x.out.1b");
    assert_eq!(pairs("t1.in t1.expected t1.out"), "t1=t1.expected");
    assert_eq!(pairs("t1 t1.expected t2.txt t2.exp"), "t1=t1.expected t2=t2.exp");
    assert_eq!(pairs("a.inp a.cor b.stdin b.stdout c.input c.out"), "a=a.cor b=b.stdout c=c.out");
    assert_eq!(pairs("in.7.1.txt out.7.1.txt"), "in.7.1=out.7.1.txt");
    assert_eq!(pairs("in1.txt exp1.txt"), "in1=exp1.txt");
}

#[test]
fn a_build_or_a_note_beside_the_cases_is_no_case() {
    assert_eq!(pairs("1.in 1.out 1.txt a a.out notes.txt i.txt o.txt"), "1=1.out");
}

#[test]
fn a_case_s_arguments_are_read_as_a_shell_would() {
    let folder = folder_of("1.in 1.out");
    files::write(&folder.path().join("1.args"), "-n 'two words'\r\n").unwrap();
    assert_eq!(load(folder.path(), "x").unwrap().cases[0].settings.args, ["-n", "two words"]);
}

#[test]
fn the_solution_beside_the_cases_is_the_reference() {
    let folder = folder_of("1.in 1.out solution solution.pdf solution.py Solution.c statement.txt");
    let problem = load(folder.path(), "x").unwrap();
    assert_eq!(problem.reference.unwrap().name, "Solution.c");
    assert!(problem.statement.unwrap().ends_with("statement.txt"));
}
