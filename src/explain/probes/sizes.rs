//! Giving an array another size, and watching how much of it is used.

use super::{index_range, surround, with_prelude};
use crate::model::SourceFile;
use crate::syntax::{Array, Edit, Node, Tree};

/// The most dimensions that are watched.
const DIMENSIONS: usize = 8;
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

/// Changes every dimension of every array whose size is among `old` to what `new` makes of it.
/// Arrays of one size usually run in parallel, and would overflow one after the other.
pub(in crate::explain) fn resized(tree: &Tree, old: &[u64], new: impl Fn(u64) -> u64) -> Vec<Edit> {
    let arrays = tree.arrays();
    let sizes = arrays.iter().flat_map(|array| &array.sizes);
    sizes
        .filter_map(|size| Some(size.changed_to(new(size.value.filter(|it| old.contains(it))?))))
        .collect()
}

/// The file with `edits` made, and with the highest index into `array` told at exit.
pub(in crate::explain) fn watching(tree: &Tree, array: &Array, mut edits: Vec<Edit>) -> SourceFile {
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
pub(in crate::explain) fn used(stderr: &str) -> Option<Vec<u64>> {
    stderr.rsplit_once(MARK)?.1.split_whitespace().map(|count| count.parse().ok()).collect()
}

/// An array that is used as a ring: some index wraps round at its size.
pub(in crate::explain) struct Ring<'t> {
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
        let mut edits = resized(tree, &[self.size], |_| size);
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
    fn each_dimension_is_watched_apart() {
        let tree = Tree::of("cpp", "int a[2][3]; int f() { return a[a[0][i]][j] + b[k]; }");
        let watched = watching(&tree, &tree.arrays()[0], Vec::new());
        let inner = "a[kibitzer_use(0, (0))][kibitzer_use(1, (i))]";
        let outer = format!("a[kibitzer_use(0, ({inner}))][kibitzer_use(1, (j))] + b[k]; }}");
        assert!(watched.text().ends_with(&outer), "{}", watched.text());
        assert_eq!(used("noise\n@used 300 7"), Some(vec![300, 7]));
    }
}
