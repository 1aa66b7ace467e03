//! Finding the simplest layout of lines that every case fits.
//!
//! A layout grows by one line or one loop at a time, the cheapest first. A list that a field counts
//! is cheap, since chance seldom makes a count fit. A list that simply ends fits anything, and is dear.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use super::layout::{Column, Count, Cursor, Extent, Part, Repeat, Samples, Until};
use super::numbers::Decimal;

/// How many parts may be tried against the cases.
const MAX_STEPS: usize = 20_000;
const MAX_PARTS_IN_LINE: usize = 18;
const MAX_ROWS_IN_LOOP: usize = 4;
const MAX_KEYWORDS: usize = 12;
/// Up to this many values that are always there are separate fields, each with its own range.
const MAX_SEPARATE_FIELDS: usize = 8;

const MARKED_LIST: usize = 8;
const FREE_TEXT: usize = 12;
pub(super) const OPEN_LIST: usize = 20;
/// A column that mixes numbers and words, or a list that should have been separate fields.
const IMPLAUSIBLE: usize = 60;

/// The start of a layout.
#[derive(Clone)]
pub(super) struct Draft<'t> {
    pub parts: Vec<Part>,
    pub cost: usize,
    /// How far it reaches in each case. Inside a loop, that is in the first round.
    cursors: Vec<Cursor<'t>>,
    /// The fields that a count could come from.
    scope: Vec<Column>,
    next_column: Column,
}

pub(super) fn simplest<'t>(cases: &[&'t str]) -> Option<Draft<'t>> {
    let search = Search { steps: Cell::new(0) };
    let cursors = cases.iter().map(|case| Cursor::new(case)).collect();
    let mut drafts =
        vec![Draft { parts: Vec::new(), cost: 0, cursors, scope: Vec::new(), next_column: 0 }];
    let mut seen = HashSet::new();
    loop {
        let draft = drafts.remove((0..drafts.len()).min_by_key(|&nth| drafts[nth].cost)?);
        let left: Vec<_> = draft.cursors.iter().map(|cursor| cursor.rest.len()).collect();
        if left.iter().all(|&length| length == 0) {
            return Some(draft);
        }
        if seen.insert((left, draft.scope.len())) {
            drafts.extend(search.rows(&draft, 0));
        }
    }
}

struct Search {
    steps: Cell<usize>,
}

