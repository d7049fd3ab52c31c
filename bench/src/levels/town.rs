//! A town of upright boxes: houses with two rooms, roofs, outside stairs, props and fences.

use std::f32::consts::{FRAC_PI_2, TAU};

use prowlkit_nav::Rng;
use prowlkit_world::{Quat, Solid, Vec3};

use super::between;

const PLOT: f32 = 62.5;
const TURNED_SHARE: f32 = 0.3;
const STAIRS_SHARE: f32 = 0.3;
const WALL_HEIGHT: f32 = 10.0;
const HALF_DOOR: f32 = 3.5;

/// Everything that stands on a square of ground with its corner at the origin.
pub fn build(size: f32, rng: &mut Rng) -> Vec<Solid> {
    let count = (size / PLOT) as u32;
    let mut solids = Vec::new();
    for index in 0..count * count {
        let centre = Vec3::new((index % count) as f32 + 0.5, 0.0, (index / count) as f32 + 0.5) * PLOT;
        let yaw = if rng.f32() < TURNED_SHARE { TAU * rng.f32() } else { FRAC_PI_2 * f32::from(rng.u8(..4)) };
        let turn = Quat::from_rotation_y(yaw);
        solids.extend(plot(rng).into_iter().map(|solid| {
            let position = centre + turn * solid.position;
            solid.at(position).rotated(turn)
        }));
    }
    solids
}

/// One plot around the origin, with its front door toward -Z.
fn plot(rng: &mut Rng) -> Vec<Solid> {
    let (x, z) = (between(rng, 13.0, 17.0), between(rng, 11.0, 15.0));
    let front_door = between(rng, 5.0, x - 5.0);
    let inner_door = between(rng, 6.0 - z, z - 6.0);
    let tall = (0.0, WALL_HEIGHT);
    let front = (-z, 1.0 - z);
    let mut solids = vec![
        block("Wall", (-x, 1.0 - x), tall, (-z, z)),
        block("Wall", (x - 1.0, x), tall, (-z, z)),
        block("Wall", (-x, x), tall, (z - 1.0, z)),
        block("Wall", (-x, front_door - HALF_DOOR), tall, front),
        block("Wall", (front_door + HALF_DOOR, x), tall, front),
        block("Lintel", (front_door - HALF_DOOR, front_door + HALF_DOOR), (8.0, WALL_HEIGHT), front),
        block("Partition", (-0.5, 0.5), tall, (-z, inner_door - HALF_DOOR)),
        block("Partition", (-0.5, 0.5), tall, (inner_door + HALF_DOOR, z)),
        block("Roof", (-x, x), (WALL_HEIGHT, WALL_HEIGHT + 1.0), (-z, z)),
        block("Fence", (-25.0, between(rng, 0.0, 25.0)), (0.0, 4.0), (25.0, 25.5)),
        block("Fence", (-25.5, -25.0), (0.0, 4.0), (between(rng, -25.0, 0.0), 25.5)),
    ];
    if rng.f32() < STAIRS_SHARE {
        solids.extend((0..11).map(|step| {
            let near = 2.0 * step as f32 - z;
            let far = if step == 10 { near + 6.0 } else { near + 2.0 };
            block("Stair", (x, x + 7.0), (0.0, step as f32 + 1.0), (near, far))
        }));
    }
    for _ in 0..rng.u32(4..8) {
        let (x, z) = (between(rng, -26.0, 22.0), between(rng, -26.0, 22.0));
        let [width, height, depth] = [(); 3].map(|()| between(rng, 2.0, 5.0));
        solids.push(block("Prop", (x, x + width), (0.0, height), (z, z + depth)));
    }
    solids
}

fn block(name: &str, x: (f32, f32), y: (f32, f32), z: (f32, f32)) -> Solid {
    Solid::block(name, Vec3::new(x.0, y.0, z.0), Vec3::new(x.1, y.1, z.1))
}
