//! Finding the bounds of a grammar that a set of inputs never reaches.

use std::fmt;
use std::ops::Range;

use super::Observer;
use crate::problem::grammar::Grammar;
use crate::problem::grammar::run::Want;
use crate::problem::grammar::syntax::{Field, Kind, Site};
use crate::problem::grammar::value::Value;

/// How near the inputs so far have come to each bound.
pub(crate) struct Bounds<'g> {
    grammar: &'g Grammar,
    /// By site.
    seen: Vec<Option<Seen>>,
}

struct Seen {
    least: Value,
    most: Value,
    reached_low: bool,
    reached_high: bool,
}

/// A bound that no input reaches. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unreached {
    command: String,
    shortfall: String,
}

impl Grammar {
    pub fn bounds(&self) -> Bounds<'_> {
        Bounds { grammar: self, seen: self.program.commands.iter().map(|_| None).collect() }
    }
}

impl Bounds<'_> {
    /// Takes an input into account: as far as it is valid, since validation reports the rest.
    pub fn add(&mut self, input: &[u8]) {
        self.grammar.read(input, self).ok();
    }

    /// In the grammar's order.
    pub fn unreached(&self) -> Vec<Unreached> {
        let fields = self.grammar.program.sites().zip(&self.seen);
        fields
            .flat_map(|((site, kind), seen)| {
                let unreached =
                    move |shortfall| Unreached { command: self.grammar.cite(site), shortfall };
                shortfalls(kind, seen.as_ref()).into_iter().map(unreached)
            })
            .collect()
    }
}

fn shortfalls(kind: &Kind, seen: Option<&Seen>) -> Vec<String> {
    let quantity = match kind {
        Kind::Field(Field::Integer { .. } | Field::Float { .. }, _) => "value",
        Kind::Field(..) => "length",
        _ => return Vec::new(),
    };
    let Some(seen) = seen else { return vec!["no case gets to it".into()] };
    let sides = [
        (seen.reached_low, "lower", "least", &seen.least),
        (seen.reached_high, "upper", "greatest", &seen.most),
    ];
    let missed = sides.into_iter().filter(|(reached, ..)| !reached);
    missed
        .map(|(_, side, extreme, value)| {
            format!("no case reaches its {side} bound; the {extreme} {quantity} is {value}")
        })
        .collect()
}

impl Observer for Bounds<'_> {
    fn field(&mut self, site: Site, want: &Want, value: &Value, span: Range<usize>) {
        let (measure, low, high) = match want {
            Want::Integer(range) => {
                let (low, high) = range.clone().into_inner();
                (value.clone(), Value::Integer(low), Value::Integer(high))
            }
            Want::Float { range, .. } => {
                (value.clone(), range.start().clone().into(), range.end().clone().into())
            }
            Want::Text { lengths, .. } => {
                // `[a-z]+` has no upper bound to miss.
                let longest = Some(*lengths.end()).filter(|&end| end < usize::MAX);
                (span.len().into(), (*lengths.start()).into(), longest.unwrap_or(span.len()).into())
            }
        };
        let seen = self.seen[site.0].get_or_insert_with(|| Seen {
            least: measure.clone(),
            most: measure.clone(),
            reached_low: false,
            reached_high: false,
        });
        seen.reached_low |= measure == low;
        seen.reached_high |= measure == high;
        if measure < seen.least {
            seen.least = measure;
        } else if measure > seen.most {
            seen.most = measure;
        }
    }
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.command, self.shortfall)
    }
}
