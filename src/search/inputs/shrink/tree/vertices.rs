//! Finding a graph in the grammar's tree, and writing it again with fewer vertices.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Number, Shrinker};
use crate::problem::grammar::{Edit, Grammar, NodeKind, Tree};
use crate::search::inputs::shrink::Step;
use crate::search::inputs::shrink::graph::{Graph, Reduction};

/// Where the parts of a graph are in a tree.
struct Listing {
    vertex_count: usize,
    edge_count: Option<usize>,
    /// The number of the first vertex.
    base: i64,
    /// Each edge's round, and the fields of its ends.
    edges: Vec<(usize, [usize; 2])>,
    /// The rounds of each list that has an item for every vertex.
    values: Vec<Vec<usize>>,
    /// The other fields that name a vertex.
    mentions: Vec<Number>,
}

impl Shrinker<'_, '_> {
    /// Shrinks the graph whose vertices the field at `id` counts, if there is one.
    pub(super) fn drop_vertices(&mut self, id: usize) -> Step {
        let tree = Rc::clone(&self.tree);
        let Some((listing, graph)) = Listing::read(self.grammar, &tree, id) else { return Ok(()) };
        graph.shrink(|smaller| self.attempt(&tree, &listing.edit(smaller)))
    }
}

impl Listing {
    /// The edges are the first list whose items each have two numbers that the count limits.
    fn read(grammar: &Grammar, tree: &Tree, id: usize) -> Option<(Self, Graph)> {
        let size = usize::try_from(Number::at(tree, id)?.value).ok().filter(|&size| size > 1)?;
        let dependants = grammar.dependants(tree, id);
        let is_limited: HashSet<_> = dependants.iter().copied().collect();
        let ends = |round: usize| {
            let limited = tree.children(round).filter(|field| is_limited.contains(field));
            Number::among(tree, limited).first_chunk::<2>().copied()
        };
        let is_loop = |id: &usize| tree[*id].kind == NodeKind::Loop;
        let last = *dependants.last()?;
        let list = (id..last)
            .filter(is_loop)
            .find(|&it| tree.children(it).next().and_then(ends).is_some())?;
        let edges = tree.children(list).map(|round| Some((round, ends(round)?)));
        let edges: Vec<_> = edges.collect::<Option<_>>()?;
        let base = edges.iter().flat_map(|(_, ends)| ends).map(|end| end.simplest).min()?.min(1);
        let vertex = |end: Number| usize::try_from(end.value.checked_sub(base)?).ok();
        let pairs = edges.iter().map(|(_, [a, b])| Some([vertex(*a)?, vertex(*b)?]));
        // So many vertices without an edge are cheaper to remove by lowering the count.
        let pairs = pairs.collect::<Option<_>>().filter(|_| size <= tree.text().len())?;
        let graph = Graph::new(size, pairs)?;

        let counts_edges = |&field: &usize| {
            Number::at(tree, field).is_some_and(|count| count.value == edges.len() as i64)
                && field != id
                && grammar.dependants(tree, field).contains(&list)
        };
        // The count of edges stands just before that of vertices, or anywhere after it.
        let edge_count = (id.saturating_sub(2)..list).find(counts_edges);
        let lists = dependants.iter().copied().filter(|other| is_loop(other) && *other != list);
        let values = lists.map(|other| Vec::from_iter(tree.children(other)));
        let outside =
            |other: &usize| !(list..tree[list].after).contains(other) && Some(*other) != edge_count;
        let listing = Self {
            vertex_count: id,
            edge_count,
            base,
            edges: edges.iter().map(|(round, ends)| (*round, ends.map(|end| end.id))).collect(),
            values: values.filter(|rounds| rounds.len() == size).collect(),
            mentions: Number::among(tree, dependants.iter().copied().filter(outside)),
        };
        Some((listing, graph))
    }

    fn edit(&self, graph: &Reduction) -> Edit {
        let mut edit = Edit::default();
        edit.set(self.vertex_count, graph.size as i64);
        if let Some(count) = self.edge_count {
            edit.set(count, graph.edge_count() as i64);
        }
        for ((round, fields), ends) in self.edges.iter().zip(&graph.edges) {
            let Some(ends) = ends else {
                edit.remove(*round);
                continue;
            };
            fields
                .iter()
                .zip(ends)
                .for_each(|(&field, &end)| edit.set(field, end as i64 + self.base));
        }
        for rounds in &self.values {
            let gone = rounds.iter().zip(&graph.is_kept).filter(|(_, is_kept)| !**is_kept);
            gone.for_each(|(&round, _)| edit.remove(round));
        }
        for mention in &self.mentions {
            let vertex = usize::try_from(mention.value.saturating_sub(self.base)).ok();
            if let Some(&label) = vertex.and_then(|vertex| graph.labels.get(vertex)) {
                edit.set(mention.id, label as i64 + self.base);
            }
        }
        edit
    }
}
