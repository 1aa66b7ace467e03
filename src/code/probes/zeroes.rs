//! Giving local variables of C and C++ a first value.

use crate::base::SourceFile;
use crate::code::syntax::{Edit, Language, Node, Tree, Variable};

/// The file with `locals` starting from zero.
pub(crate) fn zeroing(tree: &Tree, locals: &[Variable]) -> SourceFile {
    let is_number = |declaration: Node| {
        declaration
            .field("type")
            .is_some_and(|it| it.is(&["primitive_type", "sized_type_specifier"]))
    };
    let constants = tree.constants();
    let has_a_variable_size = |declarator: Node| {
        declarator
            .subtree()
            .any(|it| it.role() == "size" && constants.evaluate(it.text()).is_none())
    };
    let zero = |local: &Variable| {
        let (declarator, name) = (local.declarator, local.name.text());
        let (after, text) = match (tree.language(), declarator.parent()) {
            (_, Some(declaration)) if declarator == local.name && is_number(declaration) => {
                (declarator, " = 0".to_owned())
            }
            (Language::Cpp, _) => (declarator, "{}".to_owned()),
            // C allows no initialiser on an array whose size is a variable.
            (_, Some(declaration)) if has_a_variable_size(declarator) => {
                (declaration, format!(" __builtin_memset({name}, 0, sizeof {name});"))
            }
            _ => (declarator, " = {0}".to_owned()),
        };
        Edit::new(after.range().end..after.range().end, text)
    };
    tree.rewritten(&locals.iter().map(zero).collect::<Vec<_>>())
}
