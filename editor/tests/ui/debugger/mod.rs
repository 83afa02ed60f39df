//! The debugger: its logic on a bare world such as a real game would have, then in the editor.

mod breakpoints;
mod faults;
mod session;
mod walk_through;
mod why;
mod why_not;

use glam::Vec2;
use tropism::trace::Explanation;
use tropism::{Behaviour, BehaviourId, Spawn, World};

use crate::support::Folder;

const DT: f32 = 1.0 / 60.0;
const BOT: u64 = 1;

/// One bot at the origin, and the least physics that will move it.
#[derive(Clone)]
struct Game {
    world: World,
    behaviour: BehaviourId,
    /// Bots cannot pass this x.
    wall: f32,
}

impl Game {
    #[track_caller]
    fn new(sections: &str) -> Self {
        let mut world = World::new(1);
        let behaviour = world.add_behaviour(&parse(sections));
        let mut game = Self { world, behaviour, wall: f32::MAX };
        game.bot(BOT, [0.0, 0.0]);
        game
    }

    fn bot(&mut self, id: u64, position: [f32; 2]) {
        let spawn = Spawn { behaviour: Some(self.behaviour), position, radius: 10.0, ..Spawn::default() };
        self.world.spawn(id, spawn).unwrap();
    }

    fn with(mut self, id: u64, tag: &str, position: [f32; 2]) -> Self {
        self.world.spawn(id, Spawn { tags: &[tag], position, radius: 10.0, ..Spawn::default() }).unwrap();
        self
    }

    fn set(&mut self, id: u64, name: &str, value: f32) {
        let attribute = self.world.attribute(name);
        self.world.set_attribute(id, attribute, value).unwrap();
    }

    fn step(&mut self) {
        self.world.step(DT).unwrap();
        let moves: Vec<_> = self.world.intents().map(|intent| (intent.id(), intent.velocity())).collect();
        for (id, velocity) in moves {
            let to = Vec2::from(self.world.entity(id).unwrap().position) + Vec2::from(velocity) * DT;
            self.world.set_motion(id, [to.x.min(self.wall), to.y], velocity).unwrap();
        }
    }

    fn why(&self) -> Explanation {
        self.world.explain(BOT, DT).unwrap()
    }
}

#[track_caller]
fn parse(sections: &str) -> Behaviour {
    Behaviour::parse("bot.ron", &format!("Behaviour({sections})")).unwrap_or_else(|problems| panic!("{problems}"))
}

/// A copy of the project that `docs/debugging.md` walks through.
fn meadow() -> Folder {
    let folder = Folder::empty();
    folder.write("meadow.ron", include_str!("../../../../docs/debugging/meadow.ron"));
    folder.write("rabbit.ron", include_str!("../../../../docs/debugging/rabbit.ron"));
    folder
}
