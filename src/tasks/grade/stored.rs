//! Reading back the JSON files of the folder of marks.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::{ByteSize, Error, Result, files};

pub(crate) const RESULTS: &str = "results.json";
pub(super) const SCHEMA: u32 = 1;
const MAX_RESULTS: ByteSize = ByteSize::mib(4096);

/// Reads a JSON file of ours, refusing one that a later version wrote.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Stamp {
        schema: u32,
    }
    let bytes = files::read(path, MAX_RESULTS)?;
    let damaged = |error| {
        Error::usage(format!("it is not as `grade` wrote it: {error}"))
            .in_file(path)
            .fix("grade again into an empty folder")
    };
    let Stamp { schema } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if schema > SCHEMA {
        return Err(Error::usage(format!("a newer kibitzer wrote it, in schema {schema}"))
            .in_file(path)
            .fix("upgrade kibitzer"));
    }
    serde_json::from_slice(&bytes).map_err(damaged)
}
