//! A program that reaches the memory limit, in one scenario or over many.

use regex::regex;

use crate::base::{ByteSize, Finding, FindingKind, Result};
use crate::code::lexical::Code;
use crate::code::symptoms;
use crate::code::syntax::Tree;
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::Symptom;
use crate::tasks::explain::runner::Runner;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    if failure.symptom != Symptom::Memory {
        return Ok(None);
    }
    let limit = program.limits.memory;
    let mut finding = Finding::new(
        FindingKind::Memory,
        format!("it needs more than the {} of memory allowed", limit.rounded()),
    );
    finding.place = failure.crash.as_ref().and_then(|crash| crash.place.clone());
    if let Some(count) = small.scenarios {
        finding.observe(format!(
            "a scenario fits by itself, but over these {count} the memory adds up"
        ));
        leak(program, &mut finding);
    } else if let Some((tree, name, line)) = huge_array(program, limit) {
        finding.guess(format!(
            "{} is very large, and every part that is written counts",
            named(&name, line)
        ));
        finding.place = finding.place.or_else(|| program.place(tree, line));
    } else {
        finding.guess(
            "a queue or list may grow far beyond the size of the problem. In a search, mark a place \
             when it joins the queue, not when it leaves, or it joins many times",
        );
    }
    Ok(Some(Conclusion::suggested(finding, small).then(Sequel::End)))
}

fn leak(program: &Runner, finding: &mut Finding) {
    let unfreed =
        program.main_tree().filter(|tree| tree.language().is_c_family()).and_then(|tree| {
            let code = Code::of(program.source.file(tree.path())?);
            let first = code
                .find(regex!(r"(?-u)\b(?:new\s|malloc\b|calloc\b)"))
                .next()?
                .get_match()
                .start();
            code.place(first).filter(|_| !code.has(regex!(r"(?-u)\b(?:delete|free)\b")))
        });
    match &unfreed {
        Some(place) => {
            let line = symptoms::line_name(&program.source, place);
            finding.guess(format!(
                "{line} allocates memory that is never freed. Free it, or allocate once"
            ));
        }
        None => finding.guess("something that a scenario adds to is never emptied"),
    }
    finding.place = unfreed.or(finding.place.take());
}

/// The largest array of a fixed size, if its elements could fill the memory.
fn huge_array<'t>(program: &'t Runner, limit: ByteSize) -> Option<(&'t Tree, String, usize)> {
    let tree = program.main_tree()?;
    let counted = tree.arrays().into_iter().filter_map(|array| {
        let count =
            array.sizes.iter().try_fold(1_u64, |count, size| count.checked_mul(size.value?))?;
        Some((count, array))
    });
    let (count, array) = counted.max_by_key(|&(count, _)| count)?;
    (count >= limit.0 / 16).then_some((tree, array.name, array.line))
}
