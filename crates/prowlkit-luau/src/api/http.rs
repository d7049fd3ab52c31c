//! HttpService, without the network.

use prowlkit_world::Name;
use serde_json::Value as Json;

use super::Binding::Method;
use super::{Binding, Members};
use crate::data::Datum;
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::vm::reply;

/// As deep as serde_json reads.
const DEEPEST: usize = 128;

const REFUSED: Binding =
    Method(|_, _, _| Err("Http requests are not enabled: scripts reach no network in Prowlkit".into()));

pub static API: &[Members] = &[(
    "HttpService",
    &[
        (
            "GenerateGUID",
            Method(|game, _, args| {
                let id = [8, 4, 4, 4, 12]
                    .map(|length| String::from_iter((0..length).map(|_| game.rng.digit(16))))
                    .join("-");
                reply(if args.or(0, true)? { format!("{{{id}}}") } else { id }.to_uppercase())
            }),
        ),
        ("GetAsync", REFUSED),
        (
            "JSONDecode",
            Method(|game, _, args| {
                let text: Name = args.get(0)?;
                game.spend_or_stop(text.len())?;
                reply(decode(serde_json::from_str(&text).or(Err("Can't parse JSON"))?))
            }),
        ),
        ("JSONEncode", Method(|game, _, args| reply(encode(game, &args.datum(0), 0)?.to_string()))),
        ("PostAsync", REFUSED),
        ("RequestAsync", REFUSED),
    ],
)];

fn decode(json: Json) -> Datum {
    match json {
        Json::Null => Datum::Nil,
        Json::Bool(value) => value.into(),
        Json::Number(number) => number.as_f64().into(),
        Json::String(text) => text.into(),
        Json::Array(values) => Datum::list(values.into_iter().map(decode)),
        Json::Object(entries) => {
            Datum::Map(entries.into_iter().map(|(key, value)| (key.into(), decode(value))).collect())
        }
    }
}

fn encode(game: &Game, value: &Datum, depth: usize) -> Result<Json> {
    game.spend_or_stop(value.weight())?;
    Ok(match value {
        _ if depth > DEEPEST => fail!("tables cannot be cyclic"),
        Datum::Bool(value) => (*value).into(),
        Datum::Number(number) if *number == *number as i64 as f64 => (*number as i64).into(),
        Datum::Number(number) => (*number).into(),
        Datum::Text(text) => text.as_str().into(),
        other => match other.entries().zip(other.elements()) {
            None => Json::Null,
            Some((entries, elements)) if entries.is_empty() => {
                elements.map(|it| encode(game, &it, depth + 1)).collect::<Result<_>>()?
            }
            Some((entries, _)) => entries
                .into_iter()
                .map(|(key, it)| Ok((key.to_string(), encode(game, &it, depth + 1)?)))
                .collect::<Result<_>>()?,
        },
    })
}
