//! Roblox places and models.
//!
//! [`read_dom`] gives a file's instances. The other items turn instances into solids, regions and
//! links; a script host calls them again for the instances that its scripts make or change.

mod dom;
mod graph;
mod hulls;
mod part;
mod properties;
mod scene;
mod settings;
mod terrain;

use std::collections::HashMap;

use prowlkit_world::{LinkId, RegionId, SolidId};
use rbx_dom_weak::WeakDom;
use rbx_dom_weak::types::Ref;

pub use dom::read_dom;
pub use graph::GraphOptions;
pub use part::{Part, PartReader, apply_modifier, is_part, link, material_name};
pub use properties::{Properties, pose};
pub(crate) use scene::read;
pub use terrain::read_terrain;

/// The instances of a Roblox file, and what each became in the world.
#[derive(Debug)]
#[non_exhaustive]
pub struct Place {
    /// The instances. See [`read_dom`] for the form of their properties.
    pub dom: WeakDom,
    /// The Workspace. In a model file, the root stands for it.
    pub workspace: Ref,
    /// The solid of each part in the Workspace, those of characters too.
    pub solids: HashMap<Ref, SolidId>,
    /// The region of each `PathfindingModifier` that makes one.
    pub regions: HashMap<Ref, RegionId>,
    /// The link of each `PathfindingLink`.
    pub links: HashMap<Ref, LinkId>,
}
