//! Prints measurements, as lines of JSON or as a Markdown table per job.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::jobs::Job;
use crate::levels::Level;

/// One comparison. Times are absent for a side that did not run.
#[derive(Serialize)]
pub struct Row {
    job: Job,
    level: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    case: String,
    peer: &'static str,
    threads: usize,
    ours: Option<f64>,
    theirs: Option<f64>,
    unit: &'static str,
    ratio: Option<f64>,
    /// What each side achieved in its time.
    quality: BTreeMap<&'static str, Sides>,
}

#[derive(Serialize)]
struct Sides {
    ours: f64,
    theirs: Option<f64>,
}

impl Row {
    /// A row for work done on the current number of threads.
    pub fn new(job: Job, level: &Level, peer: &'static str) -> Self {
        Self {
            job,
            level: level.name.clone(),
            case: if level.is_coarse { "at the same cell" } else { "" }.into(),
            peer,
            threads: rayon::current_num_threads(),
            ours: None,
            theirs: None,
            unit: "",
            ratio: None,
            quality: BTreeMap::new(),
        }
    }

    /// Names what sets this row apart from the job's main case.
    pub fn case(self, case: &str) -> Self {
        let cases: Vec<_> = [&*self.case, case].into_iter().filter(|case| !case.is_empty()).collect();
        Self { case: cases.join(", "), ..self }
    }

    /// Sets both times.
    pub fn times(self, unit: &'static str, ours: Option<f64>, theirs: Option<f64>) -> Self {
        Self { unit, ours, theirs, ratio: ours.zip(theirs).map(|(ours, theirs)| theirs / ours), ..self }
    }

    /// Adds a figure to read beside the times.
    pub fn quality(mut self, name: &'static str, ours: f64, theirs: Option<f64>) -> Self {
        self.quality.insert(name, Sides { ours, theirs });
        self
    }

    fn markdown(&self, qualities: &[&str]) -> String {
        let cell = |value: Option<f64>| value.map_or("–".into(), rounded);
        let mut cells =
            vec![self.level.clone(), self.case.clone(), self.threads.to_string(), self.peer.into()];
        cells.extend([cell(self.ours), cell(self.theirs)]);
        cells.push(self.ratio.map_or("–".into(), |ratio| format!("**{ratio:.1}**")));
        cells.extend(qualities.iter().map(|&name| match self.quality.get(name) {
            Some(&Sides { ours, theirs: Some(theirs) }) => format!("{} / {}", rounded(ours), rounded(theirs)),
            Some(sides) => rounded(sides.ours),
            None => String::new(),
        }));
        format!("| {} |", cells.join(" | "))
    }
}

/// Three significant digits, or the whole number.
fn rounded(value: f64) -> String {
    let decimals =
        if value.fract() == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) };
    format!("{value:.*}", decimals as usize)
}

/// Collects the rows of the job that is running.
pub struct Report {
    json: bool,
    rows: Vec<Row>,
}

impl Report {
    /// An empty report.
    pub fn new(json: bool) -> Self {
        Self { json, rows: Vec::new() }
    }

    /// Prints a row of JSON at once, or keeps it for the table.
    pub fn add(&mut self, row: Row) {
        if self.json {
            println!("{}", serde_json::to_string(&row).expect("a row has only text keys"));
        } else {
            self.rows.push(row);
        }
    }

    /// Prints the rows kept so far, and forgets them.
    pub fn print_table(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        let Some(Row { job, unit, .. }) = rows.first() else { return };
        let mut qualities: Vec<_> = rows.iter().flat_map(|row| row.quality.keys().copied()).collect();
        qualities.sort_unstable();
        qualities.dedup();
        let headings: String = qualities.iter().map(|name| format!(" {name} |")).collect();
        println!("### {}\n", format!("{job:?}").to_lowercase());
        println!("| Level | Case | Threads | Peer | Ours, {unit} | Theirs, {unit} | Ratio |{headings}");
        println!("| --- | --- | --: | --- |{}", " --: |".repeat(3 + qualities.len()));
        rows.iter().for_each(|row| println!("{}", row.markdown(&qualities)));
        println!();
    }
}
