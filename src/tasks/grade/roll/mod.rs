//! The roll call: everyone on the roster or in the download, and what of theirs is to be judged.

mod enrol;
mod seats;

use std::collections::HashSet;
use std::path::Path;

pub(super) use self::enrol::Enrolled;
use super::earlier::{self, Earlier};
use super::intake::{self, Clues, Intake, Layout};
use super::names::{listed, slug};
use super::roster::Roster;
use super::select::{Pattern, Pick, Target};
use super::student::SOURCES;
use crate::base::{Error, Result, Source, check_interrupt};
use crate::code::programs::{Form, Wanted};
use crate::problem::Problem;
use crate::run::engine::Engine;

/// What the teacher said about a download.
pub(super) struct Request<'a> {
    pub submissions: &'a Path,
    pub out: &'a Path,
    pub problems: Vec<&'a Problem>,
    pub layout: Option<Layout>,
    pub patterns: &'a [Pattern],
    pub picks: &'a [Pick],
    pub roster: Option<&'a Roster>,
    /// The last run, whose picks are remembered.
    pub earlier: Option<&'a Earlier>,
}

pub(super) struct Roll {
    pub layout: Layout,
    /// Repairs that concern no one student.
    pub repairs: Vec<String>,
    /// In the order of their ids.
    pub students: Vec<Enrolled>,
}

/// Accounts for every student.
pub(super) fn take(engine: &Engine, request: &Request<'_>) -> Result<Roll> {
    let (events, targets) = (engine.events(), targets(request)?);
    let Intake { layout, hand_ins, repairs, strays } = take_in(engine, request, &targets)?;
    if !strays.is_empty() {
        events.warn(format!("skipped {}, named after no student in {layout}", listed(&strays)));
    }
    if let Some(doubt) = request.roster.and_then(|roster| roster.doubt(&hand_ins, layout)) {
        events.warn(doubt);
    }
    let seats = seats::seat(hand_ins, layout, request.roster);
    let mut picks = vec![Vec::new(); seats.len()];
    for pick in request.picks {
        picks[seats::seat_of(pick, &seats)?].push(pick.clone());
    }
    let earlier = earlier::by_id(request.earlier);
    let mut students = Vec::new();
    for (seat, mut picks) in seats.into_iter().zip(picks) {
        check_interrupt()?;
        if let Some(before) = earlier.get(seat.student.id.as_str()) {
            picks.splice(..0, enrol::remembered(&seat, before, &targets, events));
        }
        students.push(enrol::enrol(seat, layout, &targets, &picks)?);
    }
    Ok(Roll { layout, repairs, students })
}

fn targets(Request { problems, patterns, .. }: &Request<'_>) -> Result<Vec<Target>> {
    let names = || problems.iter().map(|problem| &problem.name);
    let mut seen = HashSet::new();
    if let Some(twice) = names().find(|name| !seen.insert(slug(name).to_lowercase())) {
        return Err(Error::usage(format!("two problems are called `{twice}`"))
            .fix("name each once, or rename one's folder"));
    }
    if let Some(stray) = patterns.iter().find(|p| names().all(|name| *name != p.problem)) {
        let cause = format!("--match names `{}`, which is not graded", stray.problem);
        return Err(Error::usage(cause).fix(format!("use one of {}", listed(names()))));
    }
    let target = |problem: &&Problem| {
        let own = patterns.iter().filter(|pattern| pattern.problem == problem.name);
        Ok(Target {
            name: problem.name.clone(),
            title: problem.title.clone(),
            patterns: own.map(|pattern| pattern.glob.clone()).collect(),
            form: problem.form()?,
        })
    };
    problems.iter().map(target).collect()
}

fn take_in(engine: &Engine, request: &Request<'_>, targets: &[Target]) -> Result<Intake> {
    let &Request { submissions, out, layout, roster, .. } = request;
    if let (Ok(submissions), Ok(marks)) = (submissions.canonicalize(), out.canonicalize())
        && (submissions == marks || submissions.starts_with(marks.join(SOURCES)))
    {
        return Err(Error::usage("the marks would be written over the submissions")
            .in_file(out)
            .fix("choose another --out"));
    }
    [submissions, out].into_iter().try_for_each(|secrets| engine.require_hidden(secrets))?;
    let is_source = |name: &str| engine.language_of(&Source::of_name(name)).is_some();
    let has_makefiles = targets.iter().any(|target| matches!(target.form, Form::Make));
    let clues = Clues {
        wanted: Wanted { is_source: &is_source, has_makefiles },
        problems: targets.iter().map(|target| target.name.as_str()).collect(),
        is_enrolled: &|id, name| roster.is_some_and(|roster| roster.has(id, name)),
        layout,
        out,
    };
    intake::read(submissions, &clues)
}
