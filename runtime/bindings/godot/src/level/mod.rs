//! The level: read from a 2D scene's tiles, bodies and navigation, or left to Godot's own physics and navigation in 3D.

mod answering;
mod nodes;
mod shapes;
mod survey;
mod tiles;

use godot::prelude::*;
use tropism::World;
use tropism::level::Level;

use self::answering::Answering;
use self::survey::{Masks, Survey};
use crate::output;
use crate::stage::Roster;

#[derive(Default)]
pub struct Scenery {
    /// One for each level node in the tree, with that node.
    surveys: Vec<(InstanceId, Survey)>,
    answering: Option<(InstanceId, Answering)>,
    is_sent: bool,
    is_budget_sent: bool,
}

impl Scenery {
    fn add_survey(&mut self, owner: InstanceId, survey: Survey) {
        self.remove(owner);
        self.surveys.push((owner, survey));
        self.is_sent = false;
    }

    fn set_answering(&mut self, owner: InstanceId, answering: Answering) {
        (self.answering, self.is_budget_sent) = (Some((owner, answering)), false);
    }

    fn remove(&mut self, owner: InstanceId) {
        self.is_sent &= self.surveys.extract_if(.., |(other, _)| *other == owner).count() == 0;
        self.is_budget_sent &= self.answering.take_if(|(other, _)| *other == owner).is_none();
    }

    pub fn forget_what_was_sent(&mut self) {
        (self.is_sent, self.is_budget_sent) = (false, false);
    }

    /// Call it before each step.
    pub fn update(&mut self, world: &mut World) {
        if !std::mem::replace(&mut self.is_budget_sent, true) {
            let [lines, ways] = self.answering.as_ref().map_or([0; 2], |(_, answering)| answering.budget);
            world.set_question_budget(lines, ways);
        }
        let mut changed = Vec::new();
        for (_, survey) in &mut self.surveys {
            self.is_sent &= survey.update(&mut changed);
        }
        let result = match std::mem::replace(&mut self.is_sent, true) {
            true if changed.is_empty() => Ok(()),
            true => world.set_pieces(&changed),
            false => {
                let pieces = self.surveys.iter().flat_map(|(_, survey)| survey.pieces()).cloned().collect();
                world.set_level(&Level { pieces, ..Level::default() })
            }
        };
        output::checked(result.map_err(|error| format!("the level: {error}")));
    }

    /// Call it after each step.
    pub fn answer(&self, world: &mut World, roster: &Roster) {
        self.answering.iter().for_each(|(_, answering)| answering.answer(world, roster));
    }

    /// The node that a link's piece stands for.
    pub fn link(&self, piece: &str) -> Option<Gd<Node>> {
        self.surveys.iter().find_map(|(_, survey)| survey.node_of(piece))
    }
}
