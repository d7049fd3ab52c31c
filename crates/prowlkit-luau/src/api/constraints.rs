//! Attachments, joints and movers.

use glam::{EulerRot, Mat3, Vec3};

use super::Binding::{Checked, Computed, Initially, Kept, Method, Unsettable, Watched};
use super::{Binding, Members, typed};
use crate::data::{Datum, Frame, frame};
use crate::fault::Result;
use crate::game::Game;
use crate::tree::Id;
use crate::tree::class::Role;
use crate::vm::done;

const JOINS: Binding = Watched(|game, id| {
    if game[id].role() == Role::Joint {
        game.refresh_joint(id);
    }
});

const IS_ACTIVE: Binding = Computed(|game, id| game.is_joint_active(id).into(), None);

/// Binds a property that is one aspect of an attachment's frame, in the world's space or in its part's.
macro_rules! aspect {
    ($in_world:literal, $read:expr, $write:expr) => {
        Computed(
            |game, id| $read(&frame_of(game, id, $in_world)).into(),
            Some(|game, id, value| {
                set_frame(game, id, $in_world, $write(&frame_of(game, id, $in_world), typed(&value)))
            }),
        )
    };
}

pub static API: &[Members] = &[
    (
        "Attachment",
        &[
            ("Axis", aspect!(false, axis, with_axis)),
            ("CFrame", Checked(|game, id, frame| set_frame(game, id, false, typed(&frame)))),
            ("Orientation", aspect!(false, orientation, with_orientation)),
            ("Position", aspect!(false, position, with_position)),
            ("SecondaryAxis", aspect!(false, secondary_axis, with_secondary_axis)),
            ("WorldAxis", aspect!(true, axis, with_axis)),
            ("WorldCFrame", aspect!(true, Frame::clone, |_, frame| frame)),
            ("WorldOrientation", aspect!(true, orientation, with_orientation)),
            ("WorldPosition", aspect!(true, position, with_position)),
            ("WorldSecondaryAxis", aspect!(true, secondary_axis, with_secondary_axis)),
        ],
    ),
    (
        "JointInstance",
        &[
            ("Active", IS_ACTIVE),
            ("C0", Watched(Game::bend)),
            ("C1", Watched(Game::bend)),
            ("Enabled", JOINS),
            ("Part0", JOINS),
            ("Part1", JOINS),
        ],
    ),
    (
        "Motor",
        &[
            (
                "CurrentAngle",
                Watched(|game, id| {
                    game.bend(id);
                    game.start_motor(id);
                }),
            ),
            ("DesiredAngle", Watched(Game::start_motor)),
            ("MaxVelocity", Watched(Game::start_motor)),
            (
                "SetDesiredAngle",
                Method(|game, id, args| game.assign(id, "DesiredAngle", args.datum(0)).and(done())),
            ),
        ],
    ),
    ("HingeConstraint", &[("AngularVelocity", Unsettable), ("TargetAngle", Unsettable)]),
    ("SlidingBallConstraint", &[("TargetPosition", Unsettable), ("Velocity", Unsettable)]),
    ("LineForce", &[("Magnitude", Unsettable)]),
    ("Torque", &[("Torque", Unsettable)]),
    (
        "WeldConstraint",
        &[
            ("Active", IS_ACTIVE),
            ("Enabled", Initially(|| true.into())),
            ("Enabled", JOINS),
            ("Part0", JOINS),
            ("Part1", JOINS),
        ],
    ),
    (
        "Constraint",
        &[
            ("Active", Computed(|game, id| (game[id].in_workspace && game.get(id, "Enabled")).into(), None)),
            ("Attachment0", JOINS),
            ("Attachment1", JOINS),
            ("Enabled", JOINS),
        ],
    ),
    (
        "AlignPosition",
        &[
            ("MaxForce", Kept),
            ("MaxVelocity", Kept),
            ("Mode", Kept),
            ("Position", Kept),
            ("Responsiveness", Kept),
            ("RigidityEnabled", Kept),
        ],
    ),
    (
        "AlignOrientation",
        &[
            ("CFrame", Kept),
            ("MaxAngularVelocity", Kept),
            ("Mode", Kept),
            ("Responsiveness", Kept),
            ("RigidityEnabled", Kept),
        ],
    ),
    (
        "LinearVelocity",
        &[
            ("LineVelocity", Kept),
            ("MaxForce", Kept),
            ("PlaneVelocity", Kept),
            ("RelativeTo", Kept),
            ("VectorVelocity", Kept),
        ],
    ),
    ("AngularVelocity", &[("AngularVelocity", Kept), ("RelativeTo", Kept)]),
    ("VectorForce", &[("Force", Kept), ("RelativeTo", Kept)]),
    ("BodyPosition", &[("D", Kept), ("MaxForce", Kept), ("P", Kept), ("Position", Kept)]),
    ("BodyVelocity", &[("MaxForce", Kept), ("Velocity", Kept)]),
    ("BodyGyro", &[("CFrame", Kept), ("D", Kept), ("P", Kept)]),
    ("BodyAngularVelocity", &[("AngularVelocity", Kept)]),
    ("BodyForce", &[("Force", Kept)]),
    ("BodyThrust", &[("Force", Kept)]),
];

fn frame_of(game: &Game, attachment: Id, in_world: bool) -> Frame {
    if in_world { game.attachment_frame(attachment) } else { game.get(attachment, "CFrame") }
}

fn set_frame(game: &mut Game, attachment: Id, in_world: bool, frame: Frame) -> Result<()> {
    let local = if in_world { frame::inverse(&game.attachment_base(attachment)) * frame } else { frame };
    if game.store(attachment, "CFrame", Datum::from(local)) {
        game.changed(attachment, "Position");
        game.scene.links_are_stale = true;
        if let Some(part) =
            game[attachment].parent.filter(|&it| game.is_part(it) && !game.part(it).joints.is_empty())
        {
            game.regroup_around(part);
        }
    }
    Ok(())
}

fn position(frame: &Frame) -> Vec3 {
    frame.translation
}

fn with_position(frame: &Frame, position: Vec3) -> Frame {
    frame::new(position, frame.matrix3)
}

fn orientation(frame: &Frame) -> Vec3 {
    frame::to_degrees(frame, EulerRot::YXZ)
}

fn with_orientation(frame: &Frame, degrees: Vec3) -> Frame {
    frame::with_degrees(frame, degrees, EulerRot::YXZ)
}

fn axis(frame: &Frame) -> Vec3 {
    frame.matrix3.x_axis
}

fn secondary_axis(frame: &Frame) -> Vec3 {
    frame.matrix3.y_axis
}

fn with_axis(frame: &Frame, axis: Vec3) -> Frame {
    with_axes(frame, axis, secondary_axis(frame))
}

fn with_secondary_axis(frame: &Frame, secondary: Vec3) -> Frame {
    with_axes(frame, axis(frame), secondary)
}

fn with_axes(frame: &Frame, primary: Vec3, secondary: Vec3) -> Frame {
    let right = primary.normalize_or(Vec3::X);
    let up = secondary.reject_from_normalized(right).normalize_or(right.any_orthonormal_vector());
    frame::new(frame.translation, Mat3::from_cols(right, up, right.cross(up)))
}
