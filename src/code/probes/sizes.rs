//! Giving an array another size, and watching how much of it is used.

use super::{index_range, surround, with_prelude};
use crate::base::SourceFile;
use crate::code::syntax::{Array, Edit, Node, Size, Tree};

/// The most dimensions that are watched.
const DIMENSIONS: usize = 8;
/// An array that would grow past this is no companion of the one that overflows.
const MOST_ELEMENTS: u64 = 1 << 26;
const MARK: &str = "@used";

const WATCH: &str = r#"#include <stdio.h>
static long kibitzer_used[8];
static long kibitzer_use(int dimension, long i) {
    if (i >= kibitzer_used[dimension]) kibitzer_used[dimension] = i + 1;
    return i;
}
__attribute__((destructor)) static void kibitzer_tell(void) {
    fprintf(stderr, "\n@used");
    for (int d = 0; d < 8; d++) fprintf(stderr, " %ld", kibitzer_used[d]);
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

/// The file with `edits` made, and with the highest index into `array` told at exit.
pub(crate) fn watching(tree: &Tree, array: &Array, mut edits: Vec<Edit>) -> SourceFile {
    for subscript in tree.nodes() {
        let chain: Vec<_> =
            std::iter::successors(subscript.subscripted(), |it| it.subscripted()).collect();
        let name = chain.last().and_then(|base| base.text().rsplit(['.', '>']).next());
        if let Some(index) = index_range(subscript)
            && name == Some(&array.name)
            && chain.len() <= DIMENSIONS
        {
            let before = format!("kibitzer_use({}, (", chain.len() - 1);
            edits.extend(surround(index, before, "))".to_owned()));
        }
    }
    with_prelude(tree, WATCH, edits)
}

/// How many elements of each dimension a watched program used, if it reached its end.
pub(crate) fn used(stderr: &str) -> Option<Vec<u64>> {
    stderr.rsplit_once(MARK)?.1.split_whitespace().map(|count| count.parse().ok()).collect()
}

/// An array that is used as a ring: some index wraps round at its size.
pub(crate) struct Ring<'t> {
    pub array: Array,
    pub size: u64,
    /// The `N` of each `% N` or `== N`, and whether it is the `N - 1` of a mask instead.
    wraps: Vec<(Node<'t>, bool)>,
}

impl<'t> Ring<'t> {
    /// Smaller arrays that wrap are tables of directions, digits or letters.
    const SMALLEST: u64 = 5;

    pub fn all_in(tree: &'t Tree) -> Vec<Self> {
        let constants = tree.constants();
        let operands = tree.nodes().filter(|node| node.role() == "right").filter_map(|node| {
            let operator = node.parent()?.field_text("operator");
            let is_mask = operator.starts_with('&') && operator != "&&";
            let wraps = is_mask || ["%", "%=", "==", ">="].contains(&operator);
            let value = constants.evaluate(node.text()).filter(|_| wraps)?;
            Some((u64::try_from(value).ok()?.checked_add(is_mask.into())?, node, is_mask))
        });
        let operands: Vec<_> = operands.collect();
        let mut rings: Vec<Self> = Vec::new();
        for array in tree.arrays() {
            let [size] = array.sizes.as_slice() else { continue };
            let Some(size) = size.value.filter(|&size| size >= Self::SMALLEST) else { continue };
            let wraps = operands.iter().filter(|(at, ..)| *at == size);
            let wraps: Vec<_> = wraps.map(|&(_, node, is_mask)| (node, is_mask)).collect();
            if !wraps.is_empty() && rings.iter().all(|ring| ring.size != size) {
                rings.push(Self { array, size, wraps });
            }
        }
        rings
    }

    /// Whether only a power of two can be its size.
    pub fn is_masked(&self) -> bool {
        self.wraps.iter().any(|&(_, is_mask)| is_mask)
    }

    /// The file with the ring made to hold `size`.
    pub fn holding(&self, tree: &Tree, size: u64) -> SourceFile {
        let mut edits = resized(tree, &self.array.sizes, |_| size).edits;
        let wrap = |&(node, is_mask): &(Node, bool)| node.replaced_by(size - u64::from(is_mask));
        edits.extend(self.wraps.iter().map(wrap));
        tree.rewritten(&edits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_grows_together_with_its_wrap() {
        let text = "#define N 16\nint x[N], y[16], z[9]; void f() { t = (t + 1) % N; h &= N - 1; }";
        let tree = Tree::of("c", text);
        let [ring] = Ring::all_in(&tree).try_into().ok().unwrap();
        assert_eq!(
            ring.holding(&tree, 64).text(),
            "#define N 16\nint x[64], y[64], z[9]; void f() { t = (t + 1) % 64; h &= 63; }"
        );
    }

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
        assert_eq!(used("noise\n@used 300 7"), Some(vec![300, 7]));
    }
}
