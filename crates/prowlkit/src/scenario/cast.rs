//! `[[npc]]`, `[[player]]` and `[[squad]]`: who takes part, and the names by which the rest of a file picks them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::ScenarioOptions;
use super::file::ScenarioFile;
use super::kind::{KindSpec, each};
use super::milestones::Milestones;
use super::mind::ValuesSpec;
use super::mistake::{Located, Mistake};
use super::places::Places;
use super::route::{LegSpec, Route};
use super::values::{NotNegative, Place, Point, Positive, Words};
use crate::sim::actions::Guard;
use crate::sim::{AgentKind, Formation, PLAYER_TAG};
use crate::world::{Name, Vec3};

/// The most NPCs and players in one scenario.
const LARGEST_CAST: usize = 200_000;
/// How long a stock player stays dead, as on Roblox.
const RESPAWN_SECONDS: f32 = 5.0;

/// One NPC or player, or several alike.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ActorSpec {
    /// What the story, events and expectations call it. Several of one name are numbered. Default: its kind's.
    name: Option<Name>,
    /// The `[kind.NAME]` that it is. Default: a walking body with no brain.
    kind: Option<Located<Name>>,
    /// Where its feet start. Default: anywhere that can be reached from the spawn points.
    at: Option<Located<Place>>,
    /// How many there are. Default: 1.
    count: Option<Located<usize>>,
    /// How far from `at` they are scattered. Default: as far as their number needs.
    spread: Option<Positive>,
    /// What it first looks at.
    facing: Option<Located<Place>>,
    /// When it appears, in seconds. Default: 0.
    #[serde(default)]
    time: NotNegative,
    /// Replaces its kind's radius.
    radius: Option<Positive>,
    /// Replaces its kind's height.
    height: Option<Positive>,
    /// Replaces its kind's speed.
    speed: Option<NotNegative>,
    /// Replaces its kind's health.
    health: Option<Positive>,
    /// Replaces its kind's team.
    team: Option<Name>,
    /// Added to its kind's tags.
    #[serde(default)]
    tags: Vec<Name>,
    /// Added to its kind's starting values.
    #[serde(default)]
    values: ValuesSpec,
    /// Where it walks to: a route of one leg.
    go_to: Option<Located<Place>>,
    /// What it does, in order.
    #[serde(default)]
    route: Vec<Located<LegSpec>>,
    /// Whether the route starts again when it ends. Default: false.
    #[serde(default)]
    repeat: bool,
    /// The NPC or player that it keeps near.
    follow: Option<Located<Name>>,
}

/// NPCs that keep their places around a leader. Move the leader, and the rest follow.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SquadSpec {
    /// What events and expectations call its members.
    name: Name,
    /// Names of NPCs or kinds. The first NPC leads.
    members: Located<Words<Name>>,
    /// Default: wedge.
    #[serde(default)]
    formation: FormationSpec,
    /// Distance between neighbours. Default: three times the leader's radius.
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

/// Where an actor first stands.
#[derive(Clone, Copy)]
pub enum Start {
    /// At this point, on the floor or not.
    Exactly(Vec3),
    /// On free floor within a distance of a point.
    Near(Vec3, f32),
    /// On free floor that can be reached from a spawn point.
    Anywhere,
}

/// What the actors of one table have in common.
pub struct Role {
    pub kind: AgentKind,
    pub is_player: bool,
    pub start: Start,
    pub facing: Option<Vec3>,
    pub time: f64,
    pub route: Route,
    /// The table, for blame.
    pub origin: Option<Located<()>>,
}

impl Role {
    /// A role that starts anywhere, at once, and leaves everything to its brain.
    fn unscripted(kind: AgentKind) -> Self {
        let is_player = kind.tags().iter().any(|tag| tag == PLAYER_TAG);
        Self {
            kind,
            is_player,
            start: Start::Anywhere,
            facing: None,
            time: 0.0,
            route: Route::default(),
            origin: None,
        }
    }
}

/// One NPC or player. Its index in the cast stands for it everywhere.
pub struct Member {
    pub name: Name,
    pub role: Arc<Role>,
    pub follows: Option<usize>,
}

/// A squad, with its leader first.
pub struct Squad {
    pub members: Vec<usize>,
    pub formation: Formation,
    pub spacing: f32,
}

