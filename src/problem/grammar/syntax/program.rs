//! A parsed grammar.

use std::cmp::Ordering;
use std::ops::{Index, Range};
use std::sync::Arc;

use crate::problem::grammar::pattern::Pattern;
use crate::problem::grammar::value::{Operator, Value};

/// A command's number, in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site(pub usize);

/// A variable's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name(pub usize);

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// Every command, by [`Site`].
    pub commands: Vec<Command>,
    /// The outermost commands, ending with the implied `EOF`.
    pub top: Vec<Site>,
    /// Every variable's spelling, by [`Name`].
    pub names: Vec<String>,
    /// The arrays that `INARRAY` searches.
    pub searched: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub kind: Kind,
    /// Where it is in the text, without any block that follows.
    pub span: Range<usize>,
    /// The loop or `IF` that it is directly in.
    pub parent: Option<Site>,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// `SPACE`, `NEWLINE` or `STRING`.
    Literal(Expr),
    Eof,
    Field(Field, Option<Variable>),
    Assert(Test),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<Name>),
    Loop(Loop),
    If {
        test: Test,
        then: Vec<Site>,
        otherwise: Vec<Site>,
    },
}

/// A part of the input that can vary.
#[derive(Debug)]
pub(crate) enum Field {
    Integer {
        low: Expr,
        high: Expr,
    },
    Float {
        low: Expr,
        high: Expr,
        places: Option<[Expr; 2]>,
        notation: Notation,
    },
    Regex(Arc<Pattern>),
    /// A regular expression that is not known until the grammar runs.
    ComputedRegex(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Either,
    Fixed,
    Scientific,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub repeat: Repeat,
    pub counter: Option<Variable>,
    pub separator: Option<Site>,
    pub body: Vec<Site>,
}

#[derive(Debug)]
pub(crate) enum Repeat {
    Times(Expr),
    While(Test),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    pub name: Name,
    pub indices: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Constant(Value),
    Variable(Variable),
    Length(Box<Expr>),
    Negated(Box<Expr>),
    /// Operators applied from left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
}

#[derive(Debug)]
pub(crate) enum Test {
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    Compare(Expr, Comparison, Expr),
    IsEof,
    Match(Expr),
    Unique(Vec<Name>),
    InArray(Expr, Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Comparison {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }
}

impl Program {
    pub fn sites(&self) -> impl Iterator<Item = (Site, &Kind)> {
        self.commands.iter().enumerate().map(|(site, command)| (Site(site), &command.kind))
    }

    /// Every test that an `ASSERT` requires, alone or as one side of `&&`.
    pub fn assertions(&self) -> impl Iterator<Item = &Test> {
        self.sites().flat_map(|(_, kind)| match kind {
            Kind::Assert(test) => test.conjuncts(),
            _ => Vec::new(),
        })
    }

    /// The loops and `IF`s around a command, innermost first.
    pub fn around(&self, site: Site) -> impl Iterator<Item = Site> {
        std::iter::successors(self[site].parent, |&outer| self[outer].parent)
    }

    /// The commands in a loop or an `IF`, however deep.
    pub fn within(&self, outer: Site) -> impl Iterator<Item = (Site, &Kind)> {
        let inside = move |site| self.around(site).any(|around| around == outer);
        self.sites().skip(outer.0 + 1).take_while(move |&(site, _)| inside(site))
    }
}

impl Index<Site> for Program {
    type Output = Command;

    fn index(&self, site: Site) -> &Command {
        &self.commands[site.0]
    }
}

impl Kind {
    /// The variable that a field is read into, or that a loop counts in.
    pub fn target(&self) -> Option<&Variable> {
        match self {
            Self::Field(_, target) | Self::Loop(Loop { counter: target, .. }) => target.as_ref(),
            _ => None,
        }
    }

    /// The variables that it gives a value.
    pub fn assigned(&self) -> Vec<Name> {
        match self {
            Self::Set(pairs) => pairs.iter().map(|(variable, _)| variable.name).collect(),
            _ => self.target().map(|variable| variable.name).into_iter().collect(),
        }
    }

    /// The variables whose values decide what it does.
    pub fn mentioned(&self) -> Vec<Name> {
        match self {
            Self::Eof | Self::Unset(_) | Self::Field(Field::Regex(_), _) => Vec::new(),
            Self::Literal(expr)
            | Self::Field(Field::ComputedRegex(expr), _)
            | Self::Loop(Loop { repeat: Repeat::Times(expr), .. }) => expr.names(),
            Self::Field(Field::Integer { low, high } | Field::Float { low, high, .. }, _) => {
                [low.names(), high.names()].concat()
            }
            Self::Assert(test)
            | Self::If { test, .. }
            | Self::Loop(Loop { repeat: Repeat::While(test), .. }) => test.names(),
            Self::Set(pairs) => pairs.iter().flat_map(|(_, expr)| expr.names()).collect(),
        }
    }
}

impl Expr {
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Variable(Variable { name, indices }) => {
                indices.iter().flat_map(Self::names).chain([*name]).collect()
            }
            Self::Length(inner) | Self::Negated(inner) => inner.names(),
            Self::Chain(first, rest) => {
                let rest = rest.iter().flat_map(|(_, operand)| operand.names());
                first.names().into_iter().chain(rest).collect()
            }
        }
    }
}

impl Test {
    pub fn names(&self) -> Vec<Name> {
        match self {
            Self::Not(inner) => inner.names(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
            Self::Compare(left, _, right) => [left.names(), right.names()].concat(),
            Self::IsEof => Vec::new(),
            Self::Match(expr) => expr.names(),
            Self::Unique(names) => names.clone(),
            Self::InArray(expr, array) => [expr.names(), vec![*array]].concat(),
        }
    }

    /// The tests that must each hold for this one to.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            single => vec![single],
        }
    }

    /// Whether this or any test within it is one that `wanted` picks.
    pub fn contains(&self, wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => inner.contains(wanted),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.contains(wanted)),
            single => wanted(single),
        }
    }

    pub fn looks_ahead(&self) -> bool {
        self.contains(|test| matches!(test, Self::IsEof | Self::Match(_)))
    }
}
