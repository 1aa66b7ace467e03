//! Routing a C++ source's subscripts through `bounds_guard.h`, which sees what GCC's check misses.
//!
//! `a[i]` becomes `a[kibitzer_at(a, (i), file, line, column)]`. No line moves. A subscript is left
//! alone wherever the change could alter what the program means.

use std::collections::HashSet;

use crate::model::{Position, SourceFile};
use crate::syntax::{Edit, Node, Tree};

/// `None` if there is nothing in the file to guard.
pub(super) fn guarded(file: &SourceFile) -> Option<SourceFile> {
    let tree = Tree::parse(file, "cpp")?;
    let arrays: HashSet<_> = tree.arrays().into_iter().map(|array| array.name).collect();
    let definitions = tree.nodes().filter(|node| node.is(&["preproc_def", "preproc_function_def"]));
    let macros: HashSet<_> =
        definitions.map(|node| node.field_text("name")).chain(["assert"]).collect();
    let mut edits = Vec::new();
    for subscript in tree.nodes().filter(|node| node.kind() == "subscript_expression") {
        let (Some(base), Some(brackets)) =
            (subscript.field("argument"), subscript.field("indices"))
        else {
            continue;
        };
        let is_one_index = matches!(brackets.children().collect::<Vec<_>>()[..], [index] if index.kind() != "initializer_list");
        if is_one_index
            && arrays.contains(name_of(base))
            && can_repeat(base, &macros)
            && is_used(subscript, &macros)
        {
            let inside = brackets.range().start + 1..brackets.range().end - 1;
            let Position { line, column } = Position::of_offset(&file.bytes, inside.end);
            let opening = format!("::kibitzer_bounds::kibitzer_at({}, (", base.text());
            edits.push(Edit::new(inside.start..inside.start, opening));
            edits
                .push(Edit::new(inside.end..inside.end, format!("), __FILE__, {line}, {column})")));
        }
    }
    (!edits.is_empty()).then(|| tree.rewritten(&edits))
}

/// `rows` for `grid.rows[i]`.
fn name_of(mut base: Node<'_>) -> &str {
    while let Some(inner) = base.field("argument").filter(|_| base.kind() == "subscript_expression")
    {
        base = inner;
    }
    base.field("field").unwrap_or(base).text()
}

/// Whether an expression can be written, and worked out, a second time.
fn can_repeat(base: Node<'_>, macros: &HashSet<&str>) -> bool {
    const ACTIONS: [&str; 5] =
        ["call_expression", "update_expression", "assignment_expression", ">>", "ERROR"];
    !base.text().contains('\n')
        && base.subtree().all(|part| !part.is(&ACTIONS) && !macros.contains(part.text()))
}

/// Taking an element's address or size does not use it, and a macro may print its argument's text.
fn is_used(subscript: Node<'_>, macros: &HashSet<&str>) -> bool {
    let is_part = |node: &Node<'_>| {
        node.is(&["parenthesized_expression", "field_expression", "subscript_expression"])
    };
    let user = subscript.ancestors().find(|node| !is_part(node));
    let is_addressed = user.is_some_and(|user| {
        user.field_text("operator") == "&" && user.kind() == "pointer_expression"
    });
    let is_unsure = |node: Node<'_>| {
        node.is(&["ERROR", "sizeof_expression", "decltype"])
            || node.callee().is_some_and(|name| macros.contains(name) || name == "addressof")
    };
    !is_addressed && !subscript.ancestors().any(is_unsure)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(statement: &str) -> usize {
        let text = format!(
            "#define show(x) puts(#x)\nint a[9], g[9][9]; struct {{ int q[9]; }} s;\nvoid f(int i, int *p) {{ {statement}; }}"
        );
        guarded(&SourceFile::new("a.cpp", text))
            .map_or(0, |file| file.text().matches("kibitzer_at").count())
    }

    #[test]
    fn guards_uses_and_leaves_the_rest() {
        for (statement, guards) in [
            ("a[i++] = 1", 1),
            ("g[a[i]][i + 1] = s.q[i]", 4),
            ("g[i++][i] = 1", 1),
            ("p[i] = 1", 0),
            ("sort(&a[0], &(g[9][0]))", 0),
            ("i = sizeof a[9]", 0),
            ("show(a[i])", 0),
        ] {
            assert_eq!(count(statement), guards, "{statement}");
        }
    }
}
