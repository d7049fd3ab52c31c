//! A guard who patrols, chases and attacks: `cargo run -p prowlkit --example guard`.

use prowlkit::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(Units::Studs);
    world.add_solid(Solid::block("Yard", Vec3::new(-60.0, -1.0, -60.0), Vec3::new(60.0, 0.0, 60.0)))?;

    let beat = Patrol::through([Vec3::X * 50.0, Vec3::X * -50.0]);
    let brain = Machine::new("Patrol")
        .state("Patrol", State::new(beat).on("SeenTarget", "Chase"))
        .state("Chase", State::new(Chase::default()).then("Attack").otherwise("Patrol"))
        .state("Attack", State::new(Attack::default()).then("Patrol").otherwise("Chase"));
    let guard = AgentKind::builder("Guard", Units::Studs).sense(Sight::default()).brain(brain).build()?;
    let thief = AgentKind::builder("Thief", Units::Studs).tag(PLAYER_TAG).health(30.0).build()?;

    let mut sim = Simulation::new(world);
    sim.explain_decisions(true);
    sim.spawn(&guard, Vec3::ZERO)?;
    sim.spawn(&thief, Vec3::new(-45.0, 0.0, 20.0))?;
    while sim.time() < 15.0 {
        sim.step();
        for event in sim.events().iter().filter(|it| matches!(it.kind, EventKind::StateChanged { .. })) {
            println!("{event}");
        }
    }
    Ok(())
}
