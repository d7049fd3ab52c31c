//! The level as NPCs meet it: solids, regions, links and terrain.
//!
//! A [`World`] answers rays, sweeps and overlaps, and keeps a log of its changes so that a
//! navmesh can follow them. Y is up. Lengths are in the world's [`Units`].
//!
//! ```
//! use prowlkit_world::{Filter, Solid, Units, Vec3, World};
//!
//! let mut world = World::new(Units::Studs);
//! world.add_solid(Solid::block("Wall", Vec3::new(4.0, 0.0, -5.0), Vec3::new(5.0, 8.0, 5.0)))?;
//!
//! let eye = Vec3::new(0.0, 5.0, 0.0);
//! let hit = world.raycast(eye, Vec3::X * 20.0, Filter::COLLIDING);
//! assert_eq!(hit.map(|hit| hit.distance), Some(4.0));
//! # Ok::<(), prowlkit_world::WorldError>(())
//! ```

mod aabb;
mod bvh;
mod door;
mod error;
mod groups;
mod query;
mod region;
mod shape;
mod solid;
mod terrain;
mod units;
mod world;

pub use glam::{IVec3, Quat, Vec3, Vec4, vec3};

pub use aabb::Aabb;
pub use door::{DOOR_PORCH, DOOR_TAG};
pub use error::{MAX_COORDINATE, WorldError};
pub use groups::{CollisionGroup, CollisionGroups};
pub use query::{Column, Contact, Filter, Hit};
pub use region::{Link, Region};
pub use shape::{Facet, Hull, Shape, TriMesh};
pub use solid::{Attribute, Solid};
pub use terrain::{Terrain, TerrainBuilder, TerrainMaterial, Voxel};
pub use units::Units;
pub use world::{Change, LinkId, LoadedSpace, RegionId, SolidId, StreamEvent, World};

/// A name, material, label or tag. Cheap to clone.
pub type Name = smol_str::SmolStr;
