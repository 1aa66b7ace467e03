//! `course.toml`, lateness and `adjustments.csv`. The students are made up.

use std::io::Read;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Folder, assert_same_shape, installed, json};
use crate::{NARROW, RIGHT, marks, results, with_problem};

const COURSE: &str = r#"version = 1
roster = "roster.csv"
time_zone = "Europe/Lisbon"

[assignments.lab2]
problems = { sum = 1, add = 3 }
score_by = "cases"
due = 2021-02-08T23:59:00
closes = 2021-02-11T23:59:00
late_penalty_per_day = 10
extensions = { cat = 2021-02-10T23:59:00 }
"#;
const LAB: &str = "grade class --assignment lab2 --out marks";

/// A workspace in which the problem `sum` is also set under the name `add`.
fn with_course() -> Folder {
    let (folder, problem) = (Folder::new(), with_problem());
    for name in ["sum", "add"] {
        folder.copy(problem.join("sum").to_str().unwrap(), &format!("problems/{name}"));
    }
    folder.write("course.toml", COURSE).write("cases/.keep", "");
    folder.write(
        "roster.csv",
        "id,name\nann,Ann Lee\nbob,Bob Ray\ncat,Cat Wu\ndan,Dan Orr\n007,Eve Fox\n",
    );
    folder
}

/// A download from Blackboard, which gives the time of each attempt. Each scores 81.25.
fn with_dated_class() -> Folder {
    let folder = with_course();
    for (id, day_and_time) in [
        ("ann", "08-23-59-00"),
        ("bob", "10-00-30-00"),
        ("cat", "11-09-00-00"),
        ("dan", "12-00-00-00"),
    ] {
        let attempt = format!("class/Lab 2_{id}_attempt_2021-02-{day_and_time}");
        folder.write(&format!("{attempt}_sum.c"), RIGHT).write(&format!("{attempt}_add.c"), NARROW);
    }
    folder
}

fn student(folder: &Folder, id: &str) -> Value {
    let mut students = results(folder, "marks")["students"].as_array().unwrap().clone();
    students.retain(|student| student["id"] == id);
    students.remove(0)
}

#[test]
fn weights_lateness_and_adjustments_make_the_mark_and_are_shown_apart() {
    if !installed("gcc") {
        return;
    }
    let folder = with_dated_class();
    folder
        .run(LAB)
        .success()
        .stdout(contains("3 marks with a late penalty").and(contains("the mark is 0:\n  Dan Orr")));
    let late = ["ann judged 81.25", "bob judged 65", "cat judged 73.13", "dan judged 0"];
    assert_eq!(marks(&results(&folder, "marks"))[1..], late);

    // As a Portuguese Excel saves it: Windows-1252, semicolons, decimal commas, no leading zeros.
    let sheet = "ID;Problem;Score;Comment\r\nbob;add;100;Recurso aceite\r\n;;;\r\n\
                 ann;;;\"Ótimo; <b>parabéns</b>\"\r\ndan;;50,5;=doente\r\n7;sum;40%;\r\n";
    let sheet = encoding_rs::WINDOWS_1252.encode(sheet).0;
    folder.write("marks/adjustments.csv", &sheet);
    folder.run(LAB).success().stderr(contains("changed since").not());
    let adjusted = [
        "007 missing 10",
        "ann judged 81.25",
        "bob judged 80",
        "cat judged 73.13",
        "dan judged 50.5",
    ];
    assert_eq!(marks(&results(&folder, "marks")), adjusted);
    let parts = json!({"judged": 81.25, "penalty": 20, "adjustment": 18.75});
    assert_eq!(student(&folder, "bob")["breakdown"], parts);
    for page in ["marks/feedback/Bob-Ray_bob.html", "marks/index.html"].map(|it| folder.read(it)) {
        for part in ["<dd>81.25<", "<dd>−20<", "<dd>+18.75<", "2 days late", "Recurso aceite"] {
            assert!(page.contains(part), "{part} is not in {page}");
        }
    }
    assert!(folder.read("marks/feedback/Ann-Lee_ann.html").contains("Ótimo; &lt;b&gt;"));
    assert!(folder.read("marks/grades.csv").contains(",81.25,4,81.25,50.5,'=doente\r\n"));
    assert!(folder.read("marks/upload.csv").contains("bob,Bob Ray,80.00"));

    (1..=2).for_each(|k| _ = folder.run(&format!("{LAB}-{k} --shard {k}/2")).success());
    folder.run("merge marks-1 marks-2 --out marks").success().stdout(contains("No mark changed"));
    assert_eq!(std::fs::read(folder.join("marks/adjustments.csv")).unwrap(), &*sheet);

    // The warning stays until the teacher touches the row.
    folder.write("class/Lab 2_bob_attempt_2021-02-10-00-30-00_add.c", RIGHT);
    for _ in 0..2 {
        folder.run(LAB).success().stderr(contains("the work of Bob Ray (bob) has changed"));
    }
    folder.write("marks/adjustments.csv", "id,problem,score,comment\nbob,add,100,Looked again\n");
    folder.run(LAB).success().stderr(contains("has changed").not());
}

