//! A sense of your own, and a tree that reacts to it: `cargo run -p prowlkit --example custom_sense`.

use prowlkit::prelude::*;
use prowlkit::sim::mind::{Binder, Slot};

/// Writes `Afraid` while the agent's health is low.
struct Fear {
    below_health: f32,
}

impl Sense for Fear {
    type Bound = Slot<bool>;

    fn bind(&self, binder: &mut Binder) -> Slot<bool> {
        binder.write("Afraid")
    }

    fn sense(&self, afraid: &Slot<bool>, npc: &mut Npc) {
        npc.set(*afraid, npc.agent.health() < self.below_health);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(Units::Studs);
    world.add_solid(Solid::block("Field", Vec3::new(-90.0, -1.0, -90.0), Vec3::new(90.0, 0.0, 90.0)))?;

    let flee = Branch::named("Flee", Flee::default()).when("Afraid and NearestDistance < 40");
    let sheep = AgentKind::builder("Sheep", Units::Studs)
        .sense(Fear { below_health: 50.0 })
        .sense(Proximity::default())
        .brain(Selector::new(flee).or(Branch::named("Graze", Wander::default())))
        .build()?;

    let mut sim = Simulation::new(world);
    sim.explain_decisions(true);
    let sheep = sim.spawn(&sheep, Vec3::ZERO)?;
    sim.spawn(&AgentKind::builder("Wolf", Units::Studs).tag(PLAYER_TAG).build()?, Vec3::X * 10.0)?;
    for wound in [0.0, 60.0, 0.0] {
        sim.damage(sheep, wound, None)?;
        sim.run_for(1.5);
        if let Some(decision) = sim.agent(sheep)?.mind().and_then(|mind| mind.why()) {
            println!("{:.1} s  {decision}", decision.time);
        }
    }
    Ok(())
}
