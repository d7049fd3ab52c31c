//! landmass, with an island for each of Recast's tiles and a small neighbourhood: its fastest setting.

use std::collections::HashMap;
use std::sync::Arc;

use landmass::{
    Agent, AgentId, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, PathStep,
    PermittedAnimationLinks, Transform, XYZ,
};
use prowlkit_nav::AgentProfile;
use prowlkit_world::Vec3;

use super::{TiledMesh, Turn, flat_length};
use crate::Result;
use crate::clock::time;

/// An archipelago, and its agents in the order of their trips.
pub struct Landmass {
    archipelago: Archipelago<XYZ>,
    agents: Vec<AgentId>,
}

impl Landmass {
    /// Recast's polygons, with an agent for each trip.
    pub fn new(mesh: &TiledMesh, profile: &AgentProfile, trips: &[[Vec3; 2]]) -> Result<Self> {
        let mut options = ArchipelagoOptions::<XYZ>::from_agent_radius(profile.radius);
        options.neighbourhood = 4.0 * profile.radius;
        options.point_sample_distance.horizontal_distance = profile.radius;
        options.point_sample_distance.distance_above = profile.radius;
        let mut archipelago = Archipelago::new(options);
        for tile in mesh.tile_polygons() {
            let island = NavigationMesh {
                vertices: tile.vertices.into_iter().map(z_up).collect(),
                polygon_type_indices: vec![0; tile.polygons.len()],
                polygons: tile.polygons,
                height_mesh: None,
            };
            archipelago.add_island(Island::new(Transform::default(), Arc::new(island.validate()?)));
        }
        // Islands are joined by the first update.
        archipelago.update(0.0);
        let mut add = |&[from, to]: &[Vec3; 2]| {
            let mut agent =
                Agent::create(z_up(from), landmass::Vec3::ZERO, profile.radius, profile.speed, profile.speed);
            agent.current_target = Some(z_up(to));
            archipelago.add_agent(agent)
        };
        let agents = trips.iter().map(&mut add).collect();
        Ok(Self { archipelago, agents })
    }

    /// Finds a path for each pair.
    pub fn turn(&self, pairs: &[[Vec3; 2]]) -> Turn {
        let (lengths, ms) = time(|| pairs.iter().map(|&pair| self.path_length(pair)).collect());
        Turn { ms, lengths }
    }

    fn path_length(&self, pair: [Vec3; 2]) -> Option<f32> {
        let reach = &self.archipelago.archipelago_options.point_sample_distance;
        let [from, to] = pair.map(|end| self.archipelago.sample_point(z_up(end), reach).ok());
        let steps =
            self.archipelago.find_path(&from?, &to?, &HashMap::new(), PermittedAnimationLinks::All).ok()?;
        let corner = |step| if let PathStep::Waypoint(corner) = step { Some(y_up(corner)) } else { None };
        Some(flat_length(&steps.into_iter().filter_map(corner).collect::<Vec<_>>()))
    }

    /// Advances by `seconds`. landmass only advises a velocity, so the agents are moved here.
    pub fn step(&mut self, seconds: f32) {
        self.archipelago.update(seconds);
        for &id in &self.agents {
            if let Some(agent) = self.archipelago.get_agent_mut(id) {
                agent.velocity = *agent.get_desired_velocity();
                agent.position += agent.velocity * seconds;
            }
        }
    }

    /// Where each agent's feet are.
    pub fn positions(&self) -> Vec<Vec3> {
        self.agents
            .iter()
            .filter_map(|&id| self.archipelago.get_agent(id))
            .map(|agent| y_up(agent.position))
            .collect()
    }
}

fn z_up(point: Vec3) -> landmass::Vec3 {
    landmass::Vec3::new(point.x, -point.z, point.y)
}

fn y_up(point: landmass::Vec3) -> Vec3 {
    Vec3::new(point.x, point.z, -point.y)
}
