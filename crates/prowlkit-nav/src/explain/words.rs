//! How numbers, places and parts are written in a message.

use std::fmt::{self, Display, Formatter};

use prowlkit_world::{SolidId, Units, Vec3, World};

/// A length or an angle, to two decimals at most.
pub(crate) struct Figure(pub f32);

impl Display for Figure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        rounded(self.0, if self.0.abs() < 10.0 { 100.0 } else { 10.0 }).fmt(f)
    }
}

/// A place, to one decimal.
pub(crate) struct Point(pub Vec3);

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0.to_array().map(|coordinate| rounded(coordinate, 10.0));
        write!(f, "({x}, {y}, {z})")
    }
}

/// An area of floor, with its unit.
pub(crate) struct Area(pub f32, pub Units);

impl Display for Area {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let unit = if self.1 == Units::Studs { "studs" } else { "metres" };
        write!(f, "{} square {unit}", rounded(self.0, if self.0 < 10.0 { 10.0 } else { 1.0 }))
    }
}

fn rounded(value: f32, steps_per_unit: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (f64::from(value) * steps_per_unit).round() / steps_per_unit + 0.0
}

/// A solid's name, after its model's if it has one. What is no solid is the terrain.
pub(crate) fn part_name(world: &World, solid: Option<SolidId>) -> String {
    let Some(solid) = solid.and_then(|id| world.solid(id)) else { return "the terrain".into() };
    match &solid.model {
        Some(model) if *model != solid.name => format!("{model}.{}", solid.name),
        _ => solid.name.to_string(),
    }
}
