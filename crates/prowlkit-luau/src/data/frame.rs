//! The arithmetic of CFrames: rigid transforms whose columns are right, up and back.

use glam::{Affine3, EulerRot, Mat3, Quat, Vec3};

pub type Frame = Affine3;

pub fn new(position: Vec3, rotation: Mat3) -> Frame {
    Frame { matrix3: rotation, translation: position }
}

pub fn inverse(frame: &Frame) -> Frame {
    let rotation = frame.matrix3.transpose();
    new(rotation * -frame.translation, rotation)
}

pub fn look(frame: &Frame) -> Vec3 {
    Vec3::ZERO - frame.matrix3.z_axis
}

/// The rotation that faces along `direction`. No direction gives no rotation.
pub fn facing(direction: Vec3, up: Vec3) -> Mat3 {
    let Some(back) = (-direction).try_normalize() else { return Mat3::IDENTITY };
    let right = up.cross(back).try_normalize().unwrap_or_else(|| {
        if back.x.abs() < 0.5 { Vec3::X.reject_from(back).normalize() } else { back.any_orthonormal_vector() }
    });
    Mat3::from_cols(right, back.cross(right), back)
}

/// The nearest true rotation; scripts can build any matrix.
pub fn rotation(frame: &Frame) -> Quat {
    let rotation = Quat::from_mat3(&frame.matrix3).normalize();
    if rotation.is_finite() { rotation } else { Quat::IDENTITY }
}

/// Removes the scale and shear that repeated products gather.
pub fn orthonormal(frame: &Frame) -> Frame {
    let squared = frame.matrix3 * frame.matrix3.transpose();
    if squared.abs_diff_eq(Mat3::IDENTITY, 1e-5) {
        return *frame;
    }
    new(frame.translation, facing(look(frame), frame.matrix3.y_axis))
}

pub fn lerp(from: &Frame, to: &Frame, share: f32) -> Frame {
    if share == 1.0 {
        return *to;
    }
    let turned = rotation(from).slerp(rotation(to), share);
    Frame::from_rotation_translation(turned, from.translation.lerp(to.translation, share))
}

/// The position, then the rotation row by row.
pub fn components(frame: &Frame) -> [f32; 12] {
    let [x, y, z] = frame.translation.to_array();
    let [a, b, c, d, e, f, g, h, i] = frame.matrix3.transpose().to_cols_array();
    [x, y, z, a, b, c, d, e, f, g, h, i]
}

/// Which of the X, Y and Z angles come first, second and third in `order`.
fn axes(order: EulerRot) -> [usize; 3] {
    match order {
        EulerRot::XZY => [0, 2, 1],
        EulerRot::YZX => [1, 2, 0],
        EulerRot::YXZ => [1, 0, 2],
        EulerRot::ZXY => [2, 0, 1],
        EulerRot::ZYX => [2, 1, 0],
        _ => [0, 1, 2],
    }
}

/// The rotation by `angles`, in radians about X, Y and Z.
pub fn from_angles(angles: Vec3, order: EulerRot) -> Mat3 {
    let [a, b, c] = axes(order).map(|axis| angles[axis]);
    Mat3::from_euler(order, a, b, c)
}

/// Radians about X, Y and Z.
pub fn to_angles(frame: &Frame, order: EulerRot) -> Vec3 {
    let mut angles = Vec3::ZERO;
    for (axis, angle) in axes(order).into_iter().zip(<[f32; 3]>::from(rotation(frame).to_euler(order))) {
        angles[axis] = angle + 0.0;
    }
    angles
}

/// Degrees, rounded to thousandths as the Orientation and Rotation properties are.
pub fn to_degrees(frame: &Frame, order: EulerRot) -> Vec3 {
    to_angles(frame, order).map(|angle| (angle.to_degrees() * 1000.0).round() / 1000.0 + 0.0)
}

/// `frame` where it stands, turned to the given degrees.
pub fn with_degrees(frame: &Frame, degrees: Vec3, order: EulerRot) -> Frame {
    new(frame.translation, from_angles(degrees.map(f32::to_radians), order))
}
