//! `capacity`: an array, queue or ring that is too small.

use std::cmp::Reverse;
use std::ops::Range;

use super::mutation::{Mutation, Operator, Promise, brief};
use crate::base::Position;
use crate::code::outline::{binary, is_number};
use crate::code::syntax::{Constants, Edit, Language, Node, Size, Tree, integer};

/// Smaller sizes are shapes, such as the two halves of a pair, rather than room for the input.
const SMALLEST: u64 = 5;

/// A size, with every place that has to change along with it.
#[derive(Clone, Debug)]
pub(crate) struct Capacity {
    /// The first array that has this size.
    pub array: String,
    pub line: usize,
    /// `None` if the program works it out as it runs. Its mutants then put a cap on it.
    pub size: Option<u64>,
    /// A ring that wraps with a mask works only at powers of two.
    pub is_masked: bool,
    pub promise: Promise,
    /// The constant's name, or the size as written.
    written: String,
    language: Language,
    places: Vec<Range<usize>>,
    /// Where the size less one is written, as in `& 4095`.
    masks: Vec<Range<usize>>,
}

impl Capacity {
    pub fn at(&self, size: u64) -> Mutation {
        let written = &self.written;
        let operand =
            if is_one_operand(written) { written.clone() } else { format!("({written})") };
        let text = match (self.size, self.language) {
            (Some(_), _) => size.to_string(),
            (None, Language::C | Language::Cpp) => {
                format!("({operand} < {size} ? {operand} : {size})")
            }
            (None, Language::Rust) => format!("usize::min({written}, {size})"),
            (None, Language::Python) => format!("min({written}, {size})"),
            (None, Language::Java) => format!("Math.min({written}, {size})"),
        };
        let sizes = self.places.iter().map(|place| Edit::new(place.clone(), &text));
        let masks = self.masks.iter().map(|mask| Edit::new(mask.clone(), size.saturating_sub(1)));
        let change = match self.size {
            Some(original) => format!("{original} -> {size}"),
            None => format!("{} -> at most {size}", brief(written)),
        };
        Mutation::on_line(Operator::Capacity, self.line, change, sizes.chain(masks).collect())
            .with_promise(self.promise)
    }
}

/// The largest first: a queue says more about the cases than a board does.
pub(crate) fn capacities(tree: &Tree) -> Vec<Capacity> {
    let constants = tree.constants();
    let mut all: Vec<Capacity> = Vec::new();
    for array in tree.arrays() {
        for size in array.sizes.iter().filter(|size| size.value.is_none_or(|it| it >= SMALLEST)) {
            let mut found = Capacity {
                array: array.name.clone(),
                line: Position::of_offset(tree.text().as_bytes(), size.range.start).line,
                size: size.value,
                is_masked: false,
                promise: Promise::high_if(size.value.is_some()),
                written: size.text.clone(),
                language: tree.language(),
                places: vec![size.range.clone()],
                masks: Vec::new(),
            };
            move_to_constant(&mut found, size, &constants);
            match all.iter_mut().find(|known| known.written == found.written) {
                Some(known) => known.places.extend(found.places),
                None => all.push(found),
            }
        }
    }
    for capacity in &mut all {
        add_other_uses(capacity, tree);
    }
    all.sort_by_key(|capacity| Reverse(capacity.size));
    all
}

fn is_one_operand(expression: &str) -> bool {
    let inside = expression.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    inside.is_some_and(|it| !it.contains(')')) || expression.chars().all(char::is_alphanumeric)
}

/// For a size such as `MAX` or `MAX + 5`, it is the constant that gets too small, wherever it is
/// used. One such as `MAX * MAX` is shrunk where it stands.
fn move_to_constant(capacity: &mut Capacity, size: &Size, constants: &Constants) {
    let [constant] = constants.named_in(&size.text)[..] else { return };
    let value = constants.evaluate(constant.name).and_then(|value| u64::try_from(value).ok());
    if size.value.is_some()
        && value.is_some_and(|it| it >= SMALLEST)
        && !size.text.contains(['*', '<'])
    {
        capacity.written = constant.name.to_owned();
        capacity.line = constant.line;
        capacity.size = value;
        capacity.places = vec![constant.range.clone()];
    }
}

/// Finds the same literal as a ring's modulus or mask, a clearing loop's end or a parameter's size.
fn add_other_uses(capacity: &mut Capacity, tree: &Tree) {
    let Some(size) = capacity.size.map(i128::from) else { return };
    let is_literal = integer(&capacity.written).is_some();
    for node in tree.nodes() {
        let value = integer(node.text()).filter(|_| is_literal && is_number(node));
        if matches!(operator_before(node), "&" | "&=") && size.count_ones() == 1 {
            let names_it = node.subtree().any(|part| part.text() == capacity.written);
            capacity.is_masked |= names_it || value == Some(size - 1);
            capacity.masks.extend((value == Some(size - 1)).then(|| node.range()));
        }
        let is_compound = !is_literal && node.children().count() > 1;
        let is_same = value == Some(size) || (is_compound && node.text() == capacity.written);
        if is_same && is_bound(node) {
            capacity.places.push(node.range());
        }
    }
}

/// A lookup table's size is no bound, since it has to go on matching the table's entries.
fn is_bound(node: Node) -> bool {
    let is_range = |outer: Node| outer.is(&["range_expression"]) || outer.callee() == Some("range");
    let is_signature = |outer: Node| outer.role() == "parameters" || outer.role() == "return_type";
    matches!(operator_before(node), "%" | "%=" | "<" | ">=" | "==")
        || node.ancestors().take(2).any(is_range)
        || (matches!(node.role(), "size" | "length") && node.ancestors().any(is_signature))
}

/// The operator that has the node as its right side, or `""`.
fn operator_before(node: Node<'_>) -> &str {
    let Some(parent) = node.parent() else { return "" };
    match binary(parent) {
        Some([_, operator, right]) if right == node => operator.text(),
        _ if node.role() == "right" => parent.field_text("operator"),
        _ => "",
    }
}
