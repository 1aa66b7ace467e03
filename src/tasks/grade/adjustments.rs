//! `adjustments.csv`: the teacher's own scores and comments. It is read, and never written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::attempt::GradedProblem;
use super::earlier::{self, Earlier, EarlierStudent};
use super::lookup::Lookup;
use super::names::letters;
use super::student::{Adjustment, Student};
use crate::base::table::{Row, Table, as_typed, number};
use crate::base::text::{listed, only};
use crate::base::{Digest, Error, Events, Result, Score, closest};

/// The file's name in the folder of marks.
pub(crate) const ADJUSTMENTS: &str = "adjustments.csv";
const COLUMNS: [&str; 4] = ["id", "problem", "score", "comment"];

/// The file's rows, by their students' ids.
#[derive(Debug, Default)]
pub(super) struct Adjustments(HashMap<String, Vec<Adjustment>>);

/// Where each of [`COLUMNS`] is. Only the id is needed, with a score or a comment.
struct Columns {
    id: usize,
    problem: Option<usize>,
    score: Option<usize>,
    comment: Option<usize>,
    /// How many the header has, those that are not ours included.
    width: usize,
}

impl Adjustments {
    /// Reads the file in the folder of marks, if there is one.
    pub fn read(folder: &Path, class: &Lookup, problems: &[GradedProblem]) -> Result<Self> {
        let Some(path) = locate(folder)? else { return Ok(Self::default()) };
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(Self::default());
        }
        let table = Table::read(&path)?;
        Self::parse(&table.rows, class, problems).map_err(|error| error.in_file(&path))
    }

    fn parse(rows: &[Row], class: &Lookup, problems: &[GradedProblem]) -> Result<Self> {
        let mut rows = rows.iter();
        let Some(first) = rows.clone().next() else { return Ok(Self::default()) };
        let header = rows.find(|row| titled(row, "id").is_some()).ok_or_else(|| {
            mistake(first, "this is not the header, and no other row is")
                .fix(format!("make `{}` the first row", COLUMNS.join(",")))
        })?;
        let columns = Columns::of(header)?;
        let (mut adjustments, mut scored) = (Self::default(), HashMap::new());
        for row in rows.filter(|row| row.cells != header.cells) {
            if row.cell(0).starts_with('#') && class.find(row.cell(columns.id)).is_err() {
                continue;
            }
            let (id, adjustment) = columns.read(row, class, problems)?;
            if adjustment.score.is_some()
                && let Some(line) = scored.insert((id, adjustment.problem.clone()), row.line)
            {
                return Err(mistake(row, format!("line {line} already gives `{id}` this score"))
                    .fix("keep one of the two scores"));
            }
            if adjustment.score.is_some() || !adjustment.comment.is_empty() {
                adjustments.0.entry(id.to_owned()).or_default().push(adjustment);
            }
        }
        Ok(adjustments)
    }

    /// Gives students their rows, and warns of each that was written for other work. A row takes
    /// the place of one for the same problem that came with a shard.
    pub fn apply(mut self, students: &mut [Student], earlier: Option<&Earlier>, events: &Events) {
        let earlier = earlier::by_id(earlier);
        for student in students {
            let mut rows = self.0.remove(&student.id).unwrap_or_default();
            for row in &mut rows {
                let now = work_now(student, row);
                let then = earlier.get(&*student.id).and_then(|old| work_then(old, row));
                row.work_digest = then.or(now);
                row.outdated = row.work_digest != now;
            }
            student.adjustments.retain(|old| rows.iter().all(|row| row.problem != old.problem));
            student.adjustments.append(&mut rows);
            if student.adjustments.iter().any(|adjustment| adjustment.outdated) {
                events.warn(format!(
                    "the work of {} has changed since you adjusted it, and your row still counts; \
                     look again, then edit or remove the row in {ADJUSTMENTS}",
                    student.label()
                ));
            }
        }
    }
}

/// The scores that a file with these bytes gives to one student, `ann`.
#[cfg(fuzzing)]
pub(crate) fn scores_in_adjustments(bytes: &[u8]) -> Result<Vec<Score>> {
    let class = Lookup::new([&Student::new("ann", "Ann Lee", Vec::new())]);
    let rows = Adjustments::parse(&Table::parse(bytes)?.rows, &class, &[])?.0.into_values();
    Ok(rows.flatten().filter_map(|row| row.score).collect())
}

fn work_now(student: &Student, row: &Adjustment) -> Option<Digest> {
    let attempt = student.results.iter().find(|one| row.problem.as_ref() == Some(&one.problem));
    attempt.map(|attempt| attempt.content_digest).or(student.work_digest)
}

/// The work that a row was first applied to. A new row was written with the last report in view.
fn work_then(student: &EarlierStudent, row: &Adjustment) -> Option<Digest> {
    let is_same = |old: &&Adjustment| {
        (&old.problem, old.score, &old.comment) == (&row.problem, row.score, &row.comment)
    };
    if let Some(old) = student.adjustments.iter().find(is_same) {
        return old.work_digest;
    }
    let attempt = student.results.iter().find(|one| row.problem.as_ref() == Some(&one.problem));
    attempt.map(|attempt| attempt.content_digest).or(student.work_digest)
}

