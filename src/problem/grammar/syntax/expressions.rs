//! Parsing expressions and tests.

use super::parser::Parser;
use super::{Comparison, Expr, Name, Parsed, Test, Variable};
use crate::problem::grammar::value::{Integer, Operator, Value};

type Operators = &'static [(&'static str, Operator)];

const SUMS: Operators = &[("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: Operators =
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
const POWERS: Operators = &[("^", Operator::Power)];
const COMPARISONS: &[(&str, Comparison)] = &[
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::factor))
    }

    fn factor(&mut self) -> Parsed<Expr> {
        self.chain(POWERS, Self::operand)
    }

    fn chain(&mut self, operators: Operators, part: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_one_of(operators) {
            rest.push((operator, part(self)?));
        }
        Ok(if rest.is_empty() { first } else { folded(Expr::Chain(first.into(), rest)) })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        if let Some(constant) = self.peek().constant.clone() {
            self.take();
            Ok(Expr::Constant(constant))
        } else if self.peek().is_name() {
            let offset = self.peek().offset;
            let variable = self.variable()?;
            self.uses.push((variable.name, offset));
            Ok(Expr::Variable(variable))
        } else if self.eat("-") {
            Ok(folded(Expr::Negated(self.nested(Self::factor)?.into())))
        } else if self.eat("STRLEN") {
            Ok(Expr::Length(self.bracketed(Self::expression)?.into()))
        } else if self.peek().text == "(" {
            self.bracketed(Self::expression)
        } else {
            Err(self.expected("a value"))
        }
    }

    pub(super) fn variable(&mut self) -> Parsed<Variable> {
        let mut variable = Variable { name: self.name()?, indices: Vec::new() };
        if self.eat("[") {
            variable.indices = self.nested(|parser| parser.list(",", Self::expression))?;
            self.require("]")?;
        }
        Ok(variable)
    }

    fn array(&mut self) -> Parsed<Name> {
        let offset = self.peek().offset;
        let name = self.name()?;
        self.uses.push((name, offset));
        Ok(name)
    }

    pub(super) fn test(&mut self) -> Parsed<Test> {
        let all = |parser: &mut Self| Ok(joined(parser.list("&&", Self::simple_test)?, Test::All));
        Ok(joined(self.list("||", all)?, Test::Any))
    }

    fn simple_test(&mut self) -> Parsed<Test> {
        if self.eat("!") {
            Ok(Test::Not(self.nested(Self::simple_test)?.into()))
        } else if self.eat("ISEOF") {
            Ok(Test::IsEof)
        } else if self.eat("MATCH") {
            self.bracketed(Self::expression).map(Test::Match)
        } else if self.eat("UNIQUE") {
            self.bracketed(|parser| parser.list(",", Self::array)).map(Test::Unique)
        } else if self.eat("INARRAY") {
            let (value, array) =
                self.bracketed(|parser| Ok((parser.argument(Self::expression)?, parser.array()?)))?;
            self.program.searched.push(array);
            Ok(Test::InArray(value, array))
        } else if self.peek().text == "(" && self.bracket_holds_test() {
            self.bracketed(Self::test)
        } else {
            let left = self.expression()?;
            let comparison =
                self.eat_one_of(COMPARISONS).ok_or_else(|| self.expected("a comparison"))?;
            Ok(Test::Compare(left, comparison, self.expression()?))
        }
    }

    /// Tells `(a < b)` from `(a + 1) < b` by what follows the closing bracket.
    fn bracket_holds_test(&self) -> bool {
        let mut depth = 0;
        let mut closed = self.ahead.iter().rev().skip_while(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth > 0
        });
        closed.nth(1).is_none_or(|after| matches!(after.text, ")" | "," | "&&" | "||"))
    }
}

fn joined(parts: Vec<Test>, join: fn(Vec<Test>) -> Test) -> Test {
    <[Test; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}

/// Works out a bound such as `-10^9` once, and not for every number read. What is long or wrong
/// is left for the run, which limits the work and says where it failed.
fn folded(expr: Expr) -> Expr {
    let small = |expr: &Expr| match expr {
        Expr::Constant(Value::Integer(Integer::Small(small))) => Some(*small),
        _ => None,
    };
    let step = |left: i64, (operator, right): &(Operator, Expr)| {
        let right = small(right)?;
        match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Power => left.checked_pow(right.try_into().ok()?),
            Operator::Divide | Operator::Remainder => None,
        }
    };
    let result = match &expr {
        Expr::Negated(inner) => small(inner).and_then(i64::checked_neg),
        Expr::Chain(first, rest) => {
            small(first).and_then(|first| rest.iter().try_fold(first, step))
        }
        _ => None,
    };
    result.map_or(expr, |small| Expr::Constant(Value::Integer(Integer::Small(small))))
}
