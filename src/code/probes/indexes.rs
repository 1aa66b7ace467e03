//! Getting the index and the size out of runtimes that keep them to themselves.
//!
//! The subscripts of one line check themselves, and report in UBSan's words.

use super::{index_range, surround, with_prelude};
use crate::base::{Position, SourceFile, SourceLine};
use crate::code::syntax::{Language, Tree};

const CPP: &str = r#"#include <stdio.h>
template <class A, class I> I kibitzer_index(long, const A &, I i, const char *) { return i; }
static void kibitzer_check(long long i, size_t size, const char *at) {
    if ((size_t)i >= size)
        fprintf(stderr, "%s: runtime error: index %lld out of bounds for type '[%zu]'\n", at, i, size);
}
template <class A, class I>
auto kibitzer_index(int, const A &a, I i, const char *at) -> decltype(a.begin() + i, I()) {
    return kibitzer_check(i, a.size(), at), i;
}
template <class T, size_t N, class I> I kibitzer_index(int, T (&)[N], I i, const char *at) {
    return kibitzer_check(i, N, at), i;
}
"#;

const PYTHON: &str = r#"def kibitzer_index(_, a, i, at):
    if type(i) is int and type(a) in (list, tuple, str, bytes, bytearray):
        if not -a.__len__() <= i < a.__len__():
            import os
            report = f"{at}: runtime error: index {i} out of bounds for type '[{a.__len__()}]'\n"
            os.write(2, report.encode())
            os._exit(1)
    return i
"#;

/// The file with the subscripts of `place` checked, in the languages that need it.
pub(crate) fn reporting(tree: &Tree, place: &SourceLine) -> Option<SourceFile> {
    let prelude = match tree.language() {
        Language::Cpp => CPP,
        Language::Python => PYTHON,
        _ => return None,
    };
    let mut edits = Vec::new();
    for subscript in tree.nodes().filter(|node| node.line() == place.line) {
        let (Some(array), Some(index)) = (subscript.subscripted(), index_range(subscript)) else {
            continue;
        };
        // The array is evaluated twice, so it must do nothing. A slice is no expression.
        let acts = ["(", "++", "--", "="].iter().any(|sign| array.text().contains(sign));
        if !acts && !subscript.children().any(|part| part.is(&["slice"])) {
            let at = Position::of_offset(tree.text().as_bytes(), index.end);
            let before = format!("kibitzer_index(0, {}, (", array.text());
            edits.extend(surround(index, before, format!("), \"{}:{at}\")", place.file)));
        }
    }
    (!edits.is_empty()).then(|| with_prelude(tree, prelude, edits))
}
