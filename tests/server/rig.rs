//! A course in a throwaway folder, and the real processes that serve it. The names are made up.

#![allow(dead_code, reason = "the benchmark uses only part of this module")]

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::http::{Reply, Request};
use crate::support::{Folder, eventually, json};

/// Each is in a place that no student may see: a secret case's name, its input, its answer, the
/// reference, and an assignment that has not opened.
pub const SECRETS: [&str; 6] =
    ["canary-case", "73915528", "73915537", "canary_reference", "Canary Exam", "Canary Problem"];

const PROBLEM: &str = r#"version = 1
title = "Sum of a List"

[[cases]]
name = "sample/1"
input = "3\n1 2 3\n"

[[cases]]
name = "secret/canary-case"
input = "2\n73915528 9\n"

[[cases]]
name = "secret/zero-last"
input = "3\n4 5 0\n"

[[cases]]
name = "secret/zero"
input = "1\n0\n"
"#;

const STATEMENT: &str = r"# Sum of a List

Given $n$ numbers $a_1, \dots, a_n$, print their sum:

$$S = \sum_{i=1}^{n} a_i$$

![Three numbers, and their sum](sum.svg)

## Input

The first line has $n$, where $1 \le n \le 100$. The second has the numbers, with $0 \le a_i \le 10^8$.

## Output

One line with $S$.
";

const PICTURE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="40">
<text x="10" y="27" font-size="20" font-family="sans-serif">1 + 2 + 3 = 6</text></svg>"#;

pub const RIGHT: &str = r#"#include <stdio.h>

int main(void) {
    int n;
    long long a[100], sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
    // Add them all up.
    for (int i = 0; i < n; i++) sum += a[i];
    printf("%lld\n", sum);
    return 0;
}
"#;

/// Leaves out the last number, on line 9, and so passes half of the cases.
pub fn skips_last() -> String {
    RIGHT.replace("i < n; i++) sum", "i < n - 1; i++) sum")
}

const COURSE: &str = r#"version = 1
title = "Programming 1"
roster = "roster.csv"
time_zone = "Europe/Lisbon"

[assignments.lab]
title = "Lab 2: loops"
problems = { sum = 1 }
score_by = "cases"
due = 2099-02-08T23:59:00
late_penalty_per_day = 10

[assignments.late]
title = "Lab 1: warming up"
problems = { sum = 1 }
due = 2020-01-01T12:00:00
closes = 2020-01-08T12:00:00
late_penalty_per_day = 10
hints = "verdict"

[assignments.exam]
title = "Canary Exam"
problems = { hidden = 1 }
opens = 2098-01-01T09:00:00
"#;

/// A workspace with the problem `sum` and no course.
pub fn workspace() -> Folder {
    let folder = Folder::new();
    add_problem(&folder, "sum", PROBLEM);
    folder
}

fn add_problem(folder: &Folder, name: &str, manifest: &str) {
    for (file, text) in [
        ("problem.toml", manifest),
        ("statement.md", STATEMENT),
        ("sum.svg", PICTURE),
        ("input.ctd", "INT(1, 100, n) NEWLINE\nREP(n, SPACE) INT(0, 100000000) END NEWLINE\n"),
        ("solution.c", &format!("// canary_reference\n{RIGHT}")),
    ] {
        folder.write(&format!("problems/{name}/{file}"), text);
    }
    folder.run(&format!("generate {name}")).success();
}

/// A course whose students are `ann`, `bob`, `cy`, and `more` others called `s0`, `s1` and so on.
pub fn course(more: usize) -> Folder {
    let folder = workspace();
    add_problem(&folder, "hidden", &PROBLEM.replace("Sum of a List", "Canary Problem"));
    let others = (0..more).map(|n| format!("s{n},Student {n},s{n}@example.edu\n"));
    let roster = "id,name,email\nann,Ann Almeida,ann@example.edu\nbob,Bob Okafor,bob@example.edu\n\
                  cy,Cy <b>Novak</b>,cy@example.edu\n";
    folder
        .write("course.toml", COURSE)
        .write("roster.csv", roster.to_owned() + &others.collect::<String>());
    folder
}

/// A process of ours, which is killed when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Process {
    /// Starts a command that keeps running, and gives the document that says it is ready.
    pub fn start(folder: &Folder, arguments: &str, cache: Option<&Path>) -> (Self, Value) {
        let log = File::options().create(true).append(true).open(folder.join("log")).unwrap();
        let shared_cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer"));
        command.args(arguments.split_whitespace()).arg("--json").current_dir(folder.path());
        command.env("KIBITZER_CACHE_DIR", cache.unwrap_or(&shared_cache));
        let mut process = Self(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let text: String = lines.map(Result::unwrap).take_while(|line| line != "}").collect();
        let ready = serde_json::from_str::<Value>(&(text + "}")).ok();
        let ready = ready.filter(|document| document.get("error").is_none());
        (process, ready.unwrap_or_else(|| panic!("`{arguments}` failed: {}", folder.read("log"))))
    }

    /// The judging process that this one has started, if it is running.
    pub fn child(&self) -> Option<rustix::process::Pid> {
        let is_ours = |pid: &i32| {
            let read = |name| fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default();
            read("status").contains(&format!("\nPPid:\t{}\n", self.0.id()))
                && read("cmdline").contains("\0--child\0")
        };
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.find(is_ours).and_then(rustix::process::Pid::from_raw)
    }
}

