//! Pivots, and models as a whole: their bounds, moves and scale.

use glam::Vec3;
use prowlkit_world::{Aabb, Filter, SolidId};

use super::Binding::{Checked, Computed, Method};
use super::{IGNORED, Members, typed};
use crate::data::{Datum, Frame, frame};
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Role;
use crate::vm::{Args, Outcome, Reply, done, reply};

pub static API: &[Members] = &[
    (
        "PVInstance",
        &[
            ("GetPivot", Method(|game, id, _| reply(game.pivot(id)))),
            ("PivotTo", Method(|game, id, args| carry(game, id, game.pivot(id), args.get(0)?))),
        ],
    ),
    (
        "Model",
        &[
            ("AddPersistentPlayer", IGNORED),
            (
                "BreakJoints",
                Method(|game, id, _| {
                    game.parts_within(id).into_iter().for_each(|part| game.break_joints(part));
                    done()
                }),
            ),
            (
                "GetBoundingBox",
                Method(|game, id, _| {
                    let (frame, size) = bounding_box(game, id);
                    Ok(Reply::many([Datum::from(frame), size.into()]))
                }),
            ),
            ("GetExtentsSize", Method(|game, id, _| reply(bounding_box(game, id).1))),
            ("GetModelCFrame", Method(|game, id, _| reply(bounding_box(game, id).0))),
            ("GetModelSize", Method(|game, id, _| reply(bounding_box(game, id).1))),
            ("GetPrimaryPartCFrame", Method(|game, id, _| reply(primary_frame(game, id, "Get")?))),
            ("GetScale", Method(|game, id, _| reply(game.get::<f32>(id, "Scale")))),
            ("MakeJoints", Method(make_joints)),
            ("Move", Method(move_to)),
            ("MoveTo", Method(move_to)),
            (
                "PrimaryPart",
                Computed(
                    |game, id| primary_part(game, id).into(),
                    Some(|game, id, part| {
                        if part.read::<Id>().is_some_and(|part| !game.is_part(part)) {
                            fail!("Unable to assign property PrimaryPart. BasePart expected");
                        }
                        game.store(id, "PrimaryPart", part);
                        Ok(())
                    }),
                ),
            ),
            ("RemovePersistentPlayer", IGNORED),
            ("ScaleTo", Method(scale_to)),
            (
                "SetPrimaryPartCFrame",
                Method(|game, id, args| carry(game, id, primary_frame(game, id, "Set")?, args.get(0)?)),
            ),
            (
                "TranslateBy",
                Method(|game, id, args| {
                    carry(game, id, Frame::IDENTITY, Frame::from_translation(args.get(0)?))
                }),
            ),
            (
                "WorldPivot",
                Computed(
                    |game, id| world_pivot(game, id).into(),
                    Some(|game, id, pivot| {
                        game[id].put("WorldPivotData", pivot);
                        game.changed(id, "WorldPivot");
                        Ok(())
                    }),
                ),
            ),
        ],
    ),
    (
        "Workspace",
        &[
            (
                "Gravity",
                Checked(|game, id, gravity| {
                    game.store(
                        id,
                        "Gravity",
                        Some(typed::<f32>(&gravity)).filter(|it| it.is_finite()).unwrap_or_default(),
                    );
                    game.refit_all();
                    Ok(())
                }),
            ),
            ("JoinToOutsiders", IGNORED),
            ("UnjoinFromOutsiders", IGNORED),
        ],
    ),
];

impl Game {
    pub fn pivot(&self, id: Id) -> Frame {
        match Some(id).filter(|&id| self.is_part(id)).or_else(|| primary_part(self, id)) {
            Some(part) => self.part(part).frame * self.get::<Frame>(part, "PivotOffset"),
            None if self[id].is_a("Camera") => self.get(id, "CFrame"),
            None => world_pivot(self, id),
        }
    }

    /// Applies `change` to all the parts and pivots in `id`.
    pub fn transform_model(&mut self, id: Id, change: Frame) {
        let mut roots = Vec::new();
        for inner in self.subtree(id) {
            if self[inner].role() == Role::Part {
                roots.push(self.part(inner).root);
            } else if let Some(pivot) = self[inner].stored("WorldPivotData").read::<Frame>() {
                self[inner].put("WorldPivotData", frame::orthonormal(&(change * pivot)).into());
            }
        }
        roots.sort_unstable();
        roots.dedup();
        for root in roots {
            self.place_root(root, change * self.part(root).frame);
        }
    }
}

fn primary_part(game: &Game, model: Id) -> Option<Id> {
    game.link(model, "PrimaryPart").filter(|&part| game.is_part(part) && game.is_within(part, model))
}

fn primary_frame(game: &Game, model: Id, verb: &str) -> Result<Frame> {
    match primary_part(game, model) {
        Some(part) => Ok(game.part(part).frame),
        None => fail!(
            "Model:{verb}PrimaryPartCFrame() failed because no PrimaryPart has been set, or the PrimaryPart no longer exists."
        ),
    }
}

