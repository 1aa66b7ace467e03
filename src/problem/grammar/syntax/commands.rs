//! Parsing commands and the blocks that they form.

use super::parser::Parser;
use super::{Expr, Field, Kind, Loop, Mistake, Notation, Parsed, Repeat, Site};
use crate::base::closest;
use crate::problem::grammar::pattern::{self, Pattern};
use crate::problem::grammar::value::Value;

/// Parses what is between a command's brackets.
type Arguments = fn(&mut Parser<'_>) -> Parsed<Kind>;

/// Each command as it is written, with the parser of its arguments.
const COMMANDS: [(&str, Arguments); 16] = [
    ("SPACE", |_| Ok(literal(b" "))),
    ("NEWLINE", |_| Ok(literal(b"\n"))),
    ("EOF", |_| Ok(Kind::Eof)),
    ("INT(min, max [, variable])", |p| p.integer()),
    ("FLOAT(min, max [, variable [, FIXED or SCIENTIFIC]])", |p| p.float(false)),
    ("FLOATP(min, max, fewest decimals, most [, variable [, FIXED]])", |p| p.float(true)),
    ("STRING(\"text\")", |p| p.expression().map(Kind::Literal)),
    ("REGEX(\"pattern\" [, variable])", |p| p.regex()),
    ("ASSERT(test), such as ASSERT(a < b && b != 0)", |p| p.test().map(Kind::Assert)),
    ("SET(variable = value, ...)", |p| p.assignments()),
    ("UNSET(name, ...)", |p| p.list(",", Parser::name).map(Kind::Unset)),
    ("REP(count [, separator]) ... END", |p| p.header(false, |p| p.times())),
    ("REPI(variable, count [, separator]) ... END", |p| p.header(true, |p| p.times())),
    ("WHILE(test [, separator]) ... END", |p| p.header(false, |p| p.condition())),
    ("WHILEI(variable, test [, separator]) ... END", |p| p.header(true, |p| p.condition())),
    ("IF(test) ... [ELSE ...] END", |p| p.branch()),
];

fn literal(text: &[u8]) -> Kind {
    Kind::Literal(Expr::Constant(Value::Text(text.into())))
}

fn keyword(usage: &str) -> &str {
    usage.split_once('(').map_or(usage, |(keyword, _)| keyword)
}

impl Parser<'_> {
    /// The commands up to an `END`, an `ELSE` or the end of the text.
    pub(super) fn block(&mut self) -> Parsed<Vec<Site>> {
        let mut sites = Vec::new();
        while !matches!(self.peek().text, "END" | "ELSE" | "") {
            sites.push(self.command()?);
        }
        Ok(sites)
    }

    fn command(&mut self) -> Parsed<Site> {
        let word = self.peek().text;
        let Some(&(usage, arguments)) = COMMANDS.iter().find(|(usage, _)| keyword(usage) == word)
        else {
            return Err(self.unknown_command());
        };
        let start = self.take().offset;
        // Its number comes before those of the commands in it, so it is filled in afterwards.
        let site = self.add(Kind::Eof, start)?;
        let outer = self.parent.replace(site);
        self.usage = usage;
        let mut kind = if usage == word { arguments(self) } else { self.bracketed(arguments) }?;
        let span = start..self.reached;
        self.blocks_of(&mut kind, word, start)?;
        self.parent = outer;
        self.program.commands[site.0] = super::Command { kind, span, parent: outer };
        Ok(site)
    }

    fn blocks_of(&mut self, kind: &mut Kind, word: &str, start: usize) -> Parsed<()> {
        match kind {
            Kind::Loop(Loop { body, .. }) => *body = self.nested(Self::block)?,
            Kind::If { then, otherwise, .. } => {
                *then = self.nested(Self::block)?;
                if self.eat("ELSE") {
                    *otherwise = self.nested(Self::block)?;
                }
            }
            _ => return Ok(()),
        }
        let closer = self.take();
        match closer.text {
            "END" => Ok(()),
            "ELSE" => {
                let fix = "give each IF at most one ELSE, and END the loops before it";
                Err(Mistake::new(closer.offset, "this ELSE has no IF of its own", fix))
            }
            _ => Err(Mistake::new(
                start,
                format!("this {word} has no END"),
                "add END after its block",
            )),
        }
    }

    fn unknown_command(&self) -> Mistake {
        let token = self.peek();
        let keywords = COMMANDS.iter().map(|(usage, _)| keyword(usage)).chain(["END", "ELSE"]);
        let fix = match closest(&token.text.to_uppercase(), keywords) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "use a command such as INT, SPACE, NEWLINE, REGEX or REP".into(),
        };
        Mistake::new(token.offset, format!("{} is not a command", token.described()), fix)
    }

    fn integer(&mut self) -> Parsed<Kind> {
        let (low, high) = (self.argument(Self::expression)?, self.expression()?);
        Ok(Kind::Field(Field::Integer { low, high }, self.optional(Self::variable)?))
    }

    fn float(&mut self, counts_places: bool) -> Parsed<Kind> {
        let (low, high) = (self.argument(Self::expression)?, self.expression()?);
        let mut places = None;
        if counts_places {
            self.require(",")?;
            places = Some([self.argument(Self::expression)?, self.expression()?]);
        }
        let target = self.optional(Self::variable)?;
        let notation = self.optional(Self::notation)?.unwrap_or(Notation::Either);
        Ok(Kind::Field(Field::Float { low, high, places, notation }, target))
    }

    fn notation(&mut self) -> Parsed<Notation> {
        self.eat_one_of(&[("FIXED", Notation::Fixed), ("SCIENTIFIC", Notation::Scientific)])
            .ok_or_else(|| self.expected("FIXED or SCIENTIFIC"))
    }

    fn regex(&mut self) -> Parsed<Kind> {
        let offset = self.peek().offset;
        let field = match self.expression()? {
            Expr::Constant(Value::Text(source)) => {
                let room = pattern::MAX_BYTES.saturating_sub(self.pattern_bytes);
                let pattern = Pattern::new(&source, room).map_err(|cause| {
                    Mistake::new(offset, cause, "write a POSIX extended regular expression")
                })?;
                self.pattern_bytes += pattern.bytes();
                Field::Regex(pattern.into())
            }
            computed => Field::ComputedRegex(computed),
        };
        Ok(Kind::Field(field, self.optional(Self::variable)?))
    }

    fn assignments(&mut self) -> Parsed<Kind> {
        let pairs = self.list(",", |parser| {
            let variable = parser.variable()?;
            parser.require("=")?;
            Ok((variable, parser.expression()?))
        });
        pairs.map(Kind::Set)
    }

    fn header(&mut self, counts: bool, repeat: fn(&mut Self) -> Parsed<Repeat>) -> Parsed<Kind> {
        let counter = counts.then(|| self.argument(Self::variable)).transpose()?;
        let repeat = repeat(self)?;
        let separator = self.optional(Self::separator)?;
        Ok(Kind::Loop(Loop { repeat, counter, separator, body: Vec::new() }))
    }

    fn separator(&mut self) -> Parsed<Site> {
        if matches!(self.peek().text, "REP" | "REPI" | "WHILE" | "WHILEI" | "IF") {
            return Err(self.expected("a single command such as SPACE"));
        }
        let usage = self.usage;
        let site = self.command()?;
        self.usage = usage;
        Ok(site)
    }

    fn times(&mut self) -> Parsed<Repeat> {
        self.expression().map(Repeat::Times)
    }

    fn condition(&mut self) -> Parsed<Repeat> {
        self.test().map(Repeat::While)
    }

    fn branch(&mut self) -> Parsed<Kind> {
        Ok(Kind::If { test: self.test()?, then: Vec::new(), otherwise: Vec::new() })
    }
}