impl Search {
    /// `draft` followed by `parts`, if every case fits that.
    fn extended<'t>(&self, draft: &Draft<'t>, parts: Vec<Part>) -> Option<Draft<'t>> {
        if self.steps.replace(self.steps.get() + 1) > MAX_STEPS {
            return None;
        }
        let mut samples = Samples::default();
        let moved = draft
            .cursors
            .iter()
            .cloned()
            .map(|mut cursor| cursor.read(&parts, &mut samples).map(|()| cursor));
        let cursors = moved.collect::<Option<_>>()?;
        let Draft { mut cost, mut next_column, .. } = *draft;
        let mut scope = draft.scope.clone();
        for part in &parts {
            if let Part::Field(column, Extent::Word) = part {
                scope.push(*column);
            }
            part.walk(&mut |part| {
                cost += price(part, &samples);
                next_column += usize::from(!matches!(part, Part::Text(_)));
            });
        }
        let parts = draft.parts.iter().cloned().chain(parts).collect();
        Some(Draft { parts, cost, cursors, scope, next_column })
    }

    /// Every way to go on by one line, or by one loop of lines, inside `depth` loops.
    fn rows<'t>(&self, draft: &Draft<'t>, depth: usize) -> Vec<Draft<'t>> {
        let mut rows = Vec::new();
        self.finish_line(draft, 0, depth, &mut rows);
        for until in counts(draft, |cursor| cursor.rest.lines().count()) {
            if depth < 2 {
                rows.extend(self.loops(draft, until, depth));
            }
        }
        if depth == 0 {
            let mark = common_ending(draft, |cursor| cursor.rest.lines().next_back());
            for until in mark.map(Until::Next).into_iter().chain([Until::End]) {
                rows.extend(self.loops(draft, until, depth));
            }
        } else {
            rows.extend(commands(draft).and_then(|choice| self.extended(draft, vec![choice])));
        }
        rows
    }

    /// Takes the body from the first round, and then tries it on all of them.
    fn loops<'t>(&self, draft: &Draft<'t>, until: Until, depth: usize) -> Vec<Draft<'t>> {
        let mut start = Draft { parts: Vec::new(), ..draft.clone() };
        start.next_column += 1;
        start.cursors.retain(|cursor| cursor.goes_on(until, 0) == Some(true));
        let mut bodies = Vec::from_iter((!start.cursors.is_empty()).then_some(start));
        let mut loops = Vec::new();
        for _ in 0..if depth == 0 { MAX_ROWS_IN_LOOP } else { 1 } {
            bodies = bodies.iter().flat_map(|body| self.rows(body, depth + 1)).collect();
            bodies.sort_by_key(|body| body.cost);
            bodies.truncate(8);
            loops.extend(bodies.iter().filter_map(|body| {
                let (column, body) = (draft.next_column, body.parts.clone());
                let repeat = Repeat { column, until, separator: "", body, fills_line: false };
                self.extended(draft, vec![Part::Repeat(repeat)])
            }));
        }
        loops
    }

    /// Adds to `lines` every way to finish a line that has `placed` parts so far.
    fn finish_line<'t>(
        &self,
        draft: &Draft<'t>,
        placed: usize,
        depth: usize,
        lines: &mut Vec<Draft<'t>>,
    ) {
        if draft.cursors.iter().all(|cursor| cursor.rest.starts_with('\n')) {
            lines.extend(self.extended(draft, vec![Part::text("\n")]));
            return;
        }
        if placed >= MAX_PARTS_IN_LINE {
            return;
        }
        let (column, is_first) = (draft.next_column, placed == 0);
        let mut options = vec![fields(column..column + 1, Extent::Word, is_first)];
        let has_words = |cursor: &Cursor| cursor.line().split_whitespace().any(is_word);
        if draft.cursors.iter().any(has_words) {
            options.push(fields(column..column + 1, Extent::Line, is_first));
        }
        let counted = counts(draft, |cursor| cursor.line().split_whitespace().count());
        let open = (placed <= 3 && depth < 2).then_some(Until::Next('\n'));
        for until in counted.into_iter().chain(open) {
            for width in 1..=3 {
                let body = fields(column + 1..column + 1 + width, Extent::Word, is_first);
                let separator = if is_first { " " } else { "" };
                let fills_line = is_first && matches!(until, Until::Count(_));
                let list = Part::Repeat(Repeat { column, until, separator, body, fills_line });
                match fills_line {
                    true => lines.extend(self.extended(draft, vec![list])),
                    false => options.push(vec![list]),
                }
            }
        }
        let mark = common_ending(draft, |cursor| cursor.line().split(' ').next_back());
        if let Some(mark) = mark.filter(|_| is_first) {
            let body = vec![Part::Field(column + 1, Extent::Word), Part::text(" ")];
            let until = Until::Next(mark);
            let list = Repeat { column, until, separator: "", body, fills_line: false };
            options.push(vec![Part::Repeat(list), Part::Field(column + 2, Extent::Word)]);
        }
        for longer in options.into_iter().filter_map(|parts| self.extended(draft, parts)) {
            self.finish_line(&longer, placed + 1, depth, lines);
        }
    }
}

/// Fields with a space before each, but for the first of a line.
fn fields(columns: std::ops::Range<Column>, extent: Extent, is_first: bool) -> Vec<Part> {
    let spaced = columns.flat_map(|column| [Part::text(" "), Part::Field(column, extent)]);
    spaced.skip(is_first.into()).collect()
}

