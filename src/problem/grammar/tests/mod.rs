//! Tests of the grammar as its callers see it.

mod drawing;
mod reading;
mod syntax;

use super::Grammar;

fn grammar(text: &str) -> Grammar {
    Grammar::parse(text, "input.ctd".as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

const BOARDS: &str = "SET(area = 0) INT(1, 500, t) NEWLINE
    REP(t) INT(4, 300, l) NEWLINE INT(0, l - 1) SPACE INT(0, l - 1) NEWLINE
      SET(area = area + l * l) ASSERT(area <= 500000) END";
