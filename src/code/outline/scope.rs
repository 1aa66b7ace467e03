//! The names that a file declares: where each can be used, and roughly what it holds.

use std::iter::successors;
use std::ops::Range;

use regex::regex;

use super::expressions::{assignment, binary, is_number, is_test, unbracketed};
use super::statements::is_block;
use crate::code::syntax::{Language, Node, Tree};

/// More than a solution has. It bounds the work of looking names up.
const MOST_NAMES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    Integer,
    Real,
    Character,
    Truth,
    /// A string object, a structure or the like.
    Other,
    /// The source does not say, as in Python and in much of Rust.
    Unknown,
}

/// As much of a type as decides which values can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub base: Base,
    /// How many subscripts lead to the base.
    pub depth: usize,
}

impl Class {
    const UNKNOWN: Self = Self::plain(Base::Unknown);

    pub const fn plain(base: Base) -> Self {
        Self { base, depth: 0 }
    }

    pub fn named(written: &str) -> Self {
        let has = |words: &regex::Regex| words.is_match(written);
        let base = if has(regex!(r"(?i-u)\b(?:float|double|f32|f64)\b")) {
            Base::Real
        } else if has(regex!(r"(?-u)\b(?:char|string|Character)\b")) {
            Base::Character
        } else if has(regex!(r"(?i-u)\b_?bool")) {
            Base::Truth
        } else if has(regex!(
            r"(?-u)\b(?:u?int(?:[0-9]+_t)?|[lL]ong|short|unsigned|size_t|ll|Integer|[iu](?:[0-9]+|size))\b"
        )) {
            Base::Integer
        } else if has(regex!(r"(?-u)^(?:auto|var|)$")) {
            Base::Unknown
        } else {
            Base::Other
        };
        Self { base, depth: regex!(r"(?-u)[\[<]|\bstring\b").find_iter(written).count() }
    }

    /// Whether arithmetic on it may make sense.
    pub fn is_numeric(self) -> bool {
        self.depth == 0 && !matches!(self.base, Base::Other | Base::Truth)
    }

    /// Whether `%` and subscripts may take it.
    pub fn is_whole(self) -> bool {
        self.is_numeric() && self.base != Base::Real
    }

    pub fn is_like(self, other: Self) -> bool {
        self == other || self == Self::UNKNOWN || other == Self::UNKNOWN
    }
}

/// A variable, a parameter or a named constant.
#[derive(Clone)]
pub(crate) struct Name<'t> {
    /// The identifier where it is declared. In Python that is its first assignment.
    pub node: Node<'t>,
    pub class: Class,
    /// The type as written, which several names may share.
    pub written: Option<Node<'t>>,
    pub is_constant: bool,
    pub is_parameter: bool,
    visible: Range<usize>,
}

impl<'t> Name<'t> {
    pub fn text(&self) -> &'t str {
        self.node.text()
    }

    fn is_visible_at(&self, offset: usize) -> bool {
        self.visible.start <= offset && offset <= self.visible.end
    }
}

pub(crate) struct Scope<'t> {
    pub names: Vec<Name<'t>>,
    /// The functions' names, with what they return.
    results: Vec<(&'t str, Class)>,
}

