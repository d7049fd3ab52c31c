//! BasePart and Seat.

use glam::{EulerRot, Vec3};
use prowlkit_world::Filter;

use super::Binding::{Alias, Checked, Computed, Event, Kept, Method, Watched};
use super::{Members, Setter, typed};
use crate::data::{Datum, Frame, Record, frame};
use crate::datatypes::colour::{channels, nearest_brick};
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::scene::Staleness;
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, done, reply};

const SHAPES_SOLID: super::Binding = Watched(|game, id| game.scene.mark(id, Staleness::Changed));

const SET_VELOCITY: Setter = |game, id, velocity| {
    game.set_velocity(id, typed(&velocity));
    Ok(())
};

const SEAT: &[(&str, super::Binding)] = &[
    ("Disabled", Kept),
    ("Occupant", Kept),
    (
        "Sit",
        Method(|game, id, args| {
            game.seat(id, game.argument(args, 0, "Humanoid")?);
            done()
        }),
    ),
];

pub static API: &[Members] = &[
    (
        "BasePart",
        &[
            (
                "Anchored",
                Watched(|game, id| {
                    game.regroup_around(id);
                    game.scene.parts[id].velocity = Vec3::ZERO;
                    game.wake(id);
                }),
            ),
            ("ApplyAngularImpulse", super::IGNORED),
            ("ApplyImpulse", Method(apply_impulse)),
            ("ApplyImpulseAtPosition", Method(apply_impulse)),
            (
                "AssemblyAngularVelocity",
                Computed(
                    |game, id| game.part(game.part(id).root).spin.into(),
                    Some(|game, id, spin| {
                        let root = game.part(id).root;
                        game.scene.parts[root].spin = typed(&spin);
                        Ok(())
                    }),
                ),
            ),
            ("AssemblyCenterOfMass", Computed(centre_of_mass, None)),
            ("AssemblyLinearVelocity", Computed(velocity, Some(SET_VELOCITY))),
            (
                "AssemblyMass",
                Computed(
                    |game, id| {
                        if game.is_grounded(id) {
                            f32::INFINITY
                        } else {
                            game.assembly_mass(game.part(id).root)
                        }
                        .into()
                    },
                    None,
                ),
            ),
            (
                "AssemblyRootPart",
                Computed(|game, id| game[id].in_workspace.then_some(game.part(id).root).into(), None),
            ),
            (
                "BreakJoints",
                Method(|game, id, _| {
                    game.break_joints(id);
                    game.wake(id);
                    done()
                }),
            ),
            (
                "BrickColor",
                Computed(
                    |game, id| {
                        game.get::<Option<Record>>(id, "Color")
                            .map(|colour| nearest_brick(channels(&colour)))
                            .into()
                    },
                    Some(|game, id, brick| {
                        set_colour(
                            game,
                            id,
                            brick.read::<Record>().and_then(|it| it.field("Color").cloned()).into(),
                        )
                    }),
                ),
            ),
            (
                "CFrame",
                Computed(
                    |game, id| game.part(id).frame.into(),
                    Some(|game, id, frame| {
                        game.place(id, typed(&frame));
                        Ok(())
                    }),
                ),
            ),
            ("CanCollide", SHAPES_SOLID),
            (
                "CanCollideWith",
                Method(|game, id, args| {
                    let other = game.argument(args, 0, "BasePart")?;
                    let [own_group, other_group] = [id, other].map(|part| game.group_of(part));
                    let both_collide = game.get(id, "CanCollide") && game.get(other, "CanCollide");
                    reply(both_collide && game.world.groups().are_collidable(own_group, other_group))
                }),
            ),
            ("CanQuery", SHAPES_SOLID),
            (
                "CanSetNetworkOwnership",
                Method(|game, id, _| match ownership_refusal(game, id) {
                    Some(reason) => Ok(Reply::many([Datum::from(false), reason.into()])),
                    None => reply(true),
                }),
            ),
            ("CanTouch", Kept),
            ("CenterOfMass", Computed(|_, _| Vec3::ZERO.into(), None)),
            ("CollisionGroup", SHAPES_SOLID),
            ("Color", Checked(set_colour)),
            ("ExtentsCFrame", Computed(|game, id| game.part(id).frame.into(), None)),
            ("ExtentsSize", Computed(|game, id| game.part(id).size.into(), None)),
            (
                "GetClosestPointOnSurface",
                Method(|game, id, args| reply(game.solid_of(id).closest_point(args.get(0)?))),
            ),
            (
                "GetConnectedParts",
                Method(|game, id, args| match args.or(0, false)? {
                    true => reply(Datum::list(game.assembly(game.part(id).root))),
                    false => reply(Datum::list(game.neighbours(id).map(|(other, _)| other))),
                }),
            ),
            ("GetJoints", Method(|game, id, _| reply(Datum::list(game.part(id).joints.clone())))),
            ("GetMass", Method(|game, id, _| reply(game.mass(id)))),
            (
                "GetNetworkOwner",
                Method(|game, id, _| check_ownership(game, id).and(reply(game.link(id, "NetworkOwner")))),
            ),
            (
                "GetNetworkOwnershipAuto",
                Method(|game, id, _| {
                    check_ownership(game, id).and(reply(!game.get::<bool>(id, "NetworkOwnerIsSet")))
                }),
            ),
            ("GetRenderCFrame", Method(|game, id, _| reply(game.part(id).frame))),
            ("GetRootPart", Method(|game, id, _| reply(game.part(id).root))),
            ("GetTouchingParts", Method(touching_parts)),
            ("GetVelocityAtPosition", Method(|game, id, _| reply(velocity(game, id)))),
            ("IsGrounded", Method(|game, id, _| reply(game.is_grounded(id)))),
            (
                "MakeJoints",
                Method(|game, id, _| {
                    game.put_to_sleep(id);
                    done()
                }),
            ),
            ("Mass", Computed(|game, id| game.mass(id).into(), None)),
            ("Material", SHAPES_SOLID),
            (
                "Orientation",
                Computed(
                    |game, id| degrees(game, id, EulerRot::YXZ),
                    Some(|game, id, to| turn(game, id, &to, EulerRot::YXZ)),
                ),
            ),
            (
                "Position",
                Computed(
                    |game, id| game.position(id).into(),
                    Some(|game, id, position| {
                        game.place_alone(id, frame::new(typed(&position), game.part(id).frame.matrix3));
                        Ok(())
                    }),
                ),
            ),
            ("ReceiveAge", Kept),
            ("RotVelocity", Alias("AssemblyAngularVelocity")),
            (
                "Rotation",
                Computed(
                    |game, id| degrees(game, id, EulerRot::XYZ),
                    Some(|game, id, to| turn(game, id, &to, EulerRot::XYZ)),
                ),
            ),
            ("SetNetworkOwner", Method(|game, id, args| set_owner(game, id, args.get(0)?, true))),
            ("SetNetworkOwnershipAuto", Method(|game, id, _| set_owner(game, id, None, false))),
            (
                "Size",
                Computed(
                    |game, id| game.part(id).size.into(),
                    Some(|game, id, size| {
                        game.resize(id, typed(&size));
                        Ok(())
                    }),
                ),
            ),
            ("TouchEnded", Event),
            ("Touched", Event),
            ("Velocity", Computed(velocity, Some(SET_VELOCITY))),
        ],
    ),
    ("Part", &[("Shape", SHAPES_SOLID)]),
    ("Seat", SEAT),
    ("VehicleSeat", SEAT),
];

