//! Rays, casts and overlaps, old and new. The world answers them; this picks what it may meet.

use glam::{Quat, Vec3};
use prowlkit_world::{Aabb, Filter, Hit, Shape, Solid, SolidId};
use smallvec::SmallVec;

use super::Binding::Method;
use super::Members;
use crate::data::{Datum, Frame, Record, frame};
use crate::datatypes::params::{OVERLAP_PARAMS, Params, RAYCAST_PARAMS};
use crate::datatypes::plain::{RAY, RAYCAST_RESULT, REGION3, material};
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::scene::Part;
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, done, reply};

/// Roblox's limits, in studs.
const LONGEST_RAY: f32 = 15_000.0;
const LONGEST_CAST: f32 = 1024.0;
const LARGEST_CAST: f32 = 512.0;

/// The steps that one query counts as.
const QUERY_STEPS: usize = 50;

pub static API: &[Members] = &[(
    "WorldRoot",
    &[
        (
            "Blockcast",
            Method(|game, _, args| {
                cast(game, Shape::Block { size: args.get(1)? }, args.get(0)?, None, args.skip(2))
            }),
        ),
        (
            "BulkMoveTo",
            Method(|game, _, args| {
                let frames = args.datum(1);
                let frames =
                    frames.elements().ok_or_else(|| args.mismatch(1, "Array"))?.filter_map(|it| it.read());
                for (part, frame) in args.get::<Vec<Id>>(0)?.into_iter().zip(frames) {
                    if game.is_part(part) {
                        game.place(part, frame);
                    }
                }
                done()
            }),
        ),
        ("FindPartOnRay", Method(|game, _, args| find_on_ray(game, args, false))),
        ("FindPartOnRayWithIgnoreList", Method(|game, _, args| find_on_ray(game, args, false))),
        ("FindPartOnRayWithWhitelist", Method(|game, _, args| find_on_ray(game, args, true))),
        (
            "FindPartsInRegion3",
            Method(|game, _, args| reply(Datum::list(find_in_region(game, args, false)?))),
        ),
        (
            "FindPartsInRegion3WithIgnoreList",
            Method(|game, _, args| reply(Datum::list(find_in_region(game, args, false)?))),
        ),
        (
            "FindPartsInRegion3WithWhiteList",
            Method(|game, _, args| reply(Datum::list(find_in_region(game, args, true)?))),
        ),
        (
            "GetPartBoundsInBox",
            Method(|game, _, args| {
                overlap_bounds(game, Shape::Block { size: args.get(1)? }, args.get(0)?, args)
            }),
        ),
        (
            "GetPartBoundsInRadius",
            Method(|game, _, args| {
                let radius = args.get::<f32>(1)?.clamp(1e-4, 1e6);
                overlap_bounds(game, Shape::Ball { radius }, Frame::from_translation(args.get(0)?), args)
            }),
        ),
        (
            "GetPartsInPart",
            Method(|game, _, args| {
                let (part, params) =
                    (game.argument(args, 0, "BasePart")?, Params::argument(args, 1, &OVERLAP_PARAMS)?);
                let params = params.borrow();
                let shape = shrunk(game.solid_of(part).shape, params.tolerance);
                reply(Datum::list(overlap(game, &shape, game.part(part).frame, &params, Some(part))))
            }),
        ),
        ("IsRegion3Empty", Method(|game, _, args| reply(find_in_region(game, args, false)?.is_empty()))),
        (
            "IsRegion3EmptyWithIgnoreList",
            Method(|game, _, args| reply(find_in_region(game, args, false)?.is_empty())),
        ),
        (
            "Raycast",
            Method(|game, _, args| {
                let params = Params::argument(args, 2, &RAYCAST_PARAMS)?;
                let found = raycast(game, args.get(0)?, args.get(1)?, &params.borrow());
                result(game, args, found)
            }),
        ),
        (
            "Shapecast",
            Method(|game, _, args| {
                let part = game.argument(args, 0, "BasePart")?;
                let shape = game.solid_of(part).shape;
                cast(game, shape, game.part(part).frame, Some(part), args.skip(1))
            }),
        ),
        (
            "Spherecast",
            Method(|game, _, args| {
                cast(
                    game,
                    Shape::Ball { radius: args.get(1)? },
                    Frame::from_translation(args.get(0)?),
                    None,
                    args.skip(2),
                )
            }),
        ),
    ],
)];

