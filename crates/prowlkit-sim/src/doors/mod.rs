//! Doors: solids that routes pass through, and that agents open on the way.
//!
//! The simulation only knows each door's state. A [`DoorDriver`] makes the level match it.

mod barrier;
mod step;

use glam::{Quat, Vec3};
use prowlkit_world::{Aabb, Attribute, Region, RegionId, Shape, Solid, SolidId, World};
use serde::{Deserialize, Serialize};

use crate::event::EventKind;
use crate::id::AgentId;
use crate::simulation::{SimError, Simulation};

use crate::grid::Grid;
use barrier::Leaf;

pub(crate) use barrier::DoorWatch;
pub use step::DoorStep;

/// The tag that makes a solid a door, and the label of the steps that lead through one.
pub const DOOR_TAG: &str = "Door";
/// How far in front of a door agents wait, in studs.
const PORCH: f32 = 3.0;
/// The side of a cell in the grid of doors, in studs.
const CELL: f32 = 32.0;

/// Whether a door can be passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DoorState {
    /// Agents walk through.
    Open,
    /// Agents open it.
    Closed,
    /// Agents that reach it look for another way.
    Locked,
}

/// One door.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    /// Its leaf.
    pub solid: SolidId,
    /// The middle of the doorway.
    pub position: Vec3,
    /// Its state.
    pub state: DoorState,
    /// Seconds that an agent waits after opening it: its `OpenTime` attribute, or 0.5.
    pub open_time: f32,
    doorway: Aabb,
    leaf: Leaf,
    regions: [RegionId; 2],
}

/// The doors of a simulation.
#[derive(Default)]
pub struct Doors {
    list: Vec<Door>,
    /// Their middles, how far from its middle the largest reaches, and whether both are out of date.
    grid: Grid,
    widest: f32,
    changed: bool,
}

impl Doors {
    /// Each door, in the order added.
    pub fn iter(&self) -> impl Iterator<Item = &Door> {
        self.list.iter()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    fn index(&mut self, stud: f32) {
        let middles = (0..).zip(self.list.iter().map(|door| door.position));
        self.grid.rebuild(CELL * stud, self.list.len() * 4, middles);
        self.widest = self.iter().map(|door| door.leaf.half.length()).fold(0.0, f32::max);
    }

    /// The door whose leaf is `solid`.
    pub fn get(&self, solid: SolidId) -> Option<&Door> {
        self.iter().find(|door| door.solid == solid)
    }

    /// The state of the door whose leaf is `solid`.
    pub fn state(&self, solid: SolidId) -> Option<DoorState> {
        self.get(solid).map(|door| door.state)
    }

    /// The door whose doorway is nearest to `point`, within `radius`.
    pub fn nearest(&self, point: Vec3, radius: f32) -> Option<&Door> {
        let within = self
            .iter()
            .map(|door| (door.doorway.distance(point), door))
            .filter(|(distance, _)| *distance <= radius);
        within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, door)| door)
    }
}

/// Moves a game's doors. Without one, an open door simply stops colliding.
pub trait DoorDriver: Send + Sync + 'static {
    /// Starts to bring `door` into the state `wanted`.
    fn set(&mut self, _world: &mut World, _door: &Door, _wanted: DoorState) {}

    /// Runs once a tick for each door, and says what state it is in. `door.state` is the state last
    /// returned, and `wanted` the one last asked for. By default a door obeys at once.
    fn update(&mut self, _world: &mut World, _door: &Door, wanted: DoorState, _dt: f32) -> DoorState {
        wanted
    }
}

struct Vanishing;

impl DoorDriver for Vanishing {
    fn set(&mut self, world: &mut World, door: &Door, wanted: DoorState) {
        if let Some(leaf) = world.solid(door.solid).cloned() {
            // The solid was accepted once, and only this flag differs.
            world.replace_solid(door.solid, leaf.collides(wanted != DoorState::Open)).ok();
        }
    }
}

/// The state that a door was last asked to take, and who asked.
#[derive(Clone, Copy)]
struct Order {
    state: DoorState,
    by: Option<AgentId>,
}

/// The driver, and each door's latest order.
pub(crate) struct DoorControl {
    driver: Box<dyn DoorDriver>,
    orders: Vec<Order>,
}

impl Default for DoorControl {
    fn default() -> Self {
        Self { driver: Box::new(Vanishing), orders: Vec::new() }
    }
}

impl Simulation {
    /// The doors.
    pub fn doors(&self) -> &Doors {
        &self.scene.doors
    }

    /// Has `driver` move every door from now on.
    pub fn set_door_driver(&mut self, driver: impl DoorDriver) {
        self.door_control.driver = Box::new(driver);
    }

