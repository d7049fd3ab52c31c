//! DetourCrowd with low-quality avoidance, its quickest.

use std::marker::PhantomData;
use std::ptr::null_mut;

use prowlkit_nav::AgentProfile;
use prowlkit_world::Vec3;
use recastnavigation_sys::*;

use super::tile::floats;
use super::{Owned, Query, TiledMesh};

/// Agents that walk to their goals.
pub struct Crowd<'mesh> {
    crowd: Owned<dtCrowd>,
    count: i32,
    mesh: PhantomData<&'mesh TiledMesh>,
}

impl<'mesh> Crowd<'mesh> {
    /// The most polygons that an agent's corridor holds.
    pub const LONGEST_CORRIDOR: usize = 255;

    /// An agent for each trip. Their corridors are planned here, as the crowd's own queue would
    /// leave most of them standing for minutes.
    pub fn new(mesh: &'mesh TiledMesh, agent: &AgentProfile, trips: &[[Vec3; 2]]) -> Self {
        let mut crowd = Owned::new(dtAllocCrowd, dtFreeCrowd);
        let count = trips.len() as i32;
        let parameters = dtCrowdAgentParams {
            radius: agent.radius,
            height: agent.height,
            maxAcceleration: 4.0 * agent.speed,
            maxSpeed: agent.speed,
            collisionQueryRange: 12.0 * agent.radius,
            pathOptimizationRange: 30.0 * agent.radius,
            separationWeight: 0.0,
            updateFlags: (UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
                | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
                | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
                | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO) as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: null_mut(),
        };
        let mut query = Query::new(mesh, 1.0);
        unsafe {
            assert!(crowd.init(count, agent.radius, mesh.navmesh.pointer()));
            let usual = crowd.getObstacleAvoidanceParams(0).read();
            let low = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 5,
                adaptiveRings: 2,
                adaptiveDepth: 1,
                ..usual
            };
            crowd.setObstacleAvoidanceParams(0, &low);
            for [from, to] in trips {
                let corridor = query.find_corridor(*from, *to).expect("trips are chosen to be possible");
                let index = crowd.addAgent(floats(from), &parameters);
                let walker = &mut *crowd.getEditableAgent(index);
                walker.corridor.setCorridor(floats(to), corridor.as_ptr(), corridor.len() as i32);
                walker.targetRef = corridor[corridor.len() - 1];
                walker.targetPos = to.to_array();
                walker.targetState = MoveRequestState_DT_CROWDAGENT_TARGET_VALID as u8;
            }
        }
        Self { crowd, count, mesh: PhantomData }
    }

    /// Advances by `seconds`.
    pub fn step(&mut self, seconds: f32) {
        unsafe { self.crowd.update(seconds, null_mut()) }
    }

    /// Where each agent's feet are.
    pub fn positions(&mut self) -> Vec<Vec3> {
        (0..self.count).map(|index| unsafe { (*self.crowd.getAgent(index)).npos.into() }).collect()
    }
}
