//! A class of 200 with every oddity gets the same marks from each layout.

mod identity;

use predicates::str::contains;

use crate::course::{self, Files, Student};
use crate::support::{Folder, installed};
use crate::{GRADE, NARROW, RIGHT, marks, results, with_class, with_problem};

/// Grades `submissions`, checks every student's mark, and gives the filled-in roster.
fn graded(folder: &Folder, submissions: &str, class: &[Student], layout: &str) -> String {
    let command = format!("grade {submissions} --problem sum --roster roster.csv --out marks");
    folder.run(&command).code(1);
    let results = results(folder, "marks");
    let expected = class.iter().map(|student| format!("{} {}", student.id, student.expected));
    assert_eq!(marks(&results), Vec::from_iter(expected));
    assert_eq!(results["layout"], layout);
    folder.read("marks/upload.csv")
}

fn zipped(download: &Files, roster: &str) -> Folder {
    let folder = with_problem();
    folder.write("class.zip", course::zip(download)).write("roster.csv", roster);
    folder
}

#[test]
fn moodle_with_folders_and_without() {
    if !installed("gcc") {
        return;
    }
    let class = course::class(200);
    let flat =
        |s: &Student, n, file: &str| course::in_moodle_folder(s, n, file).replacen('/', "_", 1);
    for download in
        [course::download(&class, course::in_moodle_folder), course::download(&class, flat)]
    {
        let folder = zipped(&download, &course::worksheet(&class));
        let upload = graded(&folder, "class.zip", &class, "moodle");
        assert!(upload.contains("Participant 5001,学生 001,x,20.00,20.00,-\n"));
        assert!(upload.contains("Participant 5002,Étudiante 002,x,0.00,20.00,-\n"));
        assert!(upload.contains("Participant 5015,Student 015,x,,20.00,-\n"));
    }
}

#[test]
fn canvas() {
    if !installed("gcc") {
        return;
    }
    let class = course::class(200);
    let download = course::download(&class, |student, upload, file| {
        let late = if student.id == 5001 { "_LATE" } else { "" };
        let name = student.name.to_lowercase().replace(' ', "");
        format!("{name}{late}_{}_{}_{}", student.id, 900 + upload, file.replace(" (1)", "-1"))
    });
    let header = "Student,ID,Section,Sums (77)\n    Points Possible,,,10.00";
    let gradebook = course::roster(&class, header, |s| format!("{},{},A,", s.name, s.id));
    let folder = zipped(&download, &gradebook);
    assert!(graded(&folder, "class.zip", &class, "canvas").contains("学生 001,5001,A,10.00\n"));
    assert!(folder.read("marks/grades.csv").contains("5001,学生 001,judged,100,late,"));
}

#[test]
fn blackboard() {
    if !installed("gcc") {
        return;
    }
    let class = course::class(200);
    let stem = |student: &Student| format!("Week_1_{}_attempt_2025-03-01-09-00-00", student.id);
    let mut download = course::download(&class, |s, _, file| format!("{}_{file}", stem(s)));
    for student in class.iter().filter(|student| !student.files.is_empty()) {
        let receipt = format!("Name: {} ({})\r\n", student.name, student.id);
        download.push((format!("{}.txt", stem(student)), receipt.into()));
    }
    let roster = course::roster(&class, "Username,Name", |s| format!("{},{}", s.id, s.name));
    let upload = graded(&zipped(&download, &roster), "class.zip", &class, "blackboard");
    assert!(upload.starts_with("Username,Name,Score\n5001,学生 001,100.00\n"));
}

#[test]
fn a_folder_or_a_file_per_student() {
    if !installed("gcc") {
        return;
    }
    let class = course::class(200);
    let roster = course::roster(&class, "id,name", |s| format!("{},{}", s.id, s.name));
    let folder = with_problem();
    folder.write("roster.csv", &roster);
    for (path, content) in course::download(&class, |s, _, file| format!("{}/{file}", s.name)) {
        folder.write(&format!("class/{path}"), content);
    }
    let upload = graded(&folder, "class", &class, "plain");

    let one_file = |Student { id, files, .. }: &Student| match &files[..] {
        [] => None,
        [(name, content)] => {
            Some((format!("all/{id}{}", &name[name.find('.')?..]), content.clone()))
        }
        _ => Some((format!("all/{id}.zip"), course::zip(files))),
    };
    let folder = zipped(&class.iter().filter_map(one_file).collect(), &roster);
    assert_eq!(graded(&folder, "class.zip", &class, "plain"), upload);
}

