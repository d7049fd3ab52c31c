//! A walking body: an upright cylinder that steps, falls, jumps, climbs and swims in a [`World`].
//!
//! It needs no navmesh and no simulation. Walls meet it above step height, and its feet follow the
//! floor under its centre, so stairs and slopes cost no speed.

mod settings;
mod vertical;

use glam::{Quat, Vec3};
use prowlkit_world::{Column, Name, SolidId, World};

pub use settings::{BodyConfig, BodyState, Climb, Controls};

/// The most pieces that one step is cut into, so that an absurd speed cannot hang the caller.
const MAX_STRIDES: f32 = 64.0;
/// Swimming speed as a share of walking speed.
const SWIM_PACE: f32 = 0.875;

/// What the body stands on.
#[derive(Clone, Debug)]
struct Floor {
    solid: Option<SolidId>,
    material: Name,
    normal: Vec3,
    /// Where the solid was, to ride along when it moves.
    pose: (Vec3, Quat),
}

/// A character that walks under gravity and collides with a [`World`].
#[derive(Clone, Debug)]
pub struct Body {
    /// Its size and abilities, which may change between steps.
    pub config: BodyConfig,
    position: Vec3,
    velocity: Vec3,
    state: BodyState,
    floor: Option<Floor>,
    wall: Option<SolidId>,
    /// Flat velocity given by [`Body::launch`], kept until it lands.
    momentum: Vec3,
    /// The world's revision when the body last found itself at rest.
    rested: Option<u64>,
}

impl Body {
    /// A body with its feet at `feet`. It finds the floor in its first step.
    pub fn new(config: BodyConfig, feet: Vec3) -> Self {
        Self {
            config,
            position: feet,
            velocity: Vec3::ZERO,
            state: BodyState::Running,
            floor: None,
            wall: None,
            momentum: Vec3::ZERO,
            rested: None,
        }
    }

    /// The point between the feet.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it moved in the last step, apart from what carried it, in units a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// What it is doing.
    pub fn state(&self) -> BodyState {
        self.state
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        matches!(self.state, BodyState::Running | BodyState::Landed)
    }

    /// The solid under its feet; `None` in the air and on terrain.
    pub fn floor(&self) -> Option<SolidId> {
        self.floor.as_ref()?.solid
    }

    /// The material under its feet; `None` in the air.
    pub fn floor_material(&self) -> Option<&Name> {
        self.floor.as_ref().map(|floor| &floor.material)
    }

    /// A solid that it pressed against in the last step.
    pub fn wall(&self) -> Option<SolidId> {
        self.wall
    }

    /// Puts it at `feet`, at rest.
    pub fn teleport(&mut self, feet: Vec3) {
        *self = Self::new(self.config, feet);
    }

