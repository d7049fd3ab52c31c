//! What a check finds.

use std::fmt;

use prowlkit_world::{Name, SolidId, Units, Vec3};
use serde::Serialize;

use crate::explain::Area;
use crate::{Reason, ReasonKind};

/// The outcome of [`check`](crate::check()). Areas are of floor that the agent's centre can be on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CheckReport {
    /// Where the agents started, on the floor.
    pub starts: Vec<Vec3>,
    /// The floor that they can reach.
    pub reachable_area: f32,
    /// All the floor.
    pub total_area: f32,
    /// One for each thing that has a target's name.
    pub targets: Vec<TargetReport>,
    /// By kind, and within a kind the most important first.
    pub findings: Vec<Finding>,
    /// What did not make the list, by kind.
    pub omitted: Vec<Omitted>,
}

impl CheckReport {
    /// Whether every target can be reached. Findings alone never fail a check.
    pub fn passed(&self) -> bool {
        self.targets.iter().all(|target| target.reason.is_none())
    }
}

/// Whether one target can be reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetReport {
    /// The name asked for.
    pub name: Name,
    /// Where an agent would stand.
    pub position: Vec3,
    /// The length of the path from the nearest start that has one.
    pub length: Option<f32>,
    /// Why there is no path.
    pub reason: Option<Reason>,
}

/// One thing worth a look.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The heading that it belongs under.
    pub kind: FindingKind,
    /// The sort of cause.
    pub cause: ReasonKind,
    /// What and why, with the parts, the places and the margin.
    pub message: String,
    /// Where the cause is.
    pub position: Vec3,
    /// The floor that it affects, with that of the similar ones.
    pub area: f32,
    /// How many more like it were folded into it.
    pub similar: usize,
    /// The solids at fault.
    #[serde(skip)]
    pub solids: Vec<SolidId>,
}

/// The sorts of finding, in the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// A spawn point that is on no floor, or is cut off from the others.
    Spawn,
    /// A link with an end on no floor.
    LooseLink,
    /// Floor that can be entered but not left.
    Trap,
    /// Floor that no start leads to.
    Unreachable,
    /// The only way to some floor, which a slightly larger agent could not take.
    TightFit,
}

impl FindingKind {
    /// A title for findings of this kind.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Spawn => "Spawn points",
            Self::LooseLink => "Links that end off the floor",
            Self::Trap => "Traps with no way out",
            Self::Unreachable => "Floors that cannot be reached",
            Self::TightFit => "Passages that only just fit",
        }
    }
}

/// The lesser findings of one kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Omitted {
    /// Their kind.
    pub kind: FindingKind,
    /// How many there are.
    pub count: usize,
    /// The floor that they affect.
    pub area: f32,
    #[serde(skip)]
    pub(super) units: Units,
}

impl fmt::Display for Omitted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let area = Area(self.area, self.units);
        match self.kind {
            FindingKind::Spawn | FindingKind::LooseLink => write!(f, "and {} more", self.count),
            FindingKind::Unreachable => {
                write!(f, "and {} more, smaller or on top of things ({area})", self.count)
            }
            FindingKind::Trap | FindingKind::TightFit => write!(f, "and {} smaller ({area})", self.count),
        }
    }
}
