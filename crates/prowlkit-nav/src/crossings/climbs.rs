//! Finds the floors that each truss joins.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Aabb;

use super::space::Space;
use super::{Found, NO_TAKE_OFF};
use crate::bake::{Direction, TileKey};
use crate::flat::{lift, nearest_in};
use crate::{Action, NavMesh, Spot};

pub(super) fn find(mesh: &NavMesh, space: &Space, key: TileKey, found: &mut Vec<Found>) {
    let own = |ladder: &Aabb| mesh.grid.tile_at(ladder.centre().xz()) == key;
    for ladder in ladders(space, mesh.profile.step).into_iter().filter(own) {
        let nearby = space.around(ladder.grown(Vec3::splat(2.0 * mesh.profile.radius + mesh.profile.height)));
        let first = found.len();
        for side in Direction::ALL {
            let heading = Vec2::new(side.offset().0 as f32, side.offset().1 as f32);
            let hold = ladder.centre().xz() + heading * (ladder.size().xz() + mesh.profile.radius) / 2.0;
            let floors = floors_by(mesh, &ladder, hold);
            for (index, &low) in floors.iter().enumerate() {
                let mut higher = floors[index + 1..]
                    .iter()
                    .copied()
                    .filter(|high| high.position.y > low.position.y + mesh.profile.step);
                let track = |high: Spot| {
                    [low.position, lift(hold, low.position.y), lift(hold, high.position.y), high.position]
                };
                let Some(high) = higher.find(|&high| nearby.is_clear_climbing(&track(high))) else {
                    continue;
                };
                let known = |other: &Found| {
                    other.from.position.distance(low.position) < mesh.grid.cell && other.to == high
                };
                if !found[first..].iter().any(known) {
                    let climb = |from, to| Found {
                        from,
                        to,
                        action: Action::Climb,
                        region: nearby.region(&track(high)),
                        take_off: NO_TAKE_OFF,
                        gate: None,
                    };
                    found.extend([climb(low, high), climb(high, low)]);
                }
            }
        }
    }
}

/// The bounds of each stack of trusses.
fn ladders(space: &Space, gap: f32) -> Vec<Aabb> {
    let mut ladders: Vec<Aabb> = Vec::new();
    for truss in space.trusses() {
        let beneath = |ladder: &&mut Aabb| {
            ladder.max.y + gap >= truss.min.y
                && ladder.centre().xz().distance(truss.centre().xz())
                    <= gap.max(truss.size().x.min(truss.size().z) / 2.0)
        };
        match ladders.iter_mut().find(beneath) {
            Some(ladder) => ladder.max.y = ladder.max.y.max(truss.max.y),
            None => ladders.push(truss),
        }
    }
    ladders
}

/// For each floor within reach of one who holds the ladder at `hold`, its nearest point. Lowest first.
fn floors_by(mesh: &NavMesh, ladder: &Aabb, hold: Vec2) -> Vec<Spot> {
    let (profile, cell) = (&mesh.profile, mesh.grid.cell);
    let mut area =
        ladder.grown(Vec3::new(profile.radius + 2.0 * cell, profile.step, profile.radius + 2.0 * cell));
    // A truss that ends within arm's reach of the ground can be taken hold of.
    area.min.y = ladder.min.y - profile.height / 2.0;
    let mut floors: Vec<(f32, Spot)> = Vec::new();
    mesh.for_each_polygon_in(&area, |polygon, _| {
        let shape = &mesh.network.shapes[polygon];
        let position = shape.on_floor(nearest_in(&shape.corners, hold));
        let distance = position.xz().distance(hold);
        let at_top = position.y >= ladder.max.y - profile.step;
        // Over the top the climber steps off in any direction, and elsewhere only on his own side.
        if area.contains(position) && (at_top || distance <= profile.radius + 2.0 * cell) {
            floors.push((distance, mesh.spot(polygon, position)));
        }
    });
    // The truss's own top is a poor place to end, so a floor beside it goes first.
    let beside = |turn: usize| {
        let offset = Vec2::from_angle(turn as f32 * std::f32::consts::FRAC_PI_4)
            * (ladder.size().xz().max_element() / 2.0 + cell);
        let spot = mesh.nearest_where(
            lift(ladder.centre().xz() + offset, ladder.max.y),
            0.0,
            profile.height,
            |_| true,
        )?;
        ((spot.position.y - ladder.max.y).abs() <= profile.step)
            .then(|| (spot.position.xz().distance(hold) - area.size().x, spot))
    };
    floors.extend((0..8).filter_map(beside));
    floors.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.position.y.total_cmp(&b.1.position.y)));
    let mut nearest: Vec<Spot> = Vec::new();
    for (_, spot) in floors {
        let patch = |spot: &Spot| mesh.network.hubs[spot.polygon].patch;
        let same_floor = |known: &Spot| {
            patch(known) == patch(&spot) || (known.position - spot.position).y.abs() <= profile.step
        };
        if !nearest.iter().any(|known| {
            same_floor(known) && (known.position - spot.position).y.abs() <= profile.height / 2.0
        }) {
            nearest.push(spot);
        }
    }
    nearest.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    nearest
}