    /// Makes `solid`, where it stands now, a door. Routes then lead through it, with a step labelled
    /// [`DOOR_TAG`]. Solids with that tag are doors from the start.
    pub fn add_door(&mut self, solid: SolidId, state: DoorState) -> Result<(), SimError> {
        if self.doors().get(solid).is_some() {
            return self.set_door(solid, state);
        }
        let world = &mut self.scene.world;
        let part = world.solid(solid).ok_or(SimError::NoSuchSolid(solid))?.clone();
        let local = part.clone().at(Vec3::ZERO).rotated(Quat::IDENTITY).bounds();
        let centre = part.position + part.rotation * local.centre();
        let leaf = Leaf { centre, rotation: part.rotation, half: local.size() * 0.5 };
        let stud = world.units().stud();
        let porch = region_around(&leaf, &part, PORCH * stud, stud).label(DOOR_TAG);
        let opening = region_around(&leaf, &part, 0.05 * stud, stud).pass_through();
        let open_time = match part.get_attribute("OpenTime") {
            Some(&Attribute::Number(seconds)) if seconds >= 0.0 => seconds as f32,
            _ => 0.5,
        };
        let regions = [world.add_region(porch)?, world.add_region(opening)?];
        let door = Door { solid, position: centre, state, open_time, doorway: part.bounds(), leaf, regions };
        self.door_control.driver.set(world, &door, state);
        self.door_control.orders.push(Order { state, by: None });
        self.scene.doors.list.push(door);
        self.scene.doors.changed = true;
        Ok(())
    }

    /// Opens, closes or locks a door.
    pub fn set_door(&mut self, solid: SolidId, state: DoorState) -> Result<(), SimError> {
        let index =
            self.doors().iter().position(|door| door.solid == solid).ok_or(SimError::NotADoor(solid))?;
        self.order_door(index, Order { state, by: None });
        Ok(())
    }

    pub(crate) fn open_door_for(&mut self, solid: SolidId, opener: AgentId) {
        let index =
            self.doors().iter().position(|door| door.solid == solid && door.state == DoorState::Closed);
        if let Some(index) = index.filter(|&index| self.door_control.orders[index].state != DoorState::Locked)
        {
            self.order_door(index, Order { state: DoorState::Open, by: Some(opener) });
        }
    }

    fn order_door(&mut self, index: usize, order: Order) {
        if self.door_control.orders[index].state != order.state {
            self.door_control.orders[index] = order;
            self.door_control.driver.set(&mut self.scene.world, &self.scene.doors.list[index], order.state);
            self.update_door(index, 0.0);
        }
    }

    pub(crate) fn add_tagged_doors(&mut self) {
        let state_of = |leaf: &Solid| {
            let is = |name| leaf.get_attribute(name) == Some(&Attribute::Bool(true));
            match (is("Open") || !leaf.collides, is("Locked")) {
                (_, true) => DoorState::Locked,
                (true, _) => DoorState::Open,
                _ => DoorState::Closed,
            }
        };
        let tagged: Vec<_> = self.world().tagged(DOOR_TAG).map(|(id, leaf)| (id, state_of(leaf))).collect();
        for (solid, state) in tagged {
            if let Err(error) = self.add_door(solid, state) {
                tracing::warn!(%error, "a solid tagged as a door stays a wall");
            }
        }
    }

    /// Lets the driver move each door, and forgets those whose leaf has been removed.
    pub(crate) fn update_doors(&mut self) {
        for index in (0..self.scene.doors.list.len()).rev() {
            if self.world().solid(self.scene.doors.list[index].solid).is_some() {
                self.update_door(index, self.scene.dt);
                continue;
            }
            self.door_control.orders.remove(index);
            for region in self.scene.doors.list.remove(index).regions {
                self.scene.world.remove_region(region);
            }
            self.scene.doors.changed = true;
        }
        if std::mem::take(&mut self.scene.doors.changed) {
            self.scene.doors.index(self.scene.world.units().stud());
        }
    }

    fn update_door(&mut self, index: usize, dt: f32) {
        let (door, control) = (&mut self.scene.doors.list[index], &mut self.door_control);
        let order = control.orders[index];
        let state = control.driver.update(&mut self.scene.world, door, order.state, dt);
        if std::mem::replace(&mut door.state, state) != state {
            // The game may have moved the door unasked, and then it is to stay so.
            control.orders[index] = Order { state, by: None };
            let door = door.solid;
            self.report(order.by.filter(|_| order.state == state), EventKind::DoorChanged { door, state });
        }
    }
}

/// A box that covers `leaf`, the floor under it, and `depth` on both of its faces.
fn region_around(leaf: &Leaf, part: &Solid, depth: f32, stud: f32) -> Region {
    let thin = Vec3::AXES[leaf.half.min_position()];
    let upright = (leaf.rotation.inverse() * Vec3::Y).abs();
    let size = (leaf.half + thin * depth) * 2.0 + upright * stud;
    Region::new(part.name.clone(), Shape::Block { size }).at(leaf.centre).rotated(leaf.rotation)
}
