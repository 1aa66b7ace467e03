//! Getting the index and the size out of runtimes that keep them to themselves.

use super::notes::{self, Note};
use crate::base::{SourceFile, SourceLine};
use crate::code::subscripts;
use crate::code::syntax::{Language, Tree};

const CPP: &str = r#"template <class I> I kibitzer_check(I i, unsigned long size, int column) {
    if ((unsigned long)i >= size) kibitzer_note(0, column), kibitzer_note(1, i), kibitzer_note(2, size);
    return i;
}
template <class A, class I> I kibitzer_index(long, const A &, I i, int) { return i; }
template <class A, class I>
auto kibitzer_index(int, const A &a, I i, int column) -> decltype(a.begin() + i, I()) {
    return kibitzer_check(i, a.size(), column);
}
template <class T, unsigned long N, class I> I kibitzer_index(int, T (&)[N], I i, int column) {
    return kibitzer_check(i, N, column);
}
"#;

const PYTHON: &str = r#"def kibitzer_index(_: int, a: object, i: object, column: int) -> object:
    if i.__class__.__name__ == "int" and a.__class__.__name__ in ("list", "tuple", "str", "bytes", "bytearray"):
        if not -a.__len__() <= i < a.__len__():
            kibitzer_note(0, column), kibitzer_note(1, i), kibitzer_note(2, a.__len__())
    return i
"#;

/// The file with the subscripts of `place` checked, in the languages that need it.
pub(crate) fn checking(tree: &Tree, place: &SourceLine) -> Option<SourceFile> {
    let helpers = match tree.language() {
        Language::Cpp => CPP,
        Language::Python => PYTHON,
        _ => return None,
    };
    let mut edits = Vec::new();
    for subscript in subscripts::all(tree) {
        if subscript.node.line() == place.line && subscript.can_repeat_base {
            let opening = format!("kibitzer_index(0, {}, ", subscript.base.text());
            edits.extend(subscript.through(&opening, &format!(", {})", subscript.end.column)));
        }
    }
    (!edits.is_empty()).then(|| notes::noting(tree, 1, helpers, edits))
}

/// The first bad index at `place`, in the words of UBSan, which the reader of crashes knows.
pub(crate) fn report(place: &SourceLine, notes: &[Note]) -> Option<String> {
    let [column, index, size] = notes.first_chunk()?.each_ref().map(|note| &note.value);
    let SourceLine { file, line, .. } = place;
    Some(format!(
        "{file}:{line}:{column}: runtime error: index {index} out of bounds for type '[{size}]'"
    ))
}
