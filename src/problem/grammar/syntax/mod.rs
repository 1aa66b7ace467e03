//! From a grammar's text to its commands.

mod commands;
mod dialect;
mod expressions;
mod lexer;
mod parser;
mod program;

pub(super) use dialect::differences;
pub(super) use parser::parse;
pub(super) use program::{
    Command, Comparison, Expr, Field, Kind, Loop, Name, Notation, Program, Repeat, Site, Test,
    Variable,
};

/// What is wrong with a grammar's text, and at which byte.
#[derive(Debug)]
pub(super) struct Mistake {
    pub offset: usize,
    pub cause: String,
    pub fix: String,
}

type Parsed<T> = Result<T, Mistake>;

impl Mistake {
    fn new(offset: usize, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), fix: fix.into() }
    }
}
