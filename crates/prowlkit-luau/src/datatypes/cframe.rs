//! CFrame's members and constructors.

use glam::{EulerRot, Mat3, Quat, Vec3};

use super::Kind;
use crate::data::{Datum, Frame, FromDatum, frame};
use crate::fault::{Result, fail};
use crate::vm::{Args, Outcome, Reply, reply};

pub static CFRAME: Kind = Kind {
    name: "CFrame",
    get,
    methods: &[
        ("AngleBetween", |_, args| {
            reply(frame::rotation(&args.get(0)?).angle_between(frame::rotation(&args.get(1)?)))
        }),
        ("Components", |_, args| Ok(Reply::many(frame::components(&args.get(0)?)))),
        ("FuzzyEq", |_, args| reply(args.get::<Frame>(0)?.abs_diff_eq(args.get(1)?, args.or(2, 1e-5)?))),
        ("GetComponents", |_, args| Ok(Reply::many(frame::components(&args.get(0)?)))),
        ("Inverse", |_, args| reply(frame::inverse(&args.get(0)?))),
        ("Lerp", |_, args| reply(frame::lerp(&args.get(0)?, &args.get(1)?, args.get(2)?))),
        ("Orthonormalize", |_, args| reply(frame::orthonormal(&args.get(0)?))),
        ("PointToObjectSpace", |_, args| each(args, |by, point| frame::inverse(by).transform_point3(point))),
        ("PointToWorldSpace", |_, args| each(args, Frame::transform_point3)),
        ("ToAxisAngle", |_, args| {
            let rotation = frame::rotation(&args.get(0)?);
            let (axis, angle) = if rotation.w < 0.0 { -rotation } else { rotation }.to_axis_angle();
            Ok(Reply::many([Datum::from(axis), angle.into()]))
        }),
        ("ToEulerAngles", |_, args| to_angles(args, order(args, 1)?)),
        ("ToEulerAnglesXYZ", |_, args| to_angles(args, EulerRot::XYZ)),
        ("ToEulerAnglesYXZ", |_, args| to_angles(args, EulerRot::YXZ)),
        ("ToObjectSpace", |_, args| each(args, |by, other: Frame| frame::inverse(by) * other)),
        ("ToOrientation", |_, args| to_angles(args, EulerRot::YXZ)),
        ("ToWorldSpace", |_, args| each(args, |by, other: Frame| *by * other)),
        ("VectorToObjectSpace", |_, args| each(args, |by, vector: Vec3| by.matrix3.transpose() * vector)),
        ("VectorToWorldSpace", |_, args| each(args, Frame::transform_vector3)),
    ],
    constructors: &[
        ("new", |_, args| reply(new(args)?)),
        ("Angles", |_, args| from_angles(args, EulerRot::XYZ)),
        ("fromAxisAngle", |_, args| {
            let axis = args.get::<Vec3>(0)?.normalize_or(Vec3::X);
            reply(Frame::from_axis_angle(axis, args.get(1)?))
        }),
        ("fromEulerAngles", |_, args| from_angles(args, order(args, 3)?)),
        ("fromEulerAnglesXYZ", |_, args| from_angles(args, EulerRot::XYZ)),
        ("fromEulerAnglesYXZ", |_, args| from_angles(args, EulerRot::YXZ)),
        ("fromMatrix", |_, args| {
            let (right, up): (Vec3, Vec3) = (args.get(1)?, args.get(2)?);
            let back = args.or(3, right.cross(up).normalize_or_zero())?;
            reply(frame::new(args.get(0)?, Mat3::from_cols(right, up, back)))
        }),
        ("fromOrientation", |_, args| from_angles(args, EulerRot::YXZ)),
        ("fromRotationBetweenVectors", |_, args| {
            let unit = |i| args.get::<Vec3>(i).map(|vector| vector.normalize_or(Vec3::X));
            reply(Frame::from_quat(Quat::from_rotation_arc(unit(0)?, unit(1)?)))
        }),
        ("lookAlong", |_, args| {
            reply(frame::new(args.get(0)?, frame::facing(args.get(1)?, args.or(2, Vec3::Y)?)))
        }),
        ("lookAt", |_, args| reply(look_at(args)?)),
    ],
    constants: || vec![("identity", Frame::IDENTITY.into())],
    ..Kind::EMPTY
};

fn get(value: &Datum, key: &str) -> Option<Datum> {
    let frame: Frame = value.read()?;
    Some(match key {
        "Position" | "p" => frame.translation.into(),
        "X" => frame.translation.x.into(),
        "Y" => frame.translation.y.into(),
        "Z" => frame.translation.z.into(),
        "LookVector" => frame::look(&frame).into(),
        "RightVector" | "XVector" => frame.matrix3.x_axis.into(),
        "UpVector" | "YVector" => frame.matrix3.y_axis.into(),
        "ZVector" => frame.matrix3.z_axis.into(),
        "Rotation" => Frame::from_mat3(frame.matrix3).into(),
        _ => return None,
    })
}

fn new(args: Args) -> Result<Frame> {
    let position = || Vec3::from(args.numbers(0));
    Ok(match args.len() {
        0 => Frame::IDENTITY,
        1 => Frame::from_translation(args.get(0)?),
        2 => look_at(args)?,
        3 => Frame::from_translation(Vec3::new(args.or(0, 0.0)?, args.or(1, 0.0)?, args.or(2, 0.0)?)),
        7 => Frame::from_rotation_translation(Quat::from_array(args.numbers(3)).normalize(), position()),
        12 => frame::new(position(), Mat3::from_cols_array(&args.numbers(3)).transpose()),
        count => fail!("Invalid number of arguments: {count}"),
    })
}

fn look_at(args: Args) -> Result<Frame> {
    let (eye, target): (Vec3, Vec3) = (args.get(0)?, args.get(1)?);
    Ok(frame::new(eye, frame::facing(target - eye, args.or(2, Vec3::Y)?)))
}

fn order(args: Args, index: usize) -> Result<EulerRot> {
    Ok(match args.item_or(index, "RotationOrder", "XYZ")?.name {
        "XZY" => EulerRot::XZY,
        "YZX" => EulerRot::YZX,
        "YXZ" => EulerRot::YXZ,
        "ZXY" => EulerRot::ZXY,
        "ZYX" => EulerRot::ZYX,
        _ => EulerRot::XYZ,
    })
}

fn from_angles(args: Args, order: EulerRot) -> Outcome {
    let angles = Vec3::new(args.get(0)?, args.get(1)?, args.get(2)?);
    reply(Frame::from_mat3(frame::from_angles(angles, order)))
}

fn to_angles(args: Args, order: EulerRot) -> Outcome {
    Ok(Reply::many(frame::to_angles(&args.get(0)?, order).to_array()))
}

/// Transforms every argument after the frame itself.
fn each<T: FromDatum + Into<Datum>>(args: Args, transform: fn(&Frame, T) -> T) -> Outcome {
    let by = args.get(0)?;
    let results = (1..args.len().max(2)).map(|i| Ok(transform(&by, args.get(i)?).into()));
    Ok(Reply::Many(results.collect::<Result<_>>()?))
}
