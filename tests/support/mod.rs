//! What the command-line tests share.

#![allow(dead_code, reason = "each test crate uses its own part of this module")]

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

/// A path inside the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The binary, run in the repository. Tests share one build cache, so each source compiles once.
pub fn kibitzer() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
    command
        .current_dir(repository(""))
        .env("KIBITZER_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .env("NO_COLOR", "1");
    command
}

/// Whether `program` is installed. If not, the test is to skip.
pub fn installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(program).is_file());
    if !found {
        skip(&format!("`{program}` is not installed"));
    }
    found
}

/// Says why part of a test is left out, or fails when `CI` is set.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "in CI, nothing may be skipped: {reason}");
    // Written past the test harness's capture, so that a skip is never silent.
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {reason}\n").as_bytes())
        .unwrap();
}

/// Waits for something that another process brings about.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let mut polls = 0;
    while !holds() {
        polls += 1;
        assert!(polls < 4000, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// How many living processes have given themselves this name.
pub fn processes_named(name: &str) -> usize {
    let stats = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|entry| fs::read_to_string(entry.path().join("stat")));
    stats.filter(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z ")).count()
}

pub fn stdout(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}

pub fn stderr(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
}

/// The one document that `--json` printed.
pub fn json(assert: &Assert) -> serde_json::Value {
    serde_json::from_slice(&assert.get_output().stdout)
        .unwrap_or_else(|error| panic!("{error}\n{}\n{}", stdout(assert), stderr(assert)))
}

/// A throwaway folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn join(&self, path: &str) -> PathBuf {
        self.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces `old`, which must be there, with `new` in a file.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not contain {old:?}");
        self.write(path, text.replace(old, new))
    }

    /// Copies a file or folder of the repository to `to`.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        let from = repository(from);
        for entry in walkdir::WalkDir::new(&from) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let below = entry.path().strip_prefix(&from).unwrap();
                let target: PathBuf =
                    Path::new(to).components().chain(below.components()).collect();
                self.write(target.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// The binary, run in this folder with these space-separated arguments.
    pub fn run(&self, arguments: &str) -> Assert {
        self.kibitzer().args(arguments.split_whitespace()).assert()
    }

    pub fn kibitzer(&self) -> Command {
        let mut command = kibitzer();
        command.current_dir(self.path());
        command
    }
}

/// Holds a JSON document against a frozen one of `tests/frozen/`: every key of that must still be
/// there, with a value of the same type.
#[track_caller]
pub fn assert_same_shape(frozen: &str, today: &serde_json::Value) {
    use serde_json::Value;
    fn missing(frozen: &Value, today: &Value) -> Option<String> {
        match (frozen, today) {
            (Value::Object(frozen), Value::Object(today)) => {
                frozen.iter().find_map(|(key, old)| {
                    today
                        .get(key)
                        .map_or(Some(String::new()), |new| missing(old, new))
                        .map(|path| format!(".{key}{path}"))
                })
            }
            (Value::Array(frozen), Value::Array(today)) => frozen.iter().find_map(|old| {
                let gaps: Option<Vec<_>> = today.iter().map(|new| missing(old, new)).collect();
                gaps.map(|gaps| format!("[]{}", gaps.first().map_or("", String::as_str)))
            }),
            (Value::Null, _) | (_, Value::Null) => None,
            _ => {
                (std::mem::discriminant(frozen) != std::mem::discriminant(today)).then(String::new)
            }
        }
    }
    let text = fs::read_to_string(repository("tests/frozen").join(frozen)).unwrap();
    let gap = missing(&serde_json::from_str(&text).unwrap(), today);
    assert_eq!(gap, None, "a key of {frozen} is gone or has another type: {today:#}");
}
