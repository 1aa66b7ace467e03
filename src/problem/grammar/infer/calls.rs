//! The layout of calls such as `search(5, [1, 5, 10])`, whose numbers, strings and lists vary.
//!
//! Only brackets, commas, quotes and numbers are understood, so the language does not matter.

use std::collections::BTreeMap;

use super::layout::{Column, Extent, Part, Repeat, Until};

const MAX_DEPTH: usize = 16;
const MAX_TOKENS: usize = 200;

#[derive(Debug)]
enum Token<'t> {
    Fixed(&'t str),
    Number,
    Quoted(char),
    Group(Group<'t>),
}

#[derive(Debug)]
struct Group<'t> {
    brackets: (char, char),
    items: Vec<Vec<Token<'t>>>,
    /// Whether it holds a function's arguments or an index, rather than data.
    follows_name: bool,
}

/// `calls` are spelt as [`Spelling::Code`](crate::problem::grammar::spelling::Spelling::Code).
pub(super) fn layout(calls: &[&str]) -> Option<Vec<Part>> {
    let parse = |mut call| tokens(&mut call, 0).filter(|_| call.is_empty());
    let parsed: Vec<_> = calls.iter().copied().filter_map(parse).collect();
    Unifier { next: 0 }.sequences(parsed.iter().map(Vec::as_slice).collect())
}

/// Reads up to a closing bracket, or a comma inside brackets.
fn tokens<'t>(rest: &mut &'t str, depth: usize) -> Option<Vec<Token<'t>>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let follows_name =
            matches!(tokens.last(), Some(Token::Fixed(text)) if text.ends_with(is_name));
        let (token, length) = match first {
            ')' | ']' | '}' => break,
            ',' if depth > 0 => break,
            '(' | '[' | '{' => (group(rest, first, follows_name, depth)?, 0),
            '"' | '\'' => (Token::Quoted(first), rest[1..].find(first)? + 2),
            _ if rest.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
                (Token::Number, Extent::Number.length(rest)?)
            }
            _ => {
                let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len()).max(first.len_utf8());
                (Token::Fixed(&rest[..length]), length)
            }
        };
        *rest = &rest[length..];
        tokens.push(token);
    }
    (tokens.len() <= MAX_TOKENS && depth <= MAX_DEPTH).then_some(tokens)
}

fn group<'t>(
    rest: &mut &'t str,
    open: char,
    follows_name: bool,
    depth: usize,
) -> Option<Token<'t>> {
    let close = match open {
        '(' => ')',
        '[' => ']',
        _ => '}',
    };
    let (whole, mut items) = (*rest, Vec::new());
    *rest = rest.get(1..).filter(|_| depth < MAX_DEPTH)?;
    while !rest.starts_with(close) {
        if !items.is_empty() {
            if let Some(after) = rest.strip_prefix(",)") {
                // A tuple of one has a syntax of its own, so it is only ever repeated as it stands.
                *rest = after;
                return Some(Token::Fixed(&whole[..whole.len() - after.len()]));
            }
            *rest = rest.strip_prefix(", ")?;
        }
        items.push(tokens(rest, depth + 1)?);
    }
    *rest = &rest[1..];
    Some(Token::Group(Group { brackets: (open, close), items, follows_name }))
}

struct Unifier {
    next: Column,
}

impl Unifier {
    fn column(&mut self) -> Column {
        self.next += 1;
        self.next - 1
    }

    /// One layout for several sequences of tokens. Where they part ways, it has a choice.
    fn sequences(&mut self, sequences: Vec<&[Token]>) -> Option<Vec<Part>> {
        let mut by_start = BTreeMap::<_, Vec<_>>::new();
        for sequence in sequences {
            by_start.entry(sequence.first().map(start)).or_default().push(sequence);
        }
        if by_start.len() == 1 {
            let (start, alike) = by_start.pop_first()?;
            let start = start.filter(|start| !start.is_empty()).map(Part::Text);
            return Some(joined(start.into_iter().chain(self.after_start(&alike)?)));
        }
        // A number and the end of the text both start with nothing, and cannot be told apart.
        if by_start.contains_key(&Some(String::new())) {
            by_start.remove(&None);
        }
        let column = self.column();
        let arms = by_start
            .into_iter()
            .map(|(start, alike)| Some((start.unwrap_or_default(), self.after_start(&alike)?)));
        let arms: Vec<_> = arms.collect::<Option<_>>()?;
        (!arms.is_empty()).then(|| vec![Part::Choice(column, arms)])
    }

    /// The rest of sequences that [`start`] alike.
    fn after_start(&mut self, alike: &[&[Token]]) -> Option<Vec<Part>> {
        let mut parts = match alike[0].first() {
            None => return Some(Vec::new()),
            Some(Token::Fixed(_)) => Vec::new(),
            Some(Token::Number) => vec![Part::Field(self.column(), Extent::Number)],
            Some(&Token::Quoted(quote)) => {
                vec![Part::Field(self.column(), Extent::Quoted(quote)), Part::Text(quote.into())]
            }
            Some(Token::Group(_)) => {
                let groups = alike.iter().filter_map(|sequence| match &sequence[0] {
                    Token::Group(group) => Some(group),
                    _ => None,
                });
                self.items(&groups.collect::<Vec<_>>())?
            }
        };
        parts.extend(self.sequences(alike.iter().map(|sequence| &sequence[1..]).collect())?);
        Some(joined(parts))
    }

    /// Arguments and tuples of one length have a layout for each place. Other groups are lists.
    fn items(&mut self, groups: &[&Group]) -> Option<Vec<Part>> {
        let Group { brackets: (open, close), items, follows_name } = groups[0];
        let same_length = || groups.iter().filter(|group| group.items.len() == items.len());
        let is_fixed = *follows_name
            || (same_length().count() == groups.len() && (*open == '(' || items.is_empty()));
        let mut parts = Vec::new();
        if is_fixed {
            for place in 0..items.len() {
                parts.extend((place > 0).then(|| Part::text(", ")));
                parts.extend(self.sequences(same_length().map(|it| &*it.items[place]).collect())?);
            }
        } else {
            let column = self.column();
            let all = groups.iter().flat_map(|group| &group.items).map(Vec::as_slice);
            let (until, body) = (Until::Next(*close), self.sequences(all.collect())?);
            parts.push(Part::Repeat(Repeat {
                column,
                until,
                separator: ", ",
                body,
                fills_line: false,
            }));
        }
        parts.push(Part::Text((*close).into()));
        Some(parts)
    }
}

/// The same layout with each stretch of fixed text in one part, which is easier to read.
fn joined(parts: impl IntoIterator<Item = Part>) -> Vec<Part> {
    let mut joined = Vec::new();
    for part in parts {
        match (joined.last_mut(), part) {
            (Some(Part::Text(text)), Part::Text(more)) if *text != "\n" && more != "\n" => {
                *text += &more
            }
            (_, part) => joined.push(part),
        }
    }
    joined
}

/// The fixed text that a token begins with.
fn start(token: &Token) -> String {
    match token {
        Token::Fixed(text) => (*text).into(),
        Token::Number => String::new(),
        Token::Quoted(first) | Token::Group(Group { brackets: (first, _), .. }) => (*first).into(),
    }
}
