//! `NAME.writes`: the files that the reference wrote on one case, kept together as one text.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::document::{Document, Schema};
use crate::base::{Error, Result};
use crate::problem::Data;

const REPAIR: &str = "it is damaged: delete it and run `kibitzer generate`";
const SCHEMA: Schema = Schema { version: 1, tables: &[], repair: Some(REPAIR) };

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    files: BTreeMap<String, Content>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

/// The text that keeps these files.
pub(crate) fn text(files: &[(String, Data)]) -> Result<String> {
    let content = |data: &Data| {
        let text = String::from_utf8(data.read()?.to_vec());
        Ok(text.map_or_else(|other| Content::Bytes(other.into_bytes()), Content::Text))
    };
    let files = files.iter().map(|(name, data)| Ok((name.clone(), content(data)?)));
    let written = Written { files: files.collect::<Result<_>>()? };
    let text = format!(
        "# What the reference wrote. `kibitzer generate` overwrites this file.\nversion = {}\n\n{}",
        SCHEMA.version,
        toml::to_string(&written).map_err(Error::harness)?
    );
    if text.len() as u64 > crate::base::files::MAX_TEXT.0 {
        return Err(Error::problem("the files that the reference wrote are too large to keep")
            .fix("give their content as files: writes = { \"out.txt\" = { file = \"PATH\" } }"));
    }
    Ok(text)
}

/// Gives each of `writes` its content from the file at `path`.
pub(super) fn fill(writes: &mut [(String, Data)], path: &Path) -> Result<()> {
    let Written { mut files } = Document::read(path)?.parse(&SCHEMA)?;
    for (name, data) in writes {
        *data = match files.remove(name) {
            Some(Content::Text(text)) => Data::of(text),
            Some(Content::Bytes(bytes)) => Data::of(bytes),
            None => {
                return Err(Error::problem(format!("it lacks {name}")).in_file(path).fix(REPAIR));
            }
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_file_comes_back_unchanged(
            bytes in prop::collection::vec(prop::sample::select(&b"a\r\n\0'\"\\\xff\xef\xbb\xbf"[..]), 0..8),
        ) {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, text(&[("a.b".into(), Data::of(&bytes))]).unwrap()).unwrap();
            let mut writes = [("a.b".into(), Data::of("other"))];
            fill(&mut writes, file.path()).unwrap();
            prop_assert_eq!(&*writes[0].1.read().unwrap(), bytes);
        }
    }
}
