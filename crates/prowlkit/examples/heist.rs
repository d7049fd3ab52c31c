//! A small turn-based stealth game for the terminal, made with the library alone.
//!
//! Take the gold (`$`) and get back out (`>`) without being caught. Type moves, then Enter:
//! `w`, `a`, `s`, `d` to walk, `.` to wait, `n` to knock on the floor, `b` to drop a crate behind you.

use std::error::Error;
use std::io::stdin;

use prowlkit::prelude::*;

/// Walls, doors, the exit, the gold, and where each guard starts.
const MAP: [&str; 9] = [
    "#######################",
    "#     #         #     #",
    "#  >  #   G     #  $  #",
    "#     #         #     #",
    "#         ###   +     #",
    "#     #   ###   #######",
    "#     #               #",
    "#     #           G   #",
    "#######################",
];
/// A square's side, in metres.
const SQUARE: f32 = 2.0;
/// The time that one move takes, in seconds.
const TURN: f32 = 0.5;

type Square = (usize, usize);

struct Game {
    sim: Simulation,
    thief: AgentId,
    square: Square,
    previous: Square,
    has_gold: bool,
}

fn centre((column, row): Square) -> Vec3 {
    vec3(column as f32, 0.0, row as f32) * SQUARE
}

fn squares() -> impl Iterator<Item = (Square, char)> {
    let row = |(row, line): (usize, &&'static str)| {
        line.chars().enumerate().map(move |(column, mark)| ((column, row), mark))
    };
    MAP.iter().enumerate().flat_map(row)
}

fn block(name: &str, square: Square) -> Solid {
    let half = vec3(SQUARE, 0.0, SQUARE) / 2.0;
    Solid::block(name, centre(square) - half, centre(square) + half + Vec3::Y * 3.0)
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let mut world = World::new(Units::Metres);
        world.add_solid(Solid::block("Floor", Vec3::NEG_ONE, centre((MAP[0].len(), MAP.len()))))?;
        for (square, mark) in squares() {
            match mark {
                '#' => world.add_solid(block("Wall", square))?,
                '+' => world.add_solid(block("Door", square).tag(DOOR_TAG))?,
                _ => continue,
            };
        }
        let mut sim = Simulation::new(world);

        let patrol = Patrol {
            radius: Some(6.0),
            speed: Some(1.5),
            pause: Seconds::Between(1.0, 3.0),
            ..Patrol::default()
        };
        let guard = AgentKind::builder("Guard", Units::Metres)
            .speed(3.0)
            .sense(Sight { range: Some(6.0), memory: 1.5, ..Sight::default() })
            .sense(Hearing { range: Some(20.0), ..Hearing::default() })
            .guard(Guard { patrol, ..Guard::default() })
            .build()?;
        for (square, _) in squares().filter(|(_, mark)| *mark == 'G') {
            sim.spawn(&guard, centre(square))?;
        }

        let thief = AgentKind::builder("Thief", Units::Metres).tag(PLAYER_TAG).movement(Movement::External);
        let square = squares().find(|(_, mark)| *mark == '>').ok_or("the map has no exit")?.0;
        let thief = sim.spawn(&thief.without_navmesh().build()?, centre(square))?;
        Ok(Self { sim, thief, square, previous: square, has_gold: false })
    }

    /// Plays one turn, and says how the game ends if it does.
    fn play(&mut self, key: char) -> Result<Option<&'static str>, Box<dyn Error>> {
        let (column, row) = self.square;
        match key {
            'w' => self.walk((column, row - 1))?,
            'a' => self.walk((column - 1, row))?,
            's' => self.walk((column, row + 1))?,
            'd' => self.walk((column + 1, row))?,
            'n' => self.sim.make_noise(Noise::new(centre(self.square), 1.0).kind("Knock")),
            'b' if self.previous != self.square => {
                self.sim.world_mut().add_solid(block("Crate", self.previous))?;
            }
            _ => {}
        }
        let end_of_turn = self.sim.time() + f64::from(TURN);
        while self.sim.time() < end_of_turn {
            self.sim.step();
            if self.sim.events().iter().any(|event| matches!(event.kind, EventKind::Damaged { .. })) {
                return Ok(Some("Caught!"));
            }
        }
        let underfoot = squares().find(|(square, _)| *square == self.square).map(|(_, mark)| mark);
        self.has_gold |= underfoot == Some('$');
        Ok((self.has_gold && underfoot == Some('>')).then_some("You got away with the gold."))
    }

    fn walk(&mut self, to: Square) -> Result<(), Box<dyn Error>> {
        match self.obstacle(to) {
            Some((door, solid)) if solid.has_tag(DOOR_TAG) => self.sim.set_door(door, DoorState::Open)?,
            Some(_) => {}
            None => {
                (self.previous, self.square) = (self.square, to);
                self.sim.agent_mut(self.thief)?.set_position(centre(to));
            }
        }
        Ok(())
    }

    fn obstacle(&self, square: Square) -> Option<(SolidId, &Solid)> {
        let world = self.sim.world();
        let id = *world.overlap_sphere(centre(square) + Vec3::Y, 0.1, Filter::COLLIDING).first()?;
        Some((id, world.solid(id)?))
    }

    fn draw(&self) {
        for (square, mark) in squares() {
            let is_here =
                |agent: &&Agent| (agent.position() - centre(square)).abs().max_element() <= SQUARE / 2.0;
            let shown = match self.sim.agents().find(is_here).map(|agent| agent.state().as_str()) {
                _ if square == self.square => '@',
                Some("Alert" | "Chase" | "Attack") => '!',
                Some("Investigate") => '?',
                Some(_) => 'G',
                None if self.obstacle(square).is_some() => {
                    if "#+".contains(mark) {
                        mark
                    } else {
                        'x'
                    }
                }
                None if mark == '>' || mark == '$' && !self.has_gold => mark,
                None => ' ',
            };
            print!("{shown}{}", if square.0 + 1 == MAP[0].len() { "\n" } else { " " });
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    println!(
        "Take the gold ($) to the exit (>). w a s d: walk, .: wait, n: knock, b: drop a crate behind you."
    );
    game.draw();
    for line in stdin().lines() {
        for key in line?.chars() {
            if let Some(ending) = game.play(key)? {
                game.draw();
                println!("{ending}");
                return Ok(());
            }
        }
        game.draw();
    }
    Ok(())
}
