//! Runs the built program.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The example level, relative to the repository's root.
pub const MANOR: &str = "examples/manor/manor.toml";

/// A floor with a wall across it that has one gap, 6 wide, and a ledge too high to jump.
pub const YARD: &str = r#"
spawns = [[-30, 0, 0]]
part = [
  { name = "Floor", from = [-40, -1, -40], to = [40, 0, 40], material = "Grass" },
  { name = "Wall", from = [-1, 0, -40], to = [1, 20, 40], holes = [{ from = [-1, 0, 10], to = [1, 20, 16] }] },
  { name = "Ledge", from = [24, 0, -40], to = [40, 12, -24] },
]
"#;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Runs `prowl` in the repository's root.
pub fn prowl(args: &[&str]) -> Run {
    command(&root(), args).output().unwrap().into()
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prowl"));
    command.args(args).current_dir(folder);
    command
}

/// What one call gave.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A scratch folder that holds `yard.toml`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap()).with("yard.toml", YARD)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path().join(name), content).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs `prowl` here, with `line` split as a shell would.
    pub fn prowl(&self, line: &str) -> Run {
        command(self.path(), &[]).args(shlex::split(line).unwrap()).output().unwrap().into()
    }
}
