//! The roll call: everyone on the roster or in the download, and what of theirs is to be judged.

use std::collections::{BTreeMap, HashSet};

use super::class::{self, Ambiguity, Standing, Student};
use super::intake::{HandIn, Layout};
use super::names::{has_extension, listed, only, slug};
use super::roster::{self, Member};
use super::select::{self, Choice, Pick, Target};
use crate::base::{Result, Source, closest};

/// A student before judging.
pub(super) struct Enrolled {
    pub student: Student,
    /// By the index of their problem.
    pub programs: BTreeMap<usize, Source>,
}

/// A row of the roster, work that was handed in, or both.
struct Seat {
    student: Student,
    hand_in: Option<HandIn>,
}

/// Accounts for every student, in the order of their ids.
pub(super) fn call(
    hand_ins: Vec<HandIn>,
    layout: Layout,
    members: &[Member],
    targets: &[Target],
    picks: &[Pick],
) -> Result<Vec<Enrolled>> {
    let mut seats = seat(hand_ins, layout, members);
    make_names_unique(&mut seats);
    seats.sort_by(|a, b| class::by_id(&a.student, &b.student));
    let mut own_picks = vec![Vec::new(); seats.len()];
    for pick in picks {
        own_picks[seat_of(pick, &seats)?].push(pick);
    }
    let enrol = |(seat, picks): (Seat, Vec<&Pick>)| seat.enrol(layout, targets, &picks);
    seats.into_iter().zip(own_picks).map(enrol).collect()
}

fn seat(hand_ins: Vec<HandIn>, layout: Layout, members: &[Member]) -> Vec<Seat> {
    let rows = roster::match_up(members, &hand_ins, layout);
    let mut claims = vec![Vec::new(); members.len()];
    let mut off_roster = Vec::new();
    for (hand_in, rows) in hand_ins.into_iter().zip(rows) {
        rows.iter().for_each(|&row| claims[row].push(hand_in.clone()));
        if rows.is_empty() {
            let (id, name) = (hand_in.id.clone(), hand_in.name.clone());
            let student = Student { id, name, ..Student::default() };
            off_roster.push(Seat { student, hand_in: Some(hand_in) });
        }
    }
    let seat = |(member, claims): (&Member, Vec<HandIn>)| {
        let mut hand_in = combined(claims);
        if let Some(own) = hand_in.as_mut().filter(|own| !member.is_exactly(own)) {
            own.work
                .repairs
                .push(format!("matched `{}` to line {} of the roster", own.name, member.line));
        }
        let known = hand_in.as_ref().filter(|own| member.aliases.contains(&own.id));
        let id = known.map_or(&member.id, |own| &own.id).clone();
        // A roster of ids alone has no better name than the download does.
        let named =
            hand_in.as_ref().filter(|_| member.name == member.id && layout != Layout::Plain);
        let name = named.map_or(&member.name, |own| &own.name).clone();
        let student = Student { id, name, roster_line: Some(member.line), ..Student::default() };
        Seat { student, hand_in }
    };
    members.iter().zip(claims).map(seat).chain(off_roster).collect()
}

/// Work that one student handed in under several names, each part in a folder of that name.
fn combined(mut parts: Vec<HandIn>) -> Option<HandIn> {
    if parts.len() < 2 {
        return parts.pop();
    }
    let mut whole =
        HandIn { id: parts[0].id.clone(), name: parts[0].name.clone(), ..HandIn::default() };
    whole.work.repairs.push(format!("put {} together", listed(parts.iter().map(|part| &part.id))));
    for mut part in parts {
        for handed in &mut part.work.files {
            handed.file.path = format!("{}/{}", slug(&part.id), handed.file.path);
        }
        whole.late |= part.late;
        whole.work.files.append(&mut part.work.files);
        whole.work.skipped.append(&mut part.work.skipped);
        whole.work.unopened.append(&mut part.work.unopened);
        whole.work.obstacles.append(&mut part.work.obstacles);
        whole.work.repairs.append(&mut part.work.repairs);
    }
    Some(whole)
}

/// Gives each student an id and a slug of their own, even on a disk that ignores case.
fn make_names_unique(seats: &mut [Seat]) {
    let (mut ids, mut slugs) = (HashSet::new(), HashSet::new());
    for Seat { student, .. } in seats {
        student.id = numbered(&student.id, |id| ids.insert(id.to_owned()));
        let (name, id) = (slug(&student.name), slug(&student.id));
        let wanted = if name == id { name } else { format!("{name}_{id}") };
        student.slug = numbered(&wanted, |slug| slugs.insert(slug.to_lowercase()));
    }
}

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that can be claimed.
fn numbered(wanted: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|n| format!("{wanted}-{n}")));
    names.find(|name| claim(name)).unwrap_or_default()
}

fn seat_of(pick: &Pick, seats: &[Seat]) -> Result<usize> {
    let known_as = |seat: &Seat| {
        seat.student.name == pick.student || seat.hand_in.iter().any(|own| own.id == pick.student)
    };
    let by_id = seats.iter().position(|seat| seat.student.id == pick.student);
    by_id.or_else(|| only((0..seats.len()).filter(|&at| known_as(&seats[at])))).ok_or_else(|| {
        let similar = closest(&pick.student, seats.iter().map(|seat| seat.student.id.as_str()));
        let hint = similar.map(|id| format!(", such as `{id}`")).unwrap_or_default();
        pick.error("that is not one student's id or name")
            .fix(format!("use an id from grades.csv{hint}"))
    })
}

impl Seat {
    fn enrol(self, layout: Layout, targets: &[Target], picks: &[&Pick]) -> Result<Enrolled> {
        let mut student = self.student;
        let mut hand_in = self.hand_in.unwrap_or_default();
        let choices = select::select(&mut hand_in, layout, targets, picks)?;
        // With a pick, the teacher has looked and said what counts.
        let stopped = if picks.is_empty() { stopped(&hand_in, &choices, targets) } else { None };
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
        (student.status, student.message) = match stopped.or_else(|| ambiguous(&student)) {
            Some((status, why)) => (status, Some(why)),
            None => (Standing::Judged, None),
        };
        if student.status.needs_teacher() {
            student.unjudged_files =
                hand_in.work.files.into_iter().map(|handed| handed.file).collect();
        }
        (student.late, student.repairs) = (hand_in.late, hand_in.work.repairs);
        Ok(Enrolled { student, programs })
    }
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
    const OTHER_SOURCES: [&str; 12] =
        ["cs", "go", "hs", "ipynb", "js", "kt", "pas", "php", "rb", "scala", "swift", "ts"];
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
