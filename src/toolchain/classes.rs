//! Finding the classes that decide a Java file's name and its entry point.

use std::sync::LazyLock;

use regex::Regex;

/// Comments and literals are matched only so that they are passed over whole.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"//.*|(?s:/\*.*?\*/)|(?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$.]+|[{};(]"#)
        .expect("the pattern is valid")
});

/// What one file declares.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Declarations {
    /// The public top-level type, after which the file must be named.
    pub public: Option<String>,
    /// The binary names of the classes that have a `main` method.
    pub startable: Vec<String>,
}

impl Declarations {
    pub fn read(text: &str) -> Self {
        let tokens = TOKEN.find_iter(text).map(|token| token.as_str());
        let mut found = Self::default();
        let mut package = String::new();
        // For each open brace, the type that it belongs to, if any.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut header: Vec<&str> = Vec::new();
        for token in tokens.filter(|token| !token.starts_with(['/', '"', '\''])) {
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
                    let names = nesting.filter(|names| !names.is_empty());
                    found
                        .startable
                        .extend(names.map(|names| format!("{package}{}", names.join("$"))));
                }
                _ => {}
            }
            if matches!(token, ";" | "{" | "}") {
                header.clear();
            } else {
                header.push(token);
            }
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
        );
        assert_eq!(found.public.as_deref(), Some("Knight"));
        assert_eq!(found.startable, ["hw.one.Helper$Inner", "hw.one.Knight"]);
    }
}
