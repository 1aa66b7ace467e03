//! Which student the teacher means, in `adjustments.csv`, `course.toml` or an option.

use std::collections::{BTreeSet, HashMap};

use super::student::Student;
use crate::base::closest;

/// A class's students, by everything that they are known as.
pub(super) struct Lookup {
    /// From the surest way of naming a student to the loosest.
    tiers: [HashMap<String, BTreeSet<usize>>; 4],
    ids: Vec<String>,
}

/// Why a name stands for no one student.
pub(super) struct Unknown {
    pub cause: String,
    pub fix: String,
    /// Whether it fits several students, and not none.
    pub is_shared: bool,
}

impl Lookup {
    pub fn new<'a>(students: impl IntoIterator<Item = &'a Student>) -> Self {
        let mut lookup = Self { tiers: Default::default(), ids: Vec::new() };
        for (index, student) in students.into_iter().enumerate() {
            let [ids, aliases, loose_ids, names] = &mut lookup.tiers;
            let add = |tier: &mut HashMap<_, BTreeSet<_>>, key: String| {
                tier.entry(key).or_default().insert(index);
            };
            add(ids, student.id.clone());
            add(loose_ids, loosely(&student.id));
            for alias in &student.aliases {
                add(aliases, alias.clone());
                add(loose_ids, loosely(alias));
            }
            add(names, loosely(&student.name));
            lookup.ids.push(student.id.clone());
        }
        lookup
    }

    /// The student's id.
    pub fn find(&self, name: &str) -> Result<&str, Unknown> {
        let loose = loosely(name);
        let keys = [name, name, &loose, &loose];
        let found = self.tiers.iter().zip(keys).find_map(|(tier, key)| tier.get(key));
        let ids: Vec<_> = found.into_iter().flatten().map(|&at| self.ids[at].as_str()).collect();
        match ids[..] {
            [id] => Ok(id),
            [] => Err(Unknown {
                cause: format!("`{name}` is no student of this class"),
                fix: match closest(name, self.ids.iter().map(String::as_str)) {
                    Some(id) => format!("use an id from grades.csv, such as `{id}`"),
                    None => "use an id from grades.csv".to_owned(),
                },
                is_shared: false,
            }),
            _ => Err(Unknown {
                cause: format!("`{name}` could be any of {} students", ids.len()),
                fix: format!("use the id: {}", ids.join(" or ")),
                is_shared: true,
            }),
        }
    }
}

/// Without case, and without the leading zeros that a spreadsheet takes from a number.
fn loosely(name: &str) -> String {
    let words = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_number = words.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { words.trim_start_matches('0').to_owned() } else { words }
}
