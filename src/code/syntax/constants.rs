//! The named constants of a file, and what expressions over them come to.

use std::collections::HashMap;
use std::ops::Range;

use super::expression::{self, MOST_TOKENS};
use super::{Language, Node, Tree};

/// A macro, or a variable that is given a value once.
#[derive(Clone, Debug)]
pub(crate) struct Constant<'t> {
    pub name: &'t str,
    pub line: usize,
    /// Where its value is written.
    pub range: Range<usize>,
    pub text: &'t str,
    is_macro: bool,
}

/// Scopes are not followed, so a name that is defined twice is no constant.
pub(crate) struct Constants<'t>(HashMap<&'t str, Option<Constant<'t>>>);

impl Tree {
    pub fn constants(&self) -> Constants<'_> {
        let mut all = HashMap::new();
        for node in self.nodes() {
            if let Some((name, value)) = binding(node) {
                let constant = value.map(|value| Constant::new(name, value));
                all.entry(name).and_modify(|first| *first = None).or_insert(constant);
            }
        }
        Constants(all)
    }
}

/// A name that the node gives a value to, with that value if it can be taken to last.
fn binding(node: Node<'_>) -> Option<(&str, Option<Node<'_>>)> {
    let declared_with = |words: &[&str]| {
        let declaration = node.ancestors().find(|outer| outer.kind().ends_with("declaration"));
        let mut qualifiers = declaration.into_iter().flat_map(Node::children).take(4);
        qualifiers.any(|it| it.text().split_whitespace().any(|word| words.contains(&word)))
    };
    let (name, value) = match (node.language(), node.kind()) {
        (_, "preproc_def" | "enumerator" | "const_item" | "static_item") => ("name", "value"),
        (_, "init_declarator") if declared_with(&["const", "constexpr"]) => ("declarator", "value"),
        (Language::Cpp, "field_declaration") if node.text().contains("const") => {
            ("declarator", "default_value")
        }
        (_, "variable_declarator") if declared_with(&["final", "static"]) => ("name", "value"),
        (Language::Java, "assignment_expression") => ("left", "none"),
        (Language::Python, "assignment") if node.ancestors().count() == 2 => ("left", "right"),
        (Language::Python, "assignment" | "augmented_assignment") => ("left", "none"),
        _ => return None,
    };
    Some((node.field(name)?.text(), node.field(value)))
}

impl<'t> Constant<'t> {
    fn new(name: &'t str, value: Node<'t>) -> Self {
        let is_macro = value.kind() == "preproc_arg";
        // The body of a macro takes in a comment after it.
        let text = value.text().split("//").next().filter(|_| is_macro).unwrap_or(value.text());
        let (start, text) = (value.range().start, text.trim_end());
        Self { name, line: value.line(), range: start..start + text.len(), text, is_macro }
    }
}

impl<'t> Constants<'t> {
    pub fn get(&self, name: &str) -> Option<&Constant<'t>> {
        self.0.get(name)?.as_ref()
    }

    /// The constants that an expression names.
    pub fn named_in(&self, expression: &str) -> Vec<&Constant<'t>> {
        expression::tokens(expression).filter_map(|token| self.get(token)).collect()
    }

    /// The value of an expression of numbers and constants.
    pub fn evaluate(&self, expression: &str) -> Option<i128> {
        let mut tokens: Vec<_> = expression::tokens(expression).take(MOST_TOKENS).collect();
        for _ in 0..MOST_TOKENS {
            if tokens.len() >= MOST_TOKENS {
                break;
            }
            let Some((at, constant)) =
                tokens.iter().enumerate().find_map(|(at, token)| Some((at, self.get(token)?)))
            else {
                return expression::evaluate(&tokens);
            };
            let mut body: Vec<_> = expression::tokens(constant.text).take(MOST_TOKENS).collect();
            if !constant.is_macro {
                body = [&["("], &body[..], &[")"]].concat();
            }
            tokens.splice(at..=at, body);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macros_expand_as_text_and_constants_as_values() {
        let tree = Tree::of(
            "cpp",
            "#define M 10+5 // room\n#define LOOP LOOP\nconst int C = 10+5, D = C*2;\nint v = 3;",
        );
        let values = ["M*2", "D", "LOOP", "v"].map(|text| tree.constants().evaluate(text));
        assert_eq!(values, [Some(20), Some(30), None, None]);
    }

    #[test]
    fn a_name_that_changes_is_no_constant() {
        let tree = Tree::of("python", "A = 5\nb = 0\nfor _ in range(3):\n    b += 1\n");
        assert_eq!(["A", "b"].map(|text| tree.constants().evaluate(text)), [Some(5), None]);
    }
}
