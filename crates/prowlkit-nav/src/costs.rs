//! What a query pays for each kind of ground, and what it must stay out of.

use glam::Vec3;
use prowlkit_world::Name;

/// The label of jumps and drops.
pub(crate) const JUMP: &str = "Jump";
/// The label of climbs.
pub(crate) const CLIMB: &str = "Climb";

/// Multipliers of distance, by material, region label, link label, `Jump` or `Climb`.
///
/// Whatever is not named costs 1, except `Jump`, which costs 4. Infinity forbids, and a cost below 1
/// attracts. Inside a labelled region the label's cost counts if it is given, and otherwise the material's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs {
    by_name: Vec<(Name, f32)>,
}

/// A cost that is negative or not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the cost of {name} is {value}, but must be 0 or more (inf forbids)")]
pub struct CostError {
    /// The key.
    pub name: Name,
    /// The value refused.
    pub value: f32,
}

/// A cost key that matches nothing in the level.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownCost {
    /// The key.
    pub name: Name,
    /// The name in the level that is most like it.
    pub nearest: Option<Name>,
}

impl std::fmt::Display for UnknownCost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the cost {} matches no material or label", self.name)?;
        self.nearest.as_ref().map_or(Ok(()), |nearest| write!(f, "; the nearest is {nearest}"))
    }
}

impl Costs {
    /// Sets one cost, replacing any earlier value.
    pub fn set(&mut self, name: impl Into<Name>, value: f32) -> Result<(), CostError> {
        let name = name.into();
        if value.is_nan() || value < 0.0 {
            return Err(CostError { name, value });
        }
        match self.by_name.binary_search_by(|(key, _)| key.cmp(&name)) {
            Ok(index) => self.by_name[index].1 = value,
            Err(index) => self.by_name.insert(index, (name, value)),
        }
        Ok(())
    }

    /// The cost that was set for `name`, if any.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.by_name.iter().find(|(key, _)| key == name).map(|&(_, value)| value)
    }

    /// Every cost that was set, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, f32)> {
        self.by_name.iter().map(|(name, value)| (name, *value))
    }

    /// Whether no cost was set.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub(crate) fn unknown_among(&self, known: &[Name]) -> Vec<UnknownCost> {
        self.iter()
            .filter(|(name, _)| !known.contains(name))
            .map(|(name, _)| UnknownCost { name: name.clone(), nearest: nearest_name(name, known).cloned() })
            .collect()
    }
}

/// The one of `known` that `name` is likeliest a mistyping of.
pub(crate) fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a Name>) -> Option<&'a Name> {
    known.into_iter().min_by_key(|other| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()))
}

/// Links and labelled regions that are closed for a while, such as a door found locked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Closures {
    closed: Vec<Closure>,
}

/// One closed link or labelled region.
#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    /// Its label.
    pub label: Name,
    /// A point within 4 studs (1.12 m) of the region, or of an end of the link.
    pub position: Vec3,
    /// When it opens again, on the caller's clock.
    pub until: f64,
}

impl Closures {
    /// Closes whatever carries `label` near `position`, until [`expire`](Self::expire) passes `until`.
    pub fn close(&mut self, label: impl Into<Name>, position: Vec3, until: f64) {
        let label = label.into();
        self.closed.retain(|closure| closure.label != label || closure.position != position);
        self.closed.push(Closure { label, position, until });
    }

    /// Opens everything whose time is up.
    pub fn expire(&mut self, now: f64) {
        self.closed.retain(|closure| closure.until > now);
    }

    /// What is closed, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Closure> {
        self.closed.iter()
    }

    /// Whether nothing is closed.
    pub fn is_empty(&self) -> bool {
        self.closed.is_empty()
    }
}