/// A hit, in the order of RaycastResult's fields.
struct Found(Option<Id>, Vec3, Vec3, Datum, f32);

impl Found {
    fn new(game: &Game, hit: Hit) -> Self {
        let part =
            hit.solid.map_or_else(|| game.link(game.tree.workspace, "Terrain"), |it| game.scene.part_of(it));
        Self(part, hit.position, hit.normal + 0.0, material(hit.material), hit.distance)
    }
}

fn admits(game: &Game, params: &Params, part: Id) -> bool {
    let is_under = |list: &[Id]| !list.is_empty() && game.lineage(part).any(|id| list.contains(&id));
    is_under(&params.listed) == params.only_listed
        && params.excluded.as_deref().is_none_or(|list| !is_under(list))
        && params.included.as_deref().is_none_or(is_under)
}

/// Runs a query of `area` with the filter that `params` describe, leaving out the part `own`.
fn query<T>(
    game: &mut Game,
    area: Aabb,
    params: &Params,
    own: Option<Id>,
    ask: &dyn Fn(&Game, Filter) -> T,
) -> T {
    game.meter.spend(QUERY_STEPS + params.listed.len());
    game.sync_area(&area, &|game, root| {
        game.assembly(root).into_iter().any(|part| admits(game, params, part))
    });
    let game = &*game;
    let test = |solid: SolidId, _: &Solid| {
        game.scene.part_of(solid).is_some_and(|part| Some(part) != own && admits(game, params, part))
    };
    let terrain = game.world.terrain().and_then(|_| game.link(game.tree.workspace, "Terrain"));
    let filter =
        if params.respect_can_collide { Filter::COLLIDING.characters(true) } else { Filter::QUERYABLE };
    let filter = filter
        .terrain(terrain.is_some_and(|terrain| admits(game, params, terrain)))
        .water(!params.ignore_water);
    ask(
        game,
        filter.group(game.world.groups().find(&params.collision_group).unwrap_or_default()).matching(&test),
    )
}

fn raycast(game: &mut Game, origin: Vec3, direction: Vec3, params: &Params) -> Option<Found> {
    let travel = direction.clamp_length_max(LONGEST_RAY);
    query(game, Aabb::from_points([origin, origin + travel]), params, None, &|game, filter| {
        game.world.raycast(origin, travel, filter).map(|hit| Found::new(game, hit))
    })
}

fn result(game: &mut Game, args: Args, found: Option<Found>) -> Outcome {
    let Some(Found(part, position, normal, material, distance)) = found else { return reply(Datum::Nil) };
    // The result holds the part's handle, which keeps the part from being collected.
    let part = game.export(args.lua, part.into())?;
    reply(Record::new(
        &RAYCAST_RESULT,
        [part.into(), position.into(), normal.into(), material, distance.into()],
    ))
}

/// `args` are the direction and the params.
fn cast(game: &mut Game, shape: Shape, from: Frame, own: Option<Id>, args: Args) -> Outcome {
    let (travel, params) = (args.get::<Vec3>(0)?, Params::argument(args, 1, &RAYCAST_PARAMS)?);
    let size = shape.local_bounds().size();
    if !(size.is_finite() && size.max_element() <= LARGEST_CAST && from.is_finite()) {
        fail!("Attempt to shapecast with size {size}. The maximum size is {LARGEST_CAST}.");
    }
    if !(0.0..=LONGEST_CAST).contains(&travel.length()) {
        fail!(
            "Attempt to shapecast with distance {}. The maximum distance is {LONGEST_CAST}.",
            travel.length()
        );
    }
    let (position, rotation) = (from.translation, frame::rotation(&from));
    let area = Aabb::from_points([position, position + travel]).grown(Vec3::splat(size.length() / 2.0));
    let found = query(game, area, &params.borrow(), own, &|game, filter| {
        game.world.sweep(&shape, position, rotation, travel, filter).map(|hit| Found::new(game, hit))
    });
    result(game, args, found)
}

