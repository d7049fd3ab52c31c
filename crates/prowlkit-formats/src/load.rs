//! Opens a file and hands it to the reader for its format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use prowlkit_world::Units;

use crate::{Fault, Level, LoadError, bytes, gltf, limits, obj, roblox};

/// A family of level files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A Roblox place or model, binary or XML.
    Roblox,
    /// glTF or GLB.
    Gltf,
    /// Wavefront OBJ.
    Obj,
}

impl Format {
    /// The format that a file's name stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "rbxl" | "rbxlx" | "rbxm" | "rbxmx" => Some(Self::Roblox),
            "gltf" | "glb" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            _ => None,
        }
    }

    /// The units that its files are in, unless [`LoadOptions`] say otherwise.
    pub fn units(self) -> Units {
        if self == Self::Roblox { Units::Studs } else { Units::Metres }
    }

    fn of_content(content: &[u8]) -> Option<Self> {
        let start = bytes::text(&content[..content.len().min(64)]);
        let signatures = [("<roblox", Self::Roblox), ("glTF", Self::Gltf)];
        signatures
            .into_iter()
            .find(|(mark, _)| start.trim_start().starts_with(mark))
            .map(|(_, format)| format)
    }
}

/// How to read a level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// What the file's numbers measure; they are never scaled. Default: [`Format::units`].
    pub units: Option<Units>,
}

/// Reads a level. Its content decides the format, or else its name.
pub fn load(path: impl AsRef<Path>) -> Result<Level, LoadError> {
    load_with(path, &LoadOptions::default())
}

/// Reads a level with options.
pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Level, LoadError> {
    let path = path.as_ref();
    let content = read_file(path)?;
    let format = Format::of_content(&content).or_else(|| Format::of_path(path));
    let format = format.ok_or_else(|| LoadError::from(Fault::UnknownFormat).in_file(path))?;
    read(&content, format, options, path.parent()).map_err(|error| error.in_file(path))
}

/// Reads a level from memory. A glTF file must hold its own buffers.
pub fn from_bytes(content: &[u8], format: Format, options: &LoadOptions) -> Result<Level, LoadError> {
    check_size(content.len())?;
    read(content, format, options, None)
}

fn read(
    content: &[u8],
    format: Format,
    options: &LoadOptions,
    folder: Option<&Path>,
) -> Result<Level, LoadError> {
    let start = bytes::text(&content[..content.len().min(200)]);
    if content.len() <= 200 && start.trim().is_empty() {
        return Err(Fault::Empty.into());
    }
    if start.starts_with("version https://git-lfs") {
        return Err(LoadError::malformed("this is a Git LFS pointer, not the level; run `git lfs pull`"));
    }
    let units = options.units.unwrap_or(format.units());
    let mut level = match format {
        Format::Roblox => roblox::read(content, units),
        Format::Gltf => gltf::read(content, units, folder),
        Format::Obj => obj::read(&bytes::text(content), units, folder),
    }?;
    level.sum_up_warnings();
    Ok(level)
}

pub(crate) fn check_size(bytes: usize) -> Result<(), LoadError> {
    limits::check(bytes, limits::FILE_BYTES, "bytes")
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, LoadError> {
    let read = || {
        let file = File::open(path).map_err(Fault::Io)?;
        let size = usize::try_from(file.metadata().map_err(Fault::Io)?.len()).unwrap_or(usize::MAX);
        check_size(size)?;
        // A pipe has no size to check beforehand.
        let mut content = Vec::with_capacity(size);
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut content).map_err(Fault::Io)?;
        check_size(content.len()).map(|()| content)
    };
    read().map_err(|error| error.in_file(path))
}

/// Reads a file that a level refers to. It must be an ordinary file, given by a relative path.
pub(crate) fn read_companion(folder: Option<&Path>, name: &str) -> Result<Vec<u8>, LoadError> {
    let relative = name.replace('\\', "/");
    let path = folder.filter(|_| Path::new(&relative).is_relative()).map(|folder| folder.join(&relative));
    let missing = || LoadError::malformed(format!("needs the file {} beside it", bytes::quoted(name)));
    read_file(&path.filter(|path| path.is_file()).ok_or_else(missing)?)
}
