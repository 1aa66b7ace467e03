//! `reset`: something that is not cleared again before it is used again.

use super::mutation::{Mutation, Operator, Promise, brief, erased};
use crate::code::outline::is_number;
use crate::code::syntax::{Edit, Language, Node, integer};

pub(super) fn mutation(node: Node) -> Option<Mutation> {
    if node.is(&["declaration", "let_declaration", "local_variable_declaration"]) {
        return declared_once(node);
    }
    // Of a loop that only clears, take the whole.
    let is_part = || node.ancestors().take(2).any(Node::is_reset);
    if !node.is_reset() || is_part() || !may_repeat(node) {
        return None;
    }
    let is_python_loop = node.language() == Language::Python && node.is_loop();
    let (change, edit) = if is_python_loop || is_needless_at_first(node) {
        ("removed", erased(node, nothing(node.language())))
    } else {
        ("done only once", node.replaced_by(only_once(node)))
    };
    let change = format!("{} -> {change}", brief(node.text()));
    let is_conditional = node.ancestors().take(2).any(|outer| outer.kind().starts_with("if_"));
    let mutation = Mutation::new(Operator::Reset, node, change, vec![edit]);
    Some(mutation.with_promise(Promise::high_if(!is_conditional)))
}

fn nothing(language: Language) -> &'static str {
    if language == Language::Python { "pass" } else { ";" }
}

/// The innermost loop round the node, within its function.
fn enclosing_loop(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().take_while(|outer| !outer.is_function()).find(|outer| outer.is_loop())
}

fn may_repeat(node: Node) -> bool {
    let name = |function: Node| {
        let name = function.field("declarator").or(function.field("name"));
        name.is_some_and(|name| name.text().split('(').next().map(str::trim) != Some("main"))
    };
    // A name that a Python function binds is new in each call.
    let binds_anew = node.language() == Language::Python && node.subtree().any(Node::is_assignment);
    let in_helper = node.ancestors().find(|outer| outer.is_function()).is_some_and(name);
    enclosing_loop(node).is_some() || (in_helper && (node.is_loop() || !binds_anew))
}

/// Whether a program gets through its first scenario without this statement. If not, deleting it
/// would fail on any case, and say nothing about cases with several scenarios.
fn is_needless_at_first(statement: Node) -> bool {
    let value = |node: Node<'_>| match node.callee() {
        Some("memset") => node.arguments().nth(1).map(is_zero),
        Some("fill" | "fill_n") => node.arguments().last().map(is_zero),
        Some("assign" | "iota") => Some(false),
        _ if node.is_assignment() => {
            node.field("right").map(|it| it.is_assignment() || is_zero(it))
        }
        _ => None,
    };
    let assigns = statement.subtree().any(Node::is_assignment);
    let starts_blank = match statement.language() {
        Language::C | Language::Cpp => !names_unset_local(statement),
        _ => statement.is_loop() || !assigns,
    };
    starts_blank && statement.subtree().filter_map(value).all(|zero| zero)
}

fn is_zero(value: Node) -> bool {
    matches!(value.text(), "false" | "False")
        || (is_number(value) && integer(value.text()) == Some(0))
}

/// Whether it names a variable that its C function declares without a value.
fn names_unset_local(statement: Node) -> bool {
    let function = statement.ancestors().find(|outer| outer.is_function());
    let is_unset = |name: &Node| {
        let holder = name.ancestors().find(|outer| outer.kind() != "array_declarator");
        holder.is_some_and(|it| {
            let is_plain = it
                .field("type")
                .is_some_and(|it| it.is(&["primitive_type", "sized_type_specifier"]));
            it.kind() == "declaration" && is_plain && !it.text().starts_with("static")
        })
    };
    let declared = function
        .into_iter()
        .flat_map(Node::subtree)
        .filter(|it| it.role() == "declarator" && it.kind() == "identifier");
    declared.filter(is_unset).any(|local| statement.subtree().any(|it| it.text() == local.text()))
}

fn only_once(statement: Node) -> String {
    let code = statement.text();
    match statement.language() {
        Language::C | Language::Cpp => format!("{{ static int once_; if (!once_++) {code} }}"),
        Language::Java => format!("{{ if (System.setProperty(\"once\", \"\") == null) {code} }}"),
        Language::Python => format!("if 'once' not in globals(): globals()['once'] = 1; {code}"),
        Language::Rust => format!(
            "{{ static ONCE: std::sync::Once = std::sync::Once::new(); ONCE.call_once(|| {{ {code} }}); }}"
        ),
    }
}

/// A variable that is made afresh each time round, made once instead.
fn declared_once(declaration: Node) -> Option<Mutation> {
    let is_statement = declaration.parent()?.is(&["compound_statement", "block"]);
    let first_word = declaration.text().split_whitespace().next()?;
    let is_fixed = ["static", "const", "constexpr", "final"].contains(&first_word);
    if !is_statement || is_fixed || !may_repeat(declaration) || !starts_afresh(declaration) {
        return None;
    }
    let code = declaration.text();
    let (change, edits) = if declaration.language().is_c_family() {
        ("made static".to_owned(), vec![declaration.replaced_by(format!("static {code}"))])
    } else {
        let repeat = enclosing_loop(declaration).filter(|&it| can_move_above(declaration, it))?;
        let start = repeat.range().start;
        let moved = Edit::new(start..start, format!("{} ", code.replace('\n', " ")));
        (format!("moved above line {}", repeat.line()), vec![erased(declaration, ""), moved])
    };
    let change = format!("{} -> {change}", brief(code));
    Some(Mutation::new(Operator::Reset, declaration, change, edits))
}

/// Whether every variable that it declares starts as a constant or a blank container.
fn starts_afresh(declaration: Node) -> bool {
    if declaration.language() == Language::Rust {
        let is_mutable = declaration.children().any(|it| it.kind() == "mutable_specifier");
        return is_mutable && declaration.field("value").is_some_and(Node::is_first_value);
    }
    let is_container = declaration.field_text("type").ends_with('>');
    let declarators = declaration.children().filter(|child| child.role() == "declarator");
    let is_fresh = |declarator: Node| match declarator.field("value") {
        Some(value) if value.kind() == "initializer_list" => value.children().count() <= 1,
        Some(value) => value.is_first_value() || (is_container && value.kind() == "argument_list"),
        None => is_container && declarator.kind() == "identifier",
    };
    declarators.into_iter().all(is_fresh)
}

/// Whether its value names nothing that the loop declares.
fn can_move_above(declaration: Node, repeat: Node) -> bool {
    let is_name = |node: &Node| node.kind() == "identifier";
    let used: Vec<_> = declaration.subtree().filter(is_name).map(Node::text).collect();
    let earlier = repeat.subtree().take_while(|&node| node != declaration);
    let declares = |node: &Node| {
        node.role() == "pattern"
            || (node.role() == "name" && node.parent().is_some_and(|it| it.callee().is_none()))
    };
    !earlier.filter(declares).flat_map(Node::subtree).any(|name| used.contains(&name.text()))
}
