//! A word that is read into a `char` array with no room for the `\0` at its end. The library does
//! the writing, so a sanitizer often misses it.

use regex::regex;

use crate::base::{Finding, FindingKind, Result, text};
use crate::code::probes::sizes;
use crate::code::syntax::{Array, Node, Tree};
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::runner::Runner;
use crate::tasks::explain::sizing::passes;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let Some(tree) = program.main_tree().filter(|tree| tree.language().is_c_family()) else {
        return Ok(None);
    };
    let mut buffers = tree.arrays();
    buffers.retain(|array| takes_a_word(tree, array));
    let input = small.failure.case.input.read()?;
    let words = || input.split(u8::is_ascii_whitespace);
    let filler =
        |array: &Array| words().find(|word| array.sizes[0].value == Some(word.len() as u64));
    buffers.retain(|array| filler(array).is_some());
    let Some((first, word)) = buffers.first().and_then(|first| Some((first, filler(first)?)))
    else {
        return Ok(None);
    };
    let Some(padded) = program.copy(sizes::padded(tree, &buffers, 1), program.judged())? else {
        return Ok(None);
    };
    if !passes(&padded, &small.failure.case)? {
        return Ok(None);
    }
    let message = format!(
        "{} is one `char` too small for `{}`: a string takes one more than its length, for the `\\0` \
         at its end",
        named(&first.name, first.line),
        text::clip(word, 30)
    );
    let mut finding =
        Finding::new(FindingKind::OutOfBounds, message).at(program.place(tree, first.line));
    finding.observe("with room for that, this input is answered correctly");
    finding.advise("make it one larger");
    finding.mistake = Some("A string has no room for its `\\0`".to_owned());
    Ok(Some(Conclusion::cured(finding, small).then(Sequel::without(padded))))
}

/// Whether the array is named whole in something that reads input.
fn takes_a_word(tree: &Tree, array: &Array) -> bool {
    let is_read = |name: Node| {
        let user = name.ancestors().find(|outer| !outer.is(&["argument_list"]));
        user.is_some_and(|user| {
            user.field_text("operator") == ">>"
                || user.callee().is_some_and(|name| regex!("scanf$|^gets$").is_match(name))
        })
    };
    array.sizes.len() == 1 && tree.nodes().filter(|node| node.text() == array.name).any(is_read)
}
