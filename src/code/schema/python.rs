//! The schema for Python, which compiles as it runs. Nothing has to be built in: the plan is the
//! runner's own source, with the edits for it to make.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::json;

use super::Allowance;
use crate::base::SourceFile;
use crate::code::edits::Mutation;
use crate::code::outline::is_statement;
use crate::code::syntax::{Edit, Node, Tree};

/// Takes the place of the student's file. It starts the runner, which then starts the program again
/// for each change, and hands that change's code over as a built-in name.
pub(super) fn stand_in(tree: &Tree) -> SourceFile {
    let start = "exec(getattr(__import__('builtins'), 'kibitzer_code', None) or open('kibitzer-plan').read())";
    // A call is refused if the file does not so much as mention what is called.
    let names = tree.nodes().filter(|it| {
        it.is(&["identifier"]) && it.function().is_none_or(|outer| Some(outer) == it.parent())
    });
    let names: Vec<_> = names.map(Node::text).collect();
    SourceFile::new(tree.path(), format!("{start}\n# Defines {}\n", names.join(" ")))
}

pub(super) struct Script {
    original: String,
    /// Each as one line of the runner's table.
    changes: BTreeMap<usize, String>,
}

impl Script {
    pub fn new(tree: &Tree, mutations: &[Mutation], chosen: &[usize]) -> Self {
        let statements: Vec<_> = tree.nodes().filter(|&node| is_statement(node)).collect();
        let line =
            |offset| 1 + memchr::memchr_iter(b'\n', &tree.text().as_bytes()[..offset]).count();
        // Code outside every statement, such as a function's head, counts as all of the file.
        let around = |range: &Range<usize>| {
            let mut extents = statements.iter().map(|&it| tree.extent(it));
            let holder = extents.rfind(|it| it.start <= range.start && range.end <= it.end);
            holder.unwrap_or(0..tree.text().len())
        };
        let entry = |&index: &usize| {
            let Mutation { edits, spans, .. } = &mutations[index];
            let changed = edits.iter().map(|edit| &edit.range).chain(spans).map(around);
            let whole = changed.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let Range { start, end } = whole.unwrap_or_default();
            let mut edits: Vec<_> = edits.iter().collect();
            edits.sort_by_key(|edit| edit.range.start);
            let edit = |Edit { range, text }: &Edit| json!([range.start, range.end, text]);
            let edits: Vec<_> = edits.into_iter().map(edit).collect();
            (
                index,
                format!(
                    "{},\n",
                    json!([index + 1, line(start), line(end.saturating_sub(1)), edits])
                ),
            )
        };
        Self { original: tree.text().to_owned(), changes: chosen.iter().map(entry).collect() }
    }

    pub fn has(&self, change: usize) -> bool {
        self.changes.contains_key(&change)
    }

    pub fn plan(&self, allowance: Allowance, chosen: &[usize]) -> String {
        let Allowance { milliseconds, output_bytes, .. } = allowance;
        let table: String = chosen.iter().filter_map(|it| self.changes.get(it)).cloned().collect();
        format!(
            "{}\nkibitzer_start({}.encode(), {milliseconds} / 1000, {output_bytes}, [\n{table}])\n",
            include_str!("runners/runner.py"),
            json!(self.original),
        )
    }
}
