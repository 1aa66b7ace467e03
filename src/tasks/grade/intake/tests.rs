//! Downloads of odd shapes, and who is found in them.

use super::*;
use crate::base::files::archive::tests::zip_of;
use crate::code::programs::Wanted;

const C: &[u8] = b"int main() {}";

fn read_path(path: &Path) -> Result<Intake> {
    let is_source = |name: &str| names::has_extension(name, &["c"]);
    let clues = Clues {
        wanted: Wanted { is_source: &is_source, has_makefiles: false },
        problems: vec!["sum", "1915"],
        is_enrolled: &|_, _| false,
        layout: None,
        out: &path.join("marks"),
    };
    read(path, &clues)
}

fn read_zip(entries: &[(&str, &[u8])]) -> Result<Intake> {
    let zip = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&zip, zip_of(entries)).unwrap();
    read_path(zip.path())
}

/// `id: files and obstacles` for each student.
fn summary(intake: &Intake) -> Vec<String> {
    let line = |hand_in: &HandIn| {
        let files = hand_in.work.files.iter().map(|handed| handed.file.path.as_str());
        let parts: Vec<_> =
            files.chain(hand_in.work.obstacles.iter().map(String::as_str)).collect();
        format!("{}: {}", hand_in.id, parts.join(", "))
    };
    intake.hand_ins.iter().map(line).collect()
}

fn found(paths: &[&str]) -> Vec<String> {
    summary(&read_zip(&Vec::from_iter(paths.iter().map(|&path| (path, C)))).unwrap())
}

#[test]
fn a_wrapper_is_told_from_a_class_of_one() {
    assert_eq!(found(&["a/b/ann.c", "a/b/bob.c", "__MACOSX/x"]), ["ann: ann.c", "bob: bob.c"]);
    assert_eq!(found(&["ann/main.c", "ann/list.c"]), ["ann: list.c, main.c"]);
    assert_eq!(found(&["ann/sum/a.c", "ann/1915/a.c"]), ["ann: 1915/a.c, sum/a.c"]);
    assert_eq!(found(&["all/Ann_7_assignsubmission_file/a.c"]), ["7: a.c"]);
    let inner = zip_of(&[("ann.c", C), ("bob.c", C)]);
    assert_eq!(summary(&read_zip(&[("all.zip", &inner)]).unwrap()), ["ann: ann.c", "bob: bob.c"]);
}

#[test]
fn a_lone_folder_of_a_few_files_is_one_student() {
    for (inner, expected) in
        [("ann", &["ann: a.c, b.c"][..]), ("Submissions", &["a: a.c", "b: b.c"])]
    {
        let class = tempfile::tempdir().unwrap();
        for name in ["a.c", "b.c"] {
            files::write(&class.path().join(inner).join(name), C).unwrap();
        }
        assert_eq!(summary(&read_path(class.path()).unwrap()), expected);
    }
}

#[test]
fn a_students_files_are_brought_together() {
    assert_eq!(found(&["ann_sum.c", "1915-ann.c"]), ["ann: 1915-ann.c, ann_sum.c"]);
    assert_eq!(found(&["sum/ann.c", "1915/ann.c"]), ["ann: 1915/ann.c, sum/ann.c"]);
    assert_eq!(found(&["s_1915.c", "s_1916.c"]), ["s_1915: s_1915.c", "s_1916: s_1916.c"]);
    let files = ["ann.c.txt", "ann.h", "bob.pdf", "README.txt", "a.out", "roster.csv"];
    assert_eq!(found(&files), ["ann: ann.c, ann.h", "bob: "]);
}

#[test]
fn blackboard_gives_the_last_attempt_under_its_original_names() {
    let receipt = "Name: Li Wei (l_wei)\n\tOriginal filename: 骑士.c\n\t\
                   Filename: HW_1_l_wei_attempt_2025-01-02-00-00-00_9a91.c\n";
    let intake = read_zip(&[
        ("HW_1_l_wei_attempt_2025-01-01-00-00-00_old.c", C),
        ("HW_1_l_wei_attempt_2025-01-02-00-00-00.txt", receipt.as_bytes()),
        ("HW_1_l_wei_attempt_2025-01-02-00-00-00_9a91.c", C),
        ("HW_1_j_roe_attempt_2025-01-01-00-00-00_a.c", C),
    ]);
    let intake = intake.unwrap();
    assert_eq!(summary(&intake), ["j_roe: a.c", "l_wei: 骑士.c"]);
    assert_eq!(intake.hand_ins[1].name, "Li Wei");
}