/// Everyone in a scenario.
#[derive(Default)]
pub struct Cast {
    pub members: Vec<Member>,
    pub squads: BTreeMap<Name, Squad>,
    groups: BTreeMap<Name, Vec<usize>>,
}

impl Cast {
    /// The file's NPCs and players, then the stock ones that `options` adds.
    pub fn read(
        file: &ScenarioFile,
        places: &Places,
        milestones: &Milestones,
        options: &ScenarioOptions,
    ) -> Result<Self, Mistake> {
        let mut cast = Self::default();
        // A kind is checked even if nobody is of it yet. One in use may rely on its actors' values.
        let used: BTreeSet<_> =
            file.npcs.iter().chain(&file.players).filter_map(|spec| spec.kind.as_deref()).collect();
        for (name, kind) in file.kinds.iter().filter(|(name, _)| !used.contains(name)) {
            kind.builder(name, places, options)?
                .build()
                .map_err(|error| Mistake::in_kind(name, kind, error))?;
        }
        let mut followers = Vec::new();
        let (npcs, players) = (file.npcs.iter(), file.players.iter());
        for (spec, is_player) in npcs.map(|npc| (npc, false)).chain(players.map(|player| (player, true))) {
            let role = spec.role(spec.agent_kind(file, is_player, places, options)?, places, milestones)?;
            let name = spec.name.clone().unwrap_or_else(|| role.kind.name().clone());
            let first = cast.members.len();
            cast.add(&name, role, spec.count())?;
            followers.extend(spec.follow.iter().map(|leader| (first..cast.members.len(), leader)));
        }
        cast.add_stock(places, options)?;
        cast.number_namesakes();
        for spec in &file.squads {
            cast.add_squad(spec)?;
        }
        for (range, leader) in followers {
            let leader = cast.group(leader)?.first().copied();
            range
                .filter(|&index| Some(index) != leader)
                .for_each(|index| cast.members[index].follows = leader);
        }
        Ok(cast)
    }

    fn add_stock(&mut self, places: &Places, options: &ScenarioOptions) -> Result<(), Mistake> {
        let body = |name| KindSpec::default().builder(&Name::new_static(name), places, options);
        let guards = (body("Guard")?.guard(Guard::default()), options.guards);
        let players = (body("Player")?.wanderer().respawn_after(RESPAWN_SECONDS), options.players);
        for (builder, count) in [guards, players].into_iter().filter(|(_, count)| *count > 0) {
            let kind = builder.build().map_err(Mistake::new)?;
            self.add(&kind.name().clone(), Role::unscripted(kind), count)?;
        }
        Ok(())
    }

    /// Adds `count` actors who share a name and a role.
    fn add(&mut self, name: &Name, role: Role, count: usize) -> Result<(), Mistake> {
        if count > LARGEST_CAST - self.members.len() {
            let mistake = Mistake::new(format!("a scenario holds at most {LARGEST_CAST} NPCs and players"));
            return Err(Mistake { span: role.origin.map(|origin| origin.span()), ..mistake });
        }
        let (role, added) = (Arc::new(role), self.members.len()..self.members.len() + count);
        self.groups.entry(name.clone()).or_default().extend(added.clone());
        if role.kind.name() != name {
            self.groups.entry(role.kind.name().clone()).or_default().extend(added.clone());
        }
        self.members.extend(added.map(|_| Member { name: name.clone(), role: role.clone(), follows: None }));
        Ok(())
    }

    /// Turns three members named "Guard" into "Guard 1" to "Guard 3", skipping names that are taken.
    fn number_namesakes(&mut self) {
        let mut namesakes = BTreeMap::<Name, Vec<usize>>::new();
        for (index, member) in self.members.iter().enumerate() {
            namesakes.entry(member.name.clone()).or_default().push(index);
        }
        for (name, indices) in namesakes.into_iter().filter(|(_, indices)| indices.len() > 1) {
            let numbered = (1..).map(|number| Name::from(format!("{name} {number}")));
            let free: Vec<_> =
                numbered.filter(|name| !self.groups.contains_key(name)).take(indices.len()).collect();
            for (index, name) in indices.into_iter().zip(free) {
                self.groups.insert(name.clone(), vec![index]);
                self.members[index].name = name;
            }
        }
    }

