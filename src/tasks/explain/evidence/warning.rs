//! A compiler's warning about code that the failing run went through.

use super::traced::{Clue, Traced};
use crate::base::Result;
use crate::code::symptoms;
use crate::run::engine::{Build, BuildMode};
use crate::tasks::explain::runner::Runner;

/// The warnings that mean the code does something other than it seems to, the most telling first.
const TELLING: [&str; 14] = [
    "format=",
    "format-extra-args",
    "empty-body",
    "unused-value",
    "bool-compare",
    "address",
    "multichar",
    "int-conversion",
    "pointer-compare",
    "sizeof-array-argument",
    "sequence-point",
    "parentheses",
    "misleading-indentation",
    "return-type",
];

pub(super) fn find(program: &Runner, traced: &Traced) -> Result<Option<Clue>> {
    if !program.engine().supports(&program.source, BuildMode::Warnings)? {
        return Ok(None);
    }
    let Build::Failed(failure) = program.judge.build_as(&program.source, BuildMode::Warnings)?
    else {
        return Ok(None);
    };
    let warnings = symptoms::errors(&failure.log, &program.source).into_iter().filter_map(|it| {
        let (words, flag) = it.message.strip_suffix(']')?.rsplit_once(" [-Werror=")?;
        let rank = TELLING.iter().position(|telling| *telling == flag)?;
        // `a && b || c` is nearly always meant as it is read.
        let is_style = words.contains("within");
        let is_borne_out =
            it.place.file == traced.tree.path() && was_reached(traced, it.place.line);
        (is_borne_out && !is_style).then(|| (rank, it.place.line, words.to_owned()))
    });
    Ok(warnings.min().map(|(_, line, words)| Clue {
        line: Some(line),
        words: format!("this input reaches line {line}, where the compiler warns: {words}"),
    }))
}

/// Whether the run entered the innermost block that holds the line.
fn was_reached(traced: &Traced, line: usize) -> bool {
    let first = traced.tree.nodes().find(|node| node.line() == line);
    let block = first.and_then(|it| it.ancestors().find(|outer| outer.is(&["compound_statement"])));
    block.is_some_and(|block| traced.ran(block))
}
