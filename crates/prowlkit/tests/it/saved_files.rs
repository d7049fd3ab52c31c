//! Files as editors save them, files that name each other, and the published schema.

use std::fs;

use prowlkit::scenario::{Scenario, ScenarioError, json_schema};
use tempfile::TempDir;

use crate::support::YARD;

const SCENARIO: &str =
    "# Zoë's walk\nlevel = 'maps/yard.toml'\nseconds = 1\n\n[[npc]]\nat = 'West'\ngo_to = 'East'\n";

fn digest_of(scenario: impl AsRef<[u8]>) -> Result<u64, ScenarioError> {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("maps/yard.toml"), YARD).unwrap();
    fs::write(folder.path().join("walk.toml"), scenario).unwrap();
    Ok(Scenario::open(folder.path().join("walk.toml"))?.run()?.digest)
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let (clean, windows) =
        (digest_of(SCENARIO).unwrap(), format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n")));
    assert_eq!(digest_of(&windows).unwrap(), clean);
    assert_eq!(
        digest_of(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap(),
        clean
    );
    assert_eq!(digest_of(SCENARIO.replace('/', "\\")).unwrap(), clean);
    assert_eq!(digest_of(windows.replace("go_to", "goto")).unwrap_err().line(), Some(7));
}

#[test]
fn what_cannot_be_read_is_explained() {
    for (text, cause) in [
        (b"seconds = 1\n# Zo\xeb".as_slice(), "walk.toml:2: this is not UTF-8"),
        (br#"level = "maps\town.obj""#, "forward slashes"),
        (b"level = 'absent.obj'", "absent.obj"),
        (b"level = 'walk.toml'", "in a circle"),
    ] {
        let error = digest_of(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scenario.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(path, json_schema()).unwrap();
    }
    let published = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(published == json_schema(), "run `UPDATE_SCHEMA=1 cargo test -p prowlkit schema`");
}
