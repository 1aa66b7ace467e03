//! Groups as the 2025-09 version scores them: each shares out its `max_score`.

use super::data::Node;
use super::static_checks;
use super::yaml::Loose;
use crate::base::{Error, Result};
use crate::problem::{Aggregation, Award, Group, Member, Problem};

const SAMPLE: &str = "sample";
const SECRET: &str = "secret";

pub(super) fn apply(problem: &mut Problem, tree: &Node) -> Result<()> {
    let mut root = Group::new("", Aggregation::Sum, Vec::new());
    let mut builder = Builder { problem, earlier: vec![SAMPLE.to_owned()] };
    for folder in tree.folders() {
        let group = builder.group(folder)?;
        root.max_points = group.max_points;
        root.members.push(group.into());
    }
    problem.scoring = Some(root);
    Ok(())
}

struct Builder<'a> {
    problem: &'a mut Problem,
    /// The groups that the next one may require.
    earlier: Vec<String>,
}

impl Builder<'_> {
    fn group(&mut self, node: &Node) -> Result<Group> {
        let mut group = self.empty_group(node).map_err(|error| error.in_file(&node.file))?;
        let has_groups = node.name == SECRET && node.folders().any(|folder| folder.file.exists());
        let name = static_checks::name(node);
        let check = self.problem.static_checks.iter().find(|check| check.name == name);
        let for_source =
            check.map(|check| if let Award::UpTo(points) = check.award { points } else { 0.0 });
        group.members.extend(for_source.map(|points| Member::Case { name, points }));
        if !has_groups {
            require_fit(&group).map_err(|error| error.in_file(&node.file))?;
            group.members.extend(self.cases(node, &group, for_source.unwrap_or(0.0)));
        } else if node.folders().count() < node.children.len() {
            return Err(Error::problem("it has both groups and cases of its own")
                .in_file(self.problem.root.join("data").join(SECRET))
                .fix("move each case into a group"));
        } else {
            for folder in node.folders() {
                let member = self.group(folder)?;
                if member.max_points.is_none() && group.max_points.is_some() {
                    return Err(needs_maximum().in_file(&folder.file));
                }
                group.members.push(member.into());
            }
            require_fit(&group).map_err(|error| error.in_file(&node.file))?;
        }
        if group.name != SAMPLE {
            self.earlier.push(group.name.clone());
        }
        Ok(group)
    }

    fn empty_group(&self, node: &Node) -> Result<Group> {
        let keys = &node.keys;
        let words = |value: &Option<Loose>, in_drafts: &str| {
            let value = value.as_ref().or_else(|| keys.scoring.as_ref()?.get(in_drafts));
            value.map(Loose::words).unwrap_or_default()
        };
        let aggregation = match &*words(&keys.score_aggregation, "aggregation").join(" ") {
            "" if node.name == SECRET => Aggregation::Sum,
            "" | "pass-fail" => Aggregation::AllOrNothing,
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            other => {
                return Err(Error::problem(format!("`score_aggregation` cannot be `{other}`"))
                    .fix("write `pass-fail`, `sum` or `min`"));
            }
        };
        let mut group = Group::new(&node.name, aggregation, Vec::new());
        group.max_points = match &*words(&keys.max_score, "score").join(" ") {
            _ if node.name == SAMPLE => Some(0.0),
            "" if node.name == SECRET => Some(100.0),
            "" | "unbounded" if aggregation != Aggregation::AllOrNothing => None,
            text => Some(text.parse::<u32>().map_err(|_| needs_maximum())?.into()),
        };
        group.requires = words(&keys.require_pass, "require_pass");
        if let Some(unknown) = group.requires.iter().find(|name| !self.earlier.contains(name)) {
            return Err(Error::problem(format!("`{unknown}` is not an earlier group"))
                .fix(format!("`require_pass` may name {}", self.earlier.join(", "))));
        }
        Ok(group)
    }

    /// A static check takes `for_source` of a sum's points, and the cases share the rest.
    fn cases(&mut self, node: &Node, group: &Group, for_source: f64) -> Vec<Member> {
        let cases = node.cases();
        let worth = group.max_points.map(|most| match group.aggregation {
            Aggregation::Sum => (most - for_source) / cases.len() as f64,
            _ => most,
        });
        let award = match worth {
            _ if group.aggregation == Aggregation::AllOrNothing => Award::Ignored,
            Some(points) => Award::UpTo(points),
            None => Award::Required,
        };
        let member = |index: usize| {
            let case = &mut self.problem.cases[index];
            case.set_award(award);
            Member::Case { name: case.name.clone(), points: worth.unwrap_or(0.0) }
        };
        cases.into_iter().map(member).collect()
    }
}

fn require_fit(group: &Group) -> Result<()> {
    let total: f64 = group.members.iter().filter_map(Member::max_points).sum();
    match group.max_points {
        Some(most) if group.aggregation == Aggregation::Sum && total > most => {
            Err(Error::problem(format!("the groups give {total} points, and the most is {most}"))
                .fix("lower a group's `max_score`, or raise it in this file"))
        }
        _ => Ok(()),
    }
}

fn needs_maximum() -> Error {
    Error::problem("this group needs a whole number as its `max_score`")
        .fix("write, for example, `max_score: 30`")
}
