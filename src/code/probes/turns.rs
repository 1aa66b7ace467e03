//! Finding the loop that a program is stuck in, by making every loop note its turns.

use super::notes::{self, Note};
use crate::base::SourceFile;
use crate::code::syntax::{Loop, Tree};

/// The file with each loop noting its first, second, fourth, eighth turn and so on.
pub(crate) fn counting(tree: &Tree) -> SourceFile {
    let note = |site| notes::statement(tree.language(), site, "0");
    let loops = tree.loops().into_iter().enumerate();
    let edits = loops.flat_map(|(site, place)| tree.at_each_turn(place, &note(site)));
    notes::noting(tree, 0, "", edits.collect())
}

/// The outermost loop that was still turning late in the run. Loops round it had stopped turning,
/// and those inside it kept ending.
pub(crate) fn stuck<'t>(tree: &'t Tree, notes: &[Note]) -> Option<Loop<'t>> {
    let late = notes.last()?.tick / 4;
    let is_turning = |site: usize| {
        let own = || notes.iter().filter(|note| note.site == site);
        own().count() > 2 && own().any(|note| note.tick > late)
    };
    let loops = tree.loops().into_iter().enumerate();
    let turning: Vec<_> = loops.filter(|&(site, _)| is_turning(site)).map(|(_, it)| it).collect();
    tree.outermost(&turning).first().copied()
}

/// The loop that took the most turns; of several that took about as many, the innermost.
pub(crate) fn busiest<'t>(tree: &'t Tree, notes: &[Note]) -> Option<Loop<'t>> {
    let doublings = |site: usize| notes.iter().filter(|note| note.site == site).count();
    let loops = tree.loops().into_iter().enumerate().filter(|&(site, _)| doublings(site) > 10);
    loops.max_by_key(|&(site, _)| doublings(site)).map(|(_, busiest)| busiest)
}
