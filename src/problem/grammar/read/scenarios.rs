//! Splitting an input into its scenarios, and making an input of some of them.

use std::ops::Range;

use super::{NodeKind, Tree};
use crate::problem::grammar::Grammar;
use crate::problem::grammar::analysis::Ending;
use crate::problem::grammar::syntax::{Expr, Kind, Loop, Site};
use crate::problem::grammar::value::Value;

/// An input that is one part repeated, with nothing else but a count or an end mark.
///
/// The grammar cannot tell such parts from the elements of one array. Only the answers can.
#[derive(Clone, Debug)]
pub(crate) struct Scenarios {
    text: Vec<u8>,
    /// Where the count is written, and its value.
    count: Option<(Range<usize>, i64)>,
    parts: Vec<Range<usize>>,
    separator: Vec<u8>,
}

impl Grammar {
    /// `None` if the grammar has no scenarios, or the input has none or is not valid.
    pub fn scenarios(&self, input: &[u8]) -> Option<Scenarios> {
        let (site, ending) = self.analysis().scenario_loop?;
        let tree = self.tree(input).ok()?;
        let node_of = |site| tree.nodes().iter().position(|node| node.site == site);
        let mut scenarios =
            Scenarios { text: input.into(), count: None, parts: Vec::new(), separator: Vec::new() };
        if let Ending::Count(count) = ending {
            let node = &tree[node_of(count)?];
            let NodeKind::Integer { value, .. } = node.kind else { return None };
            scenarios.count = Some((node.span.clone(), value));
        }
        if let Ending::Sentinel(name) = ending {
            let is_header = |site: Site| self.program[site].kind.assigned().contains(&name);
            scenarios.parts = between_headers(&tree, is_header);
        } else {
            scenarios.separator = self.separator(site)?;
            let skipped = |nth| if nth == 0 { 0 } else { scenarios.separator.len() };
            let spans = tree.children(node_of(site)?).map(|round| &tree[round].span).enumerate();
            scenarios.parts =
                spans.map(|(nth, span)| span.start + skipped(nth)..span.end).collect();
        }
        (!scenarios.parts.is_empty()).then_some(scenarios)
    }

    /// The text between the rounds of a loop, unless it varies.
    fn separator(&self, site: Site) -> Option<Vec<u8>> {
        let Kind::Loop(Loop { separator: Some(separator), .. }) = self.program[site].kind else {
            return Some(Vec::new());
        };
        match &self.program[separator].kind {
            Kind::Literal(Expr::Constant(Value::Text(text))) => Some(text.to_vec()),
            _ => None,
        }
    }
}

/// Cuts at the lines that hold a header, whether the loop reads each at its start or ahead of it.
/// The last header is the end mark.
fn between_headers(tree: &Tree, is_header: impl Fn(Site) -> bool) -> Vec<Range<usize>> {
    let line_start = |offset| memchr::memrchr(b'\n', &tree.text()[..offset]).map_or(0, |at| at + 1);
    let headers = tree.nodes().iter().filter(|node| is_header(node.site));
    let starts: Vec<_> = headers.map(|node| line_start(node.span.start)).collect();
    starts.array_windows().map(|&[start, end]| start..end).collect()
}

impl Scenarios {
    pub fn count(&self) -> usize {
        self.parts.len()
    }

    /// An input of the `chosen` scenarios, in that order. It still has to be validated.
    pub fn join(&self, chosen: &[usize]) -> Option<Vec<u8>> {
        let mut joined = self.text[..self.parts.first()?.start].to_vec();
        if let Some((span, count)) = &self.count {
            let count = count.checked_add(chosen.len() as i64 - self.count() as i64)?;
            joined.splice(span.clone(), count.to_string().into_bytes());
        }
        let parts = chosen.iter().map(|&nth| self.text.get(self.parts.get(nth)?.clone()));
        joined.extend(parts.collect::<Option<Vec<_>>>()?.join(self.separator.as_slice()));
        joined.extend(&self.text[self.parts.last()?.end..]);
        Some(joined)
    }
}