/// A running `kibitzer serve`, and each person's token.
pub struct Server {
    pub process: Process,
    pub port: u16,
    pub started: Value,
    pub tokens: HashMap<String, String>,
}

impl Server {
    /// Starts it, and invites everyone.
    pub fn start(folder: &Folder, options: &str) -> Self {
        let mut server = Self::start_with_cache(folder, options, None);
        server.invite(folder, "");
        server
    }

    pub fn start_with_cache(folder: &Folder, options: &str, cache: Option<&Path>) -> Self {
        let (process, started) =
            Process::start(folder, &format!("serve --listen 0 {options}"), cache);
        let port = started["listen"].as_str().unwrap().rsplit(':').next().unwrap().parse().unwrap();
        Self { process, port, started, tokens: HashMap::new() }
    }

    pub fn invite(&mut self, folder: &Folder, ids: &str) -> Value {
        let invited = json(&folder.run(&format!("invite --json {ids}")).success());
        for person in invited["people"].as_array().unwrap() {
            let [id, token] = ["id", "token"].map(|key| person[key].as_str().unwrap().to_owned());
            self.tokens.insert(id, token);
        }
        invited
    }

    /// Kills it with SIGKILL, and starts it again on the same data.
    pub fn kill_and_restart(self, folder: &Folder, options: &str) -> Self {
        drop(self.process);
        Self { tokens: self.tokens, ..Self::start_with_cache(folder, options, None) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// A request from `who`. Someone who was not invited sends no token.
    pub fn request(&self, who: &str, method: &str, path: &str) -> Request {
        let request = Request::new(self.port, method, path);
        match self.tokens.get(who) {
            Some(token) => request.header("Authorization", &format!("Bearer {token}")),
            None => request,
        }
    }

    pub fn get(&self, who: &str, path: &str) -> Reply {
        self.request(who, "GET", path).send()
    }

    pub fn submission(&self, who: &str, assignment: &str, program: &str) -> Request {
        self.request(who, "POST", "/api/submissions").json(&upload(assignment, program))
    }

    /// Hands in a C program for `sum` in `lab`, and gives its id.
    #[track_caller]
    pub fn submit(&self, who: &str, program: &str) -> String {
        id_of(self.submission(who, "lab", program).send())
    }

    /// The submission, once it has a result.
    #[track_caller]
    pub fn judged(&self, who: &str, id: &str) -> Value {
        let ask = |_| self.get(who, &format!("/api/submissions/{id}?wait=55")).expect(200).json();
        (0..4)
            .map(ask)
            .find(|submission| submission["state"] == "done")
            .expect("it is never judged")
    }

    /// The submission, once it has its explanation too.
    pub fn explained(&self, who: &str, id: &str) -> Value {
        self.get(who, &format!("/api/submissions/{id}/events")).expect(200);
        self.judged(who, id)
    }

    /// Each student's mark in an assignment, by id.
    pub fn marks(&self, assignment: &str) -> Value {
        scores(
            &self
                .get("teacher", &format!("/api/assignments/{assignment}/marks"))
                .expect(200)
                .json(),
        )
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("teacher", "/metrics").expect(200).text();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap().parse().unwrap()
    }

    pub fn await_workers(&self, count: usize) {
        eventually("the workers are counted", || self.metric("kibitzer_workers") == count as f64);
    }
}

pub fn upload(assignment: &str, program: &str) -> Value {
    json!({"assignment": assignment, "problem": "sum", "files": [{"name": "sum.c", "content": program}]})
}

#[track_caller]
pub fn id_of(reply: Reply) -> String {
    reply.expect(201).json()["id"].as_str().unwrap().to_owned()
}

/// From a document of `grade --json`.
pub fn scores(class: &Value) -> Value {
    let students = class["students"].as_array().unwrap().iter();
    let score = |one: &Value| (one["id"].as_str().unwrap().to_owned(), one["score"].clone());
    Value::Object(students.map(score).collect())
}

/// A `nats-server` of our own, on loopback.
pub struct Nats {
    pub process: Process,
    pub port: u16,
    _store: Folder,
}

impl Nats {
    /// With no `port` it takes a free one. Its store is always new and empty.
    pub fn start(port: Option<u16>, options: &[&str]) -> Self {
        let store = Folder::new();
        let port = port.map_or("-1".to_owned(), |port| port.to_string());
        let mut command = Command::new("nats-server");
        command
            .args(["-js", "-a", "127.0.0.1", "-p", &port, "-sd", ".", "-l", "log"])
            .args(options);
        let process = Process(command.current_dir(store.path()).spawn().unwrap());
        let log = || fs::read_to_string(store.join("log")).unwrap_or_default();
        eventually("NATS is ready", || log().contains("Server is ready"));
        let port = log()
            .lines()
            .find_map(|line| line.split_once("client connections on 127.0.0.1:")?.1.parse().ok());
        Self { process, port: port.unwrap(), _store: store }
    }

    pub fn option(&self) -> String {
        format!("--queue nats://127.0.0.1:{}", self.port)
    }
}

/// A `kibitzer worker` that has no workspace, and a cache of its own.
pub struct Worker {
    pub process: Process,
    pub home: Folder,
}

impl Worker {
    pub fn start(options: &str) -> Self {
        let home = Folder::new();
        let (process, _) =
            Process::start(&home, &format!("worker {options}"), Some(&home.join("cache")));
        Self { process, home }
    }
}
