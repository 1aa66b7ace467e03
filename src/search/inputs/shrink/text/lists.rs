//! Guessing where an input has lists, and which numbers count them. The validator tells which
//! guesses are right.

use super::page::{Page, Span};

/// The most lines that an item of fixed size is guessed to have.
const MAX_ITEM_LINES: usize = 4;
/// A line with more tokens than this is data, and holds no counts but its first.
const MAX_HEADER_TOKENS: usize = 5;

/// The text of each item. An item of parallel lists, like a table's column, is in several pieces.
type Items = Vec<Vec<Span>>;

pub(super) struct List {
    /// The number that falls by one for each item removed.
    pub count: Option<(Span, i64)>,
    pub items: Items,
}

/// The lists that may begin on a line or be counted on it, the most likely first.
pub(super) fn guesses(page: &Page, line: usize) -> Vec<List> {
    let Some(tokens) = page.lines.get(line).map(|line| &line.tokens) else { return Vec::new() };
    let mut lists = Vec::new();
    let headers = if tokens.len() <= MAX_HEADER_TOKENS { tokens.len() } else { 1 };
    for (nth, token) in tokens.iter().enumerate().take(headers) {
        let Some(count) = page.count(token).filter(|&count| count > 0) else { continue };
        let counted = |items| List { count: Some((token.clone(), count as i64)), items };
        lists.extend(counted_lists(page, line, nth, count).into_iter().map(counted));
    }
    let mut uncounted = Vec::new();
    if line == 0 {
        uncounted.extend(blocks(page, 0));
    }
    // Words of one length on successive lines may correspond place by place.
    if let [word] = &tokens[..] {
        let is_table = |items: &Items| items[0].len() > 1 && page.number(word).is_none();
        uncounted.extend(columns(page, line, word.len()).filter(is_table));
    }
    uncounted.push(tokens.iter().map(|token| vec![page.padded(token)]).collect());
    let words = tokens.iter().take(headers).filter(|token| page.number(token).is_none());
    uncounted.extend(words.map(|word| word.clone().map(|at| single(at..at + 1)).collect()));
    let uncounted = uncounted.into_iter().filter(|items: &Items| items.len() > 1);
    lists.extend(uncounted.map(|items| List { count: None, items }));
    lists
}

fn single(span: Span) -> Vec<Span> {
    vec![span]
}

/// What the `nth` token of a line may count, if its value is `count`.
fn counted_lists(page: &Page, line: usize, nth: usize, count: usize) -> Vec<Items> {
    let mut lists: Vec<Items> = blocks(page, line + 1).filter(|all| all.len() == count).collect();
    let tokens = &page.lines[line].tokens;
    if tokens.len() - nth - 1 == count {
        lists.push(tokens[nth + 1..].iter().map(|token| single(page.padded(token))).collect());
    }
    let columns = columns(page, line + 1, count);
    let others = tokens.iter().take(MAX_HEADER_TOKENS).filter_map(|token| page.count(token));
    // The rows follow at once, after a line of data, or after the rows of another count.
    let mut gaps: Vec<_> = [0, 1].into_iter().chain(others.filter(|&gap| gap != count)).collect();
    gaps.dedup();
    let mut tables: Vec<_> =
        gaps.into_iter().filter_map(|gap| rows(page, line + 1 + gap, count)).collect();
    // A tree has one edge fewer than it has vertices.
    tables.extend(rows(page, line + 1, count - 1));
    // Queries come last, after whatever they ask about.
    let last = page.lines.len().checked_sub(count).filter(|&last| last > line + 2);
    let queries = last.and_then(|last| rows(page, last, count)).filter(|it| !tables.contains(it));
    tables.extend(queries);
    if let Some(columns) = columns {
        let square = tables.first().filter(|rows| rows.len() == count);
        let joined =
            |rows: &Items| rows.iter().zip(&columns).map(|(a, b)| [&a[..], b].concat()).collect();
        lists.extend(square.map(joined));
        lists.push(columns);
    }
    lists.extend(tables);
    lists
}

/// So many lines from `first` on, if there are.
fn rows(page: &Page, first: usize, count: usize) -> Option<Items> {
    let lines = page.lines.get(first..)?.get(..count).filter(|lines| !lines.is_empty())?;
    Some(lines.iter().map(|line| single(line.span.clone())).collect())
}

/// The columns of the lines from `first` on that have `count` tokens, or one of that length.
fn columns(page: &Page, first: usize, count: usize) -> Option<Items> {
    let cells = |tokens: &[Span]| -> Option<Vec<Span>> {
        match tokens {
            _ if tokens.len() == count => Some(tokens.iter().map(|t| page.padded(t)).collect()),
            [word] if word.len() == count => Some(word.clone().map(|at| at..at + 1).collect()),
            _ => None,
        }
    };
    let table: Vec<_> =
        page.lines.get(first..)?.iter().map_while(|line| cells(&line.tokens)).collect();
    let column = |nth: usize| table.iter().map(|row| row[nth].clone()).collect();
    (!table.is_empty()).then(|| (0..count).map(column).collect())
}

/// The ways in which the lines from `first` to the end divide exactly into blocks: of a fixed
/// number of lines, plus as many as one number on a block's first line says.
fn blocks(page: &Page, first: usize) -> impl Iterator<Item = Items> {
    let headers = [None, Some(0), Some(1), Some(2)].into_iter();
    let rules = headers.flat_map(|header| (1..=MAX_ITEM_LINES).map(move |fixed| (header, fixed)));
    rules.filter_map(move |(header, fixed): (Option<usize>, usize)| {
        let (mut items, mut start) = (Vec::new(), first);
        while let Some(line) = page.lines.get(start) {
            let counted = header.map_or(Some(0), |nth| page.count(line.tokens.get(nth)?))?;
            let end = Some(start + fixed + counted).filter(|&end| end <= page.lines.len())?;
            items.push(single(page.span_of(start..end)));
            start = end;
        }
        Some(items)
    })
}
