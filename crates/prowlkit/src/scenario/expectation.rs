//! `[[expect]]`: what must happen, must not happen, or must be so in the end.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::milestones::Milestone;
use super::mistake::{Located, Mistake};
use super::names::{Names, known};
use super::values::{Place, Positive, Words};
use crate::sim::AgentKind;
use crate::world::{Name, Vec3};

/// How near counts as being at a place, in studs.
const NEAR: f32 = 4.0;

/// One thing that must hold. Give exactly one of the keys from `enters` on.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ExpectSpec {
    /// What `after` and `wait_for` call the moment at which it comes true.
    pub name: Option<Located<Name>>,
    /// NPCs, players, kinds or squads. Default: every NPC.
    who: Option<Located<Words<Name>>>,
    /// For how many of them it must hold. Default: all.
    at_least: Option<Located<NonZeroUsize>>,
    /// The event or expectation from which it is watched. Default: the start.
    after: Option<Located<Name>>,
    /// For how many seconds it is watched. Default: to the end.
    within: Option<Positive>,
    /// How near counts as being at a place. Default: 4 studs, 1.12 m.
    distance: Option<Positive>,

    /// A state that they enter, or several in that order.
    enters: Option<Located<Words<Name>>>,
    /// States that they do not enter.
    never_enters: Option<Located<Words<Name>>>,
    /// States, in one of which they end.
    ends_in: Option<Located<Words<Name>>>,
    /// A place that they come to.
    reaches: Option<Located<Place>>,
    /// A place that they do not come to.
    never_reaches: Option<Located<Place>>,
    /// The place at which they end.
    ends_at: Option<Located<Place>>,
    /// An NPC or player near whom they end.
    ends_near: Option<Located<Words<Name>>>,
    /// An event that their brain emits, or several in that order.
    emits: Option<Located<Words<Name>>>,
    /// Events that their brain does not emit.
    never_emits: Option<Located<Words<Name>>>,
    /// A door that they open.
    opens: Option<Located<Name>>,
    /// Something that befalls them, or several things in that order.
    becomes: Option<Words<Fate>>,
    /// Things that do not befall them.
    never: Option<Words<Fate>>,
}

/// Something that can befall an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// It finished a move.
    Arrived,
    /// It found no way to its target.
    Lost,
    /// It gave up on a move for lack of progress.
    Stuck,
    /// It left the world, or dropped by more than its height without planning to.
    Fallen,
    /// It lost health.
    Hurt,
    /// It died.
    Dead,
}

/// Something that can be seen of one actor.
#[derive(Clone, Debug)]
pub enum Sign {
    State(Name),
    At(Vec3, Place),
    Near(Vec<usize>, Name),
    Emits(Name),
    Opens(Name),
    Fate(Fate),
}

impl Sign {
    /// The verb that leads to it, for one actor and for many.
    pub fn verb(&self, mode: Mode) -> (&'static str, &'static str) {
        match (self, mode) {
            (Self::State(_), Mode::AtEnd) => ("ends in", "end in"),
            (Self::State(_), _) => ("enters", "enter"),
            (Self::At(..), Mode::AtEnd) => ("ends at", "end at"),
            (Self::At(..), _) => ("reaches", "reach"),
            (Self::Near(..), _) => ("ends near", "end near"),
            (Self::Emits(_), _) => ("emits", "emit"),
            (Self::Opens(_), _) => ("opens", "open"),
            (Self::Fate(_), _) => ("is", "are"),
        }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::State(name) | Self::Near(_, name) | Self::Emits(name) | Self::Opens(name) => {
                name.fmt(formatter)
            }
            Self::At(_, place) => place.fmt(formatter),
            Self::Fate(fate) => formatter.write_str(&format!("{fate:?}").to_lowercase()),
        }
    }
}

/// How an expectation's signs are judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// All are seen, in order.
    InOrder,
    /// None is seen.
    Never,
    /// One is seen when the watch ends.
    AtEnd,
}

/// An expectation with its names resolved.
pub struct Expectation {
    /// The expectation in words.
    pub description: String,
    pub milestone: Option<Milestone>,
    /// `None` is every NPC, those added after loading too.
    pub who: Option<Vec<usize>>,
    pub at_least: Option<usize>,
    pub after: Option<Milestone>,
    pub within: Option<f64>,
    pub distance: f32,
    pub mode: Mode,
    pub signs: Vec<Sign>,
    /// The table, for blame.
    pub origin: Located<()>,
}

/// A mode, and the signs that it judges.
type Claim = (Mode, Vec<Sign>);

impl Located<ExpectSpec> {
    pub(super) fn expectation(&self, names: &Names) -> Result<Expectation, Mistake> {
        let who = self.who.as_ref().map(|who| names.cast.groups_of(who)).transpose()?;
        if let (Some(who), Some(least)) = (&who, &self.at_least)
            && least.get() > who.len()
        {
            return Err(Mistake::at(least, format!("`who` names only {}", who.len())));
        }
        let Ok([(mode, signs)]) = <[Claim; 1]>::try_from(self.claims(who.as_deref(), names)?) else {
            return Err(Mistake::at(self, "an expectation needs exactly one thing to expect").help(
                "the choices are `enters`, `never_enters`, `ends_in`, `reaches`, `never_reaches`, `ends_at`, \
                 `ends_near`, `emits`, `never_emits`, `opens`, `becomes` and `never`",
            ));
        };
        Ok(Expectation {
            description: self.describe(who.as_deref(), mode, &signs),
            milestone: names.milestones.find(&self.name)?,
            who,
            at_least: self.at_least(),
            after: names.milestones.find(&self.after)?,
            within: self.within.map(|seconds| seconds.0.into()),
            distance: self
                .distance
                .map_or(NEAR * names.places.level.world.units().stud(), |distance| distance.0),
            mode,
            signs,
            origin: self.with(()),
        })
    }