    /// Throws it into the air.
    pub fn launch(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.momentum = velocity.with_y(0.0);
            self.leave_ground(BodyState::Falling, velocity.y);
        }
    }

    /// Moves it through `dt` seconds. Controls or a time that are not finite are ignored.
    pub fn step(&mut self, world: &World, controls: Controls, dt: f32) {
        if !(dt > 0.0 && dt.is_finite() && self.position.is_finite()) {
            return;
        }
        let wish = if controls.velocity.is_finite() { controls.velocity.with_y(0.0) } else { Vec3::ZERO };
        let idle = wish == Vec3::ZERO && !controls.jump;
        if idle && self.rested == Some(world.revision()) {
            return;
        }
        self.ride(world);
        self.begin_step(controls.jump);
        let (start, began_as) = (self.position, self.state);
        let velocity = self.flat_velocity(wish);
        let longest = self.config.radius * 0.5;
        let strides = (velocity.length() * dt / longest).ceil().clamp(1.0, MAX_STRIDES);
        for _ in 0..strides as u32 {
            let stride = (velocity * dt / strides).clamp_length_max(longest.max(0.0));
            let climbs = self.move_across(world, stride, controls.climb);
            self.move_vertically(world, climbs, dt / strides);
        }
        let moved = (self.position - start) / dt;
        self.velocity = if self.is_airborne() { moved.with_y(self.velocity.y) } else { moved };
        let still = idle && self.position == start && began_as == BodyState::Running && self.is_grounded();
        self.rested = still.then(|| world.revision());
    }

    fn is_airborne(&self) -> bool {
        matches!(self.state, BodyState::Jumping | BodyState::Falling)
    }

    /// Ends the states that last one step, and starts a jump.
    fn begin_step(&mut self, jump: bool) {
        self.wall = None;
        self.state = match self.state {
            BodyState::Jumping => BodyState::Falling,
            BodyState::Landed => BodyState::Running,
            state => state,
        };
        if jump && !self.is_airborne() {
            self.leave_ground(BodyState::Jumping, self.config.jump_speed());
        }
    }

    fn leave_ground(&mut self, state: BodyState, upward: f32) {
        self.state = state;
        self.velocity.y = upward;
        self.floor = None;
        self.rested = None;
    }

    /// Follows the solid underfoot if it has moved.
    fn ride(&mut self, world: &World) {
        let Some(floor) = &mut self.floor else { return };
        let Some(solid) = floor.solid.and_then(|id| world.solid(id)) else { return };
        let (position, rotation) = std::mem::replace(&mut floor.pose, (solid.position, solid.rotation));
        if (position, rotation) != floor.pose {
            self.position = solid.position + solid.rotation * rotation.inverse() * (self.position - position);
        }
    }

    fn flat_velocity(&self, wish: Vec3) -> Vec3 {
        match (&self.floor, self.state) {
            (_, BodyState::Swimming) => wish * SWIM_PACE,
            (Some(floor), _) if floor.normal.y < self.config.slope.to_radians().cos() => {
                let downhill = floor.normal.with_y(0.0).normalize_or_zero();
                wish + downhill * (self.config.climb_speed - wish.dot(downhill)).max(0.0)
            }
            _ => wish + self.momentum,
        }
    }

    /// How far above the feet walls begin. In the air it is small, or a jump would gain a step.
    fn knee(&self) -> f32 {
        if self.is_airborne() || self.state == BodyState::Climbing {
            self.config.step * 0.25
        } else {
            self.config.step * 1.01
        }
    }

    fn column(&self, knee: f32, radius: f32) -> Column {
        let height = (self.config.height - knee).max(self.config.height * 0.1);
        Column { base: self.position + Vec3::Y * knee, height, radius }
    }

    /// Takes one stride along walls. Returns the speed at which it climbs, if it holds a truss.
    fn move_across(&mut self, world: &World, stride: Vec3, climb: Climb) -> Option<f32> {
        self.position += stride;
        // A wide body would meet the very stairs it is on, so only a narrow core reaches the knee.
        let core = self.config.radius.min(self.config.step * 0.55);
        let mut push = Vec3::ZERO;
        if core < self.config.radius {
            let knee = self.config.step * self.config.radius / core;
            push = world.push_out(&self.column(knee.min(self.config.height * 0.8), self.config.radius));
            self.position += push;
        }
        let core_push = world.push_out(&self.column(self.knee(), core));
        self.position += core_push;
        let blocked = push + core_push != Vec3::ZERO;
        let descends = climb == Climb::Down && !self.is_grounded();
        if !(blocked || descends || self.state == BodyState::Climbing) {
            return None;
        }
        let reach = self.config.radius * if descends { 3.0 } else { 1.1 };
        let (mut wall, mut truss) = (None, None);
        world.for_each_contact(&self.column(self.config.step * 0.25, reach), |contact| {
            wall = wall.or(contact.solid.filter(|_| blocked && contact.normal.dot(stride) < 0.0));
            if contact.solid.and_then(|id| world.solid(id)).is_some_and(|solid| solid.climbable) {
                truss = Some(contact.normal);
            }
        });
        self.wall = wall;
        let into = -truss?.dot(stride.normalize_or_zero());
        match climb {
            Climb::Down if descends => Some(-self.config.climb_speed),
            Climb::Up if into > 0.3 && self.state != BodyState::Jumping => Some(self.config.climb_speed),
            Climb::Up if self.state == BodyState::Climbing && stride == Vec3::ZERO => Some(0.0),
            _ => None,
        }
    }
}
