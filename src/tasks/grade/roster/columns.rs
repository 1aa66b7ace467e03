//! Finding a roster's header, and what its columns mean, in the languages that sites use.

use regex::{Regex, regex};

use crate::base::table::{Row, number};
use crate::tasks::grade::names::letters;

/// Headers, as [`letters`] leaves them. Of several id columns, the earliest here is the id.
const IDS: &str = "identifier id orgdefinedid userid studentid idnumber studentnumber studentno \
                   matrikelnummer 学号 學號 username login sisloginid user netid benutzername \
                   用户名 sisuserid githubusername email emailaddress emailadresse 邮箱 \
                   电子邮件地址 number 编号";
const NAMES: &str = "fullname name student studentname vollständigername nomcomplet \
                     nombrecompleto nomecompleto volledigenaam nombre 姓名 全名";
const GIVEN_NAMES: &str = "firstname givenname forename vorname prénom nombre voornaam 名";
const FAMILY_NAMES: &str = "lastname surname familyname nachname nom apellidos achternaam 姓 name";
const GROUPS: &str = "group team groupname teamname gruppe groupe grupo gruppo groep 小组";
const GRADES: &str = "grade score mark bewertung calificación valutazione cijfer 成绩 评分 分数";

/// How far down a header may lie, below titles and notes.
const MAX_PREAMBLE: usize = 20;

/// `Participant 47`, in any language.
fn participant_pattern() -> &'static Regex {
    regex!(r"^([^0-9@]{2,}?)\s*([0-9]+)$")
}

/// Canvas ends an assignment's title with its id; Blackboard with its points and its id.
fn assignment_pattern() -> &'static Regex {
    regex!(r"^(.*?)\s*(?:[(（][0-9]+[)）]|\[[^\]:]*:[^\]0-9]*([0-9.,]+)[^\]]*\] *\|[0-9]+)$")
}

/// Where a roster keeps what identifies a student.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    /// The first is the id; the others are other names for the same student.
    pub ids: Vec<usize>,
    /// The columns that together give the name.
    pub name: Vec<usize>,
    pub group: Option<usize>,
    /// The column of GitHub user names, in GitHub Classroom's roster.
    pub github: Option<usize>,
    /// Whether ids start with a `#` that is no part of them, as in Brightspace's gradebook.
    pub has_marked_ids: bool,
    /// Whether this is a Moodle grading worksheet, whose ids are `Participant 47`.
    pub is_worksheet: bool,
    /// Whether it has assignments' columns. Only rows with an id are then students.
    pub is_gradebook: bool,
}

/// The columns that are headed by these words, in the words' order.
fn headed(header: &Row, words: &str) -> impl Iterator<Item = usize> {
    let cells: Vec<_> = header.cells.iter().map(|cell| letters(cell)).collect();
    words.split_whitespace().filter_map(move |known| cells.iter().position(|cell| cell == known))
}

pub(super) fn find(header: &Row, words: &str) -> Option<usize> {
    headed(header, words).next()
}

/// The index of the header row, and its columns.
pub(super) fn find_header(rows: &[Row]) -> Option<(usize, Columns)> {
    let candidates = (0..rows.len().min(MAX_PREAMBLE)).rev();
    let read = |index: usize| (index, Columns::of(&rows[index], &rows[index + 1..]));
    let known = |(_, columns): &(usize, Columns)| columns.ids.len() + columns.name.len();
    // A title can be as wide as a header, but is not as full.
    let filled = |index: usize| rows[index].cells.iter().filter(|cell| !cell.is_empty()).count();
    let found = candidates.map(read).filter(|found| known(found) > 0);
    found.max_by_key(|found| (known(found), filled(found.0)))
}

