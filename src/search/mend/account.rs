//! Telling a mend as a tutor would: what the line does on a small input, and what it should do.

use std::collections::HashSet;
use std::rc::Rc;

use super::climb::Found;
use super::draft::Change;
use super::patch::{self, Hunk};
use super::{Request, Step, instruction, unified};
use crate::base::{FindingKind, Limits, Result, text};
use crate::code::edits::Operator;
use crate::code::lexical;
use crate::code::schema::{SEEN, Sight, Subject, Watch};
use crate::problem::Case;
use crate::run::engine::{Build, BuildMode};
use crate::search::variant::{Variant, roomy};

/// Changes whose lines touch, which one patch has to make together.
struct Group<'a> {
    changes: Vec<&'a Rc<Change>>,
    hunks: Vec<&'a Hunk>,
}

pub(super) fn steps(request: &Request, found: &Found) -> Result<Vec<Step>> {
    let hunks = patch::hunks(request.source, &found.source);
    let mut groups: Vec<Group> = Vec::new();
    for hunk in &hunks {
        let mut group = Group {
            changes: patch::makers(request.source, hunk, &found.changes),
            hunks: vec![hunk],
        };
        let is_own = |group: &Group, change: &Rc<Change>| {
            group.changes.iter().any(|it| Rc::ptr_eq(it, change))
        };
        while let Some(at) =
            groups.iter().position(|other| other.changes.iter().any(|it| is_own(&group, it)))
        {
            let other = groups.remove(at);
            group.changes.extend(
                other.changes.into_iter().filter(|it| !is_own(&group, it)).collect::<Vec<_>>(),
            );
            group.hunks.extend(other.hunks);
        }
        group.hunks.sort_by_key(|hunk| hunk.old.start);
        group.changes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        groups.push(group);
    }
    let gain = |group: &Group| group.changes.iter().map(|change| change.gain).sum::<f32>();
    groups.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
    groups.iter().filter_map(|group| step(request, found, group, &hunks).transpose()).collect()
}

fn step(request: &Request, found: &Found, group: &Group, all: &[Hunk]) -> Result<Option<Step>> {
    let Some(main) = group.changes.first() else { return Ok(None) };
    let Some(file) = request.source.file(&main.path) else { return Ok(None) };
    let last = file.text().lines().count();
    let line = last.min(patch::origin(request.source, main, main.mutation.line - 1) + 1);
    let Some(place) = lexical::quote(file, line) else { return Ok(None) };
    // The same mistake in the next line needs no sentence of its own.
    let mut told = HashSet::new();
    let reasons = group.changes.iter().map(|change| &change.mutation.reason);
    let causes: Vec<_> =
        reasons.filter(|it| told.insert(it.mistake)).map(|it| it.cause.as_str()).collect();
    let case = main.helped.first().map(|&index| (&found.probes[index].case, index == 0));
    Ok(Some(Step {
        place,
        kind: match main.mutation.operator {
            Operator::Output => FindingKind::OutputFormat,
            Operator::Capacity => FindingKind::OutOfBounds,
            Operator::Reset => FindingKind::Uninitialised,
            Operator::Narrow => FindingKind::IntegerOverflow,
            _ => FindingKind::WrongAnswer,
        },
        observation: case
            .map(|(case, is_shown)| observe(request, main, case, is_shown, line))
            .transpose()?
            .flatten(),
        cause: causes.join(" "),
        change: match group.changes[..] {
            [only] => only.mutation.instruction(),
            _ => None,
        }
        .unwrap_or_else(|| instruction::of(file, &group.hunks)),
        mistake: main.mutation.reason.mistake.to_owned(),
        patch: unified::diff(file, &group.hunks, all),
    }))
}

/// Runs the old and the new expression side by side, up to the first moment at which they differ.
fn observe(
    request: &Request,
    change: &Change,
    case: &Case,
    is_shown: bool,
    line: usize,
) -> Result<Option<String>> {
    let (judge, variant) = (request.judge, Variant::new(request.judge, change.source.clone()));
    let tree = variant.tree(&change.path).filter(|_| change.mutation.operator != Operator::Output);
    let Some(watch) = tree.and_then(|tree| Watch::of(tree, &change.mutation)) else {
        return Ok(None);
    };
    let Build::Ready(program) =
        judge.build_as(&change.source.with_file(watch.file.clone()), BuildMode::Draft)?
    else {
        return Ok(None);
    };
    let limits = Limits {
        time: variant.short_limit(Default::default()).scaled(4.0),
        ..roomy(judge.limits(&program))
    };
    let run = judge.run_on(&program, case, limits, &[], &[SEEN])?;
    let seen = run.files.iter().find(|file| file.path == SEEN);
    let Some(sight) = seen.and_then(|file| watch.sight(&file.text())) else { return Ok(None) };
    Ok(Some(format!("{}, {}.", occasion(case, is_shown)?, finding(&watch, &sight, line))))
}

fn occasion(case: &Case, is_shown: bool) -> Result<String> {
    let input = String::from_utf8_lossy(&case.input.read()?)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    Ok(match input.len() {
        1..=48 => format!("For `{}`", text::visible(&input)),
        _ if is_shown => "On this input".to_owned(),
        _ => "On another input".to_owned(),
    })
}

fn finding(watch: &Watch, sight: &Sight, line: usize) -> String {
    let value =
        |text: &str| if text.is_empty() { "empty".to_owned() } else { text::clip(text, 40) };
    let states: Vec<_> =
        sight.variables.iter().map(|(name, held)| format!("`{name}` is {}", value(held))).collect();
    let when = match &states[..] {
        [] => String::new(),
        [only] => format!(" when {only}"),
        [earlier @ .., last] => format!(" when {} and {last}", earlier.join(", ")),
    };
    let code = value(&watch.code.split_whitespace().collect::<Vec<_>>().join(" "));
    let (was, should_be) = (value(&sight.was), value(&sight.should_be));
    match (watch.subject, matches!(was.as_str(), "1" | "true" | "True")) {
        (Subject::LoopTest, true) => {
            format!("the loop on line {line} goes on{when}, but it should stop")
        }
        (Subject::LoopTest, false) => {
            format!("the loop on line {line} stops{when}, but it should go on")
        }
        (Subject::BranchTest, true) => {
            format!("the test on line {line} passes{when}, but it should fail")
        }
        (Subject::BranchTest, false) => {
            format!("the test on line {line} fails{when}, but it should pass")
        }
        (Subject::Sequence, _) => format!(
            "the loop on line {line} goes over {was}{when}, but it should go over {should_be}"
        ),
        (Subject::Value, _) => {
            format!("`{code}` on line {line} comes to {was}{when}, but {should_be} is needed")
        }
    }
}
