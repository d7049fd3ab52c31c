//! All writing to standard output and standard error.
//!
//! Names from a level pass through here, so control characters are shown rather than obeyed. A reader
//! that has gone away (`prowl ... | head`) changes neither the files written nor the exit code.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::OnceLock;

use miette::{IntoDiagnostic, bail};
use prowlkit::world::Vec3;
use serde::Serialize;

/// Writes a line of results.
macro_rules! say {
    () => { $crate::terminal::write_result("") };
    ($($format:tt)+) => { $crate::terminal::write_result(&format!($($format)+)) };
}

/// Writes a line to standard error.
macro_rules! note {
    ($($format:tt)+) => { $crate::terminal::write_note(&format!($($format)+)) };
}

/// Writes a warning to standard error.
macro_rules! warn {
    ($($format:tt)+) => { note!("warning: {}", format_args!($($format)+)) };
}

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// The body of `say!`.
pub fn write_result(line: &str) {
    deliver(&harmless(line));
}

/// The body of `note!`.
pub fn write_note(line: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = crate::progress::suspend(|| writeln!(io::stderr().lock(), "{}", harmless(line)));
}

/// Writes `value` as the one line of a `--json` answer.
pub fn print_json(value: &impl Serialize) -> miette::Result<()> {
    let json = serde_json::to_string(value).into_diagnostic()?;
    // JSON itself escapes only the controls below a space.
    deliver(&escape(&json, |control| format!("\\u{:04x}", u32::from(control))));
    Ok(())
}

fn deliver(line: &str) {
    if let Err(error) = crate::progress::suspend(|| writeln!(io::stdout().lock(), "{line}"))
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// Fails if results were lost, as on a full disk.
pub fn check_delivery() -> miette::Result<()> {
    match LOST_OUTPUT.get() {
        Some(error) => bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}

/// `text` with everything that a terminal would act on spelt out, except line feeds and tabs.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, |control| control.escape_default().to_string())
}

fn escape(text: &str, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    let reorders_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_active = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || reorders_text(c);
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars().map(|c| if is_active(c) { spell(c) } else { c.to_string() }).collect::<String>().into()
}

/// A point to a tenth of a unit: `(1, 2.5, -3)`.
pub fn point(point: Vec3) -> String {
    // Adding zero turns -0 into 0.
    let [x, y, z] = point.to_array().map(|value| (value * 10.0).round() / 10.0 + 0.0);
    format!("({x}, {y}, {z})")
}

/// A number with its noun: `1 path`, `3 paths`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number as u64), if number == 1 { "" } else { "s" })
}

/// `word` as it must be typed into a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or(word.into())
}
