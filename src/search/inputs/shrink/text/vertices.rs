//! Removing vertices from a tree that is given by its edges. Cutting lines alone would break it.

use std::iter;

use super::page::{Line, Page, Span};
use crate::search::inputs::shrink::narrowing::remove_runs;
use crate::search::inputs::shrink::{Step, Trials, Verdict};

/// The most lines of values, one for each vertex, that are looked for before the edges.
const MAX_VALUE_LINES: usize = 3;

/// `n` on a header line, then lines of `n` values, then `n - 1` edges. Vertices count from 0 here.
struct Tree<'a> {
    page: &'a Page,
    count: Span,
    /// The label of the first vertex, which is the root.
    base: i64,
    value_lines: &'a [Line],
    /// The first line after the edges.
    rest: usize,
    /// Each vertex but the root, after its parent.
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    vertex: usize,
    parent: usize,
    line: usize,
}

/// Shrinks the tree that a number on this line counts, if there is one.
pub(super) fn cut(trials: &mut Trials, header: usize) -> Step {
    let page = Page::new(trials.best());
    let counts = page.lines.get(header).into_iter().flat_map(|line| line.tokens.iter().take(3));
    let mut trees = counts.filter_map(|count| Tree::read(&page, header, count));
    let Some(tree) = trees.next() else { return Ok(()) };
    let mut left: Vec<_> = tree.links.iter().map(|link| link.vertex).collect();
    let removed = remove_runs(left.len(), 0, |run| {
        let fewer = [&left[..run.start], &left[run.end..]].concat();
        let is_kept = trials.offer(Some(tree.keeping(&fewer)))? == Verdict::Fails;
        if is_kept {
            left = fewer;
        }
        Ok(is_kept)
    });
    removed.map(drop)
}

impl<'a> Tree<'a> {
    fn read(page: &'a Page, header: usize, count: &Span) -> Option<Self> {
        let size = page.count(count).filter(|size| (2..=page.lines.len()).contains(size))?;
        let after = &page.lines[header + 1..];
        let values = after.iter().take(MAX_VALUE_LINES).take_while(|it| it.tokens.len() == size);
        // With two or three vertices, an edge looks like a line of values.
        (0..=values.count()).rev().find_map(|value_lines| {
            let first = header + 1 + value_lines;
            let ends = |line: &Line| {
                Some([page.count(line.tokens.first()?)?, page.count(line.tokens.get(1)?)?])
            };
            let edges = page.lines.get(first..first + size - 1)?.iter().map(ends);
            let edges = edges.collect::<Option<Vec<_>>>()?;
            let base = edges.as_flattened().iter().copied().min().filter(|&base| base <= 1)?;
            let mut neighbours = vec![Vec::new(); size];
            for (line, [a, b]) in (first..).zip(edges) {
                neighbours.get_mut(a - base)?.push((b - base, line));
                neighbours.get_mut(b - base)?.push((a - base, line));
            }
            Some(Self {
                page,
                count: count.clone(),
                base: base as i64,
                value_lines: &after[..value_lines],
                rest: first + size - 1,
                links: spanning(&neighbours)?,
            })
        })
    }

    /// The page with only the root and `vertices`. Each of the others merges into its parent, also
    /// where later lines mention it.
    fn keeping(&self, vertices: &[usize]) -> Vec<u8> {
        let Self { page, base, .. } = *self;
        let mut kept: Vec<_> = iter::once(0).chain(vertices.iter().copied()).collect();
        kept.sort_unstable();
        let mut labels = vec![base; self.links.len() + 1];
        let mut removed = Vec::new();
        let mut renamed: Vec<_> =
            page.lines[self.rest..].iter().flat_map(|it| &it.tokens).collect();
        for &Link { vertex, parent, line } in &self.links {
            let line = &page.lines[line];
            if let Ok(rank) = kept.binary_search(&vertex) {
                labels[vertex] = base + rank as i64;
                renamed.extend(&line.tokens[..2]);
            } else {
                labels[vertex] = labels[parent];
                removed.push(line.span.clone());
                removed.extend(self.value_lines.iter().map(|it| page.padded(&it.tokens[vertex])));
            }
        }
        let label = |token: &Span| {
            let vertex = usize::try_from(page.number(token)?.checked_sub(base)?).ok()?;
            Some((token.clone(), *labels.get(vertex)?))
        };
        let count = (self.count.clone(), kept.len() as i64);
        page.edited(removed.into_iter(), renamed.into_iter().filter_map(label).chain([count]))
    }
}

/// The edges outwards from vertex 0, if they reach every vertex.
fn spanning(neighbours: &[Vec<(usize, usize)>]) -> Option<Vec<Link>> {
    let mut is_reached = vec![false; neighbours.len()];
    is_reached[0] = true;
    let mut links: Vec<Link> = Vec::new();
    for turn in 0..neighbours.len() {
        let parent = if turn == 0 { 0 } else { links.get(turn - 1)?.vertex };
        for &(vertex, line) in &neighbours[parent] {
            if !std::mem::replace(&mut is_reached[vertex], true) {
                links.push(Link { vertex, parent, line });
            }
        }
    }
    Some(links)
}
