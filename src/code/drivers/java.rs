//! Drivers and calls in Java.

use regex::regex;

use super::call::{self, Call};
use super::names::{self, TYPES};
use super::parts::{Files, Parts};
use crate::base::{Source, SourceFile};
use crate::code::lexical::Dialect;
use crate::code::syntax::{Edit, Language, Node, Tree};

const CALLS: &str = "KibitzerCalls";

/// A method or a nested class, which a call may name without the class that holds it.
struct Member {
    name: String,
    is_method: bool,
    /// What must stand before the name.
    receiver: String,
}

pub(super) fn assemble(parts: &Parts, mut files: Files) -> Source {
    let teacher: Vec<_> = files.driver.iter().filter_map(parse).collect();
    let main = teacher.iter().find_map(|tree| {
        let class = methods(tree).find(|method| method.field_text("name") == "main")?.parent()?;
        Some((package(tree), class.parent()?.field_text("name").to_owned()))
    });
    if main.is_none() && parts.calls.is_none() {
        return parts.source(files, parts.own.entry.clone());
    }
    let wanted_package = main.as_ref().and_then(|(package, _)| package.clone());
    move_to_package(&mut files.own, wanted_package.as_deref().filter(|_| parts.calls.is_none()));
    if let Some((_, class)) = &main {
        rename_class(&mut files.own, class);
    }
    let Some(calls) = parts.calls else {
        let entry = main
            .map(|(package, class)| package.map_or(class.clone(), |it| format!("{it}.{class}")));
        return parts.source(files, entry);
    };

    let mut reachable = Vec::new();
    for file in files.driver.iter_mut().chain(&mut files.own) {
        let Some(tree) = parse(file) else { continue };
        reachable.extend(members(&tree).filter_map(Member::of));
        *file = tree.rewritten(&opened(&tree));
    }
    let bodies = call::each(calls, Dialect::Java, |place, Call { statements, expression }| {
        // Only a method can be void, and only a lambda lets the compiler tell.
        let shown = expression.map(|it| match qualified(&it, &reachable) {
            call if call.ends_with(')') => format!("kibitzerMake(() -> {call});"),
            value => format!("kibitzerShow({value});"),
        });
        let statements = qualified(&statements, &reachable);
        format!(
            "static void kibitzerCall{place}() throws Throwable {{\n{statements} {}\n}}",
            shown.unwrap_or_default()
        )
    });
    let cases = call::each(calls, Dialect::Java, |place, _| {
        format!("case {place}: kibitzerCall{place}(); break;")
    });
    let text =
        include_str!("KibitzerCalls.java").replace("// CASES", &cases).replace("// CALLS", &bodies);
    files.driver.push(SourceFile::new(format!("{CALLS}.java"), text));
    parts.source(files, Some(CALLS.into()))
}

fn parse(file: &SourceFile) -> Option<Tree> {
    names::parse(file, Language::Java)
}

fn package(tree: &Tree) -> Option<String> {
    let declaration = tree.nodes().find(|node| node.kind() == "package_declaration")?;
    Some(declaration.children().last()?.text().to_owned())
}

/// The members of the outermost classes.
fn members(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    tree.nodes().filter(|node| node.ancestors().count() == 3)
}

fn methods(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    members(tree).filter(|node| node.kind() == "method_declaration")
}

fn modifier<'t>(member: Node<'t>, word: &str) -> Option<Node<'t>> {
    let modifiers = member.children().find(|child| child.kind() == "modifiers")?;
    modifiers.tokens_and_children().find(|it| it.kind() == word)
}

impl Member {
    fn of(node: Node) -> Option<Self> {
        let class = node.parent()?.parent()?.field_text("name");
        let is_method = node.kind() == "method_declaration";
        let receiver = match modifier(node, "static") {
            Some(_) if is_method || node.is(&TYPES) => class.to_owned(),
            None if is_method => format!("new {class}()"),
            _ => return None,
        };
        Some(Self { name: node.field_text("name").into(), is_method, receiver })
    }
}

/// An editor puts a project's files in a package, of which the teacher's code knows nothing.
fn move_to_package(own: &mut [SourceFile], wanted: Option<&str>) {
    let mut packages: Vec<_> = own.iter().filter_map(parse).map(|tree| package(&tree)).collect();
    packages.dedup();
    let [only] = &packages[..] else { return };
    let line = wanted.map(|name| format!("package {name};")).unwrap_or_default();
    for file in own.iter_mut().filter(|_| only.as_deref() != wanted) {
        let Some(tree) = parse(file) else { continue };
        let old = tree.nodes().find(|node| node.kind() == "package_declaration");
        *file = tree.rewritten(&[Edit::new(old.map_or(0..0, Node::range), &line)]);
    }
}

/// Frees the name of the driver's class, which a student's self-test often has too.
fn rename_class(own: &mut [SourceFile], class: &str) {
    let declares =
        |tree: Tree| tree.nodes().any(|it| it.is(&TYPES) && it.field_text("name") == class);
    if !own.iter().filter_map(parse).any(declares) {
        return;
    }
    for file in own {
        let Some(tree) = parse(file) else { continue };
        let uses = tree.nodes().filter(|it| it.is(&["identifier", "type_identifier"]));
        let uses = uses.filter(|it| it.text() == class);
        let edits: Vec<_> = uses.map(|it| it.replaced_by(format!("Own{class}"))).collect();
        *file = tree.rewritten(&edits);
    }
}

/// A helper beside `main` is often `private static`, and a call must reach it all the same.
fn opened(tree: &Tree) -> Vec<Edit> {
    let statics = members(tree).filter(|&member| modifier(member, "static").is_some());
    let statics = statics.filter(|member| member.kind() != "field_declaration");
    statics.filter_map(|it| modifier(it, "private")).map(|it| it.replaced_by("       ")).collect()
}

/// The text with `fib(10)` as `Solution.fib(10)`, whatever the student's class is called.
fn qualified(text: &str, members: &[Member]) -> String {
    let (mut whole, mut copied) = (String::new(), 0);
    for (start, word) in names::words(&Dialect::Java.only_code(text)) {
        let (before, after) = (text[..start].trim_end(), text[start + word.len()..].trim_start());
        if before.ends_with('.') {
            continue;
        }
        let is_called = after.starts_with('(') && !regex!(r"\bnew$").is_match(before);
        if let Some(member) = members.iter().find(|it| it.name == word && it.is_method == is_called)
        {
            whole.extend([&text[copied..start], &member.receiver, "."]);
            copied = start;
        }
    }
    whole + &text[copied..]
}
