//! Evaluating expressions and tests, within a limit on the work.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ByteSet, Cause, Index, Variables, Want};
use crate::base::{check_interrupt, text};
use crate::problem::grammar::pattern::{self, Pattern};
use crate::problem::grammar::syntax::{Expr, Field, Name, Program, Test, Variable};
use crate::problem::grammar::value::{Integer, Value};

/// The work that any run may do, and how much more each byte of input earns it.
const BASE_STEPS: u64 = 20_000_000;
const STEPS_PER_BYTE: u64 = 100;
/// An interrupt ends a run as a lack of steps would, and the caller then checks for it.
const STEPS_PER_CHECK: u64 = 1 << 14;
/// Array elements, besides one for each byte of input.
const BASE_ELEMENTS: usize = 2_000_000;

pub(crate) struct State<'g> {
    pub program: &'g Program,
    pub variables: Variables,
    /// The work done so far.
    pub steps: u64,
    max_steps: u64,
    max_elements: usize,
    /// How many assignments there have been.
    pub changes: u64,
    computed_patterns: BTreeMap<Arc<[u8]>, Arc<Pattern>>,
}

impl<'g> State<'g> {
    /// A fresh state, with limits to suit an input of so many bytes.
    pub fn new(program: &'g Program, input_length: usize) -> Self {
        Self {
            program,
            variables: Variables::new(program),
            steps: 0,
            max_steps: BASE_STEPS + STEPS_PER_BYTE * input_length as u64,
            max_elements: BASE_ELEMENTS + input_length,
            changes: 0,
            computed_patterns: BTreeMap::new(),
        }
    }