#[test]
fn shards_are_not_merged_over_another_assignment_s_marks() {
    if !installed("gcc") {
        return;
    }
    let folder = with_dated_class();
    folder.write("course.toml", format!("{COURSE}[assignments.lab3]\nproblems = {{ sum = 1 }}\n"));
    folder.run(LAB);
    let before = folder.read("marks/results.json");
    folder.run("grade class --assignment lab3 --shard 1/1 --out part");
    folder.run("merge part --out marks").code(2).stderr(contains("the marks of `lab2`"));
    assert_eq!(folder.read("marks/results.json"), before);
}

#[test]
fn unknown_lateness_is_asked_for_and_the_answer_remembered() {
    if !installed("gcc") {
        return;
    }
    let folder = with_course();
    folder.write("class/ann/add.c", RIGHT).write("class/bob/add.c", RIGHT);
    folder.run(LAB).code(1).stdout(contains("Was anyone late?"));
    assert_eq!(marks(&results(&folder, "marks"))[1..3], ["ann held null", "bob held null"]);
    folder.run(&format!("{LAB} --late bob=2 --on-time")).success();
    folder.run(LAB).success();
    assert_eq!(marks(&results(&folder, "marks"))[1..3], ["ann judged 75", "bob judged 60"]);
    folder.write("class/ann/sum.c", RIGHT);
    folder.run(LAB).code(1);
    assert_eq!(marks(&results(&folder, "marks"))[1..3], ["ann held null", "bob judged 60"]);

    // Canvas says who is late, but not by how much.
    folder.write("canvas/leeann_1_11_add.c", RIGHT).write("canvas/raybob_LATE_2_12_add.c", RIGHT);
    let canvas = "grade canvas --assignment lab2 --out canvas-marks --on-time";
    folder.run(canvas).code(1).stdout(contains("By how many days?").and(contains("Ann").not()));
    folder.run(&format!("{canvas} --late bob=1")).success();
    let scores = marks(&results(&folder, "canvas-marks"));
    assert_eq!(scores[1..3], ["ann judged 75", "bob judged 67.5"]);
}

#[test]
fn a_mistake_in_either_file_gives_its_line_and_writes_nothing() {
    let folder = with_dated_class();
    for (right, wrong, line) in
        [("add = 3", "ad = 3", 6), ("cat =", "kat =", 11), ("due", "deu", 8)]
    {
        folder.write("course.toml", COURSE.replace(right, wrong));
        let said = contains(format!("course.toml:{line}:")).and(contains("fix:"));
        folder.run(LAB).code(2).stderr(said);
        assert!(!folder.join("marks").exists());
    }
    folder.write("course.toml", COURSE);
    folder.run(&LAB.replace("lab2", "lab3")).code(2).stderr(contains("did you mean `lab2`?"));
    for (text, said) in [
        ("id,problem,score,comment\nanne,,50,", "line 2: `anne` is no student"),
        ("id,problem,score,comment\n\nann,sub,50,", "line 3: `sub` is not a problem"),
        ("id,problem,score,comment\nann,,17/20,", "line 2: `17/20` is not a score"),
        ("id,problem,score,comment\nann,,1.5.27,", "line 2: `1.5.27` is not a score"),
        ("id,problem,score,comment\nann,,101,", "line 2: `101` is not a score"),
        ("id,problem,score,comment\nann,,+5,", "line 2: `+5` is a change"),
        ("id,problem,score,comment\nann,,7,5,good", "line 2: it has more cells"),
        ("id,problem,score,comment\nann,,1,\nAnn Lee,,2,", "line 3: line 2 already"),
        ("id,problem,score,comment\n,,1,", "line 2: it has no id"),
        ("id,problem,scroe,comment\nann,,1,", "line 1: the column `scroe`"),
        ("id,exercise,score,comment\nann,sum,1,", "line 1: there is no column `problem`"),
        ("ann,sum,1,good", "line 1: this is not the header"),
    ] {
        folder.write("marks/adjustments.csv", text);
        folder.run(LAB).code(2).stderr(contains(said).and(contains("fix:")));
        assert_eq!(std::fs::read_dir(folder.join("marks")).unwrap().count(), 1);
    }
    std::fs::rename(folder.join("marks/adjustments.csv"), folder.join("marks/Adjustments.xlsx"))
        .unwrap();
    folder.run(LAB).code(2).stderr(contains("save it as adjustments.csv"));
}