impl Columns {
    fn of(header: &Row, body: &[Row]) -> Self {
        let mut ids: Vec<_> = headed(header, IDS).collect();
        let mut name = match (find(header, GIVEN_NAMES), find(header, FAMILY_NAMES)) {
            (Some(given), Some(family)) => vec![given, family],
            (given, family) => Vec::from_iter(find(header, NAMES).or(given).or(family)),
        };
        let participants = participant_column(header, body);
        if let Some(column) = participants {
            ids.retain(|&other| other != column);
            ids.insert(0, column);
            // Under blind marking there are no names, and the next column is the same for many.
            let differ = |pair: &[Row]| pair[0].cell(column + 1) != pair[1].cell(column + 1);
            if name.is_empty() && !ids.contains(&(column + 1)) && body.windows(2).all(differ) {
                name.push(column + 1);
            }
        }
        let is_gradebook = !ids.is_empty() && header.cells.iter().any(|c| assignment(c).is_some());
        let is_worksheet = participants.is_some();
        let (group, github) =
            (find(header, GROUPS), find(header, "githubusername github githublogin"));
        let is_marked = |&at: &usize| mostly(body, |row| row.cell(at).starts_with('#'));
        let has_marked_ids = ids.iter().any(is_marked);
        Self { ids, name, group, github, has_marked_ids, is_worksheet, is_gradebook }
    }
}

/// The word and the number in `Participant 47`.
pub(super) fn participant(cell: &str) -> Option<[&str; 2]> {
    Some(participant_pattern().captures(cell)?.extract().1)
}

/// A worksheet is known by its shape, since its words follow the site's language.
fn participant_column(header: &Row, body: &[Row]) -> Option<usize> {
    let column = find(header, "identifier").unwrap_or(0);
    let [usual, _] = body.iter().find_map(|row| participant(row.cell(column)))?;
    let is_alike = |row: &Row| participant(row.cell(column)).is_some_and(|[word, _]| word == usual);
    let has_grades = || {
        usual == "Participant"
            || grade_before_maximum(header, body).is_some()
            || has_scale(header, body)
    };
    let is_header = header.cells.len() > 2 && !is_alike(header);
    (is_header && mostly(body, is_alike) && has_grades()).then_some(column)
}

/// A worksheet graded on a scale lists its words in every row, a line each, after the grade.
pub(super) fn has_scale(header: &Row, body: &[Row]) -> bool {
    let is_scale = |column: usize| {
        let words = body.first().map_or("", |row| row.cell(column));
        words.contains('\n') && mostly(body, |row| row.cell(column) == words)
    };
    let has_maximum = grade_before_maximum(header, body).is_some();
    find(header, "scale skala échelle escala scala schaal 量表").is_some()
        || (!has_maximum && (3..header.cells.len()).any(is_scale))
}

/// Whether a cell is empty, or says so.
pub(super) fn is_blank(cell: &str) -> bool {
    const MARKS: [&str; 9] = ["", "-", "–", "—", "?", "n/a", "#n/a", "n.a.", "tbd"];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
        || matches!(cell, "NA" | "NULL" | "null" | "NaN")
}

fn mostly(rows: &[Row], test: impl Fn(&Row) -> bool) -> bool {
    rows.iter().filter(|row| test(row)).count() * 2 > rows.len()
}

/// A worksheet's grade and maximum columns.
pub(super) fn worksheet_grade(header: &Row, body: &[Row]) -> (Option<usize>, Option<usize>) {
    let by_shape = grade_before_maximum(header, body);
    let maximum = find(header, "maximumgrade").or(by_shape.map(|grade| grade + 1));
    (plain_grade(header).or(by_shape), maximum)
}

/// The column of blanks and numbers that stands before a column of one repeated number.
fn grade_before_maximum(header: &Row, body: &[Row]) -> Option<usize> {
    (2..header.cells.len().saturating_sub(1)).rev().find(|&column| {
        let maximum = body.iter().find_map(|row| number(row.cell(column + 1)));
        maximum.is_some_and(|maximum| maximum > 0.0)
            && mostly(body, |row| number(row.cell(column + 1)) == maximum)
            && mostly(body, |row| is_blank(row.cell(column)) || number(row.cell(column)).is_some())
    })
}

pub(super) fn plain_grade(header: &Row) -> Option<usize> {
    find(header, GRADES)
}

/// The title of a gradebook's assignment column, and its points if the header gives them.
pub(super) fn assignment(cell: &str) -> Option<(&str, Option<&str>)> {
    let brightspace = regex!(r"^(.*?)\s*Points Grade(?:\s*<.*MaxPoints:([0-9.,]+).*>)?$");
    let parts =
        brightspace.captures(cell.trim()).or_else(|| assignment_pattern().captures(cell.trim()))?;
    Some((parts.get(1)?.as_str(), parts.get(2).map(|points| points.as_str())))
}
