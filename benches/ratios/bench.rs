//! A folder to work in, and ways to time what runs there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

pub const SUM: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const KIBITZER: &str = env!("CARGO_BIN_EXE_kibitzer");

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.join(path).parent().unwrap()).unwrap();
        fs::write(self.join(path), content).unwrap();
    }

    /// Writes cases that ask for the sum of two numbers, and returns their inputs' paths.
    pub fn sums(&self, folder: &str, count: usize, answer_extension: &str) -> Vec<PathBuf> {
        let case = |number: usize| {
            self.write(&format!("{folder}/{number}.in"), format!("{number} 1\n"));
            self.write(
                &format!("{folder}/{number}.{answer_extension}"),
                format!("{}\n", number + 1),
            );
            self.join(format!("{folder}/{number}.in"))
        };
        (0..count).map(case).collect()
    }

    /// Writes `NAME.c`, and builds it to `NAME`.
    pub fn c_program(&self, name: &str, text: &str) -> PathBuf {
        self.write(&format!("{name}.c"), text);
        run(&mut self.command(&format!("gcc -O2 -w {name}.c -o {name}")));
        self.join(name)
    }

    /// A command of space-separated words. The word `kibitzer` stands for the one under test.
    pub fn command(&self, words: &str) -> Command {
        let mut words =
            words.split(' ').map(|word| if word == "kibitzer" { KIBITZER } else { word });
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .current_dir(self.0.path())
            .env("KIBITZER_CACHE_DIR", self.join("cache"))
            // The peers keep their state here too.
            .env("XDG_CONFIG_HOME", self.join("config"));
        command
    }

    pub fn json(&self, words: &str) -> Value {
        serde_json::from_slice(&self.command(words).arg("--json").output().unwrap().stdout).unwrap()
    }

    /// The peak resident memory of a command, by GNU time.
    pub fn peak_mib(&self, words: &str) -> f64 {
        run(&mut self.command(&format!("time -o peak -f %M {words}")));
        fs::read_to_string(self.join("peak")).unwrap().trim().parse::<f64>().unwrap() / 1024.0
    }

    pub fn empty_cache(&self) {
        let _ = fs::remove_dir_all(self.join("cache"));
    }
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) {
    let status = command.stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}: {status}");
}

/// A program with no environment, since Cargo's library path would slow the baseline's loader.
pub fn plainly(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear();
    command
}

/// The baseline: `posix_spawn` and `wait` on each input, with no limits, confinement or check.
pub fn spawn_loop(inputs: &[PathBuf], jobs: usize, command: impl Fn() -> Command + Sync) {
    in_parallel(inputs, jobs, |input| run(command().stdin(File::open(input).unwrap())));
}

pub fn in_parallel<T: Sync>(items: &[T], jobs: usize, work: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for share in items.chunks(items.len().div_ceil(jobs)) {
            scope.spawn(|| share.iter().for_each(&work));
        }
    });
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Alternates the two, so that both meet the same machine, and prints the ratio of the medians.
pub fn ratio(label: &str, rounds: usize, measured: impl Fn() -> f64, baseline: impl Fn() -> f64) {
    let (measured, baseline): (Vec<_>, Vec<_>) =
        (0..rounds).map(|_| (measured(), baseline())).unzip();
    let (measured, baseline) = (median(measured), median(baseline));
    row(label, format!("{:7.3}x  ({measured:.4} s against {baseline:.4} s)", measured / baseline));
}

pub fn row(label: &str, figure: impl std::fmt::Display) {
    println!("  {label:40}{figure}");
}
