//! A pathfinder and a mover of your own: a rook, which hops along X and then along Z.

use prowlkit::prelude::*;
use prowlkit::sim::{
    Follower, MoveContext, Mover, Pathfinder, Plan, PlanRequest, Reports, Route, Step, check_mover,
};

/// Offers whichever of the two L-shaped routes is clear.
struct RookMoves;

impl Pathfinder for RookMoves {
    fn find_path(&self, request: &mut PlanRequest) -> Plan {
        let (from, to) = (request.from, request.to);
        let is_clear = |a, b| request.navmesh().is_clear(a, b, request.agent.kind().path_options());
        let mut corners = [from.with_x(to.x), from.with_z(to.z)].into_iter();
        match corners.find(|&corner| is_clear(from, corner) && is_clear(corner, to)) {
            Some(corner) => Plan::found([Step::walk(corner), Step::walk(to)]),
            None => Plan::failed("both files are blocked"),
        }
    }
}

/// Bounces along. Its `Follower` keeps its place on the route and makes the reports.
struct Hopper {
    follower: Follower,
    feet: Vec3,
    travelled: f32,
}

impl Hopper {
    fn new(feet: Vec3) -> Self {
        Self { follower: Follower::default(), feet, travelled: 0.0 }
    }
}

impl Mover for Hopper {
    fn follow(&mut self, route: Route, reports: &mut Reports) {
        self.follower.follow(route, reports);
    }

    fn stop(&mut self, reports: &mut Reports) {
        self.follower.stop(reports);
    }

    fn steer(&mut self, cx: &MoveContext) -> Vec3 {
        self.follower.steer(self.feet, cx)
    }

    fn advance(&mut self, velocity: Vec3, cx: &mut MoveContext, reports: &mut Reports) {
        let from = self.feet;
        self.feet = cx.slide(from, velocity * cx.dt).unwrap_or(from);
        self.travelled += from.distance(self.feet);
        self.follower.moved(from, self.feet, cx, reports);
    }

    fn position(&self) -> Vec3 {
        self.feet + Vec3::Y * self.clearance()
    }

    fn teleport(&mut self, feet: Vec3) {
        self.feet = feet;
    }

    fn clearance(&self) -> f32 {
        (self.travelled * 0.5).sin().abs() * 2.0
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    check_mover(&AgentProfile::studs(), |feet| Box::new(Hopper::new(feet)))?;

    let mut world = World::new(Units::Studs);
    world.add_solid(Solid::block("Board", vec3(-40.0, -1.0, -40.0), vec3(40.0, 0.0, 40.0)))?;
    world.add_solid(Solid::block("Pawn", vec3(-3.0, 0.0, -33.0), vec3(3.0, 12.0, -27.0)))?;
    let mut sim = Simulation::new(world);

    let kind = AgentKind::builder("Rook", Units::Studs).pathfinder(RookMoves).mover(Hopper::new).build()?;
    let rook = sim.spawn(&kind, vec3(-30.0, 0.0, -30.0))?;
    sim.move_to(rook, vec3(30.0, 0.0, 30.0))?;
    while sim.time() < 10.0 {
        sim.step();
        for event in sim.events() {
            println!("{:5.2} s  Rook {} at {:.0}", event.time, event.kind, sim.agent(rook)?.position());
        }
    }
    assert_eq!(sim.agent(rook)?.navigator().status(), NavStatus::Arrived);
    Ok(())
}
