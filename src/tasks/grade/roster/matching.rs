//! Finding each submission's row. Where there is doubt there is no match, since a mark in the
//! wrong row is worse than one that the teacher has to place.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::columns::Columns;
use super::keys::{Index, alias_keys, id_key, key, name_keys, resembles, words};
use super::members::Member;
use crate::base::text::only;
use crate::tasks::grade::intake::{HandIn, Layout};

/// Whose a piece of work is, by positions among the members.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::tasks::grade) enum Owner {
    One(usize),
    Group(Vec<usize>),
    /// It could be any of these members', for this reason.
    Unsure(Vec<usize>, &'static str),
    Nobody,
}

/// The owners of a whole download.
#[derive(Debug)]
pub(in crate::tasks::grade) struct Owners {
    /// One for each hand-in.
    pub each: Vec<Owner>,
    /// Whether groups handed in whose members the roster does not give.
    pub has_unknown_groups: bool,
}

const NAMESAKES: &str = "the name is not one student's alone";

pub(super) fn match_up(
    members: &[Member],
    columns: &Columns,
    hand_ins: &[HandIn],
    layout: Layout,
) -> Owners {
    let matcher = Matcher::new(members, columns, hand_ins, layout);
    let mut each: Vec<_> = hand_ins.iter().map(|hand_in| matcher.owner(hand_in)).collect();
    // A course system gives one person one id, so two that lead to one row are two people.
    let mut claims = HashMap::<_, usize>::new();
    for owner in &each {
        if let Owner::One(row) = owner {
            *claims.entry(*row).or_default() += 1;
        }
    }
    for owner in each.iter_mut().filter(|_| layout != Layout::Plain) {
        if let Owner::One(row) = *owner
            && claims[&row] > 1
        {
            *owner = Owner::Unsure(vec![row], NAMESAKES);
        }
    }
    let is_strange = |(hand_in, owner): &(&HandIn, &Owner)| {
        let is_a_person = |member| resembles(member, &hand_in.name);
        !matches!(owner, Owner::Group(_))
            && !matcher.is_anonymous(hand_in)
            && !members.iter().any(is_a_person)
    };
    let has_unknown_groups = !matches!(layout, Layout::Plain | Layout::Blackboard)
        && members.iter().any(Member::has_name)
        && hand_ins.iter().zip(&each).filter(is_strange).count() * 2 > hand_ins.len();
    Owners { each, has_unknown_groups }
}

struct Matcher<'a> {
    members: &'a [Member],
    columns: &'a Columns,
    layout: Layout,
    exact: Index,
    ids: Index,
    aliases: Index,
    names: Index,
    groups: Index,
    /// The words that most labels share, such as an assignment's name or the year.
    usual: HashSet<String>,
    /// A course system's ids mean nothing in another list, yet may equal its numbers by chance.
    shares_ids: bool,
    /// Whether most of the work has both the id and the name of a member.
    has_proven_ids: bool,
    /// The rows of GitHub Classroom's repositories, by their whole names.
    repositories: Option<Index>,
}

impl<'a> Matcher<'a> {
    fn new(
        members: &'a [Member],
        columns: &'a Columns,
        hand_ins: &[HandIn],
        layout: Layout,
    ) -> Self {
        let mut matcher = Self {
            members,
            columns,
            layout,
            exact: Index::of(members, |member| vec![member.id.clone()]),
            ids: Index::of(members, |member| vec![id_key(&member.id)]),
            aliases: Index::of(members, |it| it.aliases.iter().flat_map(alias_keys).collect()),
            names: Index::of(members, |member| name_keys(&member.name)),
            groups: groups(members, columns, hand_ins),
            usual: usual_words(hand_ins),
            shares_ids: false,
            has_proven_ids: false,
            repositories: repositories(members, columns, hand_ins)
                .filter(|_| layout == Layout::Plain),
        };
        let named: Vec<_> = hand_ins.iter().filter(|it| matcher.by_name(it).is_some()).collect();
        let agreed = named.iter().filter(|it| matcher.by_id(it) == matcher.by_name(it)).count();
        // Brightspace's numbers are in none of its exports.
        matcher.shares_ids = agreed * 2 >= named.len() && layout != Layout::Brightspace;
        matcher.has_proven_ids = agreed * 2 > hand_ins.len();
        matcher
    }

