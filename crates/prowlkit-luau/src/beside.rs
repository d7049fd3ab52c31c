//! Runs scripts beside a [`Simulation`], whose agents they see as rigs and whose players as Players.
//!
//! The simulation moves those rigs. What scripts do to their health and position is passed back to it.

use std::collections::BTreeMap;

use glam::Vec3;
use prowlkit_sim::{Agent, AgentId, EventKind, PLAYER_TAG, Simulation};
use prowlkit_world::Name;

use crate::game::Game;
use crate::host::{Host, run_frame, start_scripts};
use crate::schedule::FRAME_SECONDS;
use crate::tree::Id;

/// The instance that stands for each agent: a Player, or a rig's Model.
#[derive(Default)]
pub struct Puppets(BTreeMap<AgentId, Id>);

/// An agent as it was at the start of a frame.
struct Seen {
    id: AgentId,
    name: Name,
    feet: Vec3,
    facing: Vec3,
    velocity: Vec3,
    health: f32,
    max_health: f32,
    tags: Vec<Name>,
}

impl Host {
    /// Runs frames until the host has caught up with `simulation`. Call it after each of its steps.
    pub fn step_beside(&mut self, simulation: &mut Simulation) {
        let mut puppets = std::mem::take(&mut self.puppets);
        let respawned: Vec<_> = (simulation.events().iter())
            .filter_map(|event| match event.kind {
                EventKind::Respawned { previous } => puppets.0.remove(&previous).zip(event.agent),
                _ => None,
            })
            .collect();
        let seen: Vec<_> =
            simulation.agents().map(|agent| Seen::new(agent, !puppets.0.contains_key(&agent.id()))).collect();
        let (until, mut was_led) = (simulation.time() - FRAME_SECONDS / 2.0, Vec::new());
        self.with_world(simulation.world_mut(), |vm| {
            // The place's scripts connect to PlayerAdded before anybody joins.
            if vm.game.borrow().clock.frame == 0 {
                start_scripts(vm);
            }
            vm.resume_after(|game| puppets.cast(game, &seen, &respawned));
            vm.resume_after(|game| was_led = seen.iter().map(|agent| puppets.lead(game, agent)).collect());
            while vm.game.borrow().clock.now() < until {
                run_frame(vm);
            }
        });
        let game = self.vm.game.borrow();
        for (agent, humanoid) in seen.iter().zip(was_led) {
            if let Some(humanoid) = humanoid.filter(|&humanoid| game.exists(humanoid)) {
                // The agent was seen in this step, so its id is not stale.
                _ = pass_back(&game, humanoid, agent, simulation);
            }
        }
        self.puppets = puppets;
    }
}

impl Seen {
    fn new(agent: &Agent, is_new: bool) -> Self {
        Self {
            id: agent.id(),
            name: agent.name().clone(),
            feet: agent.position(),
            facing: agent.facing(),
            velocity: agent.velocity(),
            health: agent.health(),
            max_health: agent.kind().max_health(),
            tags: if is_new { agent.tags().to_vec() } else { Vec::new() },
        }
    }
}

impl Puppets {
    /// Adds a puppet for each new agent, and takes away those whose agents have gone.
    fn cast(&mut self, game: &mut Game, seen: &[Seen], respawned: &[(Id, AgentId)]) {
        for agent in seen {
            if self.0.contains_key(&agent.id) {
                continue;
            }
            let former = respawned.iter().find(|it| it.1 == agent.id && game.exists(it.0)).map(|it| it.0);
            let feet = agent.feet;
            let puppet = if agent.tags.iter().any(|tag| tag == PLAYER_TAG) {
                let player =
                    former.filter(|&it| game[it].is_a("Player")).unwrap_or_else(|| game.join(&agent.name));
                game.after_handlers(player, move |game, player| {
                    game.load_character(player, Some(feet), |_, _| {})
                });
                player
            } else {
                former.into_iter().for_each(|corpse| game.destroy(corpse));
                let (model, humanoid) = game.create_rig(&agent.name, game.characters.prefers_r15);
                agent.tags.iter().for_each(|tag| game.set_tag(model, tag, true));
                game.stand_at(humanoid, feet);
                game.reparent(model, Some(game.tree.workspace));
                model
            };
            self.0.insert(agent.id, puppet);
        }
        if self.0.len() > seen.len() {
            let gone = self.0.extract_if(.., |id, _| !seen.iter().any(|agent| agent.id == *id));
            Vec::from_iter(gone).into_iter().for_each(|(_, puppet)| {
                if game.exists(puppet) {
                    game.reparent(puppet, None);
                }
            });
        }
    }

    /// Brings an agent's rig into line with it, and returns the rig's Humanoid.
    fn lead(&self, game: &mut Game, agent: &Seen) -> Option<Id> {
        let puppet = *self.0.get(&agent.id).filter(|&&puppet| game.exists(puppet))?;
        let humanoid = game.humanoid_of(game.link(puppet, "Character").unwrap_or(puppet))?;
        if std::mem::replace(&mut game.humanoid(humanoid).is_puppet, true) {
            game.set_health(humanoid, agent.health);
        } else {
            game.store(humanoid, "MaxHealth", agent.max_health);
            game.store(humanoid, "Health", agent.health);
        }
        game.lead_puppet(humanoid, agent.feet, agent.facing, agent.velocity);
        Some(humanoid)
    }
}

fn pass_back(
    game: &Game,
    humanoid: Id,
    agent: &Seen,
    simulation: &mut Simulation,
) -> Result<(), prowlkit_sim::StaleAgent> {
    let gained = game.get::<f32>(humanoid, "Health") - agent.health;
    simulation.heal(agent.id, gained)?;
    simulation.damage(agent.id, -gained, None)?;
    match game.displaced_feet(humanoid) {
        Some(feet) if agent.health > 0.0 => simulation.teleport(agent.id, feet),
        _ => Ok(()),
    }
}
