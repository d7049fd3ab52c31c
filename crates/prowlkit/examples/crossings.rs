//! Step handlers: a courier takes a boat, a ladder, a teleporter and a door.

use prowlkit::prelude::*;
use prowlkit::sim::{Context, StepVisit, Teleport};

/// Rows the courier across at 10 studs a second, and the boat under him.
fn row(boat: SolidId) -> impl Fn(&mut Context, &StepVisit) -> StepStatus {
    move |cx, visit| {
        let feet = visit.from.move_towards(visit.to, visit.elapsed * 10.0);
        cx.agent.set_position(feet);
        cx.defer(move |sim| {
            sim.world_mut().move_solid(boat, feet - Vec3::Y, Quat::IDENTITY).unwrap_or_default()
        });
        if feet == visit.to { StepStatus::Done } else { StepStatus::Pending }
    }
}

/// Goes straight up at 8 studs a second, and then steps off.
fn climb(cx: &mut Context, visit: &StepVisit) -> StepStatus {
    let (top, distance) = (visit.from.with_y(visit.to.y), visit.elapsed * 8.0);
    let beyond_top = (distance - visit.from.distance(top)).max(0.0);
    let feet = visit.from.move_towards(top, distance).move_towards(visit.to, beyond_top);
    cx.agent.set_position(feet);
    if feet == visit.to { StepStatus::Done } else { StepStatus::Pending }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(Units::Studs);
    for (name, west, east, top) in [
        ("Shore", 0.0, 30.0, 0.0),
        ("Island", 70.0, 100.0, 0.0),
        ("Cliff", 100.0, 130.0, 24.0),
        ("Keep", 900.0, 960.0, 0.0),
    ] {
        world.add_solid(Solid::block(name, vec3(west, -2.0, -6.0), vec3(east, top, 6.0)))?;
    }
    world.add_solid(Solid::block("Gate", vec3(930.0, 0.0, -6.0), vec3(931.0, 12.0, 6.0)).tag(DOOR_TAG))?;
    let boat = world
        .add_solid(Solid::block("Boat", vec3(30.0, -2.0, -2.0), vec3(38.0, 0.0, 2.0)).collides(false))?;
    world.add_link(Link::new("Boat", vec3(27.0, 0.0, 0.0), vec3(73.0, 0.0, 0.0)))?;
    world.add_link(Link::new("Ladder", vec3(97.5, 0.0, 0.0), vec3(102.0, 24.0, 0.0)))?;
    world.add_link(Link::new("Portal", vec3(125.0, 24.0, 0.0), vec3(905.0, 0.0, 0.0)).one_way())?;
    let mut sim = Simulation::new(world);

    let kind = AgentKind::builder("Courier", Units::Studs)
        .on_step("Boat", row(boat))
        .on_step("Ladder", climb)
        .on_step("Portal", Teleport)
        .build()?;
    let courier = sim.spawn(&kind, vec3(5.0, 0.0, 0.0))?;
    sim.move_to(courier, vec3(955.0, 0.0, 0.0))?;
    while sim.time() < 20.0 {
        sim.step();
        for event in sim.events() {
            match &event.kind {
                EventKind::StepReached { label, .. } if label == "Plastic" => {}
                EventKind::StepReached { label, .. } => {
                    println!("{:5.2} s  Courier is past: {label}", event.time)
                }
                other => println!("{:5.2} s  Courier {other}", event.time),
            }
        }
    }
    assert_eq!(sim.agent(courier)?.navigator().status(), NavStatus::Arrived);
    Ok(())
}
