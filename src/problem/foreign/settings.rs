//! Another judge's file of settings, in YAML, JSON or lines of `key value`.

use std::path::PathBuf;

use serde_json::Value;

use crate::base::{Result, files};

pub(super) struct Settings {
    pub path: PathBuf,
    root: Value,
}

impl Settings {
    /// A file that cannot be parsed is read line by line, since it may be some other tool's.
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = files::read_text(&path)?;
        let root =
            serde_saphyr::from_str(&text).ok().filter(Value::is_object).unwrap_or_else(|| {
                let pairs = text.lines().filter_map(|line| line.split_once([':', ' ', '\t']));
                pairs.map(|(key, value)| (key, value.trim().trim_matches(['"', '\'']))).collect()
            });
        Ok(Self { path, root })
    }

    /// The value of a key at the top, as text. That of a list or a map is empty if it has nothing.
    pub fn top(&self, key: &str) -> Option<String> {
        self.root.get(key).map(spelt)
    }

    /// The values of a key at any depth, since subtasks and cases may set their own.
    pub fn anywhere(&self, key: &str) -> Vec<String> {
        let (mut open, mut found) = (vec![&self.root], Vec::new());
        while let Some(value) = open.pop() {
            found.extend(value.get(key).map(spelt));
            match value {
                Value::Array(items) => open.extend(items),
                Value::Object(map) => open.extend(map.values()),
                _ => {}
            }
        }
        found
    }
}

fn spelt(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => String::new(),
        other => other.to_string(),
    }
}
