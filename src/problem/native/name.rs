//! The name of a listed case, which is also a path that cannot leave the cases' folder.

use std::borrow::Borrow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Side;
use crate::base::files;

/// `sample/NAME` or `secret/NAME`, perhaps with more folders between.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct CaseName(String);

impl CaseName {
    /// Leaves room for an extension within the 255 bytes that file systems allow.
    const MAX_BYTES: usize = 200;

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for CaseName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !files::is_litter(part)
                && part.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
        };
        let fix = if !name.starts_with("sample/") && !name.starts_with("secret/") {
            "start it with `sample/` or `secret/`"
        } else if !name.split('/').all(is_plain) {
            "between slashes use letters, digits and - _ . +, with no dot first"
        } else if name.split('/').any(|part| Side::split(part).is_some()) {
            "leave out the extension"
        } else if name.len() > Self::MAX_BYTES {
            "shorten it to 200 bytes"
        } else {
            return Ok(Self(name));
        };
        Err(format!("`{}` cannot name a case; {fix}", crate::base::text::clip(&name, 40)))
    }
}

impl Borrow<str> for CaseName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn takes_only_plain_names_under_sample_or_secret() {
        for good in ["sample/1", "secret/big/n-1.5e3", "secret/骑士"] {
            assert!(CaseName::try_from(good.to_owned()).is_ok(), "{good}");
        }
        for bad in ["1", "/secret/1", "secret/../x", "secret/", "secret/a\\b", "secret/1.in"] {
            assert!(CaseName::try_from(bad.to_owned()).is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn no_name_leaves_the_folder(name in "(secret/)?[a./]{0,6}") {
            let stays = Path::new(&name).components().all(|c| matches!(c, Component::Normal(_)));
            prop_assert!(stays || CaseName::try_from(name).is_err());
        }
    }
}
