//! Removing vertices from a graph. Cutting its edges alone would leave it invalid, or no smaller.

use std::collections::HashSet;

use super::Step;
use super::narrowing::remove_runs;

/// Vertices count from 0 here, whatever the input calls the first.
pub(super) struct Graph {
    size: usize,
    edges: Vec<[usize; 2]>,
    /// Every vertex after the neighbour that it was reached from, breadth first.
    order: Vec<(usize, Option<usize>)>,
    has_ordered_ends: bool,
    has_repeated_edges: bool,
}

/// A smaller graph, in terms of the original.
pub(super) struct Reduction {
    pub size: usize,
    pub is_kept: Vec<bool>,
    /// Each vertex's new number, or that of the vertex that took its place.
    pub labels: Vec<usize>,
    /// Each edge's new ends, unless it is gone.
    pub edges: Vec<Option<[usize; 2]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Removal {
    /// The vertex goes, with its edges.
    Drop,
    /// A neighbour takes over its edges, so a connected graph stays so.
    Merge,
}

impl Graph {
    /// `None` if an edge ends outside the graph.
    pub fn new(size: usize, edges: Vec<[usize; 2]>) -> Option<Self> {
        let mut neighbours = vec![Vec::new(); size];
        for &[a, b] in &edges {
            neighbours.get_mut(a)?.push(b);
            neighbours.get_mut(b)?.push(a);
        }
        let (mut order, mut is_reached, mut turn) = (Vec::new(), vec![false; size], 0);
        for root in 0..size {
            if !std::mem::replace(&mut is_reached[root], true) {
                order.push((root, None));
            }
            while let Some(&(parent, _)) = order.get(turn) {
                let is_new = |&&vertex: &&usize| !std::mem::replace(&mut is_reached[vertex], true);
                order
                    .extend(neighbours[parent].iter().filter(is_new).map(|&it| (it, Some(parent))));
                turn += 1;
            }
        }
        let has_ordered_ends = edges.iter().all(|[a, b]| a < b);
        let has_repeated_edges =
            HashSet::<_>::from_iter(edges.iter().map(pair)).len() < edges.len();
        Some(Self { size, edges, order, has_ordered_ends, has_repeated_edges })
    }

    /// Offers ever smaller graphs to `keep`, which says whether the fault is still there. The first
    /// vertex stays, since it is so often the start or the root.
    pub fn shrink(&self, mut keep: impl FnMut(&Reduction) -> Step<bool>) -> Step {
        let mut removals = vec![None; self.size];
        let mut left: Vec<_> = self.order.iter().skip(1).map(|&(vertex, _)| vertex).collect();
        let removed = remove_runs(left.len(), 0, |run| {
            for removal in [Removal::Drop, Removal::Merge] {
                let mut wider = removals.clone();
                left[run.clone()].iter().for_each(|&vertex| wider[vertex] = Some(removal));
                if keep(&self.reduced(&wider))? {
                    removals = wider;
                    left.drain(run);
                    return Ok(true);
                }
            }
            Ok(false)
        });
        removed.map(drop)
    }

    fn reduced(&self, removals: &[Option<Removal>]) -> Reduction {
        let is_kept: Vec<_> = removals.iter().map(Option::is_none).collect();
        let (mut labels, mut size) = (vec![0; self.size], 0);
        for vertex in (0..self.size).filter(|&vertex| is_kept[vertex]) {
            labels[vertex] = size;
            size += 1;
        }
        let mut has_edges = is_kept.clone();
        for &(vertex, parent) in &self.order {
            if let (Some(removal), Some(parent)) = (removals[vertex], parent) {
                labels[vertex] = labels[parent];
                has_edges[vertex] = removal == Removal::Merge;
            }
        }
        let mut seen = HashSet::new();
        let edge = |&[a, b]: &[usize; 2]| {
            let ends = [labels[a], labels[b]];
            let stays = has_edges[a]
                && has_edges[b]
                && (ends[0] != ends[1] || (a == b && is_kept[a]))
                && (self.has_repeated_edges || seen.insert(pair(&ends)));
            stays.then(|| if self.has_ordered_ends { pair(&ends) } else { ends })
        };
        let edges = self.edges.iter().map(edge).collect();
        Reduction { size, is_kept, labels, edges }
    }
}

impl Reduction {
    pub fn edge_count(&self) -> usize {
        self.edges.iter().flatten().count()
    }
}

fn pair(&[a, b]: &[usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