impl<'t> Scope<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        let mut names: Vec<Name> = Vec::new();
        let identifiers = tree.nodes().filter(|node| node.is(&["identifier"]));
        for name in identifiers.filter_map(|node| declared(node, tree.text().len())) {
            let is_same = |old: &Name| old.text() == name.text() && old.visible == name.visible;
            if names.len() < MOST_NAMES && !names.iter().any(is_same) {
                names.push(name);
            }
        }
        let results = tree.functions().into_iter().map(|function| {
            let written = function.node.field("type").or(function.node.field("return_type"));
            (function.name, Class::named(written.map_or("", Node::text)))
        });
        Self { names, results: results.collect() }
    }

    /// The names that can be used at an offset, without those that others hide.
    pub fn visible_at(&self, offset: usize) -> Vec<&Name<'t>> {
        self.names
            .iter()
            .filter(|it| it.is_visible_at(offset) && self.reaches(it, offset))
            .collect()
    }

    /// Whether the name means the same at another offset.
    pub fn reaches(&self, name: &Name, offset: usize) -> bool {
        self.find(name.text(), offset).is_some_and(|it| it.node == name.node)
    }

    pub fn find(&self, text: &str, offset: usize) -> Option<&Name<'t>> {
        let fitting = self.names.iter().filter(|it| it.text() == text && it.is_visible_at(offset));
        fitting.min_by_key(|name| name.visible.len())
    }

    /// The name that `node` uses, if it is a use of one.
    pub fn resolve(&self, node: Node) -> Option<&Name<'t>> {
        let is_member = matches!(node.role(), "attribute" | "field" | "name" | "macro");
        let name = self.find(node.text(), node.range().start);
        let is_use = |name: &&Name| name.node != node || node.role() == "left";
        name.filter(|_| node.is(&["identifier"]) && !is_member).filter(is_use)
    }

    pub fn class_of(&self, node: Node) -> Class {
        let node = unbracketed(node);
        let inner = |part: Option<Node>| part.map_or(Class::UNKNOWN, |it| self.class_of(it));
        if let Some(class) = class_of_literal(node) {
            return class;
        }
        if let Some(array) = node.subscripted() {
            let class = self.class_of(array);
            return Class { depth: class.depth.saturating_sub(1), ..class };
        }
        if let Some(callee) = node.callee() {
            let own = self.results.iter().find(|(name, _)| *name == callee);
            return own.map_or_else(|| class_of_library_call(callee), |&(_, class)| class);
        }
        if is_test(node) {
            return Class::plain(Base::Truth);
        }
        if let Some([left, operator, right]) = binary(node) {
            let (left, right) = (self.class_of(left), self.class_of(right));
            let is_stream = matches!(operator.text(), "<<" | ">>") && left.base == Base::Unknown;
            let rank = |class: Class| {
                (
                    class.depth,
                    class.base == Base::Other,
                    class.base == Base::Real,
                    class.base == Base::Unknown,
                    class.base == Base::Integer,
                )
            };
            let wider = if rank(left) >= rank(right) { left } else { right };
            return if is_stream { Class::plain(Base::Other) } else { wider };
        }
        match node.kind() {
            "identifier" => {
                self.find(node.text(), node.range().start).map_or(Class::UNKNOWN, |it| it.class)
            }
            "cast_expression" | "type_cast_expression" => {
                let written = node.field_text("type");
                Class { depth: written.matches('*').count(), ..Class::named(written) }
            }
            "pointer_expression" => {
                let Class { base, depth } = inner(node.children().last());
                let is_address = node.text().starts_with('&');
                Class { base, depth: if is_address { depth + 1 } else { depth.saturating_sub(1) } }
            }
            "unary_expression" | "update_expression" => inner(node.children().last()),
            "conditional_expression" | "ternary_expression" => inner(node.field("consequence")),
            _ => inner(assignment(node).map(|[target, ..]| target)),
        }
    }
}

fn class_of_literal(node: Node) -> Option<Class> {
    Some(match node.kind() {
        _ if is_number(node) && node.text().contains('.') => Class::plain(Base::Real),
        _ if is_number(node) => Class::plain(Base::Integer),
        "char_literal" | "character_literal" => Class::plain(Base::Character),
        "true" | "false" | "boolean_literal" => Class::plain(Base::Truth),
        "string_literal" if node.language().is_c_family() => {
            Class { base: Base::Character, depth: 1 }
        }
        "string_literal" | "string" => Class::plain(Base::Other),
        _ => return None,
    })
}

fn class_of_library_call(callee: &str) -> Class {
    Class::plain(match callee {
        "sqrt" | "pow" | "fabs" | "floor" | "ceil" | "sin" | "cos" | "log" | "exp" => Base::Real,
        "strlen" | "len" | "size" | "length" | "getchar" | "nextInt" => Base::Integer,
        "printf" | "scanf" | "putchar" | "puts" | "print" | "println" | "malloc" => Base::Other,
        _ => Base::Unknown,
    })
}

