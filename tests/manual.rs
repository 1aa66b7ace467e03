//! The README, the guides and `--help` say what the binary does.

mod support;

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use regex::Regex;
use support::{Folder, installed, kibitzer, repository, stdout};

/// A fenced block of a page.
struct Block {
    language: String,
    /// The file that the paragraph before it names, if that is only a path in backticks and a colon.
    file: Option<String>,
    text: String,
}

fn all_blocks(page: &str) -> Vec<Block> {
    let text = fs::read_to_string(repository(page)).unwrap();
    let block = Regex::new(r"(?ms)^(?:`([^`\s]+)`:\n\n)?```(\w*)\n(.*?)^```").unwrap();
    let read = |found: regex::Captures| Block {
        language: found[2].into(),
        file: found.get(1).map(|path| path.as_str().into()),
        text: found[3].into(),
    };
    block.captures_iter(&text).map(read).collect()
}

/// The lines of a page's fenced blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let wanted = all_blocks(page).into_iter().filter(|block| block.language == language);
    wanted.flat_map(|block| block.text.lines().map(str::to_owned).collect::<Vec<_>>()).collect()
}

/// Runs a shell command with the binary on `PATH`. `judge` and `explain` are to find a wrong
/// program and all else is to succeed, unless the command ends in `# exits N`.
fn run(command: &str, folder: &Path) -> String {
    let binary = Path::new(env!("CARGO_BIN_EXE_kibitzer"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(folder).env("PATH", path);
    shell.envs(kibitzer().get_envs().filter_map(|(name, value)| Some((name, value?))));
    let shows_a_wrong_program = command.contains(" judge ") || command.contains(" explain ");
    let stated = command.split_once("# exits ").map(|(_, status)| status.parse().unwrap());
    let printed = stdout(&shell.assert().code(stated.unwrap_or(i32::from(shows_a_wrong_program))));
    for line in printed.lines().filter(|line| !line.contains(folder.to_str().unwrap())) {
        let is_one_word = line.trim().trim_end_matches(" \\").split(' ').count() == 1;
        assert!(
            line.chars().count() <= 80 || is_one_word,
            "`{command}` printed a long line: {line}"
        );
    }
    printed
}

/// Writes the files that a page shows and runs its `$` lines, in order, and looks for the lines
/// shown below each command.
fn follow(page: &str, start: &Path) {
    let (mut folder, mut printed) = (start.to_owned(), String::new());
    assert!(!blocks(page, "console").is_empty());
    for Block { language, file, text } in all_blocks(page) {
        if let Some(path) = file.map(|file| folder.join(file)) {
            assert!(start != repository(""), "{page} would write into the repository");
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &text).unwrap();
        }
        for line in text.lines().filter(|_| language == "console") {
            if let Some(inner) = line.strip_prefix("$ cd ") {
                folder.push(inner);
            } else if let Some(command) = line.strip_prefix("$ ") {
                printed = run(command, &folder);
            } else if line.trim() != "…" {
                let found = printed.split_once(line).map(|(_, rest)| rest.to_owned());
                printed = found
                    .unwrap_or_else(|| panic!("{page} shows\n{line}\nbut the rest is\n{printed}"));
            }
        }
    }
}

#[test]
fn the_readme_shows_real_output_and_a_command_that_judges() {
    if installed("g++") {
        follow("README.md", &repository(""));
        let [judge, test] = &blocks("README.md", "sh")[..] else { panic!("two commands") };
        assert!(
            run(&judge.replace("cargo run --release --", "kibitzer"), &repository(""))
                .contains(" AC, ")
        );
        assert!(
            fs::read_to_string(repository(".ci/run")).unwrap().lines().any(|line| line == test)
        );
    }
}

#[test]
fn the_students_guide_works() {
    if installed("g++") {
        follow("docs/guide-student.md", Folder::new().path());
    }
}

#[test]
fn the_teachers_guide_works() {
    if installed("g++") && installed("javac") {
        follow("docs/guide-teacher.md", Folder::new().path());
    }
}

#[test]
fn the_setters_guide_works() {
    if installed("g++") {
        follow("docs/guide-setter.md", Folder::new().path());
    }
}

#[test]
fn every_command_has_an_example_a_completion_and_help_that_fits() {
    let overview = stdout(&kibitzer().arg("--help").assert().success());
    let script = stdout(&kibitzer().args(["completions", "bash"]).assert().success());
    let listed = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let commands: Vec<_> =
        listed.captures_iter(&overview).map(|found| found[1].to_owned()).collect();
    assert_eq!(commands.len(), if cfg!(feature = "server") { 20 } else { 16 });
    for command in commands.iter().filter(|command| *command != "help") {
        let help = stdout(&kibitzer().args([command, "--help"]).assert().success());
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("kibitzer {command}")), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
        assert!(script.contains(&format!("kibitzer,{command})")), "{command}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]+)(#[^)]*)?\)").unwrap();
    let pages = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .chain([repository("README.md")])
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
    {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(
                page.parent().unwrap().join(&found[1]).exists(),
                "{}: {}",
                page.display(),
                &found[1]
            );
        }
    }
}
