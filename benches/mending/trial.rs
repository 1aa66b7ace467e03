//! Explaining one program, and checking what is said through the command line alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::located::is_near_fix;

const MOST_LINES: usize = 5;
/// On a right program the search for a failing input goes on for as long as it may.
const BRIEF: &str = "3s";

pub struct Set {
    root: PathBuf,
    /// Shared by the set's programs, as it is by a class's: a problem's own are built only once.
    cache: TempDir,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    pub program: PathBuf,
    pub line: Option<usize>,
    /// `None` without the author's fix.
    pub is_located: Option<bool>,
    pub is_offered: bool,
    pub is_mended: bool,
    pub judge_seconds: f64,
    pub explain_seconds: f64,
    pub findings: Vec<Value>,
}

impl Outcome {
    /// Whether it finds fault without saying that the input may not be allowed.
    pub fn accuses(&self) -> bool {
        let mut messages = self.findings.iter().filter_map(|finding| finding["message"].as_str());
        messages.any(|message| !message.starts_with("If this input is allowed"))
    }
}

impl Set {
    pub fn new(root: &Path) -> Self {
        Self { root: root.canonicalize().unwrap(), cache: TempDir::new().unwrap() }
    }

    /// Whether it exited with 0, what it printed, and how long it took.
    fn kibitzer(&self, words: &[&str], program: &Path) -> (bool, Value, f64) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
        command.args(words).arg(program.canonicalize().unwrap()).arg("--json");
        let start = Instant::now();
        let run = command
            .current_dir(&self.root)
            .env("KIBITZER_CACHE_DIR", self.cache.path())
            .output()
            .unwrap();
        (
            run.status.success(),
            serde_json::from_slice(&run.stdout).unwrap_or_default(),
            start.elapsed().as_secs_f64(),
        )
    }

    /// `None` unless the program's verdict is the one that its folder claims.
    fn explained(&self, problem: &str, program: &Path, is_right: bool) -> Option<Outcome> {
        // The comment makes it another program, so that `explain` finds nothing in the cache.
        let folder = TempDir::new().unwrap();
        let copy = folder.path().join(program.file_name()?);
        let comment = if is_python(program) { "\n# again\n" } else { "\n/* again */\n" };
        fs::write(&copy, [fs::read(program).unwrap(), comment.into()].concat()).unwrap();
        let (passes, _, judge_seconds) = self.kibitzer(&["judge", problem], &copy);
        if passes != is_right {
            return None;
        }
        let budget: &[&str] = if is_right { &["--budget", BRIEF] } else { &[] };
        let (_, report, explain_seconds) =
            self.kibitzer(&[&["explain", problem], budget].concat(), program);
        let findings = report["findings"].as_array().cloned().unwrap_or_default();
        let line = findings.first().and_then(|it| it["line"].as_u64()).map(|line| line as usize);
        Some(Outcome {
            program: program.to_owned(),
            line,
            judge_seconds,
            explain_seconds,
            findings,
            ..Outcome::default()
        })
    }

    pub fn right(&self, problem: &str, program: &Path) -> Option<Outcome> {
        self.explained(problem, program, true)
    }

    pub fn wrong(&self, problem: &str, program: &Path) -> Option<Outcome> {
        let mut outcome = self.explained(problem, program, false)?;
        let text =
            |path: &Path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let fixed =
            text(&program.parent()?.with_file_name("fixed").join(program.file_name()?)).ok();
        let is_near = |fixed: &str, line| {
            is_near_fix(line, &text(program).unwrap(), fixed, is_python(program))
        };
        outcome.is_located =
            fixed.map(|fixed| outcome.line.is_some_and(|line| is_near(&fixed, line)));
        let patches: Vec<_> =
            outcome.findings.iter().filter_map(|it| it["mend"]["patch"].as_str()).collect();
        outcome.is_offered = !patches.is_empty();
        outcome.is_mended = outcome.is_offered && self.mends(problem, program, &patches);
        Some(outcome)
    }

    /// The result has to pass the cases, and inputs from a seed that the search did not have.
    fn mends(&self, problem: &str, program: &Path, patches: &[&str]) -> bool {
        let folder = TempDir::new().unwrap();
        let copy = folder.path().join(program.file_name().unwrap());
        fs::copy(program, &copy).unwrap();
        let applies = |patch: &&str| {
            fs::write(folder.path().join("mend.patch"), patch).unwrap();
            let git =
                Command::new("git").args(["apply", "mend.patch"]).current_dir(&folder).output();
            git.unwrap().status.success()
        };
        patches.iter().map(|patch| lines_changed(patch)).sum::<usize>() <= MOST_LINES
            && patches.iter().all(applies)
            && self.kibitzer(&["judge", problem], &copy).0
            && self.kibitzer(&["explain", problem, "--seed", "7919", "--budget", BRIEF], &copy).0
    }
}

fn is_python(program: &Path) -> bool {
    program.extension().is_some_and(|it| it == "py")
}

/// A line that is replaced counts once.
fn lines_changed(patch: &str) -> usize {
    let lines: Vec<_> = patch.lines().skip(2).collect();
    let runs = lines.split(|line| line.starts_with([' ', '@']));
    let count = |run: &[&str], sign| run.iter().filter(|line| line.starts_with(sign)).count();
    runs.map(|run| count(run, '-').max(count(run, '+'))).sum()
}
