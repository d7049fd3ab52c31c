//! Two ways to keep only what changes: a value over time, and a collection over time.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The values that something took, each with the time at which it began.
#[derive(Clone, Debug, PartialEq)]
pub struct Changes<T>(Vec<(f64, T)>);

impl<T> Default for Changes<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Changes<T> {
    /// The value at `time`; none before the first.
    pub fn at(&self, time: f64) -> Option<&T> {
        let count = self.0.partition_point(|(start, _)| *start <= time);
        self.0[..count].last().map(|(_, value)| value)
    }

    /// Each change, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (f64, &T)> {
        self.0.iter().map(|(time, value)| (*time, value))
    }

    /// Says whether the value is new.
    pub(super) fn set(&mut self, time: f64, value: T) -> bool {
        let is_new = self.0.last().is_none_or(|(_, last)| *last != value);
        if is_new {
            self.0.push((time, value));
        }
        is_new
    }
}

/// Something, and when it existed.
#[derive(Clone, Debug, PartialEq)]
pub struct During<T> {
    /// The thing itself.
    pub item: T,
    /// When it came, in seconds; none if it was there from the start.
    pub from: Option<f64>,
    /// When it went or changed; none if it stayed.
    pub until: Option<f64>,
}

impl<T> During<T> {
    /// Whether it existed at `time`.
    pub fn includes(&self, time: f64) -> bool {
        self.from.is_none_or(|from| from <= time) && self.until.is_none_or(|until| time < until)
    }
}

/// Every version of each member of a collection.
#[derive(Debug)]
pub(super) struct History<K, T> {
    pub(super) versions: Vec<During<T>>,
    /// For each present member: its version, and the last roll call that it answered.
    present: FxHashMap<K, (usize, u64)>,
    roll_calls: u64,
}

impl<K, T> Default for History<K, T> {
    fn default() -> Self {
        Self { versions: Vec::new(), present: FxHashMap::default(), roll_calls: 0 }
    }
}

impl<K: Eq + Hash, T> History<K, T> {
    /// Compares the whole collection with how it last was. `keep` is called only for what is new.
    pub(super) fn update<M>(
        &mut self,
        time: f64,
        members: impl Iterator<Item = (K, M)>,
        is_same: impl Fn(&T, &M) -> bool,
        keep: impl Fn(M) -> T,
    ) {
        let Self { versions, present, roll_calls } = self;
        let from = (*roll_calls > 0).then_some(time);
        *roll_calls += 1;
        for (key, member) in members {
            if let Some((index, answered)) = present.get_mut(&key) {
                if is_same(&versions[*index].item, &member) {
                    *answered = *roll_calls;
                    continue;
                }
                versions[*index].until = Some(time);
            }
            present.insert(key, (versions.len(), *roll_calls));
            versions.push(During { item: keep(member), from, until: None });
        }
        present.retain(|_, (index, answered)| {
            if answered != roll_calls {
                versions[*index].until = Some(time);
            }
            answered == roll_calls
        });
    }
}
