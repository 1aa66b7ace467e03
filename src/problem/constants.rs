//! Values that a package names once, and writes as `{{name}}` in its programs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Each value by what stands between the braces: `name` or `name.variant`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constants(Arc<BTreeMap<String, String>>);

impl Constants {
    /// `text` with each constant filled in. Other braces stay, as in `int a[1][1] = {{x}};`.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut filled = Cow::Borrowed(text);
        for (name, value) in self.0.iter() {
            let token = format!("{{{{{name}}}}}");
            if filled.contains(&token) {
                filled = filled.replace(&token, value).into();
            }
        }
        filled
    }
}

impl FromIterator<(String, String)> for Constants {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(values: I) -> Self {
        Self(Arc::new(values.into_iter().collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_in_known_names_only() {
        let constants: Constants = [("n".to_owned(), "5".to_owned())].into_iter().collect();
        assert_eq!(constants.apply("{{{n}}} {{m}} {{ n }}"), "{5} {{m}} {{ n }}");
    }
}