#[test]
fn problems_are_weighted_and_the_teacher_settles_what_is_unclear() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[
        ("ann/sum.c", RIGHT),
        ("ann/q2.c", NARROW),
        ("bob/q2.c", RIGHT),
        ("cat/sum.c", NARROW),
        ("cat/last try.c", RIGHT),
    ]);
    folder.write("add/1.in", "7000000000 0\n").write("add/1.ans", "7000000000\n");
    let both = "grade class --problem sum=3 --problem add --match add=q2* --out marks";
    folder.run(both).code(1).stdout(contains("--pick 'cat:add=last try.c'"));
    let expected = ["ann judged 75", "bob judged 25", "cat ambiguous null"];
    assert_eq!(marks(&results(&folder, "marks")), expected);
    assert_eq!(folder.read("marks/sources/ann/add/q2.c"), NARROW);

    let mut picked = folder.kibitzer();
    picked.args(both.split(' ')).args(["--pick", "cat:add=last try.c", "--score-by", "cases"]);
    picked.assert().success();
    assert_eq!(marks(&results(&folder, "marks"))[2], "cat judged 81.25");
}

#[test]
fn wrong_usage_is_refused_before_anything_is_written() {
    let folder = with_class(&[("ann.c", RIGHT), ("bob.c", RIGHT)]);
    folder.write("escape.zip", course::zip(&vec![("../a.c".into(), Vec::new())]));
    for (command, cause) in [
        ("grade nowhere --problem sum --out marks", "nowhere: cannot read it"),
        ("grade class/ann.c --problem sum --out marks", "neither a zip nor a folder"),
        ("grade escape.zip --problem sum --out marks", "leaves the archive's folder"),
        ("grade class --problem sum --out class", "written over the submissions"),
        ("grade class --problem sum=0 --out marks", "is not a weight"),
        (&format!("{GRADE} --problem sum"), "two problems are called `sum`"),
        (&format!("{GRADE} --match other=*"), "which is not graded"),
        (&format!("{GRADE} --pick anne=a.c"), "such as `ann`"),
        (&format!("{GRADE} --shard 0/2"), "K from 1 to N"),
        (&format!("{GRADE} --roster escape.zip"), "save it as CSV"),
    ] {
        folder.run(command).code(2).stderr(contains(cause));
        assert!(!folder.join("marks").exists(), "{command}");
    }
}

#[test]
fn an_answer_that_cannot_be_read_never_becomes_a_zero() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[
        ("ann/sum.c", RIGHT),
        ("ann/twice.docx", "PK"),
        ("bob/sum.c", RIGHT),
        ("bob/sum.pdf", "%PDF"),
        ("bob/twice.in", "1"),
    ]);
    folder.write("twice/1.in", "1 1\n");
    folder.write("twice/1.ans", "2\n");
    folder.run(&format!("{GRADE} --problem twice")).code(1).stdout(contains("`twice.docx` seems"));
    assert_eq!(marks(&results(&folder, "marks")), ["ann unreadable null", "bob judged 50"]);

    folder.write("typed/Cy_sum.c", RIGHT);
    folder.write("typed/cy_twice.c", RIGHT);
    folder.run("grade typed --problem sum --problem twice --out one").success();
    assert_eq!(marks(&results(&folder, "one")), ["Cy judged 100"]);
}

#[test]
fn includes_that_work_on_windows_work_here() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[
        ("ann/main.c", "#include \"Inc\\ALL.H\"\nint main(void) { return answer(); }\n"),
        ("ann/inc/all.h", &RIGHT.replace("main", "answer").replace("b); }", "b); return 0; }")),
        ("bob/sum.rb", "puts 3"),
        ("bob/gen.c", RIGHT),
    ]);
    folder.run(GRADE).code(1);
    assert_eq!(marks(&results(&folder, "marks")), ["ann judged 100", "bob unreadable null"]);
    assert!(folder.read("marks/sources/ann/main.c").contains("inc/all.h"));
}
