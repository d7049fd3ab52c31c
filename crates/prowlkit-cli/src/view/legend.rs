//! What each colour means, in the page and in the map alike.

use prowlkit::nav::Action;
use serde::Serialize;

/// Red, green, blue and opacity.
pub type Color = [u8; 4];

pub const fn opaque(hex: u32) -> Color {
    (hex << 8 | 0xff).to_be_bytes()
}

pub const START: Color = opaque(0x2ecc71);
pub const GOAL: Color = opaque(0x7b61ff);
pub const FAULT: Color = opaque(0xff4757);
pub const WARNING: Color = opaque(0xffb020);
pub const REGION: Color = opaque(0xc792ea);

/// A row of a legend.
#[derive(Clone, PartialEq, Serialize)]
pub struct Swatch {
    pub label: String,
    pub color: Color,
}

impl Swatch {
    pub fn new(label: impl Into<String>, hex: u32) -> Self {
        Self { label: label.into(), color: opaque(hex) }
    }

    /// Floor whose cost was set under the name `key`, if it was.
    pub fn of_floor(cost: Option<(&str, f32)>) -> Self {
        let Some((key, cost)) = cost.filter(|&(_, cost)| cost != 1.0) else {
            return Self::new("Walkable", 0x35b6f2);
        };
        let hex = match cost {
            f32::INFINITY => return Self::new(format!("{key}: forbidden"), 0xb0173a),
            ..1.0 => 0x3ddc84,
            ..3.0 => 0xd8e04a,
            ..6.0 => 0xffc233,
            ..20.0 => 0xff8c2e,
            _ => 0xf2572b,
        };
        Self::new(format!("{key}: cost {cost}"), hex)
    }

    pub fn of_unreachable_floor() -> Self {
        Self::new("Cannot be reached", 0xf0709b)
    }

    pub fn of_action(action: Action) -> Self {
        match action {
            Action::Walk => Self::new("Walk", 0xffffff),
            Action::Jump => Self::new("Jump", 0xffc93c),
            Action::Drop => Self::new("Drop", 0xff8a4c),
            Action::Climb => Self::new("Climb", 0x7ee081),
            Action::Custom => Self::new("Link", 0xe07bff),
        }
    }
}

/// The swatches in use, in order of first use.
#[derive(Default, Serialize)]
pub struct Legend(pub Vec<Swatch>);

impl Legend {
    pub fn index_of(&mut self, swatch: Swatch) -> usize {
        self.0.iter().position(|known| *known == swatch).unwrap_or_else(|| {
            self.0.push(swatch);
            self.0.len() - 1
        })
    }
}
