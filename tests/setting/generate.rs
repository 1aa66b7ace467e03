//! What `generate` writes, keeps and leaves alone.

use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::support::{self, Folder};
use crate::{GENERATOR, MANIFEST, SOLUTION, append, assert_says, fresh, generated, tree};

/// The summary of a run that succeeds, after which the check must pass.
#[track_caller]
fn generate(folder: &Folder, flags: &str) -> Value {
    let summary = support::json(&folder.run(&format!("generate --json {flags}")).success());
    folder.run("generate --check").success();
    summary["problems"][0].clone()
}

/// `NAME KIND` for each flaw that the check finds. It must write nothing.
#[track_caller]
fn flaws(folder: &Folder) -> Vec<String> {
    let before = tree(folder);
    let document = support::json(&folder.run("generate --check --json").code(1));
    assert_eq!(tree(folder), before);
    let flaws = document["problems"][0]["flaws"].as_array().unwrap().iter();
    flaws.map(|flaw| format!("{} {}", flaw["case"], flaw["kind"]).replace('"', "")).collect()
}

#[test]
fn gives_the_frozen_bytes_for_every_number_of_jobs() {
    for jobs in ["-j 1", "-j 4"] {
        let folder = fresh();
        assert_eq!(flaws(&folder).len(), 5);
        generate(&folder, jobs);
        assert_eq!(tree(&folder), tree(&generated()));
    }
}