/// The counts that no case lacks the `room` for, and that some case needs a list for.
fn counts(draft: &Draft, room: impl Fn(&Cursor) -> usize) -> Vec<Until> {
    let scope = &draft.scope;
    let plain =
        scope.iter().flat_map(|&field| [0, -1, 1].map(|plus| Count { field, times: None, plus }));
    let products = scope.iter().enumerate().flat_map(|(nth, &field)| {
        scope[nth..].iter().take(2).map(move |&other| Count { field, times: Some(other), plus: 0 })
    });
    let rooms: Vec<_> = draft.cursors.iter().map(room).collect();
    let fits = |count: &Count| {
        let lengths = || draft.cursors.iter().map(|cursor| cursor.count(*count));
        lengths().zip(&rooms).all(|(length, &room)| length.is_some_and(|length| length <= room))
            && lengths().any(|length| length > Some(1))
    };
    plain.chain(products).filter(fits).map(Until::Count).collect()
}

/// The first character of an end mark such as `0` or `quit`, if every case has the same one.
fn common_ending<'t>(
    draft: &Draft<'t>,
    ending: impl Fn(&Cursor<'t>) -> Option<&'t str>,
) -> Option<char> {
    let mark = ending(draft.cursors.first()?)?;
    let is_common = draft.cursors.iter().all(|cursor| ending(cursor) == Some(mark));
    mark.chars().next().filter(|first| is_common && first.is_ascii())
}

/// Lines such as `push 5` and `pop`, whose first word says how many follow.
fn commands(draft: &Draft) -> Option<Part> {
    let lines: Vec<_> = draft.cursors.iter().flat_map(|cursor| cursor.rest.lines()).collect();
    let mut arities = BTreeMap::new();
    for line in &lines {
        let (keyword, arity) = (line.split(' ').next()?, line.matches(' ').count());
        if *arities.entry(keyword).or_insert(arity) != arity || arities.len() > MAX_KEYWORDS {
            return None;
        }
    }
    let mut next = draft.next_column + 1;
    let arm = |(keyword, arity): (&&str, &usize)| {
        let mut parts = fields(next..next + arity, Extent::Word, false);
        parts.push(Part::text("\n"));
        next += arity;
        (keyword.to_string(), parts)
    };
    (arities.len() > 1 && lines.len() >= 2 * arities.len())
        .then(|| Part::Choice(draft.next_column, arities.iter().map(arm).collect()))
}

fn is_word(text: &str) -> bool {
    !text.bytes().all(|byte| byte.is_ascii_digit()) && Decimal::parse(text).is_none()
}

fn price(part: &Part, samples: &Samples) -> usize {
    let implausible_if = |flaw: bool| if flaw { IMPLAUSIBLE } else { 0 };
    match part {
        Part::Text(_) => 0,
        Part::Field(column, extent) => {
            let tokens = || samples.of(*column).iter().flat_map(|sample| sample.text.split(' '));
            let (words, all) = (tokens().filter(|token| is_word(token)).count(), tokens().count());
            let is_mixed = words > 0 && 4 * words < 3 * all;
            let has_stray_number = words > 0 && words < all;
            let usual = if *extent == Extent::Line { FREE_TEXT } else { 1 };
            implausible_if(is_mixed) + usize::from(has_stray_number) + usual
        }
        Part::Choice(..) => 4,
        Part::Repeat(Repeat { until: Until::Count(count), .. }) => {
            1 + 2 * usize::from(count.plus != 0 || count.times.is_some())
        }
        Part::Repeat(Repeat { column, until, .. }) => {
            let lengths = samples.of(*column);
            let is_fixed = lengths.iter().all(|length| {
                length.round == lengths[0].round && length.round <= MAX_SEPARATE_FIELDS
            });
            let is_open = matches!(until, Until::End | Until::Next('\n'));
            implausible_if(is_fixed) + if is_open { OPEN_LIST } else { MARKED_LIST }
        }
    }
}
