//! What is to be judged of one student's work, or why nothing is.

use std::collections::BTreeMap;

use super::seats::Seat;
use crate::base::{Digest, Events, Result, Source};
use crate::tasks::grade::earlier::EarlierStudent;
use crate::tasks::grade::intake::{HandIn, Layout};
use crate::tasks::grade::names::{has_extension, listed};
use crate::tasks::grade::select::{self, Choice, Pick, Selection, Target};
use crate::tasks::grade::student::{Ambiguity, Standing, Student};

/// A student before judging.
pub(in crate::tasks::grade) struct Enrolled {
    pub student: Student,
    /// By the index of their problem.
    pub programs: BTreeMap<usize, Source>,
}

/// The picks of the last run. They lapse when the student's files have other names, since a pick
/// would otherwise hold on to a version that has been replaced.
pub(super) fn remembered(
    seat: &Seat,
    before: &EarlierStudent,
    targets: &[Target],
    events: &Events,
) -> Vec<Pick> {
    if !before.picks.is_empty() && before.picked_among != seat.hand_in.as_ref().map(file_names) {
        let (who, picks) = (seat.student.label(), listed(&before.picks));
        events.warn(format!("{who} has other files now, so --pick {picks} no longer applies"));
        return Vec::new();
    }
    let picks = before.picks.iter().filter_map(|text| Pick::recalled(&before.id, text));
    picks.filter(|pick| pick.is_for_one_of(targets)).collect()
}

fn file_names(hand_in: &HandIn) -> Digest {
    let paths = hand_in.work.files.iter().map(|sifted| &sifted.file.path);
    Digest::keyed("file names").with_each(paths).finish()
}

/// Of several picks for one problem, the last counts.
pub(super) fn enrol(
    seat: Seat,
    layout: Layout,
    targets: &[Target],
    picks: &[Pick],
) -> Result<Enrolled> {
    let Seat { mut student, hand_in, doubt } = seat;
    let picked_among = hand_in.as_ref().map(file_names);
    let mut hand_in = hand_in.unwrap_or_default();
    let Selection { choices, picks } = select::select(&mut hand_in, layout, targets, picks)?;
    // With a pick, the teacher has looked and said what counts.
    let (stopped, doubt) =
        if picks.is_empty() { (stopped(&hand_in, &choices, targets), doubt) } else { (None, None) };
    let mut programs = BTreeMap::new();
    for ((index, choice), target) in choices.into_iter().enumerate().zip(targets) {
        match choice {
            _ if stopped.is_some() => {}
            Choice::Program(source) => _ = programs.insert(index, source),
            Choice::Ambiguous(files) => {
                student.ambiguities.push(Ambiguity { problem: target.name.clone(), files });
            }
            Choice::Nothing => {}
        }
    }
    (student.status, student.message) = match (stopped.or_else(|| ambiguous(&student)), doubt) {
        (None | Some((Standing::Missing, _)), Some(doubt)) => (Standing::Held, Some(doubt)),
        (Some((status, why)), Some(doubt)) => (status, Some(format!("{why}; and {doubt}"))),
        (Some((status, why)), None) => (status, Some(why)),
        (None, None) => (Standing::Judged, None),
    };
    if student.status.needs_teacher() && (student.status != Standing::Held || programs.is_empty()) {
        student.unjudged_files = hand_in.work.files.into_iter().map(|sifted| sifted.file).collect();
    }
    student.picked_among = picked_among.filter(|_| !picks.is_empty());
    student.picks = picks.iter().map(Pick::to_string).collect();
    student.repairs = hand_in.work.repairs;
    Ok(Enrolled { student, programs })
}

/// Why nothing of this hand-in can be judged, if that is so.
fn stopped(hand_in: &HandIn, choices: &[Choice], targets: &[Target]) -> Option<(Standing, String)> {
    let unanswered = choices.iter().filter(|&choice| *choice == Choice::Nothing).count();
    let headers = hand_in.work.files.iter().map(|handed| &handed.file.path);
    let others: Vec<_> = hand_in.work.skipped.iter().chain(headers).collect();
    let why = if !hand_in.work.obstacles.is_empty() {
        hand_in.work.obstacles.join("; ")
    } else if unanswered > 0 && !hand_in.work.unopened.is_empty() {
        format!("only zips can be opened, not {}", listed(&hand_in.work.unopened))
    } else if unanswered < choices.len() {
        let mut answers = targets.iter().zip(choices);
        answers.find_map(|(target, choice)| overlooked(hand_in, target, choice))?
    } else if !others.is_empty() {
        format!("there is no source in a known language, only {}", listed(others))
    } else if !hand_in.work.repairs.is_empty() {
        "there is no source in what was handed in".to_owned()
    } else {
        return Some((Standing::Missing, "nothing was handed in".to_owned()));
    };
    Some((Standing::Unreadable, why))
}

/// Names a skipped file that is likelier to be the answer to a problem than what was chosen.
fn overlooked(hand_in: &HandIn, target: &Target, choice: &Choice) -> Option<String> {
    const OTHER_SOURCES: [&str; 15] = [
        "cs", "go", "hs", "ipynb", "js", "kt", "lua", "m", "r", "pas", "php", "rb", "scala",
        "swift", "ts",
    ];
    let is_likelier = |path: &&String| match choice {
        Choice::Nothing => true,
        Choice::Program(source) => {
            has_extension(path, &OTHER_SOURCES) && !target.is_answered_in(&source.name)
        }
        Choice::Ambiguous(_) => false,
    };
    let path =
        hand_in.work.skipped.iter().filter(is_likelier).find(|it| target.is_answered_in(it))?;
    Some(format!("`{path}` seems to be for {}, but is no source in a known language", target.name))
}

fn ambiguous(student: &Student) -> Option<(Standing, String)> {
    let describe = |Ambiguity { problem, files }: &Ambiguity| match &files[..] {
        [file] => format!("`{file}` may or may not be for {problem}"),
        files => format!("any of {} could be for {problem}", listed(files)),
    };
    let reasons: Vec<_> = student.ambiguities.iter().map(describe).collect();
    (!reasons.is_empty()).then(|| (Standing::Ambiguous, reasons.join("; ")))
}