fn velocity(game: &Game, id: Id) -> Datum {
    game.part(game.part(id).root).velocity.into()
}

fn apply_impulse(game: &mut Game, id: Id, args: Args) -> Outcome {
    let (root, impulse) = (game.part(id).root, args.get::<Vec3>(0)?);
    if !game.is_grounded(root) {
        game.set_velocity(root, game.part(root).velocity + impulse / game.assembly_mass(root));
    }
    done()
}

fn centre_of_mass(game: &Game, id: Id) -> Datum {
    let parts = game.assembly(game.part(id).root);
    let moment: Vec3 = parts.iter().map(|&part| game.position(part) * game.mass(part)).sum();
    (moment / parts.iter().map(|&part| game.mass(part)).sum::<f32>()).into()
}

/// A part keeps its colour in bytes.
fn set_colour(game: &mut Game, id: Id, colour: Datum) -> Result<()> {
    let rounded = colour.to_variant().map(|bytes| Datum::from_variant(&bytes));
    if game.store(id, "Color", rounded) {
        game.changed(id, "BrickColor");
    }
    Ok(())
}

fn degrees(game: &Game, id: Id, order: EulerRot) -> Datum {
    frame::to_degrees(&game.part(id).frame, order).into()
}

fn turn(game: &mut Game, id: Id, degrees: &Datum, order: EulerRot) -> Result<()> {
    let turned: Frame = frame::with_degrees(&game.part(id).frame, typed(degrees), order);
    game.place_alone(id, turned);
    Ok(())
}

/// Only parts that collide, unless something is connected to this one's Touched.
fn touching_parts(game: &mut Game, id: Id, _: Args) -> Outcome {
    let is_heard = game.is_heard(id, "Touched");
    let filter = if is_heard { Filter::ALL } else { Filter::COLLIDING.characters(true) };
    let can_touch = game[id].in_workspace && (is_heard || game.get(id, "CanCollide"));
    let solid = game.solid_of(id);
    game.sync_area(&solid.bounds(), &|_, _| true);
    let shape = super::queries::shrunk(solid.shape, 0.0);
    let solids = game.world.overlap(&shape, solid.position, solid.rotation, filter);
    let parts = solids.into_iter().filter_map(|solid| game.scene.part_of(solid));
    reply(Datum::list(parts.filter(|&other| can_touch && other != id)))
}

fn ownership_refusal(game: &Game, id: Id) -> Option<&'static str> {
    if !game[id].in_workspace {
        Some("Can only call Network Ownership API on a part that is descendent of Workspace")
    } else {
        game.is_grounded(id).then_some(
            "Network Ownership API cannot be called on Anchored parts or parts welded to Anchored parts.",
        )
    }
}

fn check_ownership(game: &Game, id: Id) -> Result<()> {
    match ownership_refusal(game, id) {
        Some(reason) => fail!("{reason}"),
        None => Ok(()),
    }
}

fn set_owner(game: &mut Game, id: Id, owner: Option<Id>, is_set: bool) -> Outcome {
    check_ownership(game, id)?;
    for part in game.assembly(game.part(id).root) {
        game[part].put("NetworkOwner", owner.into());
        game[part].put("NetworkOwnerIsSet", is_set.into());
    }
    done()
}
