//! Partial credit: a tree of groups whose leaves are cases.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use globset::GlobSet;
use serde::Serialize;

use super::ProgramFile;

/// Cases and subgroups that are scored together.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// Results leave out a group with no name, such as a root that only adds up the others.
    pub name: String,
    /// The most that it can earn, if that is bounded.
    pub max_points: Option<f64>,
    pub aggregation: Aggregation,
    /// Groups that must be accepted for this one to earn anything.
    pub requires: Vec<String>,
    pub members: Vec<Member>,
    /// Only legacy Kattis packages have this.
    pub grading: Option<Grading>,
}

impl Group {
    /// A group that is unbounded and requires no other.
    pub fn new(name: impl Into<String>, aggregation: Aggregation, members: Vec<Member>) -> Self {
        let name = name.into();
        Self { name, max_points: None, aggregation, requires: Vec::new(), members, grading: None }
    }

    /// Its own cases, each with what it is worth.
    pub fn cases(&self) -> impl Iterator<Item = (&str, f64)> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { name, points } => Some((name.as_str(), *points)),
            Member::Group(_) => None,
        })
    }

    /// The cases at any depth.
    pub fn case_names(&self) -> HashSet<&str> {
        self.descendants().into_iter().flat_map(Self::cases).map(|(name, _)| name).collect()
    }

    /// The cases at any depth that earn points one by one, each with the most that a group gives it.
    pub fn single_worths(&self) -> HashMap<&str, f64> {
        let groups = self.descendants().into_iter();
        let singly = groups.filter(|group| group.aggregation != Aggregation::AllOrNothing);
        let mut worths = HashMap::new();
        for (name, points) in singly.flat_map(Self::cases) {
            worths
                .entry(name)
                .and_modify(|most: &mut f64| *most = most.max(points))
                .or_insert(points);
        }
        worths
    }

    /// The groups below this one that `group` requires, directly or through others.
    pub fn required_by(&self, group: &Self) -> Vec<&Self> {
        let mut others = if group.requires.is_empty() { Vec::new() } else { self.descendants() };
        let mut names: Vec<_> = group.requires.iter().collect();
        let mut required = Vec::new();
        while let Some(name) = names.pop() {
            for found in others.extract_if(.., |other| other.name == *name) {
                names.extend(&found.requires);
                required.push(found);
            }
        }
        required
    }

    /// This group and all below it, each before its members.
    pub fn descendants(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Case { .. } => Vec::new(),
            Member::Group(group) => group.descendants(),
        });
        std::iter::once(self).chain(below).collect()
    }
}

/// What a group of `problem.toml` asks of its cases' inputs, beyond the problem's own constraints.
#[derive(Clone, Debug)]
pub(crate) struct Subtask {
    /// The group's name.
    pub name: String,
    /// Matches the names of its cases.
    pub cases: GlobSet,
    pub grammar: Option<PathBuf>,
    /// The validators are run once more, with these arguments.
    pub validator_args: Option<Vec<String>>,
}

impl Subtask {
    pub fn is_constrained(&self) -> bool {
        self.grammar.is_some() || self.validator_args.is_some()
    }
}

/// A part of a group.
#[derive(Clone, Debug)]
pub(crate) enum Member {
    /// A case's name, and what it earns when accepted.
    Case {
        name: String,
        points: f64,
    },
    Group(Box<Group>),
}

impl From<Group> for Member {
    fn from(group: Group) -> Self {
        Self::Group(Box::new(group))
    }
}

impl Member {
    pub fn max_points(&self) -> Option<f64> {
        match self {
            Self::Case { points, .. } => Some(*points),
            Self::Group(group) => group.max_points,
        }
    }
}

/// How the members' points become the group's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Aggregation {
    /// `max_points` if every member is accepted, else nothing.
    AllOrNothing,
    Sum,
    Mean,
    Min,
    Max,
}

impl Aggregation {
    /// The members' points combined; `None` if there are none, or if they do not matter.
    pub fn of(self, points: &[f64]) -> Option<f64> {
        let combine = |with: fn(f64, f64) -> f64| points.iter().copied().reduce(with);
        match self {
            Self::AllOrNothing => None,
            Self::Sum => combine(|a, b| a + b),
            Self::Mean => Self::Sum.of(points).map(|sum| sum / points.len() as f64),
            Self::Min => combine(f64::min),
            Self::Max => combine(f64::max),
        }
    }
}

/// The rules of a group whose verdict is more than that of its first failing case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grading {
    pub verdict: VerdictRule,
    /// Whether one accepted member is enough.
    pub accept_if_any: bool,
    /// Whether members after the first rejected one are left out.
    pub stop_on_reject: bool,
    /// Whether only the last member counts, which at the root is `secret`.
    pub ignore_sample: bool,
    /// What a rejected case earns.
    pub reject_points: f64,
    /// Decides in place of `verdict`, `accept_if_any`, `ignore_sample` and the aggregation.
    pub grader: Option<Grader>,
}

impl Grading {
    /// The members, or their grades, that go into the group's.
    pub fn counted<'a, T>(&self, members: &'a [T]) -> &'a [T] {
        &members[if self.ignore_sample { members.len().saturating_sub(1) } else { 0 }..]
    }
}

/// How the members' verdicts become the group's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// A program that reads the members' verdicts and points, and prints the group's.
#[derive(Clone, Debug)]
pub(crate) struct Grader {
    pub program: ProgramFile,
    pub args: Vec<String>,
}
