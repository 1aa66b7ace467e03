//! Comparing names and ids as people write them.

use std::collections::{BTreeSet, HashMap};

use super::members::Member;
use crate::base::text::only;

/// Members by a key that several may share.
pub(super) struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    pub fn of(members: &[Member], keys: impl Fn(&Member) -> Vec<String>) -> Self {
        let mut index = HashMap::<_, BTreeSet<_>>::new();
        for (position, member) in members.iter().enumerate() {
            for key in keys(member).into_iter().filter(|key| !key.is_empty()) {
                index.entry(key).or_default().insert(position);
            }
        }
        Self(index)
    }

    pub fn all(&self, key: &str) -> Vec<usize> {
        self.0.get(key).into_iter().flatten().copied().collect()
    }

    pub fn only(&self, key: &str) -> Option<usize> {
        only(self.0.get(key)?).copied()
    }
}

/// Whether a name from a download has a word of a member's name. People marry, and lists abridge.
pub(super) fn resembles(member: &Member, name: &str) -> bool {
    let (run_together, words_there) = (key(name), words(name));
    let is_there = |word: &String| {
        words_there.contains(word) || (word.len() > 2 && run_together.contains(word))
    };
    name_keys(&member.name).contains(&run_together)
        || words(&member.name)
            .iter()
            .filter(|word| word.starts_with(char::is_alphabetic))
            .any(is_there)
}

pub(super) fn key(text: &str) -> String {
    words(text).concat()
}

/// Spreadsheets drop an id's leading zeros.
pub(super) fn id_key(id: &str) -> String {
    let key = key(id);
    Some(key.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or(&key).to_owned()
}

pub(super) fn alias_keys(alias: impl AsRef<str>) -> Vec<String> {
    let alias = alias.as_ref();
    [alias].into_iter().chain(alias.split_once('@').map(|(user, _)| user)).map(id_key).collect()
}

/// A name run together, starting from each of its words: lists disagree on which comes first.
pub(super) fn name_keys(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 8;
    let words = words(name);
    let from = |start: usize| [&words[start..], &words[..start]].concat().concat();
    (0..words.len().min(MOST_WORDS)).map(from).collect()
}

/// Runs of letters and runs of digits, in lower case and without accents.
pub(super) fn words(text: &str) -> Vec<String> {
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
