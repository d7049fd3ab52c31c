//! Navmesh baking, path search and failure explanations for Prowlkit.

mod costs;
mod graph;
mod options;
mod path;
mod profile;

pub use costs::{Closure, Closures, CostError, Costs, UnknownCost};
pub use fastrand::Rng;
pub use graph::{
    ClosedLinks, Graph, GraphError, GraphLink, GraphNode, GraphObject, GraphPath, GraphQuery, GraphStep, NodeId, Passage,
};
pub use options::PathOptions;
pub use path::{Action, Path, PathError, Waypoint};
pub use profile::{AgentProfile, ProfileError};
