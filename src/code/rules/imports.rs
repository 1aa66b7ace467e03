//! What a file's imports let it leave out of a name.

use std::collections::HashMap;

use super::unit::Unit;
use crate::code::syntax::{Language, Node};

/// The parts of a qualified name.
pub(super) type Path<'a> = Vec<&'a str>;

#[derive(Default)]
pub(super) struct Imports<'a> {
    /// The full name behind each short one.
    pub aliases: HashMap<&'a str, Path<'a>>,
    /// The namespaces whose every name can be written bare.
    pub open: Vec<Path<'a>>,
    /// Each full name that is imported, with its line.
    pub named: Vec<(Path<'a>, usize)>,
}

impl<'a> Imports<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let always: &[&[&str]] = match unit.language() {
            // A header can open `std`, and C++ finds `sort(v.begin(), v.end())` there even unopened.
            Language::C | Language::Cpp => &[&["std"]],
            Language::Java => &[&["java", "lang"]],
            Language::Python => &[&["builtins"]],
            Language::Rust => &[&["std", "vec"], &["std", "string"], &["std", "boxed"]],
        };
        let mut imports =
            Self { open: always.iter().map(|it| it.to_vec()).collect(), ..Self::default() };
        for node in unit.nodes() {
            match (unit.language(), node.kind()) {
                (Language::Python, "import_statement" | "import_from_statement") => {
                    imports.python(node);
                }
                (Language::Java, "import_declaration") => {
                    let is_open = node.children().any(|child| child.is(&["asterisk"]));
                    imports.add(path(node), is_open, None, node.line());
                }
                (Language::Rust, "use_declaration") => {
                    node.field("argument").into_iter().for_each(|tree| imports.rust(&[], tree));
                }
                (Language::Cpp, "using_declaration") if node.text().contains("namespace") => {
                    imports.open.push(path(node));
                }
                (Language::Cpp, "namespace_alias_definition") => {
                    if let [alias, target @ ..] = &path(node)[..] {
                        imports.aliases.insert(alias, target.to_vec());
                    }
                }
                _ => {}
            }
        }
        imports
    }

    fn add(&mut self, path: Path<'a>, is_open: bool, alias: Option<&'a str>, line: usize) {
        if is_open {
            self.open.push(path.clone());
        } else if let Some(short) = alias.or(path.last().copied()) {
            self.aliases.insert(short, path.clone());
        }
        self.named.push((path, line));
    }

    fn python(&mut self, statement: Node<'a>) {
        let module = statement.field("module_name").map(path).unwrap_or_default();
        for item in statement.children().filter(|child| child.role() != "module_name") {
            let full = [module.clone(), path(item.field("name").unwrap_or(item))].concat();
            let alias = item.field("alias").map(Node::text);
            if module.is_empty() && alias.is_none() {
                // `import os.path` binds `os`.
                self.aliases.extend(full.first().map(|&top| (top, vec![top])));
                self.named.push((full, item.line()));
            } else {
                self.add(full, item.is(&["wildcard_import"]), alias, item.line());
            }
        }
    }

    fn rust(&mut self, prefix: &[&'a str], tree: Node<'a>) {
        let below = |part: Option<Node<'a>>| [prefix, &part.map(path).unwrap_or_default()].concat();
        match tree.kind() {
            "use_list" => tree.children().for_each(|item| self.rust(prefix, item)),
            "scoped_use_list" => {
                let prefix = below(tree.field("path"));
                tree.field("list").into_iter().for_each(|list| self.rust(&prefix, list));
            }
            "use_as_clause" => {
                let alias = tree.field("alias").map(Node::text);
                self.add(below(tree.field("path")), false, alias, tree.line());
            }
            kind => self.add(below(Some(tree)), kind == "use_wildcard", None, tree.line()),
        }
    }
}

/// Whether a name stands in an import, which [`Imports::named`] accounts for.
pub(super) fn is_imported(name: Node) -> bool {
    const IMPORTS: [&str; 5] = [
        "import_statement",
        "import_from_statement",
        "import_declaration",
        "package_declaration",
        "use_declaration",
    ];
    name.ancestors().any(|outer| outer.is(&IMPORTS))
}

fn path(node: Node<'_>) -> Path<'_> {
    let is_part = |part: &Node| part.is(&["identifier", "namespace_identifier", "crate", "super"]);
    node.subtree().filter(is_part).map(Node::text).collect()
}
