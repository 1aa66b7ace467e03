//! What a teacher should check before uploading: signs of the wrong roster.

use super::columns::Columns;
use super::keys::{alias_keys, id_key, key, name_keys};
use super::members::Member;
use crate::tasks::grade::intake::{HandIn, Layout};

pub(super) fn has_id(member: &Member, id: &str) -> bool {
    member.aliases.iter().flat_map(alias_keys).any(|alias| alias == id_key(id))
}

/// A course system gives each student an id and a name, and its own roster agrees on both.
pub(super) fn doubt(
    members: &[Member],
    columns: &Columns,
    hand_ins: &[&HandIn],
    layout: Layout,
) -> Option<String> {
    let names: Vec<_> = members.iter().flat_map(|member| name_keys(&member.name)).collect();
    let shares_names = hand_ins.iter().any(|hand_in| names.contains(&key(&hand_in.name)));
    let with_id = |&hand_in: &&'_ HandIn| {
        let member = members.iter().find(|member| has_id(member, &hand_in.id))?;
        Some((member, hand_in.id.clone(), hand_in.name.clone()))
    };
    let is_export = columns.is_worksheet || columns.is_gradebook;
    match hand_ins.iter().find_map(with_id) {
        _ if matches!(layout, Layout::Plain | Layout::Brightspace) => None,
        Some((member, id, name))
            if !shares_names && member.has_name() && name != id && name != "Participant" =>
        {
            Some(format!(
                "the roster has the download's ids but none of its names: `{name}` is `{}` there. \
                 Check that it is this class's",
                member.name
            ))
        }
        None if shares_names && is_export => {
            let doubt = "the roster has the download's names but none of its ids. \
                         Check that it is this assignment's";
            Some(doubt.to_owned())
        }
        _ => None,
    }
}
