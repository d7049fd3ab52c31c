//! `[[squad]]`: NPCs that keep a formation.

use schemars::JsonSchema;
use serde::Deserialize;

use super::cast::Cast;
use super::mistake::{Located, Mistake};
use super::values::{Point, Positive, Words};
use crate::sim::Formation;
use crate::world::Name;

/// NPCs that keep their places around a leader. Move the leader, and the rest follow.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SquadSpec {
    /// What events and expectations call its members.
    pub name: Name,
    /// Names of NPCs or kinds. The first NPC leads.
    members: Located<Words<Name>>,
    /// Default: wedge.
    #[serde(default)]
    formation: FormationSpec,
    /// Distance between neighbours. Default: three times the largest radius.
    spacing: Option<Positive>,
}

/// How a squad stands.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FormationSpec {
    /// Abreast.
    Line,
    /// One behind another.
    Column,
    /// A V behind the leader.
    #[default]
    Wedge,
    /// Around the leader.
    Ring,
    /// An offset for each follower, from a leader who faces -z.
    Slots(Vec<Point>),
}

impl From<&FormationSpec> for Formation {
    fn from(spec: &FormationSpec) -> Self {
        match spec {
            FormationSpec::Line => Self::Line,
            FormationSpec::Column => Self::Column,
            FormationSpec::Wedge => Self::Wedge,
            FormationSpec::Ring => Self::Ring,
            FormationSpec::Slots(slots) => Self::Slots(slots.iter().map(|slot| slot.0).collect()),
        }
    }
}

/// A squad, with its leader first.
pub struct Squad {
    pub members: Vec<usize>,
    pub formation: Formation,
    pub spacing: f32,
}

impl SquadSpec {
    /// The squad, with its members found in `cast`.
    pub fn squad(&self, cast: &Cast) -> Result<Squad, Mistake> {
        let members = cast.groups_of(&self.members)?;
        let mut roles = members.iter().map(|&index| &cast.members[index].role);
        let radius = roles.clone().map(|role| role.kind.profile().radius).fold(0.0, f32::max);
        if roles.any(|role| role.time > 0.0) {
            return Err(Mistake::at(&self.members, "a squad's members must be there from the start"));
        }
        let spacing = self.spacing.map_or(3.0 * radius, |spacing| spacing.0);
        Ok(Squad { members, formation: (&self.formation).into(), spacing })
    }
}
