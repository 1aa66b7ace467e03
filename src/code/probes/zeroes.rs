//! Giving local variables of C and C++ a first value.

use crate::base::SourceFile;
use crate::code::syntax::{Edit, Language, Tree, Variable};

/// The file with `locals` starting from zero.
pub(crate) fn zeroing(tree: &Tree, locals: &[Variable]) -> SourceFile {
    let zero = |local: &Variable| {
        let (declarator, name) = (local.declarator, local.name.text());
        let (after, text) = match (tree.language(), declarator.parent()) {
            (Language::Cpp, _) => (declarator, "{}".to_owned()),
            // C allows no initialiser on an array whose size is a variable.
            (_, Some(declaration)) if declarator.is(&["array_declarator"]) => {
                (declaration, format!(" __builtin_memset({name}, 0, sizeof {name});"))
            }
            _ => (declarator, " = {0}".to_owned()),
        };
        Edit::new(after.range().end..after.range().end, text)
    };
    tree.rewritten(&locals.iter().map(zero).collect::<Vec<_>>())
}