    fn by_id(&self, hand_in: &HandIn) -> Option<usize> {
        let key = id_key(&hand_in.id);
        self.exact
            .only(&hand_in.id)
            .or_else(|| self.ids.only(&key))
            .or_else(|| self.aliases.only(&key))
    }

    fn by_name(&self, hand_in: &HandIn) -> Option<usize> {
        self.names.only(&key(&hand_in.name))
    }

    /// Under blind marking, every name is the word that a worksheet puts before its numbers.
    fn is_anonymous(&self, hand_in: &HandIn) -> bool {
        let identifier = self.columns.ids.first().map_or("", |&at| self.members[0].row.cell(at));
        hand_in.name == hand_in.id
            || hand_in.name == "Participant"
            || (self.columns.is_worksheet && key(identifier).starts_with(&key(&hand_in.name)))
    }

    fn owner(&self, hand_in: &HandIn) -> Owner {
        if let Some(repositories) = &self.repositories {
            return match repositories.all(&hand_in.id.to_lowercase())[..] {
                [] => self.exact.only(&hand_in.id).map_or(Owner::Nobody, Owner::One),
                [row] => Owner::One(row),
                ref rows => Owner::Group(rows.to_vec()),
            };
        }
        let (by_id, by_name) = (self.by_id(hand_in), self.by_name(hand_in));
        let group = self.groups.all(&key(&hand_in.name));
        // A folder called `7` is sooner student 7 than group 7.
        if !group.is_empty() && by_name.or(by_id.filter(|_| self.layout == Layout::Plain)).is_none()
        {
            return Owner::Group(group);
        }
        let namesakes = self.names.all(&key(&hand_in.name));
        match (by_id, by_name) {
            (Some(row), _) | (_, Some(row)) if self.layout == Layout::Plain => Owner::One(row),
            (Some(row), _) if self.shares_ids => self.confirmed(row, hand_in),
            (_, Some(row)) if self.shares_ids => {
                Owner::Unsure(vec![row], "it has their name, but another id")
            }
            (_, Some(row)) => Owner::One(row),
            _ if namesakes.len() > 1 => Owner::Unsure(namesakes, NAMESAKES),
            _ if self.layout == Layout::Plain || self.layout == Layout::Brightspace => {
                self.by_part(&hand_in.name)
            }
            _ => Owner::Nobody,
        }
    }

    /// Moodle puts a group's id where a student's would be, so a number alone proves nothing.
    /// Canvas gives a group's work the id of one member, and Blackboard's ids are user names.
    fn confirmed(&self, row: usize, hand_in: &HandIn) -> Owner {
        let member = &self.members[row];
        let is_trusted = self.has_proven_ids
            || self.layout == Layout::Blackboard
            || (self.layout == Layout::Canvas && self.columns.is_gradebook);
        if is_trusted
            || !member.has_name()
            || self.is_anonymous(hand_in)
            || resembles(member, &hand_in.name)
        {
            Owner::One(row)
        } else {
            Owner::Unsure(vec![row], "it has their id, but another name")
        }
    }