/// The params of an old query, whose second argument is an instance or a list.
fn legacy_params(args: Args, only_listed: bool) -> Result<Params> {
    let mut params = Params::new(&RAYCAST_PARAMS);
    (params.listed, params.only_listed) = (args.or(1, Vec::new())?, only_listed);
    Ok(params)
}

fn find_on_ray(game: &mut Game, args: Args, only_listed: bool) -> Outcome {
    let (ray, mut params) = (args.record(0, &RAY)?, legacy_params(args, only_listed)?);
    params.ignore_water = args.or(if only_listed { 2 } else { 3 }, false)?;
    let (origin, direction) = (ray.get("Origin"), ray.get("Direction"));
    let miss = || Found(None, origin + direction, Vec3::ZERO, material("Air"), 0.0);
    let Found(part, position, normal, material, _) =
        raycast(game, origin, direction, &params).unwrap_or_else(miss);
    Ok(Reply::many([part.into(), position.into(), normal.into(), material]))
}

fn find_in_region(game: &mut Game, args: Args, only_listed: bool) -> Result<Vec<Id>> {
    let (region, mut params) = (args.record(0, &REGION3)?, legacy_params(args, only_listed)?);
    params.max_parts = args.or(2, 20.0_f64)? as usize;
    let size = region.get::<Vec3>("Size").abs();
    Ok(overlap(game, &Shape::Block { size }, region.get("CFrame"), &params, None))
}

fn overlap_bounds(game: &mut Game, shape: Shape, at: Frame, args: Args) -> Outcome {
    let params = Params::argument(args, 2, &OVERLAP_PARAMS)?;
    reply(Datum::list(overlap(game, &shape, at, &params.borrow(), None)))
}

/// The parts in a shape: by their boxes, or by their true shapes if it is the part `own`'s.
fn overlap(game: &mut Game, shape: &Shape, at: Frame, params: &Params, own: Option<Id>) -> Vec<Id> {
    let position = at.translation;
    let rotation = if matches!(shape, Shape::Ball { .. }) { Quat::IDENTITY } else { frame::rotation(&at) };
    let area = shape.bounds(position, rotation);
    if params.only_listed && is_surely_clear(game, &params.listed, &area) {
        return Vec::new();
    }
    let solids = query(game, area, params, own, &|game, filter| match own {
        Some(_) => game.world.overlap(shape, position, rotation, filter),
        None => game.world.overlap_bounds(shape, position, rotation, filter),
    });
    let most = if params.max_parts == 0 { usize::MAX } else { params.max_parts };
    solids.into_iter().filter_map(|solid| game.scene.part_of(solid)).take(most).collect()
}

/// Whether a quick look shows that no part under `listed` is near `area`. Guards ask in every frame
/// whether any player is near, and this answers without bringing the world up to date.
fn is_surely_clear(game: &Game, listed: &[Id], area: &Aabb) -> bool {
    const MOST_LOOKED_AT: usize = 1000;
    let mut waiting = SmallVec::<[Id; 64]>::from_slice(listed);
    for _ in 0..MOST_LOOKED_AT {
        let Some(id) = waiting.pop() else { return true };
        let is_near = |part: &Part| {
            area.grown(Vec3::splat(part.size.element_sum() / 2.0)).contains(part.frame.translation)
        };
        let children = game.tree.instances.get(id).map_or(&[][..], |instance| &instance.children);
        if children.len() > MOST_LOOKED_AT || game.scene.parts.get(id).is_some_and(is_near) {
            return false;
        }
        waiting.extend_from_slice(children);
    }
    false
}

/// A block made a little smaller, so that it does not count as overlapping what it only rests on.
pub(super) fn shrunk(shape: Shape, tolerance: f32) -> Shape {
    match shape {
        Shape::Block { size } => {
            Shape::Block { size: (size - 2.0 * tolerance.max(0.001)).max(Vec3::splat(0.001)) }
        }
        other => other,
    }
}
