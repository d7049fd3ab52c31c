//! `prowl init`: writes the manor example, as a start for a user's own scenario.

use std::fs;
use std::path::PathBuf;

use miette::{IntoDiagnostic, WrapErr, ensure};

use crate::files;
use crate::outcome::{Answer, Outcome};

/// A package holds only its own folder, so these are copies of `examples/manor`. A test keeps them equal.
const MANOR: [(&str, &str); 2] = [
    ("manor.toml", include_str!("../../manor/manor.toml")),
    ("scenario.toml", include_str!("../../manor/scenario.toml")),
];

/// Write an example level and scenario into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  prowl init manor && prowl run manor/scenario.toml")]
pub struct Args {
    /// The folder, which is made if need be. No file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let folder = &args.folder;
    let schema = prowlkit::scenario::json_schema();
    let scenario_files = MANOR.map(|(name, text)| (name, format!("#:schema scenario.schema.json\n{text}")));
    let all_files = [scenario_files.as_slice(), &[("scenario.schema.json", schema)]].concat();
    for (name, _) in &all_files {
        let path = folder.join(name);
        ensure!(!path.exists(), help = "name a new folder", "{} already exists", path.display());
    }
    fs::create_dir_all(folder)
        .into_diagnostic()
        .wrap_err_with(|| format!("cannot make {}", folder.display()))?;
    for (name, text) in &all_files {
        files::write(&folder.join(name), text.as_bytes())?;
    }
    say!("Wrote a level, a scenario and its schema for editors. Next:");
    say!(
        "  prowl run {} --replay manor.html",
        crate::terminal::shell_word(&folder.join("scenario.toml").to_string_lossy())
    );
    Ok(Answer::Yes)
}
