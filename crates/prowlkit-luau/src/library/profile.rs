//! `debug.profilebegin` and `debug.profileend`. The times are real ones, and no script can read them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use prowlkit_world::Name;

use super::Library;
use crate::vm::done;

const MOST_LABELS: usize = 1000;
const LONGEST_LABEL: usize = 100;

pub static DEBUG: Library = Library {
    name: "debug",
    functions: &[
        ("profilebegin", |game, args| {
            let label: Name = args.get(0)?;
            let Profile { open, totals } = &mut game.profile;
            if totals.len() >= MOST_LABELS && !totals.contains_key(&label) || open.len() >= MOST_LABELS {
                // Still paired with its profileend.
                open.truncate(MOST_LABELS - 1);
                open.push(("(other labels)".into(), Instant::now()));
            } else {
                open.push((label[..label.floor_char_boundary(LONGEST_LABEL)].into(), Instant::now()));
            }
            done()
        }),
        ("profileend", |game, _| {
            game.profile.close();
            done()
        }),
        ("resetmemorycategory", |_, _| done()),
        ("setmemorycategory", |_, _| done()),
    ],
    yielding: &[],
};

/// The work that scripts did under one `debug.profilebegin` label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// The label.
    pub name: Name,
    /// How often it was begun.
    pub calls: u64,
    /// The real time spent under it.
    pub time: Duration,
}

#[derive(Default)]
pub struct Profile {
    open: Vec<(Name, Instant)>,
    totals: BTreeMap<Name, Label>,
}

impl Profile {
    /// Every label, by name.
    pub fn labels(&self) -> Vec<Label> {
        self.totals.values().cloned().collect()
    }

    /// Ends the labels that scripts left open when they yielded.
    pub fn close_all(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some((name, began)) = self.open.pop() {
            let label = self.totals.entry(name.clone()).or_insert_with(|| Label { name, ..Label::default() });
            label.calls += 1;
            label.time += began.elapsed();
        }
    }
}