#[test]
fn moodle_gets_the_comments_in_its_worksheet_and_the_pages_in_a_zip() {
    if !installed("gcc") {
        return;
    }
    let folder = with_problem();
    folder.write("class/José Díaz_41_assignsubmission_file/a.c", RIGHT);
    folder.write("class/Li Wei_42_assignsubmission_file/a.pdf", "%PDF");
    folder.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n\
         Participant 41,José Díaz,x,,20.00,-,\nParticipant 42,Li Wei,x,,20.00,-,\n",
    );
    folder.write("marks/adjustments.csv", "id,problem,score,comment\n41,,90,Name your variables\n");
    folder.run("grade class --problem sum --roster sheet.csv --out marks").code(1);
    let upload = folder.read("marks/upload.csv");
    assert!(upload.contains("x,18.00,20.00,-,Name your variables"), "{upload}");
    let file = std::fs::File::open(folder.join("marks/feedback.zip")).unwrap();
    let (mut zip, mut page) = (zip::ZipArchive::new(file).unwrap(), String::new());
    assert_eq!(zip.len(), 1, "only a finished mark is handed back");
    let name = "José Díaz_41_assignsubmission_file/feedback.html";
    zip.by_name(name).unwrap().read_to_string(&mut page).unwrap();
    assert_eq!(page, folder.read("marks/feedback/José-Díaz_41.html"));
}

#[test]
fn gradescope_scores_as_grade_does() {
    if !installed("gcc") {
        return;
    }
    let folder = with_course();
    folder.write("a.c", NARROW);
    for (options, score) in [("", 75), ("--assignment lab2", 75), ("--score-by problem", 0)] {
        folder.run(&format!("judge sum a.c --gradescope g.json {options}")).code(1);
        assert_eq!(serde_json::from_str::<Value>(&folder.read("g.json")).unwrap()["score"], score);
    }
}

#[test]
fn a_broken_rule_costs_its_share_and_a_failed_call_is_shown() {
    if !installed("python3") {
        return;
    }
    let folder = Folder::new();
    let manifest = r#"version = 1
rules = { forbid = ["sorted"], penalty = 50 }
cases = [{ name = "sample/two", call = "least([2, 1])" }, { name = "secret/one", call = "least([77])" }]
"#;
    folder.write("least/problem.toml", manifest);
    folder.write("least/solution.py", "def least(items):\n    return min(items)\n");
    folder.write("class/ann.py", "def least(items):\n    return sorted(items)[-1]\n");
    folder.run("generate least").success();
    folder.run("grade class --problem least --score-by cases --out marks").success();
    assert_eq!(marks(&results(&folder, "marks")), ["ann judged 25"]);
    folder.run("judge least class/ann.py --score-by cases --gradescope g.json").code(1);
    for shown in ["marks/feedback/ann.html", "g.json"].map(|file| folder.read(file)) {
        for part in ["least([2, 1])", "ann.py, line 2", "costs 50% of the score", "25"] {
            assert!(shown.contains(part), "{part} is not in {shown}");
        }
        assert!(!shown.contains("least([77])"));
    }
}

#[test]
fn a_frozen_course_and_its_folder_of_marks_give_the_same_marks() {
    if !installed("gcc") {
        return;
    }
    let folder = with_course();
    folder.copy("tests/frozen/course", ".");
    let grades = folder.read("marks/grades.csv");
    let run = folder.run(&format!("{LAB} --json")).success();
    let today = json(&run.stderr(contains("changed since").not()));
    assert_eq!(today["changes"], json!([]));
    assert_eq!(folder.read("marks/grades.csv"), grades);
    assert_same_shape("course/marks/results.json", &today);
}

#[test]
fn a_call_that_the_cases_miss_is_offered_as_a_call() {
    if !installed("python3") {
        return;
    }
    let folder = Folder::new();
    let mut manifest = "version = 1\n".to_owned();
    for (name, call) in [("a", "1, 2"), ("b", "3, 9"), ("c", "4, 6")] {
        manifest += &format!("[[cases]]\nname = 'sample/{name}'\ncall = 'least({call})'\n");
    }
    folder.write("least/problem.toml", &manifest);
    folder.write("least/solution.py", "def least(a, b):\n    return min(a, b)\n");
    folder.write("class/ann.py", "def least(a, b):\n    return a if b in (2, 9, 6) else 0\n");
    let grade = "grade class --problem least --out marks";
    folder.run("generate least").success();
    folder.run(&format!("{grade} --explain --budget 60s")).success();
    assert!(folder.read("marks/feedback/ann.html").contains("if this input is allowed"));
    folder.write("least/problem.toml", manifest + &folder.read("marks/new-cases/least/cases.toml"));
    folder.run("generate least").success();
    folder.run(grade).success().stdout(contains("ann  100 → 0"));
}
