//! The arrays that a program gives a size to.

use std::ops::Range;

use super::{Edit, Language, Node, Tree};

/// An array, vector or list that is made with a size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    pub name: String,
    pub line: usize,
    /// One for each dimension, as they come in the source.
    pub sizes: Vec<Size>,
}

/// One dimension of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    /// As written, such as `MAX * MAX`.
    pub text: String,
    pub range: Range<usize>,
    /// `None` if it is known only at run time.
    pub value: Option<u64>,
}

impl Size {
    /// Gives this array alone another size; a constant that it named keeps its value.
    pub fn changed_to(&self, size: impl ToString) -> Edit {
        Edit::new(self.range.clone(), size)
    }
}

impl Tree {
    /// In source order. Parameters are left out, and so are tables that list their entries.
    pub fn arrays(&self) -> Vec<Array> {
        let constants = self.constants();
        let mut arrays: Vec<(Node, Array)> = Vec::new();
        for node in self.nodes() {
            let Some(range) = size_range(node) else { continue };
            let Some(name) = owner(node) else { continue };
            let text = self.text.get(range.clone()).unwrap_or_default().to_owned();
            let value = constants.evaluate(&text).and_then(|value| value.try_into().ok());
            let size = Size { text, range, value };
            match arrays.last_mut() {
                Some((last, array)) if *last == name => array.sizes.push(size),
                _ => arrays.push((
                    name,
                    Array { name: name.text().to_owned(), line: name.line(), sizes: vec![size] },
                )),
            }
        }
        for (_, array) in &mut arrays {
            array.sizes.sort_by_key(|size| size.range.start);
        }
        arrays.into_iter().map(|(_, array)| array).collect()
    }
}

/// Where the size is written, if this node gives one.
fn size_range(node: Node) -> Option<Range<usize>> {
    let size = match node.language() {
        Language::C | Language::Cpp => c_size(node),
        Language::Java => node.children().next().filter(|_| node.kind() == "dimensions_expr"),
        Language::Python => python_size(node),
        Language::Rust if node.kind() == "token_tree" => return rust_macro_size(node),
        Language::Rust => node.field("length"),
    };
    size.map(Node::range)
}

fn c_size(node: Node<'_>) -> Option<Node<'_>> {
    let is_vector = |name: &str| name.trim_start_matches("std::").starts_with("vector");
    match node.kind() {
        "array_declarator" => node.field("size"),
        "new_declarator" => node.field("length"),
        "template_type" if matches!(node.field_text("name"), "array" | "bitset") => {
            node.arguments().last()
        }
        // `vector<int> v(n)` can read as the declaration of a function.
        "argument_list" | "parameter_list" => {
            let declared = node.parent().filter(|it| it.role() == "declarator")?.parent()?;
            let first = node.children().next().filter(|first| !first.text().contains("begin("))?;
            let is_parameter = first.field("declarator").is_some() || first.is(&["string_literal"]);
            let is_variable = declared.kind() == "declaration" && !is_parameter;
            (is_variable && is_vector(declared.field_text("type"))).then_some(first)
        }
        "call_expression" => {
            let first = node.arguments().next()?;
            match node.callee()? {
                "calloc" => Some(first),
                "malloc" if first.field_text("operator") == "*" => {
                    first.children().find(|factor| !factor.text().contains("sizeof"))
                }
                "malloc" if !first.text().contains("sizeof") => Some(first),
                _ => is_vector(node.field_text("function")).then_some(first),
            }
        }
        _ => None,
    }
}

fn python_size(node: Node<'_>) -> Option<Node<'_>> {
    fn only_argument<'t>(call: Node<'t>, of: &str) -> Option<Node<'t>> {
        call.arguments()
            .next()
            .filter(|_| call.callee() == Some(of) && call.arguments().count() == 1)
    }
    match node.kind() {
        "binary_operator" if node.field_text("operator") == "*" => {
            node.field("right").filter(|_| node.field("left").is_some_and(|it| it.is(&["list"])))
        }
        "keyword_argument" if node.field_text("name") == "maxlen" => node.field("value"),
        // A list made of blank rows, as against one that reads or computes its entries.
        "for_in_clause" if node.parent()?.field("body")?.text().starts_with('[') => {
            only_argument(node.field("right")?, "range")
        }
        _ => only_argument(node, "bytearray"),
    }
}

