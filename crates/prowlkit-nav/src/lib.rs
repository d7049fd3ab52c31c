//! Navmesh baking, path search and failure explanations for Prowlkit.

mod bake;
mod buckets;
mod check;
mod costs;
mod crossings;
mod explain;
mod flat;
mod graph;
mod mesh;
mod options;
mod path;
mod profile;
mod search;

pub use check::{CheckError, CheckOptions, CheckReport, Finding, FindingKind, Omitted, TargetReport, check};
pub use costs::{Closure, Closures, CostError, Costs, UnknownCost};
pub use explain::{Reason, ReasonKind, explain};
pub use fastrand::Rng;
pub use graph::{
    ClosedLinks, Graph, GraphError, GraphLink, GraphNode, GraphObject, GraphPath, GraphQuery, GraphStep,
    NodeId, Passage,
};
pub use mesh::{BakeError, Crossing, LoadError, NavMesh, Polygon, SaveError, Spot, Update};
pub use options::PathOptions;
pub use path::{Action, Path, PathError, Waypoint};
pub use profile::{AgentProfile, ProfileError};
pub use search::{PathCache, PathEvent, PathWatch, Search};