/// The file. One that was saved under nearly its name is refused, so that it is not passed over.
fn locate(folder: &Path) -> Result<Option<PathBuf>> {
    let path = folder.join(ADJUSTMENTS);
    if path.symlink_metadata().is_ok() {
        return Ok(Some(path));
    }
    let is_near = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        ["adjustments", "adjustment"].contains(&stem)
            && [".csv", ".txt", ".xlsx", ".xls", ".ods"].iter().any(|end| name.ends_with(end))
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    match entries.map(|entry| entry.path()).find(is_near) {
        Some(near) => Err(Error::usage("adjustments are not read under this name")
            .in_file(near)
            .fix(format!("save it as {ADJUSTMENTS}, or move it out of the folder"))),
        None => Ok(None),
    }
}

impl Columns {
    fn of(header: &Row) -> Result<Self> {
        // A column that is ours but misspelt would lose the teacher's word in silence.
        for (at, title) in header.cells.iter().enumerate() {
            let word = letters(title);
            if let Some(meant) = closest(&word, COLUMNS[1..].iter().copied())
                && titled(header, meant) != Some(at)
                && (word == meant || titled(header, meant).is_none())
            {
                return Err(mistake(header, format!("the column `{title}` cannot be read"))
                    .fix(format!("have exactly one column called `{meant}`")));
            }
        }
        let [id, problem, score, comment] = COLUMNS.map(|title| titled(header, title));
        let known = [id, problem, score, comment];
        let is_other = |&at: &usize| !known.contains(&Some(at)) && !header.cell(at).is_empty();
        let has_others = (0..header.cells.len()).any(|at| is_other(&at));
        // Beside a missing column, an unknown one is likely to be that column under another name.
        let missing = COLUMNS.iter().zip(known).find(|(_, at)| at.is_none());
        match (id, missing) {
            (Some(id), _) if missing.is_none() || !has_others && score.or(comment).is_some() => {
                Ok(Self { id, problem, score, comment, width: header.cells.len() })
            }
            (_, missing) => {
                let title = missing.map_or("id", |(title, _)| title);
                Err(mistake(header, format!("there is no column `{title}`"))
                    .fix(format!("give it the columns `{}`", COLUMNS.join(","))))
            }
        }
    }

    fn read<'a>(
        &self,
        row: &Row,
        class: &'a Lookup,
        problems: &[GradedProblem],
    ) -> Result<(&'a str, Adjustment)> {
        let cell = |column: Option<usize>| column.map_or("", |at| row.cell(at));
        if (self.width..row.cells.len()).any(|at| !row.cell(at).is_empty()) {
            return Err(mistake(row, "it has more cells than the header")
                .fix("put quotes round a comment or a score that has a comma in it"));
        }
        let name = row.cell(self.id);
        if name.is_empty() {
            return Err(mistake(row, "it has no id").fix("give each row an id from grades.csv"));
        }
        let id = class.find(name).or_else(|unknown| {
            let typed = class.find(as_typed(name));
            typed.map_err(|_| mistake(row, unknown.cause).fix(unknown.fix))
        })?;
        let problem = problem(row, cell(self.problem), problems)?;
        let score = score(row, cell(self.score))?;
        Ok((id, Adjustment::new(problem, score, cell(self.comment).replace("\r\n", "\n"))))
    }
}

fn titled(header: &Row, title: &str) -> Option<usize> {
    header.cells.iter().position(|cell| letters(cell) == title)
}

fn problem(row: &Row, cell: &str, problems: &[GradedProblem]) -> Result<Option<String>> {
    if cell.is_empty() {
        return Ok(None);
    }
    let names = || problems.iter().map(|problem| &problem.name);
    // A spreadsheet makes 01 into 1.
    let is_near = |name: &&String| {
        name.eq_ignore_ascii_case(as_typed(cell))
            || number(name).is_some_and(|n| number(cell) == Some(n))
    };
    let found = names().find(|name| *name == cell).or_else(|| only(names().filter(is_near)));
    found.cloned().map(Some).ok_or_else(|| {
        mistake(row, format!("`{cell}` is not a problem of this assignment"))
            .fix(format!("write one of {}, or nothing for the whole mark", listed(names())))
    })
}

fn score(row: &Row, cell: &str) -> Result<Option<Score>> {
    if cell.is_empty() {
        return Ok(None);
    }
    if cell.starts_with(['+', '-', '−']) {
        return Err(mistake(row, format!("`{cell}` is a change, not a score"))
            .fix("write the new score itself, from 0 to 100"));
    }
    Score::typed(cell).map(Some).ok_or_else(|| {
        mistake(row, format!("`{cell}` is not a score"))
            .fix("write a number from 0 to 100, or nothing for a comment alone")
    })
}

fn mistake(row: &Row, cause: impl std::fmt::Display) -> Error {
    Error::usage(format!("line {}: {cause}", row.line))
}
