//! Output files. A file is replaced only once its successor is complete, so a failed write loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use miette::{Report, miette};
use tempfile::TempPath;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Notes that the command reads `path`, so that no output of it may replace that file.
pub fn protect(path: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(fs::canonicalize(path));
}

/// Writes a whole file.
pub fn write(path: &Path, bytes: &[u8]) -> miette::Result<()> {
    let mut file = OutputFile::create(path)?;
    file.write_all(bytes).map_err(|error| file.failure(&error))?;
    file.finish()
}

/// A file that is being written. Dropped without [`OutputFile::finish`], it leaves no trace.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and the file that it replaces. A device or a pipe has none: it is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts the file. Call it before long work, so that a bad path is reported at once.
    pub fn create(path: &Path) -> miette::Result<Self> {
        Self::open(path).map_err(|error| failure(path, &error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { path: path.into(), writer: BufWriter::new(File::create(path)?), rename: None });
        }
        // Following a symbolic link keeps it one.
        let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        if INPUTS.lock().unwrap_or_else(PoisonError::into_inner).contains(&target) {
            return Err(io::Error::other("this command reads it; choose another name"));
        }
        let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
        // `make_in` gives the draft the usual permissions rather than a private file's.
        let (file, draft) = tempfile::Builder::new()
            .prefix(".prowl")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { path: path.into(), writer: BufWriter::new(file), rename: Some((draft, target)) })
    }

    /// The report for an error met while writing this file.
    pub fn failure(&self, error: &io::Error) -> Report {
        failure(&self.path, error)
    }

    /// Puts the file in its place.
    pub fn finish(self) -> miette::Result<()> {
        let Self { path, writer, rename } = self;
        drop(writer.into_inner().map_err(|error| failure(&path, error.error()))?);
        match rename {
            Some((draft, target)) => draft.persist(target).map_err(|error| failure(&path, &error.error)),
            None => Ok(()),
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn failure(path: &Path, error: &io::Error) -> Report {
    miette!("cannot write {}: {error}", path.display())
}
