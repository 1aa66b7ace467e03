//! Options that several commands share.

use std::path::PathBuf;

use clap::{ColorChoice, ValueEnum};

use crate::base::{ByteSize, Error, Isolation, Result, TimeSpan, closest};
use crate::problem::Problem;

/// What every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Shared {
    /// The folder with problems/ and cases/ [default: the nearest]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long, global = true)]
    pub json: bool,
    /// Programs to run at a time [default: one per CPU]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// How to confine programs
    #[arg(long, global = true, value_name = "TIER", default_value = "auto")]
    pub isolation: Tier,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Tier {
    Auto,
    Namespaces,
    Landlock,
    None,
}

impl Tier {
    pub fn wanted(self) -> Option<Isolation> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(Isolation::Namespaces),
            Self::Landlock => Some(Isolation::Landlock),
            Self::None => Some(Isolation::None),
        }
    }
}

impl Shared {
    /// The options that a suggested command must repeat to behave the same.
    pub fn words(&self) -> Vec<String> {
        let workspace = self.workspace.as_ref().map(|folder| folder.display());
        [option("--workspace", workspace), option("--isolation", self.isolation.wanted())].concat()
    }
}

fn option(name: &str, value: Option<impl ToString>) -> Vec<String> {
    value.into_iter().flat_map(|value| [name.to_owned(), value.to_string()]).collect()
}

/// Limits in place of the problem's.
#[derive(clap::Args)]
pub(super) struct LimitOptions {
    /// CPU time per case, such as 1s or 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<TimeSpan>,
    /// Memory per case, such as 64MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
}

impl LimitOptions {
    pub fn apply(&self, problem: &mut Problem) {
        if let Some(time) = self.time_limit {
            problem.set_time_limit(time);
        }
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
    }

    pub fn words(&self) -> Vec<String> {
        let words =
            [option("--time-limit", self.time_limit), option("--memory-limit", self.memory_limit)];
        words.concat().iter().map(|word| word.replace(' ', "")).collect()
    }
}

/// A choice among the problem's cases.
#[derive(clap::Args)]
pub(super) struct CaseOptions {
    /// Use only the cases that match, such as 'sample/*'; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
}

impl CaseOptions {
    pub fn is_narrowed(&self) -> bool {
        !self.only.is_empty()
    }

    /// A pattern also matches the cases below a folder, and a case by the last part of its name.
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let mut matchers = Vec::new();
        for pattern in &self.only {
            let glob = globset::Glob::new(pattern)
                .map_err(|error| Error::usage(format!("--only: {error}")))?;
            let matcher = glob.compile_matcher();
            let matches = move |name: &str| {
                let (folder, last) = name.rsplit_once('/').unwrap_or((name, name));
                [name, folder].iter().any(|part| matcher.is_match(part))
                    || !pattern.contains('/') && matcher.is_match(last)
            };
            let names = || problem.cases.iter().map(|case| case.name.as_str());
            if !names().any(&matches) {
                let like = closest(pattern, names()).or(names().next()).unwrap_or_default();
                return Err(Error::usage(format!(
                    "no case of {} matches `{pattern}`",
                    problem.name
                ))
                .fix(format!("cases are named like `{like}`")));
            }
            matchers.push(matches);
        }
        if self.is_narrowed() {
            problem.cases.retain(|case| matchers.iter().any(|matches| matches(&case.name)));
        }
        Ok(())
    }
}