/// The pivot that the model has been given; until then, the middle of its parts.
fn world_pivot(game: &Game, model: Id) -> Frame {
    let is_given = game[model].properties().iter().any(|property| property.0 == "WorldPivotData");
    let given = game[model].stored("WorldPivotData").read().filter(|_| is_given);
    given.unwrap_or_else(|| Frame::from_translation(bounds(game, model, &Frame::IDENTITY).centre()))
}

/// The box that holds a model's parts, in the space that `into` leads to.
fn bounds(game: &Game, model: Id, into: &Frame) -> Aabb {
    let bounds = game.bounds_in(into, game.parts_within(model).into_iter());
    if bounds.is_empty() { Aabb::new(Vec3::ZERO, Vec3::ZERO) } else { bounds }
}

fn bounding_box(game: &Game, model: Id) -> (Frame, Vec3) {
    let turned = Frame::from_mat3(game.pivot(model).matrix3);
    let bounds = bounds(game, model, &frame::inverse(&turned));
    (turned * Frame::from_translation(bounds.centre()), bounds.size())
}

/// Moves a model so that the frame `from` comes to be `to`.
fn carry(game: &mut Game, id: Id, from: Frame, to: Frame) -> Outcome {
    if game[id].is_a("Model") && primary_part(game, id).is_none() {
        // From now on the pivot turns with the model.
        let pivot = world_pivot(game, id);
        game[id].put("WorldPivotData", pivot.into());
    }
    let exact = Some(id).filter(|&id| game.is_part(id)).or_else(|| primary_part(game, id));
    let exact = exact.filter(|&part| game.part(part).frame == from);
    game.transform_model(id, frame::orthonormal(&to) * frame::inverse(&from));
    // The product rounds, and scripts compare what they read with what they set.
    if let Some(part) = exact.filter(|&part| game.part(part).frame.abs_diff_eq(to, 1e-2)) {
        game.scene.parts[part].frame = to;
    }
    done()
}

/// Moves a model to a point, or above whatever is in the way there.
fn move_to(game: &mut Game, model: Id, args: Args) -> Outcome {
    const MOST_LIFTS: usize = 100;
    let from =
        primary_part(game, model).map_or_else(|| game.pivot(model).translation, |part| game.position(part));
    let mut shift = args.get::<Vec3>(0)? - from;
    let own = bounds(game, model, &Frame::IDENTITY).grown(Vec3::splat(-0.01));
    game.sync_solids();
    let is_other =
        |solid: SolidId, _: &_| game.scene.part_of(solid).is_none_or(|part| !game.is_within(part, model));
    for _ in 0..MOST_LIFTS * usize::from(game[model].in_workspace) {
        let filter = Filter::COLLIDING.matching(&is_other);
        let blockers = game.world.overlap_box(own.centre() + shift, glam::Quat::IDENTITY, own.size(), filter);
        let tops = blockers
            .into_iter()
            .filter_map(|solid| game.world.solid(solid))
            .map(|solid| solid.bounds().max.y);
        let Some(top) = tops.reduce(f32::max) else { break };
        shift.y = top - own.min.y + 0.01;
    }
    carry(game, model, Frame::IDENTITY, Frame::from_translation(shift))
}

/// Old scripts call this on what they have just cloned. Surfaces join nothing here, so its parts are left at rest.
fn make_joints(game: &mut Game, model: Id, _: Args) -> Outcome {
    if let Some(humanoid) = game.humanoid_of(model) {
        game.join_rig(humanoid);
    }
    game.parts_within(model).into_iter().for_each(|part| game.put_to_sleep(part));
    done()
}

fn scale_to(game: &mut Game, model: Id, args: Args) -> Outcome {
    let scale: f32 = args.get(0)?;
    if !(scale > 0.0 && scale.is_finite()) {
        fail!("Model:ScaleTo() needs a scale above zero, got {scale}");
    }
    let (factor, centre) = (scale / game.get::<f32>(model, "Scale"), game.pivot(model).translation);
    game[model].put("Scale", scale.into());
    for id in game.subtree(model) {
        let frames: &[&'static str] = match game[id].role() {
            Role::Part => {
                let part = &mut game.scene.parts[id];
                part.frame.translation = centre + (part.frame.translation - centre) * factor;
                game.resize(id, game.part(id).size * factor);
                &["PivotOffset"]
            }
            Role::Humanoid => {
                game.store(id, "HipHeight", game.get::<f32>(id, "HipHeight") * factor);
                &[]
            }
            Role::Attachment => &["CFrame"],
            Role::Joint if game[id].is_a("JointInstance") => &["C0", "C1"],
            _ => &[],
        };
        for name in frames {
            let old: Frame = game.get(id, name);
            game.store(id, name, frame::new(old.translation * factor, old.matrix3));
        }
    }
    done()
}
