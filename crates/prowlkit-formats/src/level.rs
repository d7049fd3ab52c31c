//! A loaded level: the world, and what else the file says about it.

use std::fmt;

use glam::Vec3;
use prowlkit_nav::AgentProfile;
use prowlkit_world::{Attribute, Name, SolidId, World, WorldError};

use crate::bytes::quoted;
use crate::roblox::Place;

/// How many warnings, or names within one, are given before the rest are only counted.
const LISTED: usize = 10;

/// A level, as read from a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its geometry.
    pub world: World,
    /// What was left out or guessed.
    pub warnings: Vec<Warning>,
    /// The colliding solids whose true shape could not be read, and that are their boxes instead.
    pub approximated: Vec<Name>,
    /// Its gravity, and how its characters move.
    pub settings: Settings,
    /// Named places that are not solids.
    pub markers: Vec<Marker>,
    /// Where characters can sit.
    pub seats: Vec<Seat>,
    /// The sounds that come from a place in it.
    pub sounds: Vec<Sound>,
    /// The instances of a Roblox file.
    pub place: Option<Place>,
}

/// What a level sets for itself. `None` leaves the default of its units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// In units per second squared.
    pub gravity: Option<f32>,
    /// In units per second.
    pub walk_speed: Option<f32>,
    /// How high a character's jump really reaches.
    pub jump_height: Option<f32>,
    /// The height below which what falls has left the world.
    pub fall_limit: Option<f32>,
}

/// A named place: a Roblox model or attachment, or a glTF node without a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    /// Its name.
    pub name: Name,
    /// Where it is. For a model, the middle of the bottom of its box.
    pub position: Vec3,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Its attributes.
    pub attributes: Vec<(Name, Attribute)>,
}

/// A solid that can be sat on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// The solid.
    pub solid: SolidId,
    /// The middle of its top.
    pub position: Vec3,
    /// Whether it is turned off.
    pub disabled: bool,
}

/// A sound that is attached to a part or attachment.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// Its name.
    pub name: Name,
    /// Where it comes from.
    pub position: Vec3,
    /// How loud it is; 0.5 is usual.
    pub volume: f32,
    /// The distance past which it is not heard.
    pub range: f32,
    /// Whether it plays from the start.
    pub playing: bool,
    /// Whether it repeats.
    pub looped: bool,
    /// Its tags.
    pub tags: Vec<Name>,
}

/// Something in a file that was left out or guessed. It displays as a sentence, with the
/// level's names quoted and escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(crate) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Level {
    /// A level that is only a world.
    pub fn new(world: World) -> Self {
        Self {
            world,
            warnings: Vec::new(),
            approximated: Vec::new(),
            settings: Settings::default(),
            markers: Vec::new(),
            seats: Vec::new(),
            sounds: Vec::new(),
            place: None,
        }
    }

    /// The default agent of the level's units, with the level's own gravity, speed and jump.
    pub fn agent_profile(&self) -> AgentProfile {
        // A plan keeps the same margin below the real jump as the default one does.
        const PLANNED_SHARE: f32 = 6.5 / 7.2;
        let mut profile = AgentProfile::new(self.world.units());
        profile.gravity = self.settings.gravity.unwrap_or(profile.gravity);
        profile.speed = self.settings.walk_speed.unwrap_or(profile.speed);
        profile.jump_height =
            self.settings.jump_height.map_or(profile.jump_height, |real| real * PLANNED_SHARE);
        profile
    }

    pub(crate) fn warn(&mut self, message: String) {
        self.warnings.push(Warning(message));
    }

    /// What the world took in, or else a warning.
    pub(crate) fn kept<T>(&mut self, added: Result<T, WorldError>) -> Option<T> {
        added.map_err(|error| self.warn(format!("{error}; it is left out"))).ok()
    }

    /// Cuts the warnings down to what a person will read, and adds the one about boxes.
    pub(crate) fn sum_up_warnings(&mut self) {
        if self.warnings.len() > 2 * LISTED {
            let more = self.warnings.drain(LISTED..).count();
            self.warn(format!("{more} more warnings are not shown"));
        }
        if !self.approximated.is_empty() {
            let count = self.approximated.len();
            let mut names: Vec<_> = self.approximated.iter().take(LISTED).map(|name| quoted(name)).collect();
            names.extend((count > LISTED).then(|| format!("and {} more", count - LISTED)));
            let parts = if count == 1 { "1 part has".into() } else { format!("{count} parts have") };
            self.warn(format!(
                "{parts} no readable collision shape, so a box stands in: {}",
                names.join(", ")
            ));
        }
    }
}