/// The name that this identifier declares, if it declares one.
fn declared(node: Node<'_>, file_length: usize) -> Option<Name<'_>> {
    let is_layer = |it: &Node| {
        (it.kind().ends_with("declarator") && !it.is(&["function_declarator"]))
            || it.is(&["tuple_pattern", "pattern_list", "mut_pattern", "reference_pattern"])
    };
    let is_head = |it: &Node| !matches!(it.role(), "value" | "size" | "type");
    let outwards = |it: &Node<'_>| it.parent().filter(is_layer).is_some() && is_head(it);
    let layers: Vec<_> =
        successors(Some(node), |it| it.parent().filter(|_| outwards(it))).collect();
    let outermost = *layers.last()?;
    let owner = outermost.parent()?;
    let is_parameter = owner.kind().contains("parameter");
    let declares = match (owner.kind(), outermost.role()) {
        ("assignment" | "for_statement" | "for_in_clause", "left") => true,
        ("preproc_def" | "enumerator" | "const_item" | "static_item", "name") => true,
        ("enhanced_for_statement", "name") => true,
        ("let_declaration" | "for_expression", "pattern") => true,
        ("function_definition" | "function_declarator" | "type_definition", _) => false,
        (_, "declarator") => true,
        _ => is_parameter && is_head(&outermost) && !owner.is(&["preproc_params"]),
    };
    if !declares {
        return None;
    }
    let written = owner.field("type").filter(|_| node.language() != Language::Python);
    let value = layers.iter().chain([&owner]).find_map(|it| it.field("value"));
    let mut class = match (owner.kind(), Class::named(written.map_or("", Node::text))) {
        ("enumerator", _) => Class::plain(Base::Integer),
        ("preproc_def", _) => class_of_macro(value?.text())?,
        ("for_expression" | "for_range_loop", Class::UNKNOWN) => Class::UNKNOWN,
        (_, Class::UNKNOWN) if node.language() != Language::Python => {
            value.and_then(class_of_literal).unwrap_or(Class::UNKNOWN)
        }
        (_, class) => class,
    };
    class.depth +=
        layers.iter().filter(|it| it.is(&["array_declarator", "pointer_declarator"])).count();
    class.depth +=
        layers.iter().map(|it| it.field_text("dimensions").matches('[').count()).sum::<usize>();
    let is_constant = owner.is(&["preproc_def", "enumerator", "const_item"])
        || (!is_parameter && regex!(r"^[a-z ]*(?:const|final) ").is_match(owner.text()));
    let visible = visibility(node, owner, is_parameter, file_length)?;
    Some(Name { node, class, written, is_constant, is_parameter, visible })
}

fn class_of_macro(body: &str) -> Option<Class> {
    let literal = regex!(r"^\(?-?(?:([0-9]*\.)|(')|[0-9])").captures(body.trim())?;
    Some(Class::plain(match (literal.get(1), literal.get(2)) {
        (Some(_), _) => Base::Real,
        (_, Some(_)) => Base::Character,
        _ => Base::Integer,
    }))
}

fn visibility(node: Node, owner: Node, is_parameter: bool, end: usize) -> Option<Range<usize>> {
    let body = |outer: Node| outer.field("body").map(Node::range);
    if is_parameter {
        let has_body =
            |it: &Node| it.field("body").is_some() || is_block(*it) || it.is(&["declaration"]);
        return body(owner.ancestors().find(has_body)?);
    }
    if owner.is(&["for_in_clause"]) {
        return owner.parent().map(Node::range);
    }
    if node.language() == Language::Python {
        return Some(node.function().and_then(body).unwrap_or(0..end));
    }
    if owner.is_loop() {
        return body(owner);
    }
    let is_region = |it: &Node| {
        it.is(&["compound_statement", "block", "for_statement", "class_body", "constructor_body"])
    };
    Some(match owner.ancestors().find(is_region) {
        Some(class) if class.is(&["class_body"]) => class.range(),
        None if node.language() == Language::Rust => 0..end,
        region => owner.range().end..region.map_or(end, |it| it.range().end - 1),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that are visible at `HERE`, with their classes.
    fn visible(language: &str, text: &str) -> String {
        let tree = Tree::of(language, text);
        let scope = Scope::of(&tree);
        let names = scope.visible_at(text.find("HERE").unwrap()).into_iter();
        let word =
            |it: &Name| format!("{}:{:?}{}", it.text(), it.class.base, "*".repeat(it.class.depth));
        names.map(word).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn names_last_for_their_blocks() {
        let c = "#define N 9\nint g(int p); int a[N];\nvoid f(char *s) { float a, b = 1;
            for (int i = 0;;) {} while (1) { HERE; int late; } }";
        assert_eq!(visible("c", c), "N:Integer s:Character* a:Real b:Real");
        let java = "class A { void f(long[] p) { for (double d : q) HERE(); } static boolean z; }";
        assert_eq!(visible("java", java), "p:Integer* d:Real z:Truth");
        let rust = "fn f(v: Vec<u8>) { let mut s = 0.5; for (i, x) in v { HERE; } }";
        assert_eq!(visible("rust", rust), "v:Integer* s:Real i:Unknown x:Unknown");
        let python = "top = 1\ndef f(a, b=2):\n  for i, j in a: HERE\n  a = 1\ndef g(c): pass";
        assert_eq!(
            visible("python", python),
            "top:Unknown a:Unknown b:Unknown i:Unknown j:Unknown"
        );
    }
}
