//! Who takes part in a scenario, and the names by which the rest of a file picks them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ScenarioOptions;
use super::actor::{Recipe, Role};
use super::file::ScenarioFile;
use super::kind::KindSpec;
use super::milestones::Milestones;
use super::mistake::{Located, Mistake};
use super::places::Places;
use super::squad::{Squad, SquadSpec};
use super::values::Words;
use crate::sim::AgentKind;
use crate::sim::actions::Guard;
use crate::world::Name;

/// The most NPCs and players in one scenario.
const LARGEST_CAST: usize = 200_000;
/// How long a stock player stays dead, as on Roblox.
const RESPAWN_SECONDS: f32 = 5.0;

/// One NPC or player. Its index in the cast stands for it everywhere.
pub struct Member {
    pub name: Name,
    pub role: Arc<Role>,
    pub follows: Option<usize>,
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
        let (mut followers, mut kinds) = (Vec::new(), FxHashMap::<Recipe, AgentKind>::default());
        let (npcs, players) = (file.npcs.iter(), file.players.iter());
        for (spec, is_player) in npcs.map(|npc| (npc, false)).chain(players.map(|player| (player, true))) {
            let recipe = spec.recipe(is_player);
            let shared = recipe.and_then(|recipe| kinds.get(&recipe).cloned());
            let kind = shared.map_or_else(|| spec.agent_kind(file, is_player, places, options), Ok)?;
            kinds.extend(recipe.map(|recipe| (recipe, kind.clone())));
            let role = spec.role(kind, places, milestones)?;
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
        let squad = spec.squad(self)?;
        self.groups.insert(spec.name.clone(), squad.members.clone());
        self.squads.insert(spec.name.clone(), squad);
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
        let mut seen = FxHashSet::default();
        members.retain(|&index| seen.insert(index));
        Ok(members)
    }
}
