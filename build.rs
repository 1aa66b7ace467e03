//! Embeds `problems/` and `cases/` in the binary, so that it can judge outside any workspace.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |variable| env::var_os(variable).map(PathBuf::from).ok_or(io::ErrorKind::NotFound);
    let root = folder("CARGO_MANIFEST_DIR")?;
    let mut paths = Vec::new();
    for top in ["problems", "cases"] {
        println!("cargo::rerun-if-changed={top}");
        collect(&root, top, &mut paths)?;
    }
    paths.sort();

    let mut hasher = DefaultHasher::new();
    let mut files = String::new();
    for path in &paths {
        (path, fs::read(root.join(path))?).hash(&mut hasher);
        let from_root = format!("/{path}");
        files += &format!(
            "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {from_root:?}))),\n"
        );
    }
    let digest = hasher.finish();
    let code = format!("Bundle {{ digest: \"{digest:016x}\", files: &[\n{files}] }}\n");
    fs::write(folder("OUT_DIR")?.join("bundle.rs"), code)
}

/// Adds the files at or below `path`, by their paths from `root`. Hidden ones are left out.
fn collect(root: &Path, path: &str, found: &mut Vec<String>) -> io::Result<()> {
    let full = root.join(path);
    if full.is_file() {
        found.push(path.to_owned());
    } else if full.is_dir() {
        for entry in fs::read_dir(full)? {
            let name = entry?.file_name();
            if let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) {
                collect(root, &format!("{path}/{name}"), found)?;
            }
        }
    }
    Ok(())
}
