//! Giving an array more room, and watching how much of it is used.
//!
//! Only declarations change, so that an overrun stays where it was and can be measured. The edit
//! [`Capacity`](crate::code::edits::Capacity) changes a size together with the bounds that go with it.

use super::notes::{self, Note};
use crate::base::SourceFile;
use crate::code::subscripts;
use crate::code::syntax::{Array, Edit, Size, Tree};

/// The most dimensions that are watched.
const DIMENSIONS: usize = 8;
/// An array that would grow past this is no companion of the one that overflows.
const MOST_ELEMENTS: u64 = 1 << 26;

const WATCH: &str = r#"static long kibitzer_used[8];
static long kibitzer_use(int dimension, long i) {
    if (i >= kibitzer_used[dimension]) kibitzer_used[dimension] = i + 1;
    return i;
}
__attribute__((destructor)) static void kibitzer_tell(void) {
    int d;
    for (d = 0; d < 8; d++) kibitzer_note(d, kibitzer_used[d]);
}
"#;

/// New sizes for an array, and for those that would overflow right after it.
pub(crate) struct Resizing {
    pub edits: Vec<Edit>,
    /// The arrays that change.
    pub names: Vec<String>,
}

/// Changes the dimensions `old` to what `new` makes of them. Dimensions of the same size, or that
/// name the same constant, follow in proportion, since such arrays usually run in parallel.
pub(crate) fn resized(tree: &Tree, old: &[Size], new: impl Fn(u64) -> u64) -> Resizing {
    let constants = tree.constants();
    let named = |size: &Size| constants.named_in(&size.text).into_iter().map(|it| it.name);
    let following = |size: &Size| {
        let value = size.value?;
        if old.iter().any(|leader| leader.value == size.value) {
            return Some(new(value));
        }
        old.iter().find_map(|leader| {
            let uses = named(size).filter(|&name| named(leader).any(|it| it == name)).count();
            let factor = new(leader.value?).div_ceil(leader.value?.max(1));
            (uses > 0).then(|| value.saturating_mul(factor.saturating_pow(uses as u32)))
        })
    };
    let mut resizing = Resizing { edits: Vec::new(), names: Vec::new() };
    for array in tree.arrays() {
        let sizes = array.sizes.iter().map(|size| (size, following(size)));
        let elements = sizes.clone().filter_map(|(size, new)| new.or(size.value));
        let fits = elements.fold(1, u64::saturating_mul) <= MOST_ELEMENTS;
        let changed = sizes.filter_map(|(size, new)| {
            new.filter(|&new| Some(new) != size.value).map(|new| size.changed_to(new))
        });
        let edits: Vec<_> = changed.collect();
        if !edits.is_empty() && (fits || array.sizes == old) {
            resizing.edits.extend(edits);
            resizing.names.push(array.name);
        }
    }
    resizing
}

/// The file with `spare` more elements in each dimension of `arrays`, whatever their sizes are.
pub(crate) fn padded(tree: &Tree, arrays: &[Array], spare: u64) -> SourceFile {
    let pad = |size: &Size| match size.text.parse::<u64>() {
        Ok(number) => size.changed_to(number.saturating_add(spare)),
        Err(_) if size.text.contains(['<', '>', '?', '&', '|', '^']) => {
            size.changed_to(format!("({}) + {spare}", size.text))
        }
        Err(_) => size.changed_to(format!("{} + {spare}", size.text)),
    };
    tree.rewritten(&arrays.iter().flat_map(|array| &array.sizes).map(pad).collect::<Vec<_>>())
}

/// The file with `edits` made, and with the highest index into `array` noted at exit.
pub(crate) fn watching(tree: &Tree, array: &Array, mut edits: Vec<Edit>) -> SourceFile {
    for subscript in subscripts::all(tree) {
        if subscript.array() == array.name && subscript.dimension() < DIMENSIONS {
            edits.extend(
                subscript.through(&format!("kibitzer_use({}, ", subscript.dimension()), ")"),
            );
        }
    }
    notes::noting(tree, 1, WATCH, edits)
}

/// How many elements of each dimension a watched program used. Empty if it did not reach its end.
pub(crate) fn used(notes: &[Note]) -> Vec<u64> {
    notes.iter().map_while(|note| note.value.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_that_name_one_constant_grow_in_proportion_unless_they_would_be_vast() {
        let text = "#define N 10\nint w[N], to[2*N], all[N*N], cube[N][N][N], other[7];";
        let tree = Tree::of("c", text);
        let Resizing { edits, names } = resized(&tree, &tree.arrays()[0].sizes, |_| 1000);
        let grown = "w[1000], to[2000], all[1000000], cube[N][N][N], other[7];";
        assert!(tree.rewritten(&edits).text().ends_with(grown));
        assert_eq!(names, ["w", "to", "all"]);
    }

    #[test]
    fn each_dimension_is_watched_apart() {
        let tree = Tree::of("cpp", "int a[2][3]; int f() { return a[a[0][i]][j] + b[k]; }");
        let watched = watching(&tree, &tree.arrays()[0], Vec::new());
        let inner = "a[kibitzer_use(0, (0))][kibitzer_use(1, (i))]";
        let outer = format!("a[kibitzer_use(0, ({inner}))][kibitzer_use(1, (j))] + b[k]; }}");
        assert!(watched.text().ends_with(&outer), "{}", watched.text());
        assert_eq!(used(&notes::read(b"0 1 0 300\n1 2 0 7\n")), [300, 7]);
    }
}
