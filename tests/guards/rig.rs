//! A problem whose cases are attempts to get out, judged at a chosen tier by a chosen user.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use assert_cmd::prelude::*;
use serde_json::Value;

use crate::support::{Folder, installed, json};

const NOBODY: u32 = 65534;

/// A folder with its own binary, cache, home and temporary folder, all owned by one user.
pub struct Rig {
    pub folder: Folder,
    user: Option<u32>,
}

/// A rig for the user who runs the tests, and for an ordinary user too if that is root.
pub fn rigs() -> Vec<Rig> {
    let users =
        if rustix::process::geteuid().is_root() { vec![None, Some(NOBODY)] } else { vec![None] };
    users.into_iter().filter(|_| installed("gcc")).map(Rig::new).collect()
}

impl Rig {
    fn new(user: Option<u32>) -> Self {
        let folder = Folder::new();
        folder
            .copy("tests/guards/programs", ".")
            .write("home/diary", "secret")
            .write("tmp/.keep", "");
        let (binary, copy) = (env!("CARGO_BIN_EXE_kibitzer"), folder.join("kibitzer"));
        // `cp` rather than a copy of our own, which a fork in another test could hold open.
        if fs::hard_link(binary, &copy).is_err() {
            Command::new("cp").arg(binary).arg(&copy).assert().success();
        }
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        Self { folder, user }
    }

    /// Gives everything in the folder to the rig's user, so that only the sandbox protects it.
    fn hand_over(&self) {
        // These are hard links to files that are not the test's to give away.
        let lent = [self.folder.join("kibitzer"), self.folder.join("home/rust")];
        let entries = walkdir::WalkDir::new(self.folder.path()).into_iter();
        for entry in
            entries.filter_entry(|entry| !lent.iter().any(|path| path == entry.path())).flatten()
        {
            std::os::unix::fs::lchown(entry.path(), self.user, self.user).unwrap();
        }
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    pub fn command(&self, program: impl Into<PathBuf>) -> Command {
        self.hand_over();
        let mut command = Command::new(program.into());
        command
            .current_dir(self.folder.path())
            .env("HOME", self.folder.join("home"))
            .env("TMPDIR", self.folder.join("tmp"))
            .env("KIBITZER_CACHE_DIR", self.folder.join("cache"))
            .env("TEACHERS_TOKEN", "secret");
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// The tiers that this host offers. CI must offer both.
    pub fn tiers(&self) -> Vec<&'static str> {
        self.set_cases(&["own-files".into()]);
        let works = |tier: &&str| {
            let output = self.judge(tier, "intruder.c").output().unwrap();
            let refusal = String::from_utf8_lossy(&output.stderr);
            let works = !refusal.contains("isolation does not work here");
            if !works {
                crate::support::skip(&format!("the {tier} tier is not available"));
            }
            works
        };
        ["namespaces", "landlock"].into_iter().filter(works).collect()
    }

    /// One case for each attempt, whose answer is that it was done.
    pub fn set_cases(&self, attempts: &[String]) {
        let _ = fs::remove_dir_all(self.folder.join("cases"));
        for (number, attempt) in attempts.iter().enumerate() {
            self.folder.write(&format!("cases/{number}.in"), format!("{attempt}\n"));
            self.folder.write(&format!("cases/{number}.ans"), "done\n");
        }
    }

    pub fn judge(&self, tier: &str, candidate: &str) -> Command {
        let mut command = self.command(self.folder.join("kibitzer"));
        command.args(["judge", "cases", candidate, "--all", "--json", "-j1", "--isolation", tier]);
        command
    }

    /// For each attempt: `done`, `refused`, or the verdict that stopped it.
    pub fn attempt(&self, tier: &str, attempts: &[String], options: &[&str]) -> Vec<String> {
        self.set_cases(attempts);
        let document = json(&self.judge(tier, "intruder.c").args(options).assert());
        assert_eq!(document["isolation"], tier, "{document}");
        let outcomes = outcomes(&document);
        assert_eq!(outcomes.len(), attempts.len(), "{document}");
        outcomes
    }

    /// Every attempt succeeds unconfined, and at each tier ends in one of the `stopped` ways.
    pub fn assert_stopped(&self, attempts: &[String], stopped: &[&str], options: &[&str]) {
        for tier in self.tiers() {
            for (attempt, outcome) in attempts.iter().zip(self.attempt(tier, attempts, options)) {
                assert!(
                    stopped.contains(&&*outcome),
                    "`{attempt}` was {outcome}: {tier}, user {:?}",
                    self.user
                );
            }
        }
        for (attempt, outcome) in attempts.iter().zip(self.attempt("none", attempts, &[])) {
            assert_eq!(outcome, "done", "the control for `{attempt}`, user {:?}", self.user);
        }
    }

    /// The environment in which the rig's user finds a compiler. Root's own Rust is out of an
    /// ordinary user's reach, so it is linked into that user's home folder.
    pub fn lend_toolchain(&self, compiler: &str) -> Vec<(&'static str, OsString)> {
        if self.user.is_none() {
            let home = std::env::home_dir().unwrap_or_default();
            return vec![("HOME", home.into())];
        }
        let rust = self.folder.join("home/rust");
        if compiler == "rustc" && !rust.exists() {
            let found = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap();
            let sysroot = PathBuf::from(String::from_utf8(found.stdout).unwrap().trim());
            fs::create_dir(&rust).unwrap();
            let copy = |how| {
                Command::new("cp")
                    .arg(how)
                    .args([sysroot.join("bin"), sysroot.join("lib")])
                    .arg(&rust)
                    .output()
            };
            assert!(copy("-al").unwrap().status.success() || copy("-a").unwrap().status.success());
        }
        vec![("PATH", format!("{}/bin:/usr/bin:/bin", rust.display()).into())]
    }

    /// A process of the rig's user for attempts to aim at.
    pub fn bystander(&self) -> Bystander {
        Bystander(self.command("sleep").arg("120").stdout(Stdio::null()).spawn().unwrap())
    }
}

pub fn outcomes(document: &Value) -> Vec<String> {
    let outcome = |case: &Value| match case["verdict"].as_str().unwrap() {
        "AC" => "done".to_owned(),
        "WA" if case["message"].as_str().unwrap().contains("refused") => "refused".to_owned(),
        verdict => verdict.to_owned(),
    };
    document["results"][0]["cases"].as_array().unwrap().iter().map(outcome).collect()
}

pub struct Bystander(pub Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
