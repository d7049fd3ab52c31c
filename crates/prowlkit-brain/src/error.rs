//! Faults found while binding, each with the path of the field at fault.

use std::fmt;

use crate::Name;

/// A fault in a behaviour or a sense.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {message}", Path(.path))]
pub struct BuildError {
    /// The way to the field at fault, spelt as in a scenario file.
    pub path: Vec<Segment>,
    /// What is wrong, and what to do about it.
    pub message: String,
}

impl BuildError {
    /// The path as text, such as `brain.machine.states.Chase.transitions[0].to`.
    pub fn field(&self) -> String {
        Path(&self.path).to_string()
    }
}

/// One part of the way to a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    /// A field, or an entry of a table.
    Field(Name),
    /// An item of a list, counted from 0.
    Index(usize),
}

impl From<&str> for Segment {
    fn from(field: &str) -> Self {
        Self::Field(field.into())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

pub(crate) struct Path<'a>(pub &'a [Segment]);

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, segment)| match segment {
            Segment::Field(name) if depth == 0 => f.write_str(name),
            Segment::Field(name) => write!(f, ".{name}"),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = name.to_lowercase();
    let most_edits = (wanted.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= 4 * most_edits)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|(edits, _)| *edits <= most_edits)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Says that there is no `thing` called `name`, and offers the nearest candidate or else a few of them.
pub fn unknown_name<'a>(thing: &str, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    let advice = match nearest_name(name, candidates.iter().copied()) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if (1..=LISTED).contains(&candidates.len()) => {
            format!("; there is `{}`", candidates.join("`, `"))
        }
        None => String::new(),
    };
    format!("there is no {thing} `{name}`{advice}")
}
