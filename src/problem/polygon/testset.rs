//! A Polygon testset's cases, points and groups.

use std::sync::Arc;

use super::xml::Element;
use crate::base::{Error, Result};
use crate::problem::{Aggregation, Award, Case, Data, Group, Member, Problem, confine};

/// What `problem.xml` says of one case.
struct Test<'a> {
    group: Option<&'a str>,
    points: f64,
}

/// With `in_percent`, a checker's points are a percentage of the test's.
pub(super) fn add(problem: &mut Problem, testset: Element, in_percent: bool) -> Result<()> {
    let listed = testset.all("tests/test");
    let count = testset.first("test-count").map_or(Ok(listed.len()), Element::number)?;
    let patterns =
        [testset.required("input-path-pattern")?, testset.required("answer-path-pattern")?];
    let mut tests = Vec::new();
    for number in 1..=count {
        let element = listed.get(number - 1);
        let attribute = |name| element.and_then(|test| test.attribute(name));
        let mut case =
            case(problem, numbered(patterns[0], number)?, &numbered(patterns[1], number)?)?;
        case.sample = attribute("sample") == Some("true");
        let group = attribute("group");
        let set = testset.attribute("name").map(|name| ["--testset", name]);
        let args = set.into_iter().chain(group.map(|group| ["--group", group])).flatten();
        let args: Vec<_> = args.map(str::to_owned).collect();
        let names = problem.validators.iter().map(|validator| validator.program.name.clone());
        Arc::make_mut(&mut case.settings).validator_args =
            names.map(|name| (name, args.clone())).collect();
        problem.cases.push(case);
        let points = element.map(|test| test.number_in("points")).transpose()?.flatten();
        tests.push(Test { group, points: points.unwrap_or(0.0) });
    }
    if problem.cases.is_empty() {
        return Err(testset.error("this testset has no tests"));
    }
    let root = groups(problem, testset, &tests)?;
    let is_scored = root.max_points.is_some_and(|most| most > 0.0);
    let all = root.descendants();
    let whole = |test: &Test| {
        let group = all.iter().find(|group| Some(&*group.name) == test.group)?;
        group.max_points.filter(|_| group.aggregation == Aggregation::AllOrNothing)
    };
    for (case, test) in problem.cases.iter_mut().zip(&tests) {
        case.set_award(match whole(test) {
            None if is_scored && in_percent => Award::Percent(test.points),
            None if is_scored => Award::UpTo(test.points),
            _ if in_percent => Award::Full(100.0),
            Some(group_s) if is_scored => {
                Award::Full(if test.points > 0.0 { test.points } else { group_s })
            }
            _ => Award::Ignored,
        });
    }
    problem.scoring = Some(root).filter(|_| is_scored);
    Ok(())
}

/// A pattern such as `tests/%02d.a`, filled in.
fn numbered(pattern: Element, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.text().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: usize = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().ok_or_else(|| pattern.error("this pattern has no `%d` or `%02d` for the test's number"))
}

fn case(problem: &Problem, input: String, answer: &str) -> Result<Case> {
    let data = |name: &str| {
        let path = problem.root.join(name);
        if !path.exists() {
            return Err(Error::problem("this test file is missing, as in a standard package")
                .in_file(path)
                .fix("download the full package from Polygon, or run the package's doall.sh"));
        }
        confine::inside(&problem.root, path).map(Data::Text)
    };
    let content = data(&input)?;
    let needs_none = problem.is_interactive() && !problem.root.join(answer).exists();
    Ok(Case::new(input, content, if needs_none { Data::of("") } else { data(answer)? }))
}

/// A root that adds up the groups, and the cases that are in none.
fn groups(problem: &Problem, testset: Element, tests: &[Test]) -> Result<Group> {
    let declared = testset.all("groups/group");
    let mut groups: Vec<Group> = Vec::new();
    let mut loose = Vec::new();
    for (case, test) in problem.cases.iter().zip(tests) {
        let member = Member::Case { name: case.name.clone(), points: test.points };
        match (test.group, groups.iter_mut().find(|group| Some(&*group.name) == test.group)) {
            (_, Some(group)) => group.members.push(member),
            (Some(name), None) => groups.push(Group::new(name, Aggregation::Sum, vec![member])),
            (None, None) => loose.push(member),
        }
    }
    for group in &mut groups {
        group.max_points = Some(total(&group.members));
        let own = declared.iter().find(|element| element.attribute("name") == Some(&group.name));
        let Some(element) = own else { continue };
        if element.attribute("points-policy") == Some("complete-group") {
            group.aggregation = Aggregation::AllOrNothing;
            group.max_points = element.number_in("points")?.or(group.max_points);
        }
        let dependencies = element.all("dependencies/dependency").into_iter();
        group.requires =
            dependencies.filter_map(|on| on.attribute("group")).map(Into::into).collect();
    }
    loose.extend(groups.into_iter().map(Member::from));
    Ok(Group { max_points: Some(total(&loose)), ..Group::new("", Aggregation::Sum, loose) })
}

fn total(members: &[Member]) -> f64 {
    members.iter().filter_map(Member::max_points).sum()
}