    pub fn limited_to(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Cause> {
        let is_due = (self.steps + steps) / STEPS_PER_CHECK > self.steps / STEPS_PER_CHECK;
        self.steps += steps;
        if is_due && check_interrupt().is_err() {
            self.max_steps = 0;
        }
        if self.steps <= self.max_steps { Ok(()) } else { Err(Cause::Runaway) }
    }

    pub fn steps_left(&self) -> u64 {
        self.max_steps.saturating_sub(self.steps)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value, Cause> {
        let value = match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Variable(variable) => {
                let index = self.index(variable)?;
                let value = self.variables.get(variable.name, &index).cloned();
                value.ok_or_else(|| {
                    format!("`{}` has no value", self.spell(variable.name, &index))
                })?
            }
            Expr::Length(inner) => self.value(inner)?.into_text()?.len().into(),
            Expr::Negated(inner) => self.value(inner)?.negated()?,
            Expr::Chain(first, rest) => {
                let mut result = self.value(first)?;
                for (operator, operand) in rest {
                    result = result.apply(*operator, self.value(operand)?)?;
                    self.spend(result.cost())?;
                }
                result
            }
        };
        self.spend(value.cost())?;
        Ok(value)
    }

    pub fn integer(&mut self, expr: &Expr) -> Result<Integer, Cause> {
        Ok(self.value(expr)?.into_integer()?)
    }

    pub fn index(&mut self, variable: &Variable) -> Result<Index, Cause> {
        Ok(match variable.indices.as_slice() {
            [] => Index::Scalar,
            [only] => match self.value(only)? {
                Value::Integer(Integer::Small(small)) => Index::One(small),
                other => Index::Other([other].into()),
            },
            many => {
                Index::Other(many.iter().map(|expr| self.value(expr)).collect::<Result<_, _>>()?)
            }
        })
    }

    /// A variable as a grammar would write it, such as `x[3]`.
    pub fn spell(&self, name: Name, index: &Index) -> String {
        let name = &self.program.names[name.0];
        match index {
            Index::Scalar => name.clone(),
            Index::One(index) => format!("{name}[{index}]"),
            Index::Other(values) => {
                let values: Vec<_> = values.iter().map(Value::to_string).collect();
                format!("{name}[{}]", values.join(","))
            }
        }
    }

    pub fn assign(&mut self, variable: &Variable, value: Value) -> Result<(), Cause> {
        let index = self.index(variable)?;
        self.variables.set(variable.name, index, Some(value));
        self.changes += 1;
        if self.variables.elements() > self.max_elements {
            let most = text::thousands(self.max_elements);
            return Err(format!("the arrays have more than {most} elements").into());
        }
        Ok(())
    }

    /// What a field accepts, given the values so far.
    pub fn want(&mut self, field: &Field) -> Result<Want, Cause> {
        Ok(match field {
            Field::Integer { low, high } => Want::Integer(self.integer(low)?..=self.integer(high)?),
            Field::Float { low, high, places, notation } => Want::Float {
                range: self.value(low)?.to_fraction()?..=self.value(high)?.to_fraction()?,
                places: match places {
                    Some([fewest, most]) => Some(self.places(fewest)?..=self.places(most)?),
                    None => None,
                },
                notation: *notation,
            },
            Field::Regex(pattern) => Want::text(Arc::clone(pattern)),
            Field::ComputedRegex(source) => Want::text(self.pattern(source)?),
        })
    }

    fn places(&mut self, expr: &Expr) -> Result<usize, Cause> {
        match self.integer(expr)? {
            places if places.is_negative() => {
                Err(format!("{places} is no number of decimals").into())
            }
            places => Ok(places.as_count()),
        }
    }

    fn pattern(&mut self, source: &Expr) -> Result<Arc<Pattern>, Cause> {
        const KEPT: usize = 16;
        let source = self.value(source)?.into_text()?;
        if let Some(pattern) = self.computed_patterns.get(&source) {
            return Ok(Arc::clone(pattern));
        }
        let pattern = Arc::new(Pattern::new(&source, pattern::MAX_BYTES / KEPT)?);
        self.spend((100 + source.len() + pattern.bytes()) as u64)?;
        if self.computed_patterns.len() == KEPT {
            self.computed_patterns.clear();
        }
        self.computed_patterns.insert(source, Arc::clone(&pattern));
        Ok(pattern)
    }

    /// Those of the possible `next` bytes for which the test holds. When reading, only one is
    /// possible. When writing, this tells what must be written next to make the test come out.
    pub fn test(&mut self, test: &Test, next: ByteSet) -> Result<ByteSet, Cause> {
        if next == ByteSet::NOTHING {
            return Ok(next);
        }
        self.spend(1)?;
        let all_if = |holds| if holds { next } else { ByteSet::NOTHING };
        Ok(match test {
            Test::Not(inner) => next - self.test(inner, next)?,
            Test::All(parts) => parts.iter().try_fold(next, |open, part| self.test(part, open))?,
            Test::Any(parts) => {
                let mut open = next;
                for part in parts {
                    open = open - self.test(part, open)?;
                }
                next - open
            }
            Test::IsEof => next & ByteSet::END,
            Test::Match(bytes) => next & ByteSet::of(&self.value(bytes)?.into_text()?),
            Test::Compare(left, comparison, right) => {
                all_if(comparison.holds(self.value(left)?.compare(&self.value(right)?)?))
            }
            Test::Unique(names) => all_if(self.repetition(names)?.is_none()),
            Test::InArray(value, array) => {
                let value = self.value(value)?;
                all_if(self.variables.contains(*array, &value))
            }
        })
    }

    /// Why `UNIQUE` does not hold of these arrays, if it does not.
    pub fn repetition(&mut self, names: &[Name]) -> Result<Option<String>, Cause> {
        let entries = names.iter().flat_map(|&name| self.variables.entries(name));
        self.spend(entries.map(|(_, value)| 2 * value.cost()).sum())?;
        let columns: Vec<Vec<_>> =
            names.iter().map(|&name| self.variables.entries(name).collect()).collect();
        let Some((first, others)) = columns.split_first() else { return Ok(None) };
        let aligned =
            |other: &Vec<(&Index, _)>| other.iter().map(|e| e.0).eq(first.iter().map(|e| e.0));
        if !others.iter().all(aligned) {
            return Ok(Some("the arrays have different indices".into()));
        }
        let tuple = |row: usize| columns.iter().map(move |column| column[row].1);
        let mut rows: Vec<_> = (0..first.len()).collect();
        rows.sort_by(|&a, &b| tuple(a).cmp(tuple(b)));
        let spelt = |row: usize| {
            let cells: Vec<_> = names.iter().map(|&name| self.spell(name, first[row].0)).collect();
            cells.join(", ")
        };
        let twins = rows.array_windows().find(|&&[a, b]| tuple(a).eq(tuple(b)));
        Ok(twins.map(|&[a, b]| format!("{} repeats {}", spelt(b), spelt(a))))
    }
}
