//! Loops and functions: what runs inside what, and adding a statement to a loop.

use regex::regex;

use super::{Edit, Language, Node, Tree};

/// More than a solution has. It bounds the work of following calls.
const MOST: usize = 200;

/// A loop with a body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Loop<'t> {
    /// The whole statement; for a loop that a macro spells, the macro's name.
    pub node: Node<'t>,
    pub body: Node<'t>,
}

/// A function that the file defines.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Function<'t> {
    pub name: &'t str,
    pub node: Node<'t>,
}

impl Tree {
    /// In source order.
    pub fn loops<'t>(&'t self) -> Vec<Loop<'t>> {
        let code =
            |node| Some(Loop { node, body: Node::field(node, "body").filter(|_| node.is_loop())? });
        let macros = self.loop_macros();
        let spelt =
            |node: Node<'t>| macros.contains(&node.text()).then(|| macro_loop(node)).flatten();
        self.nodes().filter_map(|node| code(node).or_else(|| spelt(node))).take(MOST).collect()
    }

    /// The names of macros such as `#define rep(i, n) for (...)`.
    fn loop_macros(&self) -> Vec<&str> {
        let is_header = regex!(r"^(?:for|while) *\(");
        let macros = self.nodes().filter(|node| node.is(&["preproc_function_def"]));
        let loops = macros.filter(|node| is_header.is_match(node.field_text("value")));
        loops.map(|node| node.field_text("name")).collect()
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let named = |node| Some(Function { name: function_name(node)?, node });
        self.nodes().filter(|node| node.is_function()).filter_map(named).take(MOST).collect()
    }

    /// `start`, then every function that it calls, directly or not. Calls are matched by name.
    pub fn reach<'t>(&'t self, start: Node<'t>) -> Vec<Node<'t>> {
        let mut uncalled = self.functions();
        let mut reached = vec![start];
        let mut next = 0;
        while let Some(node) = reached.get(next) {
            // Inside a Rust macro a call is only a name, so any mention counts.
            let names = node.subtree().filter(|it| it.kind().ends_with("identifier"));
            let names: Vec<_> = names.map(Node::text).collect();
            let called = uncalled.extract_if(.., |function| names.contains(&function.name));
            reached.extend(called.map(|function| function.node));
            next += 1;
        }
        reached
    }

    /// The loops of `loops` that no other of them runs.
    pub fn outermost<'t>(&'t self, loops: &[Loop<'t>]) -> Vec<Loop<'t>> {
        let reaches: Vec<_> = loops.iter().map(|outer| (outer, self.reach(outer.body))).collect();
        let is_run = |inner: &Loop| {
            let mut others = reaches.iter().filter(|(outer, _)| *outer != inner);
            others.any(|(_, reach)| reach.iter().any(|part| part.holds(inner.node)))
        };
        loops.iter().copied().filter(|inner| !is_run(inner)).collect()
    }

    /// The loop that most looks like it takes one scenario a turn: it reads, prints and does much.
    pub fn scenario_loop(&self) -> Option<Loop<'_>> {
        let signs = [
            regex!(r"(?i-u)scanf|cin\b|gets|getline|input|read|next|stdin"),
            regex!(r"(?i-u)print|puts|cout|write"),
        ];
        self.outermost(&self.loops()).into_iter().max_by_key(|candidate| {
            let mut reach = self.reach(candidate.body);
            reach.extend(
                candidate
                    .node
                    .field("condition")
                    .or(candidate.node.field("right"))
                    .or(candidate.node.field("value")),
            );
            let shown = signs.iter().filter(|sign| reach.iter().any(|it| sign.is_match(it.text())));
            (shown.count(), reach.iter().map(|part| part.range().len()).sum::<usize>())
        })
    }

    /// Runs `statement` just before the loop starts.
    pub fn before(&self, place: Loop, statement: &str) -> Edit {
        self.in_front_of(place.node, statement)
    }

    /// Runs `statement` at the start of each turn. Line numbers are kept, except in Python before a
    /// statement that has a block.
    pub fn at_each_turn(&self, place: Loop, statement: &str) -> Vec<Edit> {
        let (start, end) = (place.body.range().start, place.body.range().end);
        if self.language == Language::Python {
            let first = place.body.children().next().unwrap_or(place.body);
            return vec![self.in_front_of(first, statement)];
        }
        vec![Edit::new(start..start, format!("{{ {statement} ")), Edit::new(end..end, " }")]
    }

    fn in_front_of(&self, node: Node, statement: &str) -> Edit {
        let start = node.range().start;
        let indent = self.text.get(..start).and_then(|text| text.rsplit('\n').next());
        let is_compound = node.subtree().any(|part| part.is(&["block"]));
        let text = match (self.language, indent.filter(|indent| indent.trim().is_empty())) {
            (Language::Python, Some(indent)) if is_compound => format!("{statement}\n{indent}"),
            (Language::Python, _) => format!("{statement}; "),
            _ => format!("{statement} "),
        };
        Edit::new(start..start, text)
    }
}

