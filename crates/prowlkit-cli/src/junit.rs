//! Test results as JUnit XML, which CI services show.

use std::path::Path;
use std::time::Duration;

use miette::IntoDiagnostic;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::files;
use crate::terminal::harmless;

/// The result of one test.
pub struct Case {
    /// What was tested.
    pub name: String,
    /// How long it took.
    pub seconds: f64,
    /// Why it failed, if it did. The first line is the summary.
    pub failure: Option<String>,
    /// What it printed.
    pub output: String,
}

/// Writes named suites of cases to `path`.
pub fn write(path: &Path, suites: impl IntoIterator<Item = (String, Vec<Case>)>) -> miette::Result<()> {
    let mut report = Report::new("prowl");
    for (name, cases) in suites {
        let mut suite = TestSuite::new(text(&name));
        suite.add_test_cases(cases.iter().map(|case| test_case(&name, case)));
        report.add_test_suite(suite);
    }
    files::write(path, report.to_string().into_diagnostic()?.as_bytes())
}

fn test_case(suite: &str, case: &Case) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(failure) = &case.failure {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(text(failure.lines().next().unwrap_or_default())).set_description(text(failure));
    }
    let mut test = TestCase::new(text(&case.name), status);
    test.set_classname(text(suite)).set_time(Duration::try_from_secs_f64(case.seconds).unwrap_or_default());
    if !case.output.is_empty() {
        test.set_system_out(text(&case.output));
    }
    test
}

/// XML cannot hold control characters, nor these two non-characters, even escaped.
fn text(text: &str) -> String {
    harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
