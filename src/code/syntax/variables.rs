//! Variables: which start without a value, and which carry one from turn to turn of a loop.

use super::flow::Loop;
use super::{Language, Node, Tree};

const SUBSCRIPTS: [&str; 4] =
    ["subscript_expression", "subscript", "array_access", "index_expression"];
const MEMBERS: [&str; 3] = ["field_expression", "attribute", "field_access"];
const ADDERS: [&str; 10] =
    ["push", "emplace", "insert", "add", "append", "put", "offer", "extend", "set", "entry"];

/// A variable, at its declaration. In Python that is its first assignment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variable<'t> {
    pub name: Node<'t>,
    /// The name with what belongs to it alone, such as brackets and a value.
    pub declarator: Node<'t>,
}

/// A variable that outlives the turns of a loop, and that they change.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Carried<'t> {
    pub variable: Variable<'t>,
    /// Whether a turn also clears or overwrites it, in whole or in part.
    pub is_reset: bool,
    /// Whether it can be named where the loop is. A `static` inside a function cannot.
    pub in_scope: bool,
}

/// What one mention does to a variable, from least to most telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Read,
    /// Handed to a function, which may change it.
    Passed,
    Overwritten,
    /// Added to, or changed in one element.
    Built,
}

impl Tree {
    fn variables(&self) -> Vec<Variable<'_>> {
        let mut found: Vec<Variable> = Vec::new();
        for variable in self.nodes().filter_map(declared).take(2000) {
            let again = |first: &Variable| {
                first.name.text() == variable.name.text()
                    && first.name.function() == variable.name.function()
            };
            if self.language != Language::Python || !found.iter().any(again) {
                found.push(variable);
            }
        }
        found
    }

    /// The local variables of C and C++ that are declared without a value.
    pub fn unset_locals(&self) -> Vec<Variable<'_>> {
        let mut locals = self.variables();
        locals.retain(|local| {
            let declaration = local.declarator.parent();
            let kind = declaration.map_or("", |it| it.field_text("type"));
            let sets_itself = kind.contains('<') || kind.ends_with("string");
            self.language.is_c_family()
                && local.name.function().is_some()
                && local.declarator.is(&["identifier", "array_declarator", "pointer_declarator"])
                && !(sets_itself || local.is_static())
        });
        locals
    }

    /// What the turns of `scenario` leave for each other, the likeliest to matter first. With no
    /// loop to go by, the whole program stands for one turn.
    pub fn carried<'t>(&'t self, scenario: Option<Loop<'t>>) -> Vec<Carried<'t>> {
        let turn = match scenario {
            Some(scenario) => self.reach(scenario.body),
            None => self.nodes().take(1).collect(),
        };
        let names = turn.iter().flat_map(|part| part.subtree()).filter(|it| it.is(&["identifier"]));
        let names: Vec<_> = names.collect();
        let mut ranked = Vec::new();
        for variable in self.variables() {
            let in_scope = scenario.is_some_and(|scenario| variable.is_visible_at(scenario.node));
            let mentions = names.iter().filter(|it| it.text() == variable.name.text());
            let mentions: Vec<_> = mentions.copied().filter(|&it| it != variable.name).collect();
            let most = mentions.iter().map(|&mention| usage(mention)).max().unwrap_or(Use::Read);
            let outlives = in_scope || variable.is_static() || variable.name.function().is_none();
            if outlives && most > Use::Read && !variable.is_constant() {
                let is_reset = mentions.iter().any(|&mention| resets(mention));
                let tested = mentions.iter().any(|&mention| is_tested(mention));
                let rank = (most != Use::Built, is_reset, !tested);
                ranked.push((rank, Carried { variable, is_reset, in_scope }));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, carried)| carried).collect()
    }
}

impl Variable<'_> {
    fn is_declared_with(self, words: &[&str]) -> bool {
        let declaration = self.declarator.parent().filter(|_| self.name.language().is_c_family());
        declaration.into_iter().flat_map(Node::children).any(|part| words.contains(&part.text()))
    }

    fn is_static(self) -> bool {
        self.is_declared_with(&["static"])
    }

    fn is_constant(self) -> bool {
        self.is_declared_with(&["const", "constexpr"])
    }

    fn is_visible_at(self, place: Node) -> bool {
        let earlier = self.declarator.range().end <= place.range().start;
        let Some(function) = self.name.function() else {
            return earlier || !self.name.language().is_c_family() && !place.holds(self.name);
        };
        let block = match self.name.language() {
            Language::Python => Some(function),
            _ => self.name.ancestors().find(|outer| {
                outer.is(&["compound_statement", "block", "for_statement", "constructor_body"])
            }),
        };
        earlier && block.is_some_and(|block| block.holds(place))
    }
}