impl Node<'_> {
    /// Whether `other` is this node or lies below it.
    pub fn holds(self, other: Node) -> bool {
        self.range().start <= other.range().start && other.range().end <= self.range().end
    }

    /// The function whose code this is.
    pub fn function(self) -> Option<Self> {
        self.ancestors().find(|outer| outer.is_function())
    }
}

/// The loop of `name(...) { ... }`, which parses as a function or as a call and a block.
fn macro_loop(name: Node<'_>) -> Option<Loop<'_>> {
    let block = name.ancestors().find(|outer| outer.is(&["compound_statement"]))?;
    let is_later_block =
        |it: &Node| it.is(&["compound_statement"]) && it.range().start > name.range().start;
    let body = block.subtree().find(is_later_block).filter(|_| name.is(&["identifier"]))?;
    let offset = block.range().start;
    let between = block.text().get(name.range().end - offset..body.range().start - offset)?;
    let is_header = regex!(r"^\s*\((?:[^();]|\([^();]*\))*\)\s*$").is_match(between);
    is_header.then_some(Loop { node: name, body })
}

fn function_name(function: Node<'_>) -> Option<&str> {
    let name = function.field("name").or_else(|| {
        let declarator = function.field("declarator")?;
        declarator.subtree().find(|it| it.is(&["function_declarator"]))?.field("declarator")
    });
    name?.text().rsplit(':').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scenario_loop_is_the_outermost_that_reads_and_prints() {
        let text = "void solve() { while (q--) { cin >> x; cout << x; } }
            int main() { for (int i = 0; i < 999; i++) table[i] = i * i + table[i - 1];
            while (t--) solve(); }";
        assert_eq!(Tree::of("cpp", text).scenario_loop().unwrap().node.line(), 3);
    }

    #[test]
    fn statements_join_a_loop_in_each_layout() {
        for (language, text, changed) in [
            ("c", "void f() { do g(); while (x); }", "void f() { A do { B g(); } while (x); }"),
            (
                "cpp",
                "#define rep(i) for (;;)\nvoid f() { rep(i) { g(); } }",
                "#define rep(i) for (;;)\nvoid f() { A rep(i) { B { g(); } } }",
            ),
            ("rust", "fn f() { loop { g() } }", "fn f() { A loop { B { g() } } }"),
            (
                "python",
                "while x:\n  # hm\n  if y: g()\n",
                "A\nwhile x:\n  # hm\n  B\n  if y: g()\n",
            ),
            ("python", "while x: g()\n", "A\nwhile x: B; g()\n"),
        ] {
            let tree = Tree::of(language, text);
            let place = tree.loops()[0];
            let edits = [vec![tree.before(place, "A")], tree.at_each_turn(place, "B")].concat();
            assert_eq!(tree.rewritten(&edits).text(), changed);
        }
    }
}