    /// The one member whose id or name is in a label such as `hw1-20250042-Li Wei`. The name has
    /// to be all of the label's own words, or Li Wei Ming's work would go to Li Wei.
    fn by_part(&self, label: &str) -> Owner {
        const SHORTEST_ID: usize = 3;
        let words = words(label);
        let is_own = |word: &String| !self.usual.contains(word);
        let is_number = |word: &String| word.starts_with(char::is_numeric);
        // An id such as `s0042` is two words.
        let runs = words.windows(1).chain(words.windows(2));
        let ids = runs.filter(|run| run.iter().any(|word| is_own(word) && is_number(word)));
        let ids = ids.map(<[_]>::concat).filter(|id| id.len() >= SHORTEST_ID);
        let by_id: BTreeSet<_> = ids.filter_map(|id| self.aliases.only(&id_key(&id))).collect();
        let (numbers, name): (Vec<_>, Vec<_>) =
            words.iter().filter(|it| is_own(it)).partition(|it| is_number(it));
        let name: String = name.into_iter().cloned().collect();
        let by_name = self.names.only(&name).filter(|&row| self.members[row].has_name());
        let rows: BTreeSet<_> =
            by_id.iter().copied().chain(by_name.or(self.aliases.only(&name))).collect();
        let Some(&row) = only(&rows) else {
            let rows = Vec::from_iter(rows);
            return if rows.is_empty() {
                Owner::Nobody
            } else {
                Owner::Unsure(rows, "it names several students")
            };
        };
        // `sam2024` is another user than `sam`, and a namesake has another student number.
        let is_like_id = |number: &&String| {
            number.len() >= SHORTEST_ID
                && self.members[row].id.len() == number.len()
                && is_number(&self.members[row].id)
        };
        let is_other = by_id.is_empty()
            && if by_name.is_some() { numbers.iter().any(is_like_id) } else { !numbers.is_empty() };
        if is_other {
            Owner::Unsure(vec![row], "it has a number that is not theirs")
        } else {
            Owner::One(row)
        }
    }
}

/// The members of each group. A worksheet's titles may be in any language, so there the column of
/// groups is the one with most of the download's names in it.
fn groups(members: &[Member], columns: &Columns, hand_ins: &[HandIn]) -> Index {
    let by = |column: usize| Index::of(members, |member| vec![key(member.row.cell(column))]);
    let found =
        |index: &Index| hand_ins.iter().filter(|it| !index.all(&key(&it.name)).is_empty()).count();
    let width = if columns.is_worksheet { members[0].row.cells.len() } else { 0 };
    let others = (0..width).filter(|at| !columns.ids.contains(at) && !columns.name.contains(at));
    let likeliest = || others.map(by).max_by_key(found).filter(|it| found(it) * 2 > hand_ins.len());
    columns.group.map(by).or_else(likeliest).unwrap_or_else(|| Index::of(&[], |_| Vec::new()))
}

/// GitHub Classroom calls a repository `ASSIGNMENT-USER` or `ASSIGNMENT-TEAM`. Either part can
/// have hyphens, so the assignment is the start that leaves the most names of the roster.
fn repositories(members: &[Member], columns: &Columns, hand_ins: &[HandIn]) -> Option<Index> {
    let user = columns.github?;
    let names = |member: &Member| {
        let team = columns
            .group
            .map(|at| member.row.cell(at).split_whitespace().collect::<Vec<_>>().join("-"));
        let names = [member.row.cell(user).to_owned()].into_iter().chain(team);
        names.filter(|name| !name.is_empty()).map(|name| name.to_lowercase()).collect::<Vec<_>>()
    };
    let known = Index::of(members, names);
    let mut counts = HashMap::<_, usize>::new();
    for id in hand_ins.iter().map(|hand_in| hand_in.id.to_lowercase()) {
        let starts = [0].into_iter().chain(id.match_indices('-').map(|(at, _)| at + 1));
        for at in starts.filter(|&at| !known.all(&id[at..]).is_empty()) {
            *counts.entry(id[..at].to_owned()).or_default() += 1;
        }
    }
    let is_usual = |start: &String| {
        hand_ins.iter().filter(|it| it.id.to_lowercase().starts_with(start)).count() * 2
            > hand_ins.len()
    };
    let starts = counts.into_iter().filter(|(start, _)| is_usual(start));
    let (start, count) = starts.max_by_key(|(start, count)| (*count, usize::MAX - start.len()))?;
    // One folder that happens to be a user's name does not make the others repositories.
    (!start.is_empty() || count * 2 > hand_ins.len()).then(|| {
        Index::of(members, |it| names(it).iter().map(|name| format!("{start}{name}")).collect())
    })
}

fn usual_words(hand_ins: &[HandIn]) -> HashSet<String> {
    let mut counts = HashMap::<_, usize>::new();
    for word in hand_ins.iter().flat_map(|hand_in| BTreeSet::from_iter(words(&hand_in.name))) {
        *counts.entry(word).or_default() += 1;
    }
    counts.retain(|_, &mut count| count > 1 && count * 2 > hand_ins.len());
    counts.into_keys().collect()
}
