//! The teacher's list of students: a Moodle worksheet, a gradebook, or any table of names.

mod columns;
mod doubts;
mod fill;
mod headless;
mod keys;
mod matching;
mod members;
#[cfg(test)]
mod tests;
mod worksheet;

use std::collections::HashMap;
use std::path::Path;

use self::columns::Columns;
pub(super) use self::fill::Assignment;
pub(crate) use self::fill::Destination;
use self::fill::{CommentColumn, GradeColumn};
pub(super) use self::matching::{Owner, Owners};
pub(crate) use self::members::Member;
#[cfg(feature = "server")]
pub(crate) use self::members::members;
use super::intake::{HandIn, Layout};
use crate::base::table::Table;
use crate::base::text::count;
use crate::base::{Result, Score, files};

/// Who is in the class, and where their marks go.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    /// The file as it was saved.
    pub(super) bytes: Vec<u8>,
    pub(super) members: Vec<Member>,
    /// From the header down.
    table: Table,
    columns: Columns,
    grade: GradeColumn,
}

impl Roster {
    pub(super) fn read(path: &Path, assignment: Assignment<'_>) -> Result<Self> {
        let bytes = files::read(path, files::MAX_TEXT)?;
        Self::parse(bytes, assignment).map_err(|error| error.in_file(path))
    }

    fn parse(bytes: Vec<u8>, assignment: Assignment<'_>) -> Result<Self> {
        let (table, columns, members) = members::read(&bytes)?;
        let grade = GradeColumn::find(&table, &columns, &members, assignment)?;
        Ok(Self { bytes, members, table, columns, grade })
    }

    /// Whether its ids are Moodle's participant numbers.
    pub(super) fn is_worksheet(&self) -> bool {
        self.columns.is_worksheet
    }

    /// Whether a member has this id, and a name like this one if one is given.
    pub(super) fn has(&self, id: &str, name: Option<&str>) -> bool {
        let is_named = |member| name.is_none_or(|name| keys::resembles(member, name));
        self.members.iter().any(|member| doubts::has_id(member, id) && is_named(member))
    }

    pub(super) fn owners(&self, hand_ins: &[HandIn], layout: Layout) -> Owners {
        matching::match_up(&self.members, &self.columns, hand_ins, layout)
    }

    /// A warning, if this seems to be another class's roster or another assignment's.
    pub(super) fn doubt(&self, hand_ins: &[HandIn], layout: Layout) -> Option<String> {
        let Owners { each, has_unknown_groups } = self.owners(hand_ins, layout);
        let own = hand_ins.iter().zip(each).filter(|(_, owner)| !matches!(owner, Owner::Group(_)));
        let own: Vec<_> = own.map(|(hand_in, _)| hand_in).collect();
        let is_canvas_groups = has_unknown_groups && layout == Layout::Canvas;
        doubts::doubt(&self.members, &self.columns, &own, layout).filter(|_| !is_canvas_groups)
    }

    pub(crate) fn destination(&self) -> Destination {
        self.grade.destination(&self.table)
    }

    /// A warning, if these scores, by line, take the place of other marks.
    pub(super) fn overwriting(&self, scores: &HashMap<u64, Score>) -> Option<String> {
        let replaced = self.grade.replaced(&self.table, scores);
        (replaced > 0).then(|| {
            let (marks, column) = (count(replaced, "mark"), self.destination().column);
            format!("uploading will replace {marks} that the roster already has in `{column}`")
        })
    }

    /// The roster with these scores and comments, by line. Every other cell stays as it was.
    pub(crate) fn filled(
        &self,
        scores: &HashMap<u64, Score>,
        comments: &HashMap<u64, String>,
    ) -> Result<Vec<u8>> {
        let mut table = self.table.clone();
        self.grade.fill(&mut table, scores);
        if let Some(column) = CommentColumn::find(&table, &self.columns) {
            column.fill(&mut table, comments);
        }
        table.to_bytes()
    }
}

/// Reads any bytes as a roster, and fills in a mark for everyone.
#[cfg(fuzzing)]
pub(crate) fn refilled(bytes: &[u8]) -> Result<Vec<u8>> {
    let roster = Roster::parse(bytes.to_vec(), Assignment::default())?;
    let scores = roster.members.iter().map(|member| (member.line, Score::FULL)).collect();
    roster.filled(&scores, &HashMap::new())
}
