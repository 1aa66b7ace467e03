//! A mark goes to the right person, or is held back. All names here are made up.

use predicates::str::contains;

use crate::support::{Folder, installed};
use crate::{BROKEN, GRADE, RIGHT, course, marks, results, with_class, with_problem};

/// Grades with a roster, and gives each student's mark and the upload.
fn graded(files: &[(&str, &str)], roster: &str, status: i32) -> (Vec<String>, String, Folder) {
    let folder = with_class(files);
    folder.write("roster.csv", roster).run(&format!("{GRADE} --roster roster.csv")).code(status);
    (marks(&results(&folder, "marks")), folder.read("marks/upload.csv"), folder)
}

#[test]
fn moodles_groups_are_matched_by_name_and_never_by_number() {
    if !installed("gcc") {
        return;
    }
    let files = [
        ("Norte_2_assignsubmission_file/a.c", RIGHT),
        ("Sul_1_assignsubmission_file/a.c", BROKEN),
        ("Sem grupo_assignsubmission_file/a.c", RIGHT),
    ];
    let roster = "Identificador,Nome completo,Estado,Equipa,Nota,Nota máxima\n\
                  Participante 1,Rui Paz,x,Norte,,20\nParticipante 2,Eva Luz,x,Sul,,20\n\
                  Participante 3,Ivo Sá,x,Norte,,20\nParticipante 4,Ana Gil,x,Sem grupo,,20\n";
    let (marks, _, folder) = graded(&files, roster, 0);
    assert_eq!(marks, ["1 judged 100", "2 judged 0", "3 judged 100", "4 judged 100"]);
    let first = &results(&folder, "marks")["students"][0];
    assert_eq!(first["moodle_folder"], "Rui Paz_1_assignsubmission_file");

    let (marks, upload, _) = graded(&files, "id,name\n1,Rui Paz\n2,Eva Luz\n", 1);
    assert!(marks.contains(&"1 held null".into()) && marks.contains(&"2 held null".into()));
    assert_eq!(upload, "id,name,Score\n1,Rui Paz,\n2,Eva Luz,\n");
}

#[test]
fn teammates_on_canvas_are_held_and_not_missing() {
    if !installed("gcc") {
        return;
    }
    let files = [("pair_7_31_801_a.c", RIGHT), ("pair_8_33_802_a.c", BROKEN)];
    let roster = "Student,ID,Lab (5)\nPoints Possible,,8\nRui Paz,31,\nEva Luz,32,\nIvo Sá,33,\n";
    let (marks, upload, _) = graded(&files, roster, 1);
    assert_eq!(marks, ["31 judged 100", "32 held null", "33 judged 0"]);
    assert!(upload.ends_with("Rui Paz,31,8.00\nEva Luz,32,\nIvo Sá,33,0.00\n"));
}

#[test]
fn brightspaces_last_attempt_goes_into_its_gradebook() {
    if !installed("gcc") {
        return;
    }
    let files = [
        ("41-900 - Rui Paz - Sep 30, 2027 1159 PM/first.c", BROKEN),
        ("41-900 - Rui Paz - Oct 1, 2027 1205 AM/second.c", RIGHT),
        ("index.html", ""),
    ];
    let roster = "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:5>,\
                  End-of-Line Indicator\n#88,Paz,Rui,,#\n";
    let (marks, upload, folder) = graded(&files, roster, 0);
    assert_eq!(marks, ["88 judged 100"]);
    assert!(upload.ends_with("#88,Paz,Rui,5.00,#\n"));
    assert_eq!(results(&folder, "marks")["students"][0]["arrived"], "2027-10-01T00:05:00");
}

#[test]
fn a_draft_waits_for_a_pick_which_is_remembered_until_the_files_change() {
    if !installed("gcc") {
        return;
    }
    let files = [
        ("Rui Paz_1_assignsubmission_file/a.c", RIGHT),
        ("Eva Luz_2_assignsubmission_file/a.c", RIGHT),
    ];
    let roster = "Identifier,Full name,Status,Grade,Maximum grade\n\
                  Participant 1,Rui Paz,Draft (not submitted) - ,,20\n\
                  Participant 2,Eva Luz,Submitted for grading - 5 mins 2 secs late - ,,20\n";
    let (first, _, folder) = graded(&files, roster, 1);
    assert_eq!(first, ["1 held null", "2 judged 100"]);
    let late = &results(&folder, "marks")["students"][1];
    assert_eq!((late["late"].as_bool(), late["late_by"].as_u64()), (Some(true), Some(302)));

    let again = |options: &str| {
        let run = folder.run(format!("{GRADE} --roster roster.csv {options}").trim_end());
        (marks(&results(&folder, "marks")).remove(0), run)
    };
    assert_eq!(again("--pick 1=a.c").0, "1 judged 100");
    assert_eq!(again("").0, "1 judged 100");
    assert_eq!(again("--pick 1=auto").0, "1 held null");
    again("--pick 1=a.c");
    folder.write("class/Rui Paz_1_assignsubmission_file/a (1).c", BROKEN);
    let (mark, run) = again("");
    assert_eq!(mark, "1 held null");
    run.stderr(contains("has other files now"));
}

#[test]
fn no_file_name_reaches_another_students_work() {
    if !installed("gcc") {
        return;
    }
    let files =
        [("eva/a.c", RIGHT), ("rui/..\\eva\\a (1).c", BROKEN), ("ivo/x\\..\\..\\..\\a.c", RIGHT)];
    let folder = with_problem();
    folder
        .write("class", course::zip(&files.map(|(name, text)| (name.into(), text.into())).into()));
    folder.run(GRADE).code(1);
    assert_eq!(
        marks(&results(&folder, "marks")),
        ["eva judged 100", "ivo judged 100", "rui unreadable null"]
    );
}

#[test]
fn files_that_name_nobody_are_refused_unless_the_teacher_insists() {
    let folder = with_class(&[("lab1.c", RIGHT), ("lab1(1).c", BROKEN), ("try.c", RIGHT)]);
    folder.run(GRADE).code(2).stderr(contains("do not say whose"));
    assert!(!folder.join("marks").exists());
    if installed("gcc") {
        folder.run(&format!("{GRADE} --layout plain")).success();
    }
}
