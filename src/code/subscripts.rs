//! The one rewriter of subscripts, and its use for C++'s bounds checks.
//!
//! No line moves. A subscript is left alone wherever a change could alter what the program means.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::{Position, SourceFile};
use crate::code::syntax::{Edit, Node, Tree};

const NAMESPACE: &str = "::kibitzer_bounds::";

/// An `a[i]` whose index may be passed through a function.
pub(crate) struct Subscript<'t> {
    pub node: Node<'t>,
    /// The `a`.
    pub base: Node<'t>,
    /// Whether the base can be written, and worked out, a second time.
    pub can_repeat_base: bool,
    /// Of the closing bracket.
    pub end: Position,
    index: Range<usize>,
}

impl<'t> Subscript<'t> {
    /// `rows` for `grid.rows[i][j]`.
    pub fn array(&self) -> &'t str {
        let root = self.bases().last().unwrap_or(self.base);
        root.field("field").unwrap_or(root).text()
    }

    /// 0 for the first pair of brackets.
    pub fn dimension(&self) -> usize {
        self.bases().count() - 1
    }

    /// Makes `a[i]` into `a[OPENING(i)CLOSING]`, leaving the index free for other edits.
    pub fn through(&self, opening: &str, closing: &str) -> [Edit; 2] {
        surround(self.index.clone(), &format!("{opening}("), &format!("){closing}"))
    }

    fn bases(&self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(Some(self.base), |base| base.subscripted())
    }
}

/// The subscripts that have one index and can safely be rewritten, in source order.
pub(crate) fn all(tree: &Tree) -> Vec<Subscript<'_>> {
    let definitions = tree.nodes().filter(|node| node.is(&["preproc_def", "preproc_function_def"]));
    let macros: HashSet<_> =
        definitions.map(|node| node.field_text("name")).chain(["assert"]).collect();
    let subscript = |node| {
        let base = Node::subscripted(node)?;
        let brackets = node.field("indices").unwrap_or(node);
        let inside: Vec<_> = brackets.children().filter(|&part| part != base).collect();
        let &[index] = inside.as_slice() else { return None };
        let is_plain = !index.is(&["initializer_list", "slice"]) && !is_unsure(node, &macros);
        is_plain.then(|| Subscript {
            node,
            base,
            can_repeat_base: can_repeat(base, &macros),
            end: Position::of_offset(tree.text().as_bytes(), node.range().end - 1),
            index: index.range(),
        })
    };
    tree.nodes().filter_map(subscript).collect()
}

/// A C++ file with its subscripts routed through `bounds_guard.h`, which sees what GCC's check
/// misses. `None` if there is nothing in the file to guard.
pub(crate) fn guarded(file: &SourceFile) -> Option<SourceFile> {
    let tree = Tree::parse(file, "cpp")?;
    let arrays: HashSet<_> = tree.arrays().into_iter().map(|array| array.name).collect();
    let mut edits = Vec::new();
    for subscript in all(&tree) {
        let (base, end) = (subscript.base, End::allowed_in(subscript.node));
        if end == End::Always {
            edits.extend(surround(base.range(), &format!("{NAMESPACE}kibitzer_start("), ", 0)"));
        }
        if arrays.contains(subscript.array()) && subscript.can_repeat_base {
            let Position { line, column } = subscript.end;
            let site = format!("{{{NAMESPACE}End::{}, __FILE__, {line}, {column}}}", end.name());
            let opening = format!("{NAMESPACE}kibitzer_at({}, ", base.text());
            edits.extend(subscript.through(&opening, &format!(", {site})")));
        }
    }
    (!edits.is_empty()).then(|| tree.rewritten(&edits))
}

fn surround(Range { start, end }: Range<usize>, before: &str, after: &str) -> [Edit; 2] {
    [Edit::new(start..start, before), Edit::new(end..end, after)]
}

/// When an index may equal the size, to mark the end of a range.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Never,
    /// `fill(rows[0], rows[n], 0)`: a row stands for its address.
    OfRows,
    /// `&a[n]` and `&rows[n][0]`.
    Always,
}

impl End {
    fn allowed_in(subscript: Node<'_>) -> Self {
        let starts_there = |outer: &Node<'_>| match outer.kind() {
            "subscript_expression" => outer.field_text("indices") == "[0]",
            "field_expression" => outer.field_text("operator") == ".",
            kind => kind == "parenthesized_expression",
        };
        let Some(user) = subscript.ancestors().find(|outer| !starts_there(outer)) else {
            return Self::Never;
        };
        let call = subscript.ancestors().find_map(Node::callee).unwrap_or_default();
        let is_read_into = call.ends_with("scanf") || user.field_text("operator") == ">>";
        let is_addressed =
            user.kind() == "pointer_expression" && user.field_text("operator") == "&";
        match subscript.parent().map(Node::kind) {
            _ if is_read_into => Self::Never,
            _ if is_addressed || user.parent().and_then(Node::callee) == Some("addressof") => {
                Self::Always
            }
            Some("subscript_expression") => Self::Never,
            _ => Self::OfRows,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::OfRows => "of_rows",
            Self::Always => "always",
        }
    }
}

fn can_repeat(base: Node<'_>, macros: &HashSet<&str>) -> bool {
    const ACTIONS: [&str; 6] =
        ["call", "call_expression", "update_expression", "assignment_expression", ">>", "ERROR"];
    !base.text().contains('\n')
        && base.subtree().all(|part| !part.is(&ACTIONS) && !macros.contains(part.text()))
}

/// `sizeof a[n]` reads no element, a macro may print its argument's text, and `(T) & a[n]` may be
/// the cast of an address.
fn is_unsure(subscript: Node<'_>, macros: &HashSet<&str>) -> bool {
    let may_be_cast = |node: Node<'_>| {
        node.field_text("operator") == "&"
            && node.field("left").is_some_and(|left| {
                left.kind() == "parenthesized_expression"
                    && left.children().all(|inner| inner.kind() == "identifier")
            })
    };
    subscript.parent().is_some_and(may_be_cast)
        || subscript.ancestors().any(|node| {
            node.is(&["ERROR", "sizeof_expression", "decltype"])
                || node.callee().is_some_and(|name| macros.contains(name))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each guard allows of the end, in the order in which they close.
    fn guards(statement: &str) -> String {
        let text = format!(
            "#define show(x) puts(#x)\nint a[9], g[9][9]; struct {{ int q[9]; }} s;\nvoid f(int i, int *p) {{ {statement}; }}"
        );
        let file = guarded(&SourceFile::new("a.cpp", text));
        let text = file.as_ref().map(SourceFile::text).unwrap_or_default();
        let ends = text.split("End::").skip(1).flat_map(|rest| rest.split(',').next());
        ends.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn guards_uses_and_leaves_the_rest() {
        for (statement, expected) in [
            ("a[i++] = 1", "of_rows"),
            ("g[a[i]][i + 1] = s.q[i]", "of_rows never of_rows of_rows"),
            ("g[i++][i] = 1", "never"),
            ("g[i][0] = 1", "never of_rows"),
            ("sort(&a[0], &(g[9][0]))", "always always always"),
            ("p = &g[i][1]", "never always"),
            ("scanf(f, &a[i], g[i]); cin >> g[i]", "never never never"),
            ("p = &a[i].x; p = &a[i]->x", "always of_rows"),
            ("p[i] = 1", ""),
            ("sort(a, (P)&a[9])", ""),
            ("i = sizeof a[9]", ""),
            ("show(a[i])", ""),
        ] {
            assert_eq!(guards(statement), expected, "{statement}");
        }
    }
}
