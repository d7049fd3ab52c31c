//! Why a file was refused.

use std::fmt;
use std::path::{Path, PathBuf};

/// A level that could not be loaded.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadError {
    /// The file at fault, unless the level came from memory.
    pub path: Option<PathBuf>,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a level file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It could not be read.
    #[error("cannot be read: {0}")]
    Io(std::io::Error),
    /// It holds nothing.
    #[error("the file is empty")]
    Empty,
    /// Neither its content nor its name shows a format that Prowlkit reads.
    #[error("not a level: expected .rbxl, .rbxlx, .rbxm, .rbxmx, .gltf, .glb or .obj")]
    UnknownFormat,
    /// It is damaged or cut off, or uses something that Prowlkit cannot read. The text says where.
    #[error("{0}")]
    Malformed(String),
    /// It is past one of the [`limits`](crate::limits).
    #[error("has more than the limit of {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
}

impl LoadError {
    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Fault::Malformed(message.into()).into()
    }

    /// Names the file, unless the error is already about another.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: self.path.or_else(|| Some(path.into())), ..self }
    }
}

impl From<Fault> for LoadError {
    fn from(fault: Fault) -> Self {
        Self { path: None, fault }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}: {}", path.display(), self.fault),
            None => self.fault.fmt(f),
        }
    }
}

impl std::error::Error for LoadError {}