#[test]
fn files_saved_on_windows_change_nothing() {
    let to_windows = |folder: &Folder| {
        for (path, text) in tree(folder).into_iter().filter_map(|(path, text)| Some((path, text?)))
        {
            folder.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
    };
    let folder = generated();
    to_windows(&folder);
    let before = tree(&folder);
    generate(&folder, "");
    assert_eq!(tree(&folder), before);

    fs::remove_dir_all(folder.join("cases")).unwrap();
    generate(&folder, "");
    let cases = |folder| tree(folder).into_iter().filter(|(path, _)| path.starts_with("cases"));
    assert!(cases(&folder).eq(cases(&generated())));
}

#[test]
fn a_case_put_first_changes_no_other() {
    let folder = generated();
    let inode = || fs::metadata(folder.join("cases/double/secret/small.in")).unwrap().ino();
    let before = inode();
    let small = "name = \"secret/small\"";
    folder.edit(
        MANIFEST,
        small,
        &format!("name = 'secret/new'\ndraw = 'large'\n[[cases]]\n{small}"),
    );
    assert_eq!(flaws(&folder), ["secret/new missing"]);
    assert_eq!(generate(&folder, "")["written"], json!(["secret/new"]));
    assert_eq!(inode(), before);
    let number = |file: &str| folder.read(file).trim().parse::<u32>().unwrap();
    assert_eq!(2 * number("cases/double/secret/new.in"), number("cases/double/secret/new.ans"));
}

#[test]
fn a_program_is_not_even_built_unless_its_step_is_due() {
    let folder = generated();
    let nothing_installed = || {
        let mut command = folder.kibitzer();
        command.arg("generate").env("PATH", "").env("KIBITZER_CACHE_DIR", folder.join(".cache"));
        command.assert()
    };
    folder.edit("problems/double/input.ctd", "1000000", "2000000");
    assert_eq!(flaws(&folder).len(), 5);
    nothing_installed().success();
    fs::remove_file(folder.join("cases/double/sample/1.in")).unwrap();
    nothing_installed().success();
    assert_eq!(folder.read("cases/double/sample/1.in"), "21\n");
}

#[test]
fn each_source_makes_stale_only_the_cases_that_it_gave() {
    let folder = generated();
    append(&folder, GENERATOR, "/* a comment */\n");
    assert_eq!(flaws(&folder), ["secret/small stale", "secret/large stale", "secret/seeded stale"]);
    assert_eq!(generate(&folder, "")["written"], json!([]));

    folder.edit(SOLUTION, "2 * n", "3 * n");
    assert_eq!(flaws(&folder).len(), 4);
    generate(&folder, "");
    assert_eq!(folder.read("cases/double/sample/1.ans"), "63\n");

    folder.write("problems/double/inputs/written.in", "8\n");
    assert_eq!(flaws(&folder), ["secret/written stale"]);
}

#[test]
fn deletes_only_what_it_made_and_nobody_changed() {
    let folder = generated();
    folder.write("cases/double/secret/mine.in", "4\n").write("cases/double/secret/mine.ans", "8\n");
    folder.write("cases/double/notes.txt", "mine").write("cases/double/secret/large.ans", "0\n");
    folder.write(MANIFEST, "version = 1\n[[cases]]\nname = 'secret/small'\nargs = [10]\n");
    let removed = json!(["sample/1", "secret/seeded", "secret/written"]);
    assert_eq!(generate(&folder, "")["removed"], removed);
    let left: Vec<_> = tree(&folder).into_keys().collect();
    let left: Vec<_> = left.iter().filter_map(|path| path.strip_prefix("cases/double/")).collect();
    assert_eq!(
        left.join(" "),
        "cases.lock notes.txt secret secret/large.ans secret/large.in secret/mine.ans \
         secret/mine.in secret/small.ans secret/small.in"
    );
    assert_eq!(support::json(&folder.run("list --json"))["problems"][0]["cases"], 3);
}

#[test]
fn cases_added_by_hand_are_validated_and_need_answers() {
    let folder = generated();
    folder.write("cases/double/secret/lone.in", "1\n");
    folder.write("cases/double/secret/minus.in", "-1\n").write("cases/double/secret/minus.ans", "");
    assert_eq!(flaws(&folder), ["secret/lone invalid", "secret/minus invalid"]);
    assert_says(&folder.run("generate").code(1), &["secret/lone: it was added by hand"]);
    let judged = folder.run(&format!("judge double {SOLUTION}")).code(2);
    assert_says(&judged, &["lone.in", "has no answer"]);
}

#[test]
fn what_would_pass_unnoticed_is_named() {
    let folder = generated();
    folder.write("cases/old/cases.lock", "").write(SOLUTION, "int main() {}");
    folder.write("problems/double/validater.py", "");
    assert_says(&folder.run("generate").success(), &["cases/old belongs to no problem"]);
    assert_says(&folder.run("show double"), &["did you mean `validator.py`?"]);
    folder.write(MANIFEST, "version = 1\n[[cases]]\nname = 'secret/small'\nargs = [10]\n");
    assert_says(&folder.run("generate").success(), &["every answer is empty"]);
}

#[test]
fn only_current_cases_and_a_passing_reference_are_exported() {
    let folder = generated();
    folder.write("cases/double/secret/seeded.ans", "0\n");
    assert_says(
        &folder.run("export double --out q").code(2),
        &["secret/seeded is edited", "--keep"],
    );
    assert_says(&folder.run("verify").code(1), &["--restore"]);
    folder.run("generate --keep").success();
    assert_says(&folder.run("export double --out q").code(2), &["solution.c gets WA"]);
    assert!(!folder.join("q").exists());
}

#[test]
fn an_edit_is_refused_and_can_be_restored_either_way() {
    let path = "cases/double/secret/seeded.ans";
    let folder = generated();
    folder.write(path, "0\n");
    assert_eq!(flaws(&folder), ["secret/seeded edited"]);
    let before = tree(&folder);
    assert_says(&folder.run("generate").code(2), &[path, "edited by hand", "--restore", "--keep"]);
    assert_eq!(tree(&folder), before);

    assert_eq!(generate(&folder, "--restore")["restored"], json!(["secret/seeded.ans"]));
    assert_eq!(tree(&folder), tree(&generated()));
    fs::remove_file(folder.join(path)).unwrap();
    generate(&folder, "");
    assert_eq!(tree(&folder), tree(&generated()));
}

#[test]
fn kept_edits_survive_regeneration() {
    let folder = generated();
    let long = "0\n".repeat(100);
    folder.write("cases/double/secret/small.in", "50\n");
    folder.write("cases/double/secret/seeded.ans", &long);
    folder.write(MANIFEST, folder.read(MANIFEST).replace('\n', "\r\n"));
    assert_eq!(
        generate(&folder, "--keep")["kept"],
        json!(["secret/small.in", "secret/seeded.ans"])
    );
    assert_eq!(folder.read("cases/double/secret/small.ans"), "100\n");
    assert_eq!(folder.read("problems/double/inputs/seeded.ans"), long);
    let manifest = folder.read(MANIFEST);
    assert!(manifest.contains("# the seed modulo") && !manifest.replace("\r\n", "").contains('\n'));

    let kept = tree(&folder);
    fs::remove_dir_all(folder.join("cases")).unwrap();
    generate(&folder, "");
    assert_eq!(tree(&folder), kept);
}

#[test]
fn an_invalid_edit_cannot_be_kept() {
    let folder = generated();
    folder.write("cases/double/secret/small.in", "1\n".repeat(100));
    let before = tree(&folder);
    assert_says(&folder.run("generate --keep").code(2), &["secret/small is not valid"]);
    assert_eq!(tree(&folder), before);
}

#[test]
fn without_a_lock_matching_files_are_adopted_and_others_left_alone() {
    let folder = generated();
    fs::remove_file(folder.join("cases/double/cases.lock")).unwrap();
    folder.write("cases/double/sample/1.in", "22\n");
    assert_says(&folder.run("generate").code(2), &["1.in", "did not make this file"]);
    folder.write("cases/double/sample/1.in", "21\n");
    assert_eq!(generate(&folder, "")["written"], json!([]));
    assert_eq!(tree(&folder), tree(&generated()));
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let folder = fresh();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| folder.run("generate").success());
        }
    });
    assert_eq!(tree(&folder), tree(&generated()));
}