/// The variable that this node declares, if it is a declarator.
fn declared(declarator: Node<'_>) -> Option<Variable<'_>> {
    let name = match declarator.kind() {
        "variable_declarator" | "static_item" => declarator.field("name")?,
        "let_declaration" => declarator.field("pattern")?,
        "assignment" => declarator.field("left")?,
        _ if declarator.role() == "declarator" => {
            let declaration = declarator.parent().filter(|it| it.is(&["declaration"]))?;
            // `vector<int> v(n)` can read as the declaration of a function.
            let is_object = declaration.field_text("type").contains('<');
            let layers = std::iter::successors(Some(declarator), |it| it.field("declarator"));
            layers.take_while(|it| is_object || !it.is(&["function_declarator"])).last()?
        }
        _ => return None,
    };
    name.is(&["identifier"]).then_some(Variable { name, declarator })
}

impl Node<'_> {
    /// For `a[i]`, the `a`.
    pub fn subscripted(self) -> Option<Self> {
        self.children().next().filter(|_| self.is(&SUBSCRIPTS))
    }
}

/// The whole of `a[i].x` for a mention of `a`.
fn access<'t>(mention: Node<'t>) -> Node<'t> {
    let extends = |inner: &Node<'t>| {
        let outer = inner.parent().filter(|outer| outer.is(&SUBSCRIPTS) || outer.is(&MEMBERS))?;
        (outer.children().next() == Some(*inner)).then_some(outer)
    };
    std::iter::successors(Some(mention), extends).last().unwrap_or(mention)
}

fn usage(mention: Node) -> Use {
    let whole = access(mention);
    let Some(outer) = whole.parent() else { return Use::Read };
    let replaced = if whole == mention { Use::Overwritten } else { Use::Built };
    let has_token = |tokens: &[&str]| outer.tokens_and_children().any(|it| it.is(tokens));
    match (outer.callee(), whole.role()) {
        (Some(method), "function" | "object") if ADDERS.iter().any(|it| method.starts_with(it)) => {
            Use::Built
        }
        (_, "left")
            if outer.kind().contains("assignment") || outer.is(&["compound_assignment_expr"]) =>
        {
            // `n = n + 1` builds on the old value just as `n += 1` does.
            let mut right = outer.field("right").into_iter().flat_map(Node::subtree);
            let builds = !has_token(&["="]) || right.any(|it| it.text() == mention.text());
            if builds { Use::Built } else { replaced }
        }
        _ if outer.is(&["update_expression"]) => Use::Built,
        (_, "argument") if has_token(&["&"]) => replaced,
        (_, "right") if has_token(&[">>"]) && outer.text().contains("cin") => replaced,
        _ if whole == mention && outer.is(&["argument_list", "arguments", "token_tree"]) => {
            Use::Passed
        }
        _ if outer.is(&["reference_expression"]) => Use::Passed,
        _ => Use::Read,
    }
}

/// Whether this mention is what a statement clears, or is overwritten without a condition.
fn resets(mention: Node) -> bool {
    let is_index = mention
        .ancestors()
        .any(|outer| outer.subscripted().is_some_and(|array| !array.holds(mention)));
    let clears = !is_index && mention.ancestors().any(Node::is_reset);
    clears || (usage(mention) == Use::Overwritten && !mention.is_conditional())
}

fn is_tested(mention: Node) -> bool {
    mention.ancestors().any(|outer| outer.role() == "condition")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn carried(language: &str, text: &str) -> String {
        let tree = Tree::of(language, text);
        let word = |it: &Carried| {
            format!("{}{}", it.variable.name.text(), if it.is_reset { "(reset)" } else { "" })
        };
        tree.carried(tree.scenario_loop()).iter().map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn marks_that_are_tested_and_never_cleared_come_first() {
        let text = "const int dx[2] = {1, 2}; int side, queue[9], dist[9]; bool seen[9];
            void bfs() { int tail = 0; memset(dist, 0, sizeof dist);
                if (!seen[dx[0]]) { seen[1] = true; dist[1] = 2; queue[tail++] = side; } }
            int main() { int t; while (t--) { scanf(\"%d\", &side); bfs(); } }";
        assert_eq!(carried("cpp", text), "seen queue dist(reset) side(reset)");
    }

    #[test]
    fn every_language_carries_what_is_declared_outside_the_loop() {
        let python = "seen = set()\ndef main():\n  n = 0\n  for line in stdin:\n    own = []\n    \
                      own.append(1)\n    seen.add(line)\n    n += 1\n";
        assert_eq!(carried("python", python), "seen n");
        let rust = "fn main() { let mut a = [0; 9]; let k = 1; loop { let mut b = 0; b += k; a[k] = 1; } }";
        assert_eq!(carried("rust", rust), "a");
        let java =
            "class A { void f() { while (in.hasNext()) { all.add(1); } } static Set<Long> all; }";
        assert_eq!(carried("java", java), "all");
    }

    #[test]
    fn unset_locals_leave_out_what_sets_itself() {
        let text =
            "int g; void f() { int a, b = 1, c[3], *p; static int s; vector<int> v; int h(); }";
        let tree = Tree::of("cpp", text);
        let names: Vec<_> = tree.unset_locals().iter().map(|it| it.name.text()).collect();
        assert_eq!(names, ["a", "c", "p"]);
    }
}
