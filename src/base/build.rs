//! What a problem says about how its candidates are built.

use std::collections::BTreeMap;

use serde::Serialize;

/// A problem's changes to the usual build. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct BuildRules {
    /// By language id. They come after the language's own flags.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Run `make` in place of the compiler, and then this file.
    pub make: Option<String>,
}
