//! Step handlers.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use prowlkit_sim::{
    AgentId, EventKind, Handler, Movement, NavFailure, NavStatus, Simulation, StepStatus, Teleport, Ticket,
    Ticketed,
};
use prowlkit_world::{Link, Region, Solid, Vec3};

use crate::stage::*;

fn ferry() -> Simulation {
    let mut world = banks(40.0);
    world.add_link(Link::new("Ferry", at(-24.0, 0.0), at(24.0, 0.0))).unwrap();
    Simulation::new(world)
}

fn wait_for_ticket(sim: &mut Simulation) -> (AgentId, Ticket) {
    let id = send(sim, npc().on_step("Ferry", Ticketed), at(-40.0, 0.0), at(40.0, 0.0));
    let run = run(sim, 3.0, |_| false);
    let mut tickets = run.events.iter().filter_map(|event| match event.kind {
        EventKind::StepRequested { ticket, .. } => Some(ticket),
        _ => None,
    });
    let ticket = tickets.next().unwrap();
    assert_eq!((tickets.count(), status(sim, id)), (0, NavStatus::Interacting), "{run}");
    (id, ticket)
}

#[test]
fn handler_carries_an_agent_from_the_near_end() {
    for movement in [Movement::Walk, Movement::Navmesh] {
        let boat = Handler::new(|cx, visit| {
            cx.agent.set_position(visit.from.lerp(visit.to, (visit.elapsed / 2.0).min(1.0)));
            if visit.elapsed < 2.0 { StepStatus::Pending } else { StepStatus::Done }
        });
        let mut sim = ferry();
        let id =
            send(&mut sim, npc().movement(movement).on_step("Ferry", boat), at(-40.0, 0.0), at(40.0, 0.0));

        let run = run(&mut sim, 6.0, |sim| sim.move_to(id, at(40.0, 0.0)).is_err());

        assert_eq!((run.arrivals(), run.plans(), run.mishaps()), (1, 1, 0), "{run}");
        assert!(
            run.trail(id).windows(2).all(|pair| pair[0].distance(pair[1]) < 0.45 && pair[1].y.abs() < 0.2)
        );
    }
}

#[test]
fn teleporter_is_instant_and_a_link_without_a_handler_is_glided_along() {
    for (kind, seconds) in [(npc().on_step("Ferry", Teleport), 29.5 / 16.0), (npc(), 77.5 / 16.0)] {
        let mut sim = ferry();
        send(&mut sim, kind, at(-40.0, 0.0), at(40.0, 0.0));

        let run = settle(&mut sim, 6.0);

        assert!(run.arrivals() == 1 && (run.seconds - seconds).abs() < 0.12, "{run}");
    }
}

#[test]
fn ticket_is_resolved_from_outside_once() {
    let mut sim = ferry();
    let (id, ticket) = wait_for_ticket(&mut sim);

    sim.agent_mut(id).unwrap().set_position(at(24.0, 0.0));
    assert!(sim.resolve_step(ticket, StepStatus::Done));
    assert!(!sim.resolve_step(ticket, StepStatus::Done));

    assert_eq!(settle(&mut sim, 2.0).arrivals(), 1);
}

#[test]
fn refusal_with_no_other_way_fails_the_move() {
    let mut sim = ferry();
    let (id, ticket) = wait_for_ticket(&mut sim);

    sim.resolve_step(ticket, StepStatus::Refused { seconds: 10.0 });
    settle(&mut sim, 2.0);

    assert_eq!(
        sim.agent(id).unwrap().navigator().failure(),
        Some(&NavFailure::Refused { label: "Ferry".into() })
    );
}

#[test]
fn wait_is_cancelled_once_by_a_stop_a_new_target_death_or_removal() {
    let endings: [fn(&mut Simulation, AgentId); 4] = [
        |sim, id| sim.stop(id).unwrap(),
        |sim, id| sim.move_to(id, at(-40.0, 10.0)).unwrap(),
        |sim, id| sim.damage(id, 100.0, None).unwrap(),
        |sim, id| sim.remove(id).unwrap(),
    ];
    for end in endings {
        let mut sim = ferry();
        let (id, ticket) = wait_for_ticket(&mut sim);

        end(&mut sim, id);
        let run = run(&mut sim, 2.0, |_| false);

        assert_eq!(run.count(|kind| *kind == EventKind::StepCancelled { ticket }), 1, "{run}");
        assert!(!sim.resolve_step(ticket, StepStatus::Done));
    }
}

#[test]
fn region_is_handled_once_on_entry_with_the_nearest_tagged_solid() {
    let mut world = corridor(12.0);
    world
        .add_region(
            Region::block("Toll", Vec3::new(-20.0, -1.0, -7.0), Vec3::new(20.0, 8.0, 7.0)).label("Toll"),
        )
        .unwrap();
    let [near, _] = [-22.0, -26.0].map(|x| {
        let booth = Solid::block("Booth", Vec3::new(x, 0.0, 4.0), Vec3::new(x + 1.0, 3.0, 5.0));
        world.add_solid(booth.collides(false).tag("Booth")).unwrap()
    });
    let tolls = Arc::new(AtomicU32::new(0));
    let paid = tolls.clone();
    let toll = Handler::new(|_, _| StepStatus::Pending).tagged("Booth", 12.0).ready(move |cx, visit| {
        assert!(visit.step.object == Some(near) && (-23.0..-19.0).contains(&cx.position().x));
        paid.fetch_add(1, Relaxed) == 0
    });
    let mut sim = Simulation::new(world);
    let id = send(&mut sim, npc().on_step("Toll", toll), at(-40.0, 0.0), at(40.0, 0.0));

    // The target keeps moving, so the agent plans again inside the region.
    let run =
        run(&mut sim, 4.5, |sim| sim.move_to(id, at(40.0, (sim.time() as f32 * 3.0).sin() * 3.0)).is_err());

    assert!(tolls.load(Relaxed) == 1 && run.plans() > 4 && position(&sim, id).x > 30.0, "{run}");
}