/// The `n` of `vec![x; n]`. The inside of a macro is only tokens.
fn rust_macro_size(node: Node) -> Option<Range<usize>> {
    node.ancestors().find_map(Node::callee).filter(|&name| name == "vec")?;
    let mut tokens = node.tokens_and_children().skip_while(|token| token.kind() != ";").skip(1);
    let size = tokens.by_ref().take_while(|token| token.kind() != "]").map(Node::range);
    size.reduce(|first, last| first.start..last.end).filter(|_| node.text().starts_with('['))
}

/// The name that the array is declared under or assigned to.
fn owner(size: Node<'_>) -> Option<Node<'_>> {
    let holder = size.ancestors().find(|outer| {
        outer.is(&["init_declarator", "variable_declarator", "field_initializer"])
            || outer.is(&["assignment", "assignment_expression", "const_item", "static_item"])
            || ["declaration", "statement", "parameter", "block"]
                .iter()
                .any(|end| outer.kind().ends_with(end))
    })?;
    if holder.kind().contains("parameter") || lists_entries(holder) {
        return None;
    }
    let start = match size.kind() {
        "array_declarator" => size,
        "parameter_list" => size.parent()?,
        _ => holder,
    };
    let target = ["declarator", "name", "pattern", "left", "field"]
        .into_iter()
        .find_map(|role| start.field(role))?;
    target
        .subtree()
        .find(|part| part.is(&["identifier", "field_identifier"]) && part.text() != "self")
}

fn lists_entries(holder: Node) -> bool {
    holder.field("value").is_some_and(|value| {
        let value = value.field("value").unwrap_or(value);
        value.is(&["string_literal"])
            || (value.is(&["initializer_list", "array_expression"])
                && value.field("length").is_none()
                && value.children().count() > 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(language: &str, text: &str) -> String {
        let size = |size: &Size| size.value.map_or(size.text.clone(), |value| value.to_string());
        let array = |array: &Array| {
            let sizes: Vec<_> = array.sizes.iter().map(size).collect();
            format!("{}@{}[{}]", array.name, array.line, sizes.join(","))
        };
        Tree::of(language, text).arrays().iter().map(array).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn finds_sizes_in_c_and_cpp() {
        let text = "#define N 300
            int seen[N][N + 5] = {0}, queue[N * N], dx[2] = {1, -1};
            struct Ring { int slot[4096]; };
            void f(int row[N], int n) { int *p = malloc(n * sizeof(int)); }";
        let arrays = "seen@2[300,305] queue@2[90000] slot@3[4096] p@4[n]";
        assert_eq!([found("c", text), found("cpp", text)], [arrays; 2]);
        let text = "const int N = 1e3; std::vector<int> a(N), b(5, 0); array<int, N> c;
            vector<int> g(int n); int main() { vector<vector<int>> d(n, vector<int>(7));
            int *e = new int[N]; }";
        assert_eq!(found("cpp", text), "a@1[1000] b@1[5] c@1[1000] d@2[n,7] e@3[1000]");
    }

    #[test]
    fn finds_sizes_in_rust_python_and_java() {
        let rust = "const N: usize = 8; const M: [i32; 2] = [1, 2];
            fn f(n: usize) { let mut a = [[0; N]; 3]; let b = vec![vec![0; n + 1]; N * 2]; }";
        assert_eq!(found("rust", rust), "a@2[8,3] b@2[n + 1,16]");
        let python = "N = 10**2\na = [[0] * N for _ in range(n)]\nq = deque(maxlen=5)\nx = 2 * N";
        assert_eq!(found("python", python), "a@2[100,n] q@3[5]");
        let java = "class A { static final int N = 9; int[][] a = new int[N][N + 1];
            void f(int n) { q = new long[n]; } }";
        assert_eq!(found("java", java), "a@1[9,10] q@2[n]");
    }

    #[test]
    fn rewrites_one_size() {
        let tree = Tree::of("c", "#define N 9\nint a[N], b[N];");
        let edit = tree.arrays()[1].sizes[0].changed_to(100);
        assert_eq!(tree.rewritten(&[edit]).text(), "#define N 9\nint a[N], b[100];");
    }
}
