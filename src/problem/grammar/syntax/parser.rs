//! The parser's state, its limits, and the checks on a grammar as a whole.

use std::collections::{HashMap, HashSet};

use super::lexer::{self, Token};
use super::{Kind, Mistake, Name, Parsed, Program, Site};
use crate::base::{ByteSize, closest, text};

const MAX_SIZE: ByteSize = ByteSize::kib(256);
const MAX_COMMANDS: usize = 5_000;
/// Of blocks, brackets and prefix operators together. It bounds every recursion over a grammar.
const MAX_NESTING: usize = 64;

pub(super) struct Parser<'a> {
    /// The tokens still to come, the next one last.
    pub ahead: Vec<Token<'a>>,
    end: Token<'a>,
    /// Where the last token taken ends.
    pub reached: usize,
    depth: usize,
    pub program: Program,
    /// The loop or `IF` that is being parsed.
    pub parent: Option<Site>,
    /// How to write the command that is being parsed.
    pub usage: &'static str,
    /// The memory that the regular expressions so far take up.
    pub pattern_bytes: usize,
    names: HashMap<&'a str, Name>,
    /// Each use of a variable's value, with its offset.
    pub uses: Vec<(Name, usize)>,
}

pub(crate) fn parse(text: &str) -> Parsed<Program> {
    if text.len() as u64 > MAX_SIZE.0 {
        let cause = format!("a grammar may be at most {MAX_SIZE}");
        return Err(Mistake::new(0, cause, "check that this is the file you meant"));
    }
    let mut parser = Parser {
        ahead: lexer::tokens(text)?.into_iter().rev().collect(),
        end: Token { text: "", offset: text.trim_end().len(), constant: None },
        reached: 0,
        depth: 0,
        program: Program::default(),
        parent: None,
        usage: "",
        pattern_bytes: 0,
        names: HashMap::new(),
        uses: Vec::new(),
    };
    parser.program.top = parser.block()?;
    let Token { text: stray, offset, .. } = *parser.peek();
    if !stray.is_empty() {
        let cause = format!("this {stray} closes nothing");
        return Err(Mistake::new(
            offset,
            cause,
            "remove it, or add the command that it belongs to",
        ));
    }
    let eof = parser.add(Kind::Eof, offset)?;
    parser.program.top.push(eof);
    parser.check_uses()?;
    Ok(parser.program)
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> &Token<'a> {
        self.ahead.last().unwrap_or(&self.end)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.ahead.pop().unwrap_or_else(|| self.end.clone());
        self.reached = token.offset + token.text.len();
        token
    }

    /// Takes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        self.eat_one_of(&[(text, ())]).is_some()
    }

    /// Takes the next token if the table has it, and gives its meaning.
    pub fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let &(_, meaning) = table.iter().find(|(text, _)| *text == self.peek().text)?;
        self.take();
        Some(meaning)
    }

    pub fn require(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Mistake {
        let found = self.peek();
        let cause = format!("expected {what}, found {}", found.described());
        Mistake::new(found.offset, cause, format!("write it as {}", self.usage))
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            let cause = format!("blocks and brackets may be nested at most {MAX_NESTING} deep");
            return Err(Mistake::new(self.peek().offset, cause, "nest less deeply"));
        }
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    pub fn bracketed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.require("(")?;
        let parsed = self.nested(inner)?;
        self.require(")")?;
        Ok(parsed)
    }

    /// One or more items with `separator` between them.
    pub fn list<T>(&mut self, separator: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// An item and the comma after it.
    pub fn argument<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let parsed = item(self)?;
        self.require(",")?;
        Ok(parsed)
    }

    /// A comma and an item, if there is a comma.
    pub fn optional<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(",").then(|| item(self)).transpose()
    }

    pub fn name(&mut self) -> Parsed<Name> {
        if !self.peek().is_name() {
            return Err(self.expected("a variable's name in lower case"));
        }
        let spelling = self.take().text;
        Ok(*self.names.entry(spelling).or_insert_with(|| {
            self.program.names.push(spelling.into());
            Name(self.program.names.len() - 1)
        }))
    }

    pub fn add(&mut self, kind: Kind, offset: usize) -> Parsed<Site> {
        let commands = &mut self.program.commands;
        if commands.len() > MAX_COMMANDS {
            let cause =
                format!("a grammar may have at most {}", text::count(MAX_COMMANDS, "command"));
            return Err(Mistake::new(offset, cause, "use REP for what repeats"));
        }
        commands.push(super::Command { kind, span: offset..offset, parent: self.parent });
        Ok(Site(commands.len() - 1))
    }

    /// Catches a misspelt variable now, and not only when some input gets to it.
    fn check_uses(&self) -> Parsed<()> {
        let names = &self.program.names;
        let assigned: HashSet<usize> =
            self.program.sites().flat_map(|(_, kind)| kind.assigned()).map(|name| name.0).collect();
        let Some(&(name, offset)) = self.uses.iter().find(|(name, _)| !assigned.contains(&name.0))
        else {
            return Ok(());
        };
        let name = &names[name.0];
        let known = assigned.iter().map(|&known| names[known].as_str());
        let fix = match closest(name, known).filter(|_| name.len() > 1) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("read it first, as in INT(1, 100, {name}), or SET it"),
        };
        Err(Mistake::new(offset, format!("nothing gives `{name}` a value"), fix))
    }
}
