//! What a teacher should check before uploading: signs of the wrong roster, or the wrong column.

use std::collections::HashMap;

use super::Roster;
use super::matching::{has_id, has_name, match_up};
use crate::base::Score;
use crate::base::text::count;
use crate::tasks::grade::intake::{HandIn, Layout};

impl Roster {
    /// A course system gives each student an id and a name, and its own roster agrees on both.
    pub(in crate::tasks::grade) fn doubt(
        &self,
        hand_ins: &[HandIn],
        layout: Layout,
    ) -> Option<String> {
        let rows = match_up(&self.members, hand_ins, layout);
        let pairs: Vec<_> = (hand_ins.iter().zip(&rows))
            .filter(|(_, rows)| rows.len() == 1 && layout != Layout::Plain)
            .map(|(hand_in, rows)| (&self.members[rows[0]], hand_in))
            .collect();
        let &(member, hand_in) = pairs.first()?;
        let is_named = member.name != member.id
            && ![hand_in.id.as_str(), "Participant"].contains(&hand_in.name.as_str());
        if is_named && !pairs.iter().any(|(member, hand_in)| has_name(member, hand_in)) {
            Some(format!(
                "the roster has the download's ids but none of its names: `{}` is `{}` there. \
                 Check that it is this class's",
                hand_in.name, member.name
            ))
        } else if self.is_export && !pairs.iter().any(|(member, hand_in)| has_id(member, hand_in)) {
            let doubt = "the roster has the download's names but none of its ids. \
                         Check that it is this assignment's";
            Some(doubt.to_owned())
        } else {
            None
        }
    }

    /// Says so if these scores, by line, take the place of other marks.
    pub(in crate::tasks::grade) fn overwriting(
        &self,
        scores: &HashMap<u64, Score>,
    ) -> Option<String> {
        let replaced = self.replaced(scores);
        (replaced > 0).then(|| {
            let (marks, column) = (count(replaced, "mark"), self.destination().column);
            format!("uploading will replace {marks} that the roster already has in `{column}`")
        })
    }
}
