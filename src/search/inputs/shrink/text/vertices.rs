//! Finding a graph in lines of numbers, and writing it again with fewer vertices.

use super::page::{Line, Page, Span};
use crate::search::inputs::shrink::graph::{Graph, Reduction};
use crate::search::inputs::shrink::{Step, Trials, Verdict};

/// The most lines of values, one for each vertex, that are looked for before the edges.
const MAX_VALUE_LINES: usize = 3;

/// `n` and perhaps `m` on a header line, then lines of `n` values, then `m` or `n - 1` edges.
struct Listing<'a> {
    page: &'a Page,
    vertex_count: &'a Span,
    edge_count: Option<&'a Span>,
    /// The number of the first vertex.
    base: usize,
    value_lines: &'a [Line],
    edge_lines: &'a [Line],
    /// The lines after the edges, which may name vertices too.
    rest: &'a [Line],
}

/// Shrinks the graph that a number on this line counts, if there is one.
pub(super) fn cut(trials: &mut Trials, header: usize) -> Step {
    let page = Page::new(trials.best());
    let counts = || page.lines.get(header).into_iter().flat_map(|line| line.tokens.iter().take(3));
    for vertex_count in counts() {
        let edge_counts = counts().filter(|&count| count != vertex_count).map(Some);
        for edge_count in [None].into_iter().chain(edge_counts) {
            if let Some((listing, graph)) = Listing::read(&page, header, vertex_count, edge_count) {
                graph
                    .shrink(|it| Ok(trials.offer(Some(listing.written(it)))? == Verdict::Fails))?;
            }
            if trials.best() != page.text {
                return Ok(());
            }
        }
    }
    Ok(())
}

impl<'a> Listing<'a> {
    fn read(
        page: &'a Page,
        header: usize,
        vertex_count: &'a Span,
        edge_count: Option<&'a Span>,
    ) -> Option<(Self, Graph)> {
        let size = page.count(vertex_count).filter(|size| (2..=page.text.len()).contains(size))?;
        let length = edge_count.map_or(Some(size - 1), |count| page.count(count))?;
        let after = &page.lines[header + 1..];
        let values = after.iter().take(MAX_VALUE_LINES).take_while(|it| it.tokens.len() == size);
        // With two or three vertices, an edge looks like a line of values.
        (0..=values.count()).rev().find_map(|values| {
            let (value_lines, after) = after.split_at(values);
            let (edge_lines, rest) = after.split_at_checked(length)?;
            let ends = |line: &Line| {
                Some([page.count(line.tokens.first()?)?, page.count(line.tokens.get(1)?)?])
            };
            let edges = edge_lines.iter().map(ends).collect::<Option<Vec<_>>>()?;
            let base = edges.as_flattened().iter().copied().min()?.min(1);
            let edges = edges.into_iter().map(|ends| ends.map(|end| end - base));
            let graph = Graph::new(size, edges.collect())?;
            let listing =
                Self { page, vertex_count, edge_count, base, value_lines, edge_lines, rest };
            Some((listing, graph))
        })
    }

    fn written(&self, graph: &Reduction) -> Vec<u8> {
        let Self { page, base, .. } = *self;
        let (mut removed, mut numbers) = (Vec::new(), vec![(self.vertex_count, graph.size)]);
        numbers.extend(self.edge_count.map(|count| (count, graph.edge_count())));
        for line in self.value_lines {
            let gone = line.tokens.iter().zip(&graph.is_kept).filter(|(_, is_kept)| !**is_kept);
            removed.extend(gone.map(|(token, _)| page.padded(token)));
        }
        for (line, ends) in self.edge_lines.iter().zip(&graph.edges) {
            match ends {
                Some(ends) => numbers.extend(line.tokens.iter().zip(ends.map(|end| end + base))),
                None => removed.push(line.span.clone()),
            }
        }
        let label =
            |token| Some((token, graph.labels.get(page.count(token)?.checked_sub(base)?)? + base));
        numbers.extend(self.rest.iter().flat_map(|line| &line.tokens).filter_map(label));
        let numbers = numbers.into_iter().map(|(token, number)| (token.clone(), number as i64));
        page.edited(removed.into_iter(), numbers)
    }
}
