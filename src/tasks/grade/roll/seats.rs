//! Holding a download against the roster.

use std::collections::HashSet;

use crate::base::{Result, closest, text};
use crate::tasks::grade::intake::{HandIn, Layout};
use crate::tasks::grade::names::{free_slug, listed, only, slug};
use crate::tasks::grade::roster::{Member, Owner, Owners, Roster};
use crate::tasks::grade::select::Pick;
use crate::tasks::grade::student::{Student, by_id};

/// A row of the roster, work that was handed in, or both.
#[derive(Default)]
pub(super) struct Seat {
    pub student: Student,
    pub hand_in: Option<HandIn>,
    /// Why no mark should be given until the teacher has looked.
    pub doubt: Option<String>,
}

/// What points to one member of the roster.
#[derive(Clone, Default)]
struct Claims {
    hand_ins: Vec<HandIn>,
    is_group_work: bool,
    doubt: Option<String>,
}

/// A seat for every student, in the order of their ids.
pub(super) fn seat(hand_ins: Vec<HandIn>, layout: Layout, roster: Option<&Roster>) -> Vec<Seat> {
    let members = roster.map_or(&[][..], |roster| &roster.members);
    let Owners { each, has_unknown_groups } = match roster {
        Some(roster) => roster.owners(&hand_ins, layout),
        None => Owners {
            each: vec![Owner::Nobody; hand_ins.len()],
            has_unknown_groups: are_groups(&hand_ins),
        },
    };
    let mut claims = vec![Claims::default(); members.len()];
    let mut seats = Vec::new();
    for (hand_in, owner) in hand_ins.into_iter().zip(each) {
        match owner {
            Owner::One(row) => claims[row].hand_ins.push(hand_in),
            Owner::Group(rows) => {
                for row in rows {
                    claims[row].hand_ins.push(hand_in.clone());
                    claims[row].is_group_work = true;
                }
            }
            Owner::Unsure(rows, why) => {
                let doubt = format!(
                    "the work of `{}` may be theirs, but {why}. Mend the roster or the work's \
                     name, or give the mark in adjustments.csv",
                    hand_in.name
                );
                rows.into_iter().for_each(|row| claims[row].doubt = Some(doubt.clone()));
                seats.push(Seat::of(hand_in, layout, false));
            }
            Owner::Nobody => seats.push(Seat::of(hand_in, layout, !has_unknown_groups)),
        }
    }
    let is_worksheet = roster.is_some_and(Roster::is_worksheet);
    let on_roster = members.iter().zip(claims).map(|(member, mut claims)| {
        if has_unknown_groups {
            let doubt = "groups seem to have handed in, and the roster does not say who is in \
                         which. Give it a `Group` column, or give the mark in adjustments.csv";
            claims.doubt = Some(doubt.to_owned());
        }
        Seat::on_roster(member, claims, layout, is_worksheet)
    });
    seats.splice(..0, on_roster);
    make_names_unique(&mut seats);
    seats.sort_by(|a, b| by_id(&a.student, &b.student));
    seats
}

/// With no roster to ask, names such as `Red` and `Team 4` are all that shows it.
fn are_groups(hand_ins: &[HandIn]) -> bool {
    let is_group = |name: &str| {
        name.contains(|c: char| c.is_ascii_digit()) || (name.is_ascii() && !name.contains(' '))
    };
    let groups = hand_ins.iter().filter(|it| it.name != "Participant" && is_group(&it.name));
    groups.count() * 2 > hand_ins.len()
}

impl Seat {
    /// Only a person's id, and not a group's, may go into a zip of feedback for Moodle.
    fn of(hand_in: HandIn, layout: Layout, is_person: bool) -> Self {
        let HandIn { id, name, late, arrived, .. } = &hand_in;
        let student = Student {
            id: id.clone(),
            name: name.clone(),
            late: *late,
            on_time: layout == Layout::Canvas && !late,
            arrived: *arrived,
            moodle_folder: moodle_folder(name, id)
                .filter(|_| layout == Layout::Moodle && is_person),
            ..Student::default()
        };
        Self { student, hand_in: Some(hand_in), doubt: None }
    }

    fn on_roster(member: &Member, claims: Claims, layout: Layout, is_worksheet: bool) -> Self {
        let is_person = !claims.is_group_work;
        let mut seat = match combined(claims.hand_ins) {
            Some(hand_in) => Self::of(hand_in, layout, is_person),
            None => Self { doubt: claims.doubt, ..Self::default() },
        };
        let Self { student, hand_in, doubt } = &mut seat;
        if let Some(own) = hand_in {
            let has_id = is_person && member.aliases.contains(&own.id);
            if !has_id && !member.name.eq_ignore_ascii_case(&own.name) {
                let repair =
                    format!("matched `{}` to line {} of the roster", own.name, member.line);
                own.work.repairs.push(repair);
            }
            let submitted = &member.submitted;
            student.arrived = student.arrived.or(submitted.arrived);
            student.late |= submitted.is_late == Some(true);
            student.on_time |= submitted.is_late == Some(false);
            student.late_by = submitted.late_by;
            *doubt = submitted.draft.as_ref().map(|status| {
                format!("it is a draft: the worksheet says `{status}`. To mark it anyway, --pick its file")
            });
        }
        if !is_person || !member.aliases.contains(&student.id) {
            student.id.clone_from(&member.id);
        }
        // A roster of ids alone has no better name than the download does.
        if member.name != member.id || layout == Layout::Plain || !is_person || hand_in.is_none() {
            student.name.clone_from(&member.name);
        }
        if is_worksheet && student.moodle_folder.is_none() {
            student.moodle_folder = moodle_folder(&member.name, &member.id);
        }
        student.aliases = member.aliases.iter().filter(|it| **it != student.id).cloned().collect();
        student.roster_line = Some(member.line);
        seat
    }
}

/// Moodle reads the id from between underscores, so the name must have none.
fn moodle_folder(name: &str, id: &str) -> Option<String> {
    let name = name.replace(|c: char| c.is_control() || "_/\\".contains(c), " ");
    let name =
        Some(name.trim_matches([' ', '.'])).filter(|name| name.contains(char::is_alphabetic));
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| format!("{}_{id}_assignsubmission_file", name.unwrap_or("Participant")))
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
        whole.arrived = whole.arrived.max(part.arrived);
        whole.work.files.append(&mut part.work.files);
        whole.work.skipped.append(&mut part.work.skipped);
        whole.work.unopened.append(&mut part.work.unopened);
        whole.work.obstacles.append(&mut part.work.obstacles);
        whole.work.repairs.append(&mut part.work.repairs);
    }
    Some(whole)
}

/// Gives each student an id and a slug of their own.
fn make_names_unique(seats: &mut [Seat]) {
    let (mut ids, mut slugs) = (HashSet::new(), HashSet::new());
    for Seat { student, .. } in seats {
        student.id = text::numbered(&student.id, |id| ids.insert(id.to_owned()));
        student.slug = free_slug(&student.name, &student.id, &mut slugs);
    }
}

pub(super) fn seat_of(pick: &Pick, seats: &[Seat]) -> Result<usize> {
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
