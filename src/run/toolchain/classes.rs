//! Finding the classes that decide a Java file's name and its entry point.

use std::sync::LazyLock;

use regex::Regex;

use crate::code::lexical::Dialect;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[[:word:][:^ascii:]$.]+|[{};(]").expect("the pattern is valid"));

/// What one file declares.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Declarations {
    /// The public top-level type, after which the file must be named.
    pub public: Option<String>,
    pub startable: Vec<Startable>,
}

/// A class with a `main` method.
#[derive(Debug, PartialEq)]
pub(super) struct Startable {
    /// Its binary name.
    pub name: String,
    /// Whether `main` is static and takes strings. Only the newest Javas start any other.
    is_classic: bool,
    is_public: bool,
}

impl Startable {
    /// The least is the likeliest to be meant.
    pub fn rank(&self) -> impl Ord + use<> {
        (!self.is_classic, self.name.rsplit('.').next() != Some("Main"), !self.is_public)
    }
}

impl Declarations {
    /// Since Java 25, methods outside any class belong to one that is named after the file, `stem`.
    pub fn read(text: &str, stem: &str) -> Self {
        let code = Dialect::Java.only_code(text);
        let mut tokens = TOKEN.find_iter(&code).map(|token| token.as_str()).peekable();
        let mut found = Self::default();
        let mut is_classless = false;
        let mut package = String::new();
        // For each open brace, the type that it belongs to, if any.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut header: Vec<&str> = Vec::new();
        while let Some(token) = tokens.next() {
            match (token, header.as_slice()) {
                (";", ["package", name]) => package = format!("{name}."),
                ("{", _) => {
                    let declared = header
                        .windows(2)
                        .find(|pair| matches!(pair[0], "class" | "interface" | "enum" | "record"));
                    let name = declared.map(|pair| pair[1]);
                    if open.is_empty() && header.contains(&"public") && found.public.is_none() {
                        found.public = name.map(str::to_owned);
                    }
                    open.push(name);
                }
                ("}", _) => _ = open.pop(),
                ("(", [.., "void", "main"]) => {
                    let nesting: Option<Vec<_>> = open.iter().copied().collect();
                    let names =
                        nesting.map(|names| if open.is_empty() { vec![stem] } else { names });
                    is_classless |= open.is_empty();
                    tokens.next_if_eq(&"final");
                    let takes_strings = tokens.peek().is_some_and(|first| {
                        first.trim_start_matches("java.lang.").split('.').next() == Some("String")
                    });
                    found.startable.extend(names.map(|names| Startable {
                        name: format!("{package}{}", names.join("$")),
                        is_classic: takes_strings && header.contains(&"static"),
                        is_public: found.public.as_deref() == Some(&names.join("$")),
                    }));
                }
                _ => {}
            }
            if matches!(token, ";" | "{" | "}") {
                header.clear();
            } else {
                header.push(token);
            }
        }
        if is_classless {
            // Its classes are all nested in the unnamed one.
            found.public = None;
            found.startable.retain(|class| class.name == stem);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_public_class_and_every_main() {
        let found = Declarations::read(
            r#"package hw.one; // public class Comment {
            class Helper { String s = "void main( {"; char c = '{';
                static class Inner { public static void main(String[] a) {} } }
            @SuppressWarnings("x") public final class Knight<T> implements Runnable {
                public static void main(String... a) throws Exception { } }"#,
            "unnamed",
        );
        assert_eq!(found.public.as_deref(), Some("Knight"));
        let names: Vec<_> = found.startable.iter().map(|class| &class.name).collect();
        assert_eq!(names, ["hw.one.Helper$Inner", "hw.one.Knight"]);
    }

    #[test]
    fn a_main_outside_any_class_starts_the_file() {
        let found = Declarations::read("public record P(int x) {} void main() {}", "unnamed");
        assert_eq!((found.public, &*found.startable[0].name), (None, "unnamed"));
    }

    #[test]
    fn the_class_that_java_can_start_comes_first() {
        let real = "class Real { public static void main(final String... a) {} }";
        for (decoy, access) in [
            ("class Main { static void main() {} }", ""),
            ("class Main { static void main(int n) {} }", ""),
            ("public class Solver { void main(String[] a) {} }", ""),
            ("class Test { public static void main(String[] a) {} }", "public"),
        ] {
            let found = Declarations::read(&format!("{decoy} {access} {real}"), "unnamed");
            assert_eq!(
                found.startable.into_iter().min_by_key(Startable::rank).unwrap().name,
                "Real"
            );
        }
    }
}
