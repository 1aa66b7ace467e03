//! A zip or a folder as one flat list of items, each read only when it is wanted.

use std::ffi::OsStr;
use std::io::{BufReader, Cursor, Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::paths::split_extension;
use crate::base::files::archive::{Archive, Bounds, Entry, Kind, Minute};
use crate::base::{ByteSize, Error, IoContext, Result, check_interrupt, encoding, files, text};

/// A file, folder or link.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// Relative, with `/` between folders. A reader may shorten it.
    pub path: String,
    pub kind: Kind,
    pub size: ByteSize,
    /// The encoding that its name was in, if not UTF-8.
    pub name_encoding: Option<&'static str>,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Disk(PathBuf),
    Zip(Entry),
    Memory(Arc<[u8]>),
    /// A folder that could not be listed.
    Unlisted,
}

impl Item {
    /// The first part of its path, and the rest.
    pub fn split(&self) -> (&str, &str) {
        self.path.split_once('/').unwrap_or((&self.path, ""))
    }

    /// Whether the first part of its path is a folder, or a link that is named like one.
    pub fn is_in_folder(&self) -> bool {
        let is_bare_link = self.kind == Kind::Link && split_extension(&self.path).1.is_empty();
        self.kind == Kind::Folder || self.path.contains('/') || is_bare_link
    }

    pub fn moved_to(&self, path: impl Into<String>) -> Self {
        Self { path: path.into(), origin: self.origin.clone(), ..*self }
    }

    /// Only a zip's dates are told. On a disk, copying changes them.
    pub fn saved(&self) -> Option<Minute> {
        if let Origin::Zip(entry) = &self.origin { entry.saved } else { None }
    }

    pub fn is_unlisted(&self) -> bool {
        matches!(self.origin, Origin::Unlisted)
    }
}

trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

/// Where the content of items comes from.
pub(crate) struct Tree(Option<Archive<Box<dyn Stream>>>);

impl Tree {
    /// Lists a zip or a folder. The folder `except` is passed over, wherever it lies.
    pub fn open(path: &Path, except: &Path) -> Result<(Self, Vec<Item>)> {
        if path.is_dir() {
            Ok((Self(None), walk(path, except)?))
        } else {
            Self::list(Box::new(BufReader::new(files::open(path)?)), path, Bounds::WHOLE)
        }
    }

    /// Files that were uploaded under these names, which may hold anything.
    pub fn of_files(files: Vec<(String, Vec<u8>)>) -> (Self, Vec<Item>) {
        let item = |(name, bytes): (String, Vec<u8>)| {
            let parts = name.split(['/', '\\', '\0']).filter(|p| !matches!(*p, "" | "." | ".."));
            Item {
                path: parts.collect::<Vec<_>>().join("/"),
                kind: Kind::File,
                size: ByteSize(bytes.len() as u64),
                name_encoding: None,
                origin: Origin::Memory(bytes.into()),
            }
        };
        (Self(None), files.into_iter().map(item).collect())
    }

    pub fn of_zip(bytes: Vec<u8>, name: &str, bounds: Bounds) -> Result<(Self, Vec<Item>)> {
        Self::list(Box::new(Cursor::new(bytes)), name.as_ref(), bounds)
    }

    fn list(zip: Box<dyn Stream>, name: &Path, bounds: Bounds) -> Result<(Self, Vec<Item>)> {
        let archive = Archive::new(zip, name)?;
        let item = |entry: Entry| Item {
            path: entry.path.clone(),
            kind: entry.kind,
            size: entry.size,
            name_encoding: entry.name_encoding,
            origin: Origin::Zip(entry),
        };
        let items = archive.entries(bounds)?.into_iter().map(item).collect();
        Ok((Self(Some(archive)), items))
    }

    pub fn is_zip(&self) -> bool {
        self.0.is_some()
    }

    /// The content of a file, or the target of a link.
    pub fn read(&mut self, item: &Item, limit: ByteSize) -> Result<Vec<u8>> {
        if item.size > limit {
            return Err(Error::usage(format!("it is larger than the limit of {limit}")));
        }
        match (&item.origin, &mut self.0) {
            (Origin::Zip(entry), Some(archive)) => archive.read(entry),
            (Origin::Memory(bytes), _) => Ok(bytes.to_vec()),
            (Origin::Disk(path), _) if item.kind == Kind::Link => {
                Ok(path.read_link().reading(path)?.as_os_str().as_bytes().to_vec())
            }
            (Origin::Disk(path), _) => files::read(path, limit),
            _ => Err(Error::usage("it is not a file")),
        }
    }
}

/// Links are listed and never followed, and litter such as `.git` is listed and not entered.
fn walk(folder: &Path, except: &Path) -> Result<Vec<Item>> {
    let root = folder.canonicalize().reading(folder)?;
    let except = except.canonicalize().ok();
    let mut items = Vec::new();
    let mut walk = WalkDir::new(&root).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        check_interrupt()?;
        let item = match found {
            Ok(entry) if except.as_deref() == Some(entry.path()) => {
                walk.skip_current_dir();
                continue;
            }
            Ok(entry) => {
                let name = entry.file_name().to_string_lossy();
                if entry.file_type().is_dir() && files::is_litter(&name) {
                    walk.skip_current_dir();
                }
                listed(&root, &entry)
            }
            Err(error) => match error.path().filter(|path| *path != root).map(Path::to_owned) {
                Some(path) => item_at(&root, &path, Kind::Folder, ByteSize(0), Origin::Unlisted),
                None => return Err(error).reading(folder),
            },
        };
        items.push(item);
        if items.len() > Bounds::WHOLE.entries {
            let limit = text::thousands(Bounds::WHOLE.entries);
            return Err(Error::usage(format!("it has more than the limit of {limit} entries"))
                .in_file(folder)
                .fix("name the folder that holds only the submissions"));
        }
    }
    Ok(items)
}

fn listed(root: &Path, entry: &DirEntry) -> Item {
    let kind = match entry.file_type() {
        kind if kind.is_dir() => Kind::Folder,
        kind if kind.is_symlink() => Kind::Link,
        _ => Kind::File,
    };
    let size = ByteSize(entry.metadata().map_or(0, |metadata| metadata.len()));
    item_at(root, entry.path(), kind, size, Origin::Disk(entry.path().to_owned()))
}

fn item_at(root: &Path, path: &Path, kind: Kind, size: ByteSize, origin: Origin) -> Item {
    let below = path.strip_prefix(root).unwrap_or(path);
    let decode = |part: &OsStr| {
        part.to_str().map_or_else(|| encoding::decode(part.as_bytes()), str::to_owned)
    };
    let raw = below.as_os_str().as_bytes();
    Item {
        path: below.iter().map(decode).collect::<Vec<_>>().join("/"),
        kind,
        size,
        name_encoding: below.to_str().is_none().then(|| encoding::detect(raw).name()),
        origin,
    }
}
