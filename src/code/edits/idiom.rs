//! Slips that belong to one language or its library.

use regex::regex;

use super::arithmetic::is_value;
use super::mutation::{Cost, Mutation, Operator, quoted};
use crate::code::outline::{Base, Binding, Outline, assignment, binary, is_print};
use crate::code::syntax::{Language, Node};

/// Library calls that are taken for each other.
const CONFUSED: &[&[&str]] = &[
    &["min", "max"],
    &["fmin", "fmax"],
    &["abs", "fabs"],
    &["floor", "ceil", "round"],
    &["append", "extend"],
    &["int", "float"],
    &["list", "tuple", "set", "sorted"],
    &["lower", "upper"],
    &["tolower", "toupper"],
    &["toLowerCase", "toUpperCase"],
    &["index", "count"],
    &["remove", "pop"],
    &["any", "all"],
    &["next", "nextLine"],
    &["nextInt", "nextLong"],
    &["front", "back"],
    &["push_back", "push_front"],
    &["pop_back", "pop_front"],
    &["lower_bound", "upper_bound"],
];
/// Python's methods that change a list and return nothing.
const IN_PLACE: &[&str] = &["append", "extend", "sort", "reverse", "remove", "insert", "add"];
/// What a Python value may need round it. `_` is the value.
const WRAPPINGS: &[(&str, Cost)] = &[
    ("[_]", 3),
    ("(_,)", 4),
    ("list(_)", 3),
    ("tuple(_)", 5),
    ("len(_)", 3),
    ("str(_)", 4),
    ("int(_)", 3),
    ("float(_)", 4),
    ("_[0]", 4),
    ("_[1]", 4),
    ("_[-1]", 5),
    ("_[::-1]", 4),
    ("sorted(_)", 4),
    ("round(_)", 5),
    ("_.strip()", 5),
    ("_.lower()", 5),
];
const LOOP_WRAPPINGS: &[&str] =
    &["range(_)", "range(len(_))", "enumerate(_)", "_[:]", "reversed(_)", "_.split()"];

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = Vec::new();
    for node in outline.code() {
        all.extend(confused_call(node));
        all.extend(passed_by_value(outline, node));
        match outline.language {
            Language::Python => {
                all.extend(wrapped(outline, node));
                all.extend(python_statement(node));
                all.extend(compared_with_empty(node));
                all.extend(called_with_square_brackets(node));
            }
            Language::Java | Language::C => all.extend(compared_by_address(outline, node)),
            _ => {}
        }
    }
    all
}

fn confused_call(call: Node) -> Vec<Mutation> {
    let Some(callee) = call.callee() else { return Vec::new() };
    let Some(name) = call.subtree().filter(|it| it.text() == callee).last() else {
        return Vec::new();
    };
    let others = CONFUSED.iter().filter(|group| group.contains(&callee)).copied().flatten();
    let cause = format!("`{callee}` does not do what is needed in {}.", quoted(call));
    let other = |other| {
        Mutation::within(Operator::Variable, call, name, other)
            .costing(2)
            .because("the wrong function", &cause)
    };
    others.copied().map(other).collect()
}

fn compared_by_address(outline: &Outline, node: Node) -> Option<Mutation> {
    let [left, operator, right] = binary(node).filter(|it| matches!(it[1].text(), "==" | "!="))?;
    let is_text = |side| {
        let class = outline.scope.class_of(side);
        (class.base, class.depth)
            == if node.language() == Language::C { (Base::Character, 1) } else { (Base::Other, 0) }
    };
    let text = match node.language() {
        Language::C if is_text(left) && is_text(right) => {
            format!("strcmp({}, {}) {} 0", left.text(), right.text(), operator.text())
        }
        Language::Java if (is_text(left) || is_text(right)) && right.text() != "null" => {
            let not = if operator.text() == "!=" { "!" } else { "" };
            format!("{not}{}.equals({})", Binding::Atom.operand(left), right.text())
        }
        _ => return None,
    };
    let cause = format!(
        "{} asks whether both are stored in the same place, not whether they are equal.",
        quoted(node)
    );
    let mutation =
        Mutation::replacing(Operator::Condition, node, &text).including(outline.tree, "string.h");
    Some(mutation.because("identity tested for equality", cause))
}

/// A C function of the program's own that is handed values, where it takes addresses.
fn passed_by_value(outline: &Outline, call: Node) -> Option<Mutation> {
    let function = outline.functions.iter().find(|it| call.callee() == Some(it.name))?;
    let parameters = function.node.subtree().find(|it| it.is(&["parameter_list"]))?.children();
    let is_missing = |&(parameter, value): &(Node, Node)| {
        let class = outline.scope.class_of(value);
        let is_stored = outline.scope.resolve(value).is_some() || value.subscripted().is_some();
        parameter.text().contains('*')
            && is_stored
            && class.is_numeric()
            && class.base != Base::Unknown
    };
    let values: Vec<_> =
        parameters.zip(call.arguments()).filter(is_missing).map(|it| it.1).collect();
    let edits = values.iter().map(|it| it.replaced_by(format!("&{}", it.text()))).collect();
    let cause = format!(
        "`{}` needs to know where {} is stored, and is given its value.",
        function.name,
        quoted(*values.first()?)
    );
    let change = format!("{} -> its arguments' addresses", call.text());
    let mutation = Mutation::new(Operator::Variable, call, change, edits).spanning(call);
    Some(mutation.because("a value passed for an address", cause))
}

