//! Grading again, after a kill, and in shards.

use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{Folder, installed};
use crate::{GRADE, NARROW, RIGHT, course, marks, results, with_class, with_problem};

fn cached(folder: &Folder) -> Vec<bool> {
    let results = results(folder, "marks");
    let students = results["students"].as_array().unwrap().iter();
    students.map(|student| student["results"][0]["cached"] == Value::Bool(true)).collect()
}

#[test]
fn a_regrade_reuses_what_it_can_and_says_whose_marks_changed() {
    if !installed("gcc") {
        return;
    }
    let folder = with_class(&[("ann.c", RIGHT), ("bob.c", NARROW), ("cat.c", NARROW)]);
    let inode = |path: &str| folder.join(path).metadata().unwrap().ino();
    folder.run(&format!("{GRADE} --fresh")).success().stdout(contains("changed").not());
    assert_eq!(cached(&folder), [false; 3]);
    let page = inode("marks/feedback/ann.html");
    let again = folder.run(GRADE).success().stderr(contains("compiling").not());
    again.stdout(contains("3 of 3 results reused").and(contains("No mark changed")));
    assert_eq!((cached(&folder), inode("marks/feedback/ann.html")), (vec![true; 3], page));

    // The folder's name makes this case new to the cache, which tests share.
    folder.write("sum/secret/huge.in", format!("7 7\n{}", folder.path().display()));
    folder.write("sum/secret/huge.ans", "14\n").write("marks/feedback/notes.txt", "mine");
    std::fs::remove_file(folder.join("class/cat.c")).unwrap();
    let changes = "2 marks changed:\n  bob  0 → 100\n  cat  0 → not listed\n";
    folder.run(GRADE).success().stdout(contains(changes));
    assert_eq!(cached(&folder), [false; 2]);
    assert!(!folder.join("marks/feedback/cat.html").exists());
    assert!(!folder.join("marks/sources/cat").exists());
    assert_eq!(folder.read("marks/feedback/notes.txt"), "mine");
}

#[test]
fn a_killed_run_keeps_the_results_that_it_had() {
    if !installed("gcc") {
        return;
    }
    let sleeper =
        format!("#include <unistd.h>\n{}", RIGHT.replace("scanf", "usleep(250000); scanf"));
    let folder = with_class(&[("ann.c", RIGHT), ("bob.c", &sleeper)]);
    let kibitzer = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
        command.current_dir(folder.path()).env("KIBITZER_CACHE_DIR", folder.join("cache"));
        command.args(GRADE.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let mut first = kibitzer().arg("-j1").spawn().unwrap();
    let is_result = |entry: walkdir::DirEntry| {
        let is_draft = entry.file_name().to_string_lossy().starts_with('.');
        !is_draft && entry.path().parent().is_some_and(|kind| kind.ends_with("results"))
    };
    while !walkdir::WalkDir::new(folder.join("cache")).into_iter().flatten().any(is_result) {
        assert!(first.try_wait().unwrap().is_none(), "it ended before caching a result");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(kibitzer().status().unwrap().success());
    assert_eq!(marks(&results(&folder, "marks")), ["ann judged 100", "bob judged 100"]);
    assert!(cached(&folder)[0]);
}

#[test]
fn merged_shards_equal_a_whole_run_and_any_other_set_is_refused() {
    if !installed("gcc") {
        return;
    }
    let (folder, class) = (with_problem(), course::class(21));
    folder.write("class.zip", course::zip(&course::download(&class, course::in_moodle_folder)));
    folder.write("roster.csv", course::worksheet(&class));
    let grade = |rest: &str| {
        folder.run(&format!("grade class.zip --problem sum --roster roster.csv {rest}")).code(1);
    };
    grade("--out whole");
    (1..=3).for_each(|part| grade(&format!("--shard {part}/3 --out {part}")));
    folder.run("merge 3 1 2 --out merged").code(1);
    for file in ["grades.csv", "upload.csv", "sources/Étudiante-008_5008/io.h"] {
        assert_eq!(folder.read(&format!("merged/{file}")), folder.read(&format!("whole/{file}")));
    }

    let over_the_whole = "grade class.zip --problem sum --shard 1/3 --out whole";
    folder.run(over_the_whole).code(2).stderr(contains("a whole class's marks"));

    grade("--shard 2/3 --score-by cases --out by-cases");
    grade("--shard 2/3 --time-limit 9s --out slower");
    grade("--shard 2/3 --pick 5014=a.c --out picked");
    for (shards, cause) in [
        ("1 3", "shards are missing: `2/3`"),
        ("1 2 3 2", "it is shard 2/3, and so is 2"),
        ("1 whole", "it is not a shard"),
        ("1 sum", "it has no results.json"),
        ("1 by-cases 3", "in the options"),
        ("1 slower 3", "in the problems"),
        ("1 picked 3", "in the submissions"),
    ] {
        folder.run(&format!("merge {shards} --out bad")).code(2).stderr(contains(cause));
    }
    assert!(!folder.join("bad").exists());
}

#[test]
fn a_judge_error_is_no_mark_and_is_never_reused() {
    if !installed("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Any\nvalidation: custom\n");
    folder.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    let checker = "import sys\nsys.exit(1 if 'trouble' in sys.stdin.read() else 42)\n";
    folder.write("p/output_validators/v/v.py", checker);
    folder.write("class/ann.py", "print('trouble')\n").write("class/bob.py", "print(1)\n");
    let grade = "grade class --problem ./p --out marks --score-by cases --time-limit 5s";
    for _ in 0..2 {
        folder.run(grade).code(3);
        assert_eq!(marks(&results(&folder, "marks")), ["ann judge-error null", "bob judged 100"]);
    }
    assert_eq!(cached(&folder), [false, true]);
    folder.write("marks/adjustments.csv", "id,problem,score,comment\nann,p,70,Marked by reading\n");
    folder.run(grade).success();
    assert_eq!(marks(&results(&folder, "marks"))[0], "ann judge-error 70");
}
