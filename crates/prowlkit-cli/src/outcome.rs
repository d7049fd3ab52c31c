//! What a command ends with, and the exit code and message that the user gets for it.

use std::process::ExitCode;

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme};

/// The answer to the question that a command asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Exit 0.
    Yes,
    /// Exit 1: no path, a failed expectation, a script error.
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// An answer, or the bad input that stood in its way.
pub type Outcome = miette::Result<Answer>;

/// Reports any error, and gives the process's exit code.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            note!("{}", describe(error.as_ref()).trim_end());
            ExitCode::from(2)
        }
    }
}

/// The error with its causes, the lines at fault and any advice.
fn describe(error: &dyn Diagnostic) -> String {
    // Colour would be escaped along with the rest, and wrapping would split paths.
    let mut theme = GraphicalTheme::unicode_nocolor();
    theme.characters.error = "error:".into();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    match handler.render_report(&mut text, error) {
        Ok(()) => text.trim_start().to_owned(),
        Err(_) => format!("error: {error}"),
    }
}