/// An empty list does not equal an empty tuple.
fn compared_with_empty(node: Node) -> Option<Mutation> {
    let [left, operator, _] = binary(node).filter(|it| matches!(it[2].text(), "[]" | "()"))?;
    let text = format!("len({}) {} 0", left.text(), operator.text());
    let cause = format!("{} knows only one kind of empty sequence.", quoted(node));
    let mutation = Mutation::replacing(Operator::Condition, node, &text);
    Some(mutation.costing(2).because("a test for the wrong kind of emptiness", cause))
}

fn called_with_square_brackets(node: Node) -> Option<Mutation> {
    let method = node.subscripted().filter(|it| it.is(&["attribute"]))?;
    let text = format!("{}({})", method.text(), node.children().last()?.text());
    let cause = format!("{} is a method, and square brackets do not call it.", quoted(method));
    let mutation = Mutation::replacing(Operator::Type, node, &text);
    Some(mutation.because("the wrong brackets for a call", cause))
}

fn wrapped(outline: &Outline, node: Node) -> Vec<Mutation> {
    let is_method = node.is(&["attribute"]) && node.role() != "function";
    if !is_value(outline, node) {
        return Vec::new();
    }
    let is_looped =
        node.role() == "right" && node.parent().is_some_and(|it| it.kind().starts_with("for_"));
    let is_read = node.callee() == Some("input");
    let is_receiver = node.role() == "object"
        || node.role() == "value" && node.parent().is_some_and(|it| it.subscripted().is_some());
    let forms = WRAPPINGS
        .iter()
        .map(|&(form, cost)| (form, if is_read { 1 } else { cost + Cost::from(is_receiver) * 2 }));
    let forms = forms.chain(LOOP_WRAPPINGS.iter().filter(|_| is_looped).map(|&form| (form, 2)));
    let forms = forms.chain(is_method.then_some(("_()", 1)));
    let (mistake, cause) = match is_read {
        true => (
            "input left as text",
            format!("{} gives a line of text, which has to be converted.", quoted(node)),
        ),
        false if is_looped => (
            "a loop over the wrong thing",
            format!("The loop goes over {}, which is not what it needs.", quoted(node)),
        ),
        false => (
            "a value of the wrong kind",
            format!("{} is not the kind of value that is needed here.", quoted(node)),
        ),
    };
    let wrap = |(form, cost): (&str, Cost)| {
        let value = if form.starts_with('_') {
            Binding::Atom.operand(node)
        } else {
            node.text().to_owned()
        };
        Mutation::in_place(Operator::Type, node, &form.replacen('_', &value, 1))
            .costing(cost)
            .because(mistake, &cause)
    };
    forms.map(wrap).collect()
}

/// Results that are printed and not returned, thrown away, or taken from a call that has none.
fn python_statement(statement: Node) -> Vec<Mutation> {
    let Some(inner) = statement
        .children()
        .next()
        .filter(|_| statement.is(&["expression_statement", "return_statement"]))
    else {
        return Vec::new();
    };
    let other = |text: String, mistake, fault: &str| {
        let mutation = Mutation::replacing(Operator::Statement, statement, &text);
        mutation.because(mistake, format!("{} {fault}.", quoted(inner)))
    };
    let receiver = |call: Node<'_>| {
        call.field("function").map_or(String::new(), |it| it.field_text("object").to_owned())
    };
    let value = assignment(inner).map_or(inner, |[.., value]| value);
    let is_returned = statement.is(&["return_statement"]);
    let mut all = Vec::new();
    if value.callee().is_some_and(|it| IN_PLACE.contains(&it)) && (is_returned || value != inner) {
        let fault = "keeps the result of a method that changes the list and returns nothing";
        let text = if is_returned {
            format!("{}; return {}", value.text(), receiver(value))
        } else {
            value.text().to_owned()
        };
        all.push(other(text, "the result of a method that returns nothing", fault));
    }
    if is_returned {
        return all;
    }
    if let (true, Some(_), [printed]) =
        (is_print(statement), statement.function(), &inner.arguments().collect::<Vec<_>>()[..])
    {
        all.push(other(
            format!("return {}", printed.text()),
            "a result printed and not returned",
            "prints the result, and the caller gets nothing",
        ));
    }
    let subject = binary(inner)
        .map(|[left, ..]| left.text().to_owned())
        .or(inner.callee().map(|_| receiver(inner)));
    let subject = subject
        .filter(|it| !it.is_empty())
        .or(inner.arguments().next().map(|it| it.text().to_owned()));
    if let Some(name) = subject.filter(|it| regex!(r"^[A-Za-z_][A-Za-z_0-9]*$").is_match(it)) {
        all.push(
            other(
                format!("{name} = {}", inner.text()),
                "a result that is thrown away",
                "works out a new value, and nothing keeps it",
            )
            .costing(2),
        );
    }
    if let Some([target, _, value]) = assignment(inner).filter(|it| it[1].text() == "+=") {
        all.push(
            other(
                format!("{}.append({})", target.text(), value.text()),
                "a value of the wrong kind",
                "needs a list on its right, not one element",
            )
            .costing(3),
        );
    }
    if inner.callee() == Some("append")
        && let Some(element) = inner.arguments().next()
    {
        all.push(
            other(
                format!("{} += ({},)", receiver(inner), element.text()),
                "a value of the wrong kind",
                "adds to something that cannot be changed",
            )
            .costing(4),
        );
    }
    all
}
