//! Sums up a simulation's state in one number, to tell whether two runs were the same.

use xxhash_rust::xxh3::Xxh3;

use super::Simulation;

impl Simulation {
    /// A hash of the time, the doors, and every agent's place, motion, health, orders and mind.
    pub fn digest(&self) -> u64 {
        let mut hash = Xxh3::new();
        hash.update(&self.time().to_le_bytes());
        self.doors().iter().for_each(|door| hash.update(&[door.state as u8]));
        for agent in self.agents() {
            let (navigator, record) = (agent.navigator(), &agent.record);
            let vectors =
                [agent.position(), agent.velocity(), agent.facing(), navigator.target().unwrap_or_default()];
            let numbers =
                vectors.iter().flat_map(|vector| vector.to_array()).chain([agent.health(), agent.speed()]);
            numbers.for_each(|number| hash.update(&number.to_le_bytes()));
            let mind = record.controller.as_ref().map_or(0, |controller| controller.digest());
            let words = [agent.id().to_bits(), navigator.status() as u64, record.rng.get_seed(), mind];
            words.iter().for_each(|word| hash.update(&word.to_le_bytes()));
            hash.update(agent.state().as_bytes());
        }
        hash.digest()
    }
}
