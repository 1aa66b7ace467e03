//! Finding each submission's row. Where there is doubt there is no match, since a mark in the
//! wrong row is worse than one that the teacher has to place.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Member;
use crate::tasks::grade::intake::{HandIn, Layout};
use crate::tasks::grade::names::only;

/// For each hand-in, the members that it belongs to: one, a whole group, or none.
pub(in crate::tasks::grade) fn match_up(
    members: &[Member],
    hand_ins: &[HandIn],
    layout: Layout,
) -> Vec<Vec<usize>> {
    let ids = Index::of(members, |member| vec![id_key(&member.id)]);
    let aliases = Index::of(members, |member| member.aliases.iter().flat_map(alias_keys).collect());
    let names = Index::of(members, |member| name_keys(&member.name));
    let groups = Index::of(members, |member| Vec::from_iter(member.group.as_deref().map(key)));

    let by_id = |hand_in: &HandIn| {
        let key = id_key(&hand_in.id);
        ids.only(&key).or_else(|| aliases.only(&key))
    };
    let by_name = |hand_in: &HandIn| names.only(&key(&hand_in.name));
    // A course system's ids mean nothing in another list, yet may equal its numbers by chance.
    let named: Vec<_> = hand_ins.iter().filter(|hand_in| by_name(hand_in).is_some()).collect();
    let agreed = named.iter().filter(|hand_in| by_id(hand_in) == by_name(hand_in)).count();
    let shares_ids = agreed * 2 >= named.len();

    let usual = usual_words(hand_ins);

    let rows = |hand_in: &HandIn| {
        let group = groups.0.get(&key(&hand_in.name));
        // A folder called `7` is sooner student 7 than group 7.
        let is_one = by_name(hand_in).or(by_id(hand_in).filter(|_| layout == Layout::Plain));
        if let Some(group) = group.filter(|_| is_one.is_none()) {
            return group.iter().copied().collect();
        }
        Vec::from_iter(match layout {
            Layout::Plain => by_id(hand_in)
                .or_else(|| by_name(hand_in))
                .or_else(|| by_part(&hand_in.id, &usual, &aliases, &names)),
            _ if shares_ids => by_id(hand_in),
            _ => by_name(hand_in),
        })
    };
    hand_ins.iter().map(rows).collect()
}

pub(super) fn has_id(member: &Member, hand_in: &HandIn) -> bool {
    member.aliases.iter().flat_map(alias_keys).any(|alias| alias == id_key(&hand_in.id))
}

pub(super) fn has_name(member: &Member, hand_in: &HandIn) -> bool {
    name_keys(&member.name).contains(&key(&hand_in.name))
}

/// The words that most labels share, such as an assignment's name or the year.
fn usual_words(hand_ins: &[HandIn]) -> HashSet<String> {
    let mut counts = HashMap::<_, usize>::new();
    for word in hand_ins.iter().flat_map(|hand_in| BTreeSet::from_iter(words(&hand_in.id))) {
        *counts.entry(word).or_default() += 1;
    }
    counts.retain(|_, &mut count| count > 1 && count * 2 > hand_ins.len());
    counts.into_keys().collect()
}

/// The one member whose id or name is in a label such as `hw1-20250042-Li Wei`. The name has to be
/// all of the label's own words, or Li Wei Ming's work would go to Li Wei.
fn by_part(label: &str, usual: &HashSet<String>, aliases: &Index, names: &Index) -> Option<usize> {
    const SHORTEST_ID: usize = 3;
    let words = words(label);
    let is_own = |word: &String| !usual.contains(word);
    let is_number = |word: &String| word.starts_with(char::is_numeric);
    // An id such as `s0042` is two words.
    let runs = words.windows(1).chain(words.windows(2));
    let ids = runs.filter(|run| run.iter().any(|word| is_own(word) && is_number(word)));
    let ids = ids.map(<[_]>::concat).filter(|id| id.len() >= SHORTEST_ID);
    let name: String =
        words.iter().filter(|word| is_own(word) && !is_number(word)).cloned().collect();
    let by_name = names.only(&name).or_else(|| aliases.only(&name));
    only(BTreeSet::from_iter(ids.filter_map(|id| aliases.only(&id_key(&id))).chain(by_name)))
}

/// Members by a key that several may share.
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn of(members: &[Member], keys: impl Fn(&Member) -> Vec<String>) -> Self {
        let mut index = HashMap::<_, BTreeSet<_>>::new();
        for (position, member) in members.iter().enumerate() {
            for key in keys(member).into_iter().filter(|key| !key.is_empty()) {
                index.entry(key).or_default().insert(position);
            }
        }
        Self(index)
    }

    fn only(&self, key: &str) -> Option<usize> {
        only(self.0.get(key)?).copied()
    }
}

fn key(text: &str) -> String {
    words(text).concat()
}

/// Spreadsheets drop an id's leading zeros.
fn id_key(id: &str) -> String {
    let key = key(id);
    Some(key.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or(&key).to_owned()
}

fn alias_keys(alias: impl AsRef<str>) -> Vec<String> {
    let alias = alias.as_ref();
    [alias].into_iter().chain(alias.split_once('@').map(|(user, _)| user)).map(id_key).collect()
}

/// A name run together, starting from each of its words: lists disagree on which comes first.
fn name_keys(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 8;
    let words = words(name);
    let from = |start: usize| [&words[start..], &words[..start]].concat().concat();
    (0..words.len().min(MOST_WORDS)).map(from).collect()
}

/// Runs of letters and runs of digits, in lower case and without accents.
fn words(text: &str) -> Vec<String> {
    const ACCENTED: &str = "àáâãäåāăąçćčďèéêëēęěğìíîïīıłñńňòóôõöøōőřśşšťùúûüūůűýÿźżž";
    const PLAIN: &str = "aaaaaaaaacccdeeeeeeegiiiiiilnnnoooooooorssstuuuuuuuyyzzz";
    let plain = |c: char| {
        let mut pairs = ACCENTED.chars().zip(PLAIN.chars()).take_while(|_| !c.is_ascii());
        pairs.find(|&(accented, _)| accented == c).map_or(c, |(_, plain)| plain)
    };
    let is_letter = |c: &char| !('\u{300}'..='\u{36f}').contains(c);
    let letters: Vec<_> = text.to_lowercase().chars().filter(is_letter).map(plain).collect();
    let kind = |c: char| (c.is_alphabetic(), c.is_numeric());
    let runs = letters.chunk_by(|&a, &b| kind(a) == kind(b));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}
