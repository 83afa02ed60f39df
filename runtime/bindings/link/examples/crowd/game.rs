//! A hundred zombies after a player who runs laps.

use tropism::{Error, Spawn, World};

pub const DT: f32 = 1.0 / 60.0;
const BOTS: u64 = 100;
const PLAYER: u64 = BOTS;

pub struct Crowd {
    pub world: World,
    /// The position and velocity of each, by id.
    pub bodies: Vec<([f32; 2], [f32; 2])>,
}

impl Crowd {
    /// The world needs a behaviour called `zombie`.
    pub fn new(mut world: World) -> Result<Self, Error> {
        let (behaviour, mut bodies) = (Some(world.find_behaviour("zombie")?), Vec::new());
        for id in 0..BOTS {
            let position = [(id % 10) as f32 * 90.0 - 400.0, (id / 10) as f32 * 90.0 - 400.0];
            world.spawn(id, Spawn { tags: &["chaser"], position, radius: 8.0, behaviour, ..Spawn::default() })?;
            bodies.push((position, [0.0; 2]));
        }
        bodies.push(([400.0, 0.0], [0.0, 200.0]));
        world.spawn(PLAYER, Spawn { tags: &["player"], position: [400.0, 0.0], radius: 12.0, ..Spawn::default() })?;
        Ok(Self { world, bodies })
    }

    pub fn tick(&mut self) -> Result<(), Error> {
        self.world.step(DT)?;
        for (id, (position, velocity)) in (0..).zip(&mut self.bodies) {
            let lap = [0, 1].map(|axis| velocity[axis] - position[axis] * DT / 4.0);
            *velocity = self.world.intent(id).map_or(lap, |intent| intent.velocity());
            *position = [0, 1].map(|axis| position[axis] + velocity[axis] * DT);
            self.world.set_motion(id, *position, *velocity)?;
        }
        Ok(())
    }
}