#[test]
fn a_bad_archive_stops_only_its_own_student() {
    let deep = (0..5).fold(zip_of(&[("a.c", C)]), |inner, _| zip_of(&[("z.zip", &inner)]));
    let intake = read_zip(&[
        ("ann.zip", &deep),
        ("bob.zip", &zip_of(&[("../a.c", C)])),
        ("cat.zip", b"PK"),
        ("dan/a.c", b"-> ../eve/a.c"),
        ("eve/a.c", C),
        ("fay/a.c", &vec![b' '; 5 << 20]),
        (&format!("gus/{}.c", "a".repeat(300)), C),
    ]);
    let endings =
        ["nested", "leaves the", "not a whole zip", "link that", "eve: a.c", "4 MiB", "long"];
    let lines = summary(&intake.unwrap());
    assert_eq!(lines.len(), endings.len());
    lines.iter().zip(endings).for_each(|(line, ending)| assert!(line.contains(ending), "{line}"));
}

#[test]
fn a_folder_is_read_without_following_links_or_entering_the_marks() {
    let class = tempfile::tempdir().unwrap();
    for path in ["ann/a.c", "ann/.git/b.c", "ann/cmake-build-debug/id.c", "marks/sources/a.c"] {
        files::write(&class.path().join(path), C).unwrap();
    }
    std::os::unix::fs::symlink("ann", class.path().join("bob")).unwrap();
    std::fs::create_dir(class.path().join("cat")).unwrap();
    let intake = read_path(class.path()).unwrap();
    assert_eq!(
        summary(&intake),
        ["ann: a.c", "bob: .: it is a link that leaves the folder", "cat: "]
    );
    assert_eq!(intake.hand_ins[0].work.repairs.len(), 2);
}

#[test]
fn a_download_with_a_path_that_escapes_or_no_work_is_refused() {
    let refusal = |entries| read_zip(entries).unwrap_err().to_string();
    assert!(refusal(&[("ann.c", C), ("../bob.c", C)]).contains("leaves the archive's folder"));
    assert!(refusal(&[("README.md", C)]).contains("no submissions were found"));
}

#[test]
fn names_that_are_not_one_for_each_student_are_refused() {
    for (paths, cause) in [
        (
            &["homework.c", "main.c", "main(1).c", "ann.c"][..],
            "`main(1).c`, `main.c` do not say whose",
        ),
        (&["q.c", "q(1).c", "q(2).c"], "do not say whose"),
        (&["main.c", "src/list.c", "include/list.h"], "do not say whose"),
        (&["ann 2025-03-01/a.c", "ann 2025-03-02/a.c", "bob 2025-03-01/a.c"], "attempts by one"),
        (&["submission_1/a.c", "submission_metadata.yml"], "Gradescope"),
        (&["A_7_assignsubmission_file/a.c", "bob/a.c", "cat/a.c"], "as in a Moodle download"),
    ] {
        let error = read_zip(&Vec::from_iter(paths.iter().map(|&path| (path, C)))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(found(&["ann.c", "ann (1).c", "bob.c"]).len(), 2);
    assert_eq!(found(&["hw 2025-03-01 ann/a.c", "hw 2025-03-01 bob/a.c"]).len(), 2);
}

#[test]
fn work_arrives_when_its_name_says_and_not_when_its_zip_does() {
    let arrived = |paths: &[&str]| {
        let intake = read_zip(&Vec::from_iter(paths.iter().map(|&path| (path, C)))).unwrap();
        intake.hand_ins[0].arrived.map(|at| at.to_string()).unwrap_or_default()
    };
    assert_eq!(arrived(&["HW_ann_attempt_2025-01-02-03-04-05_a.c"]), "2025-01-02T03:04:05");
    let attempts = ["Apr 1, 2025 100 PM/a.c", "Mar 9, 2025 905 AM/a.c", "Apr 2, 2025 100 PM/a.pdf"];
    let attempts = attempts.map(|rest| format!("7-55 - Ann Lee - {rest}"));
    assert_eq!(arrived(&attempts.each_ref().map(String::as_str)), "2025-04-01T13:00:00");
    assert_eq!(arrived(&["ann_47_900_a.c"]), "");
}
