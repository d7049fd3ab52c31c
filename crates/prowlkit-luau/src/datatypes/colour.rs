//! Color3 and BrickColor.

use std::sync::LazyLock;

use glam::Vec3;
use prowlkit_world::Name;
use rbx_dom_weak::types::BrickColor;

use super::Kind;
use super::plain::lerp;
use crate::data::{Datum, Record};
use crate::fault::fail;
use crate::game::Game;
use crate::vm::{Args, Outcome, Reply, reply};

pub static COLOR3: Kind = Kind {
    name: "Color3",
    fields: &["R", "G", "B"],
    methods: &[
        ("Lerp", lerp),
        ("ToHSV", to_hsv),
        ("ToHex", |_, args| {
            let bytes =
                channels(&args.record(0, &COLOR3)?).to_array().map(|share| (share * 255.0).round() as u8);
            reply(bytes.map(|byte| format!("{byte:02x}")).concat())
        }),
    ],
    constructors: &[
        ("new", |_, args| reply(color3(args.numbers(0)))),
        ("fromHSV", |_, args| {
            let [hue, saturation, value] = args.numbers(0);
            reply(color3([5.0, 3.0, 1.0].map(|offset: f32| {
                let sector = (offset + hue * 6.0).rem_euclid(6.0);
                value - value * saturation * sector.min(4.0 - sector).clamp(0.0, 1.0)
            })))
        }),
        ("fromHex", from_hex),
        ("fromRGB", |_, args| reply(color3(args.numbers(0).map(|byte| byte / 255.0)))),
        ("toHSV", to_hsv),
    ],
    ..Kind::EMPTY
};

pub static BRICK_COLOR: Kind = Kind {
    name: "BrickColor",
    fields: &["Number", "Name", "Color"],
    get: |value, key| {
        value.read::<Record>()?.field("Color")?.read::<Record>()?.field(&key.to_uppercase()).cloned()
    },
    constructors: &[
        ("new", new_brick),
        ("Black", |_, _| reply(brick(BrickColor::Black))),
        ("Blue", |_, _| reply(brick(BrickColor::BrightBlue))),
        ("DarkGray", |_, _| reply(brick(BrickColor::DarkStoneGrey))),
        ("Gray", |_, _| reply(brick(BrickColor::MediumStoneGrey))),
        ("Green", |_, _| reply(brick(BrickColor::DarkGreen))),
        ("New", new_brick),
        ("Random", random_brick),
        ("Red", |_, _| reply(brick(BrickColor::BrightRed))),
        ("White", |_, _| reply(brick(BrickColor::White))),
        ("Yellow", |_, _| reply(brick(BrickColor::BrightYellow))),
        ("random", random_brick),
    ],
    ..Kind::EMPTY
};

static BRICK_COLORS: LazyLock<Vec<BrickColor>> =
    LazyLock::new(|| (0..=1032).filter_map(BrickColor::from_number).collect());

pub fn color3(channels: [f32; 3]) -> Record {
    Record::of_numbers(&COLOR3, channels)
}

pub fn channels(colour: &Record) -> Vec3 {
    Vec3::from(["R", "G", "B"].map(|channel| colour.get(channel)))
}

fn brick_channels(colour: BrickColor) -> Vec3 {
    let bytes = colour.to_color3uint8();
    Vec3::from([bytes.r, bytes.g, bytes.b].map(f32::from)) / 255.0
}

pub fn brick(colour: BrickColor) -> Record {
    let shade = color3(brick_channels(colour).to_array());
    Record::new(&BRICK_COLOR, [(colour as usize).into(), colour.to_string().into(), shade.into()])
}

/// The BrickColor that looks most like the given channels.
pub fn nearest_brick(channels: Vec3) -> Record {
    let distance = |colour: &BrickColor| (brick_channels(*colour) - channels).abs().element_sum();
    let nearest = BRICK_COLORS.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    brick(nearest.unwrap_or(BrickColor::MediumStoneGrey))
}

fn new_brick(_: &mut Game, args: Args) -> Outcome {
    let known = match args.datum(0) {
        Datum::Number(_) if args.len() >= 3 => return reply(nearest_brick(args.numbers(0).into())),
        Datum::Number(number) => BrickColor::from_number(number as u16),
        Datum::Text(name) => BrickColor::from_name(&name),
        _ => return reply(nearest_brick(channels(&args.record(0, &COLOR3)?))),
    };
    reply(brick(known.unwrap_or(BrickColor::MediumStoneGrey)))
}

fn random_brick(game: &mut Game, _: Args) -> Outcome {
    reply(game.rng.choice(BRICK_COLORS.iter()).copied().map(brick))
}

fn to_hsv(_: &mut Game, args: Args) -> Outcome {
    let colour = channels(&args.record(0, &COLOR3)?);
    let (value, strongest) = (colour.max_element(), colour.max_position());
    let spread = value - colour.min_element();
    if spread <= 0.0 {
        return Ok(Reply::many([0.0, 0.0, value]));
    }
    let sector =
        2.0 * strongest as f32 + (colour[(strongest + 1) % 3] - colour[(strongest + 2) % 3]) / spread;
    Ok(Reply::many([(sector / 6.0).rem_euclid(1.0), spread / value, value]))
}

fn from_hex(_: &mut Game, args: Args) -> Outcome {
    let text: Name = args.get(0)?;
    let digits: Option<Vec<u32>> =
        text.trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
    let bytes = match digits.as_deref() {
        Some(&[r, g, b]) => [r * 17, g * 17, b * 17],
        Some(&[r, rr, g, gg, b, bb]) => [r * 16 + rr, g * 16 + gg, b * 16 + bb],
        _ => fail!("Unable to convert characters to hex value"),
    };
    reply(color3(bytes.map(|byte| byte as f32 / 255.0)))
}