    fn at_least(&self) -> Option<usize> {
        self.at_least.as_ref().map(|least| least.get())
    }

    fn claims(&self, who: Option<&[usize]>, names: &Names) -> Result<Vec<Claim>, Mistake> {
        use Mode::{AtEnd, InOrder, Never};
        let mut claims = Vec::new();
        for (mode, states) in [(InOrder, &self.enters), (Never, &self.never_enters), (AtEnd, &self.ends_in)] {
            if let Some(states) = states {
                let possible = kinds_of(who, names).flat_map(AgentKind::state_names).collect();
                claims.push((mode, signs(states, "state of theirs", &possible, Sign::State)?));
            }
        }
        for (mode, place) in [(InOrder, &self.reaches), (Never, &self.never_reaches), (AtEnd, &self.ends_at)]
        {
            if let Some(place) = place {
                claims.push((mode, vec![Sign::At(names.places.resolve(place)?, Place::clone(place))]));
            }
        }
        if let Some(others) = &self.ends_near {
            let sign = Sign::Near(names.cast.groups_of(others)?, others.0.join(" or ").into());
            claims.push((AtEnd, vec![sign]));
        }
        for (mode, events) in [(InOrder, &self.emits), (Never, &self.never_emits)] {
            if let Some(events) = events {
                let possible = kinds_of(who, names).flat_map(AgentKind::event_names).collect();
                claims.push((mode, signs(events, "event of theirs", &possible, Sign::Emits)?));
            }
        }
        if let Some(door) = &self.opens {
            claims.push((InOrder, vec![Sign::Opens(names.door(door)?)]));
        }
        for (mode, fates) in [(InOrder, &self.becomes), (Never, &self.never)] {
            claims
                .extend(fates.iter().map(|fates| (mode, fates.0.iter().copied().map(Sign::Fate).collect())));
        }
        Ok(claims)
    }

    fn describe(&self, who: Option<&[usize]>, mode: Mode, signs: &[Sign]) -> String {
        let group = self.who.as_ref().map(|who| who.0.join(" and "));
        let (one, many) = signs.first().map(|sign| sign.verb(mode)).unwrap_or_default();
        let never = |verb| match (mode, verb) {
            (Mode::Never, "is" | "are") => format!("{verb} never"),
            (Mode::Never, _) => format!("never {verb}"),
            _ => verb.to_owned(),
        };
        let clause = match (self.at_least(), group, who) {
            (Some(1), group, _) => format!("Some {} {}", group.as_deref().unwrap_or("NPC"), never(one)),
            (Some(least), Some(group), _) => format!("At least {least} of {group} {}", never(many)),
            (Some(least), None, _) => format!("At least {least} NPCs {}", never(many)),
            (None, Some(name), Some([_])) => format!("{name} {}", never(one)),
            (None, group, _) => {
                format!(
                    "{} {} {one}",
                    if mode == Mode::Never { "No" } else { "Every" },
                    group.as_deref().unwrap_or("NPC")
                )
            }
        };
        let signs: Vec<_> = signs.iter().map(Sign::to_string).collect();
        let signs = signs.join(if mode == Mode::InOrder { ", then " } else { " or " });
        let when = match (self.within, self.after.as_deref(), mode) {
            (None, None, _) => String::new(),
            (None, Some(after), _) => format!(" after \"{after}\""),
            (Some(seconds), None, Mode::AtEnd) => format!(" after {} s", seconds.0),
            (Some(seconds), None, _) => format!(" within {} s", seconds.0),
            (Some(seconds), Some(after), Mode::AtEnd) => format!(" {} s after \"{after}\"", seconds.0),
            (Some(seconds), Some(after), _) => format!(" within {} s of \"{after}\"", seconds.0),
        };
        format!("{clause} {signs}{when}")
    }
}

/// The kinds of the watched actors.
fn kinds_of<'a>(who: Option<&[usize]>, names: &Names<'a>) -> impl Iterator<Item = &'a AgentKind> {
    let members = &names.cast.members;
    let mut roles: Vec<_> = who.map_or_else(
        || members.iter().map(|member| &member.role).collect(),
        |who| who.iter().map(|&index| &members[index].role).collect(),
    );
    roles.dedup_by(|a, b| Arc::ptr_eq(a, b));
    roles.into_iter().map(|role| &role.kind)
}

/// A sign for each of `words`, each of which must be a `what` among the `possible`.
fn signs(
    words: &Located<Words<Name>>,
    what: &str,
    possible: &BTreeSet<&Name>,
    sign: fn(Name) -> Sign,
) -> Result<Vec<Sign>, Mistake> {
    words.0.iter().map(|word| known(what, &words.with(word.clone()), possible).map(sign)).collect()
}
