//! Random. A generator made without a seed takes one from the run's.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::rc::Rc;

use fastrand::Rng;
use glam::Vec3;
use mlua::{Table, Value};

use super::Kind;
use crate::data::{Datum, Shared};
use crate::fault::Result;
use crate::vm::{Args, Outcome, done, reply};

pub static RANDOM: Kind = Kind {
    name: "Random",
    methods: &[
        ("Clone", |_, args| wrap(this(args)?.borrow().clone())),
        ("NextInteger", |_, args| {
            let (a, b) = (args.get::<f64>(1)? as i64, args.get::<f64>(2)? as i64);
            reply(this(args)?.borrow_mut().i64(a.min(b)..=a.max(b)) as f64)
        }),
        ("NextNumber", |_, args| {
            let (min, max) = (args.or(1, 0.0)?, args.or(2, 1.0)?);
            reply(min + (max - min) * this(args)?.borrow_mut().f64())
        }),
        ("NextUnitVector", |_, args| {
            let rng = this(args)?;
            let mut rng = rng.borrow_mut();
            let (height, turn) = (rng.f32() * 2.0 - 1.0, rng.f32() * TAU);
            let ring = (1.0 - height * height).sqrt();
            reply(Vec3::new(ring * turn.cos(), height, ring * turn.sin()))
        }),
        ("Shuffle", |game, args| {
            let (rng, table) = (this(args)?, args.get::<Table>(1)?);
            game.meter.spend(table.raw_len());
            for last in (2..=table.raw_len()).rev() {
                let other = rng.borrow_mut().usize(1..=last);
                let (a, b): (Value, Value) = (table.raw_get(last)?, table.raw_get(other)?);
                table.raw_set(last, b)?;
                table.raw_set(other, a)?;
            }
            done()
        }),
    ],
    constructors: &[("new", |game, args| match args.get::<Option<f64>>(0)? {
        Some(seed) => wrap(Rng::with_seed(seed.floor() as i64 as u64)),
        None => wrap(game.rng.fork()),
    })],
    ..Kind::EMPTY
};

fn wrap(rng: Rng) -> Outcome {
    reply(Datum::Random(Shared(Rc::new(RefCell::new(rng)))))
}

fn this(args: Args) -> Result<Rc<RefCell<Rng>>> {
    match args.datum(0) {
        Datum::Random(rng) => Ok(rng.0),
        _ => Err(args.mismatch(0, "Random")),
    }
}