    fn add_squad(&mut self, spec: &Located<SquadSpec>) -> Result<(), Mistake> {
        if self.groups.contains_key(&spec.name) {
            return Err(Mistake::at(
                spec,
                format!("`{}` is already the name of an NPC, a kind or a squad", spec.name),
            ));
        }
        let members = self.groups_of(&spec.members)?;
        if members.iter().any(|&index| self.members[index].role.time > 0.0) {
            return Err(Mistake::at(&spec.members, "a squad's members must be there from the start"));
        }
        let leader =
            members.first().ok_or_else(|| Mistake::at(&spec.members, "this squad has no members"))?;
        let spacing =
            spec.spacing.map_or(3.0 * self.members[*leader].role.kind.profile().radius, |value| value.0);
        self.groups.insert(spec.name.clone(), members.clone());
        self.squads
            .insert(spec.name.clone(), Squad { members, formation: (&spec.formation).into(), spacing });
        Ok(())
    }

    fn group(&self, name: &Located<Name>) -> Result<&[usize], Mistake> {
        let group = self.groups.get(&**name).map(Vec::as_slice);
        group.ok_or_else(|| Mistake::unknown("NPC, player, squad or kind in use", name, self.groups.keys()))
    }

    /// Everyone who answers to one of `names`, once each, in the order named.
    pub fn groups_of(&self, names: &Located<Words<Name>>) -> Result<Vec<usize>, Mistake> {
        let mut members = Vec::new();
        for name in &names.0 {
            members.extend_from_slice(self.group(&names.with(name.clone()))?);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        members.retain(|&index| seen.insert(index));
        Ok(members)
    }
}

impl Located<ActorSpec> {
    fn count(&self) -> usize {
        self.count.as_deref().copied().unwrap_or(1)
    }

    fn role(&self, kind: AgentKind, places: &Places, milestones: &Milestones) -> Result<Role, Mistake> {
        if [self.go_to.is_some(), !self.route.is_empty(), self.follow.is_some()]
            .iter()
            .filter(|set| **set)
            .count()
            > 1
        {
            return Err(Mistake::at(self, "give only one of `go_to`, `route` and `follow`"));
        }
        let route = match &self.go_to {
            Some(goal) => Route::to(goal, places)?,
            None => Route::read(&self.route, self.repeat, places, milestones)?,
        };
        Ok(Role {
            start: self.start(kind.profile().radius, places)?,
            facing: self.facing.as_ref().map(|place| places.resolve(place)).transpose()?,
            time: self.time.0.into(),
            route,
            origin: Some(self.at.as_ref().map_or(self.with(()), |at| at.with(()))),
            ..Role::unscripted(kind)
        })
    }

    fn agent_kind(
        &self,
        file: &ScenarioFile,
        is_player: bool,
        places: &Places,
        options: &ScenarioOptions,
    ) -> Result<AgentKind, Mistake> {
        let mut builder = match &self.kind {
            Some(name) => {
                let kind = file
                    .kinds
                    .get(&**name)
                    .ok_or_else(|| Mistake::unknown("kind", name, file.kinds.keys()))?;
                kind.builder(name, places, options)?
            }
            None => KindSpec::default().builder(
                &Name::new_static(if is_player { "Player" } else { "NPC" }),
                places,
                options,
            )?,
        };
        builder = each(builder, self.radius, |builder, radius| builder.radius(radius.0));
        builder = each(builder, self.height, |builder, height| builder.height(height.0));
        builder = each(builder, self.speed, |builder, speed| builder.speed(speed.0));
        builder = each(builder, self.health, |builder, health| builder.health(health.0));
        builder = each(builder, &self.team, |builder, team| builder.team(team.clone()));
        builder = each(builder, &self.tags, |builder, tag| builder.tag(tag.clone()));
        builder = each(builder, is_player.then_some(PLAYER_TAG), |builder, tag| builder.tag(tag));
        self.values.fit(builder, places)?.build().map_err(|error| match &self.kind {
            Some(kind) => Mistake::in_kind(kind, self, error),
            None => Mistake::at(self, error),
        })
    }

    fn start(&self, radius: f32, places: &Places) -> Result<Start, Mistake> {
        let Some(at) = &self.at else { return Ok(Start::Anywhere) };
        let point = places.resolve(at)?;
        Ok(match (self.spread, self.count(), &**at) {
            (Some(spread), ..) => Start::Near(point, spread.0),
            (None, 1, Place::Point(_)) => Start::Exactly(point),
            (None, count, _) => Start::Near(point, 2.0 * radius * (count.saturating_sub(1) as f32).sqrt()),
        })
    }
}
