//! `[[groups]]`: points for sets of cases.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, suggest};
use super::recipe::Argument;
use crate::base::{Error, Result, text};
use crate::problem::{Aggregation, Case, Group, Member, Problem, Subtask};

/// One group, as it is written.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[groups]] table")]
pub(super) struct GroupTable {
    name: Spanned<String>,
    points: Spanned<f64>,
    cases: Vec<Spanned<String>>,
    #[serde(default)]
    requires: Vec<Spanned<String>>,
    #[serde(default)]
    scoring: Scoring,
    grammar: Option<Spanned<String>>,
    validator_args: Option<Spanned<Vec<Argument>>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scoring {
    #[default]
    All,
    Each,
}

const MAX_POINTS: f64 = 1e9;
const PATTERN_FIX: &str = "match whole names, like `secret/small-*`";

/// Finds the mistakes that show without the cases.
pub(super) fn check(groups: &[GroupTable], document: &Document) -> Result<()> {
    let mut earlier = Vec::new();
    for group in groups {
        group.check(&earlier, document)?;
        earlier.push(group.name.get_ref().as_str());
    }
    match groups.first() {
        Some(first) if total(groups) == 0.0 => Err(document
            .error_at(&first.points, "the groups have no points at all")
            .fix("give at least one group some points")),
        _ => Ok(()),
    }
}

/// The tree of groups over `cases`.
pub(super) fn build(
    groups: &[GroupTable],
    document: &Document,
    cases: &[Case],
) -> Result<Option<Group>> {
    if groups.is_empty() {
        return Ok(None);
    }
    let all: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
    let member = |table: &GroupTable| Ok(table.group(&table.select(&all, document)?).into());
    let members = groups.iter().map(member).collect::<Result<_>>()?;
    let max_points = Some(total(groups));
    Ok(Some(Group { max_points, ..Group::new("", Aggregation::Sum, members) }))
}

/// The groups with their constraints, which are known before the cases are.
pub(super) fn subtasks(
    groups: &[GroupTable],
    document: &Document,
    problem: &Problem,
) -> Result<Vec<Subtask>> {
    groups.iter().map(|group| group.subtask(problem, document)).collect()
}

/// The files that the groups name as their grammars.
pub(super) fn grammars(groups: &[GroupTable], root: &Path) -> Vec<PathBuf> {
    let names = groups.iter().filter_map(|group| group.grammar.as_ref());
    names.map(|name| root.join(name.get_ref())).collect()
}

/// Makes sure that each pattern of each group matches one of these cases.
pub(super) fn check_patterns(
    groups: &[GroupTable],
    document: &Document,
    cases: &[&str],
) -> Result<()> {
    groups.iter().try_for_each(|group| group.select(cases, document).map(drop))
}

fn matcher(patterns: &[Spanned<String>], document: &Document) -> Result<GlobSet> {
    let glob = |pattern: &Spanned<String>| {
        Glob::new(pattern.get_ref())
            .map_err(|bad| document.error_at(pattern, bad.kind()).fix(PATTERN_FIX))
    };
    let globs = patterns.iter().map(glob).collect::<Result<Vec<_>>>()?;
    GlobSet::new(globs).map_err(|bad| Error::problem(bad).in_file(&document.path).fix(PATTERN_FIX))
}

fn total(groups: &[GroupTable]) -> f64 {
    groups.iter().map(|group| group.points.get_ref()).sum()
}

impl GroupTable {
    fn check(&self, earlier: &[&str], document: &Document) -> Result<()> {
        let name = self.name.get_ref();
        let unknown = self.requires.iter().find(|other| !earlier.contains(&&**other.get_ref()));
        Err(if name.is_empty() || earlier.contains(&name.as_str()) {
            document.error_at(&self.name, "a group needs a name of its own").fix("rename it")
        } else if !(0.0..=MAX_POINTS).contains(self.points.get_ref()) {
            document
                .error_at(&self.points, "these points are out of range")
                .fix(format!("give a number from 0 to {}", text::thousands(MAX_POINTS)))
        } else if self.cases.is_empty() {
            document
                .error_at(&self.name, format!("the group `{name}` has no cases"))
                .fix("list some, like `cases = [\"secret/*\"]`")
        } else if let Some(other) = unknown {
            // Looking only upwards is what rules out a cycle.
            let cause = format!("no group above this one is named `{}`", other.get_ref());
            document.error_at(other, cause).fix(match earlier {
                [] => "list a group before those that require it".into(),
                _ => suggest(other.get_ref(), earlier),
            })
        } else {
            return Ok(());
        })
    }

    fn subtask(&self, problem: &Problem, document: &Document) -> Result<Subtask> {
        let grammar = self.grammar.as_ref().map(|name| {
            let path = problem.root.join(name.get_ref().replace('\\', "/"));
            if !path.is_file() {
                let cause = format!("there is no `{}` in the problem's folder", name.get_ref());
                return Err(document.error_at(name, cause).fix("add it, or correct its path"));
            }
            super::inside(&problem.root, path)
        });
        if let Some(args) = self.validator_args.as_ref().filter(|_| problem.validators.is_empty()) {
            let error = document.error_at(args, "the problem has no validator to take these");
            return Err(error.fix("add one, named like validator.py, or give a `grammar`"));
        }
        let args = self.validator_args.as_ref().map(|args| args.get_ref().iter().cloned());
        Ok(Subtask {
            name: self.name.get_ref().clone(),
            cases: matcher(&self.cases, document)?,
            grammar: grammar.transpose()?,
            validator_args: args.map(|args| args.map(String::from).collect()),
        })
    }

    /// The names of its cases, in case order.
    fn select<'a>(&self, cases: &[&'a str], document: &Document) -> Result<Vec<&'a str>> {
        for pattern in &self.cases {
            let alone = matcher(std::slice::from_ref(pattern), document)?;
            if !cases.iter().any(|name| alone.is_match(name)) {
                let cause = format!("`{}` matches no case", pattern.get_ref());
                return Err(document.error_at(pattern, cause).fix(PATTERN_FIX));
            }
        }
        let all = matcher(&self.cases, document)?;
        Ok(cases.iter().copied().filter(|name| all.is_match(name)).collect())
    }

    fn group(&self, cases: &[&str]) -> Group {
        let points = *self.points.get_ref();
        let share = points / cases.len() as f64;
        let members = cases.iter().map(|&name| Member::Case { name: name.into(), points: share });
        let aggregation = match self.scoring {
            Scoring::All => Aggregation::AllOrNothing,
            Scoring::Each => Aggregation::Sum,
        };
        Group {
            max_points: Some(points),
            requires: self.requires.iter().map(|other| other.get_ref().clone()).collect(),
            ..Group::new(self.name.get_ref(), aggregation, members.collect())
        }
    }
}
