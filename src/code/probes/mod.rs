//! Experiments on a program's source. Each probe rewrites one file so that a run tests a theory.
//!
//! Nothing here builds or runs. A rewritten program that does not compile just proves nothing.

pub(crate) mod indexes;
pub(crate) mod reset;
pub(crate) mod sizes;
pub(crate) mod turns;
pub(crate) mod zeroes;

use std::ops::Range;

use crate::base::SourceFile;
use crate::code::syntax::{Edit, Node, Tree};

/// The file with `prelude` in front of it, and the edits made.
fn with_prelude(tree: &Tree, prelude: &str, edits: Vec<Edit>) -> SourceFile {
    tree.rewritten(&[vec![Edit::new(0..0, prelude)], edits].concat())
}

/// What lies between the brackets of a subscript.
fn index_range(subscript: Node) -> Option<Range<usize>> {
    let (array, whole) = (subscript.subscripted()?.range(), subscript.range());
    let open = array.end + subscript.text().get(array.end - whole.start..)?.find('[')?;
    subscript.text().ends_with(']').then(|| open + 1..whole.end - 1)
}

/// Puts text on both sides of `range`, leaving its inside free for other edits.
fn surround(range: Range<usize>, before: String, after: String) -> [Edit; 2] {
    [Edit::new(range.start..range.start, before), Edit::new(range.end..range.end, after)]
}
