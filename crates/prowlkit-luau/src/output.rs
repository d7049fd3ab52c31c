//! What scripts print, and the errors that they do not catch.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::game::Game;
use crate::vm::PRELUDE_NAME;

/// One line of a run's output.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// From `print`.
    Print(String),
    /// From `warn`, or the engine.
    Warning(String),
    /// The first time that an error happened.
    Error(ScriptError),
}

/// An error that no script caught.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScriptError {
    /// The script in which it happened: an instance's full name, or a file.
    pub script: String,
    /// The line in that script, if it is known.
    pub line: Option<u32>,
    /// What went wrong.
    pub message: String,
    /// The calls that led to it, innermost first.
    pub traceback: Vec<String>,
    /// When it first happened, in simulated seconds.
    pub time: f64,
    /// How often it happened.
    pub count: u64,
}

impl ScriptError {
    /// Splits Luau's report, a message and then a traceback. `script` stands if it names none.
    fn parse(report: &str, script: &str, time: f64) -> Self {
        let (message, frames) = report.rsplit_once("stack traceback:").unwrap_or((report, ""));
        let is_ours = |frame: &str| frame.starts_with("[C]") || frame.starts_with(PRELUDE_NAME);
        let frames = frames.lines().map(str::trim).filter(|frame| !frame.is_empty() && !is_ours(frame));
        let traceback: Vec<String> =
            frames.map(|frame| frame.split(": in function <").take(1).collect()).collect();
        let (mut place, message) = split_place(message.trim_end());
        if place.is_none_or(|(script, _)| is_ours(script)) {
            place = traceback.first().and_then(|frame| split_place(frame).0);
        }
        let script = place.map_or(script, |place| place.0).to_owned();
        Self {
            script,
            line: place.map(|place| place.1),
            message: message.to_owned(),
            traceback,
            time,
            count: 1,
        }
    }
}

/// Splits `script:line: rest`.
fn split_place(text: &str) -> (Option<(&str, u32)>, &str) {
    let first_line = text.lines().next().unwrap_or_default();
    let split = first_line.match_indices(':').find_map(|(colon, _)| {
        let after = &text[colon + 1..];
        let (line, rest) = after.split_once(": ").unwrap_or((after, ""));
        Some((Some((&text[..colon], line.parse().ok()?)), rest))
    });
    split.unwrap_or((None, text))
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.script, self.message)?;
        self.traceback.iter().try_for_each(|frame| write!(f, "\n    at {frame}"))
    }
}

/// The most text that waits to be taken, in bytes. More is dropped.
const MOST_UNTAKEN: usize = 64 << 20;

#[derive(Default)]
pub struct Log {
    output: Vec<Output>,
    /// The bytes of text that have been offered for `output`.
    untaken: usize,
    errors: Vec<ScriptError>,
    /// Where each distinct error is, so that one in every frame is reported once.
    places: FxHashMap<(String, Option<u32>, String), usize>,
}

impl Log {
    pub fn take_output(&mut self) -> Vec<Output> {
        self.untaken = 0;
        std::mem::take(&mut self.output)
    }

    fn write(&mut self, kind: fn(String) -> Output, text: String) {
        let had_room = self.untaken <= MOST_UNTAKEN;
        self.untaken += size_of::<Output>() + text.len();
        if self.untaken <= MOST_UNTAKEN {
            self.output.push(kind(text));
        } else if had_room {
            self.output.push(Output::Warning(format!("output past {} MiB is left out", MOST_UNTAKEN >> 20)));
        }
    }

    pub fn errors(&self) -> &[ScriptError] {
        &self.errors
    }

    /// Takes the errors so far, as if they had not happened.
    pub fn take_errors(&mut self) -> Vec<ScriptError> {
        self.places.clear();
        self.output.retain(|line| !matches!(line, Output::Error(_)));
        std::mem::take(&mut self.errors)
    }
}

impl Game {
    pub fn print(&mut self, text: String) {
        self.meter.spend(text.len() / 16);
        self.log.write(Output::Print, text);
    }

    pub fn warn(&mut self, text: String) {
        self.meter.spend(text.len() / 16);
        self.log.write(Output::Warning, text);
    }

    /// Records an error of the running script.
    pub fn report(&mut self, report: &str) {
        let run = &self.scheduler.run;
        let error = ScriptError::parse(
            report,
            if run.is_script() { &run.name } else { "the engine" },
            self.clock.now(),
        );
        let next = self.log.errors.len();
        let place =
            *self.log.places.entry((error.script.clone(), error.line, error.message.clone())).or_insert(next);
        if let Some(known) = self.log.errors.get_mut(place) {
            known.count += 1;
        } else {
            self.hold(3 * report.len());
            self.log.output.push(Output::Error(error.clone()));
            self.log.errors.push(error);
        }
    }
}
