//! Where the game answers for the level: looks its answers up, and puts off a choice that would be made without them.

use glam::Vec2;

use super::{Batch, Bots, Surroundings};
use crate::clock::Moment;
use crate::graph::{Column, Native, flag, greater};
use crate::program::slot;
use crate::questions::{Question, Topic};
use crate::terrain::Blocks;

impl Surroundings<'_> {
    /// False if it is for the level to say. What is not known yet counts as blocked.
    #[inline]
    pub(super) fn inquire(&mut self, native: Native, bot: u8, args: &[f32], results: &mut [f32]) -> bool {
        let topic = match native {
            Native::Clear(Blocks::SIGHT) => Topic::Sight,
            Native::Clear(Blocks::SHOTS) => Topic::Shot,
            Native::Clear(_) => Topic::Walk,
            _ => Topic::Distance,
        };
        let is_asked = self.shared.answers.covers(topic);
        if is_asked {
            results.copy_from_slice(&self.look_up(topic, native == Native::Approach, bot, args)[..results.len()]);
        }
        is_asked
    }

    /// As for [`Native::Approach`]. Unless it `settles` for getting near, a way must be open.
    #[inline(never)]
    fn look_up(&mut self, topic: Topic, settles: bool, bot: u8, args: &[f32]) -> [f32; 6] {
        let (entities, row, dt) = (&self.shared.entities, self.row(bot), self.kept[(bot, slot::DT)]);
        let (from, to, clearance) = ([args[0], args[1]], [args[2], args[3]], greater(0.0, args[4]));
        if !(Vec2::from(from).length_squared() + Vec2::from(to).length_squared() + clearance).is_finite() {
            return [0.0; 6];
        }
        let question = Question { bot: self.id(bot), topic, from, to, clearance, ..Question::default() };
        let radius = entities.get(Column::RADIUS, row);
        let reach = greater(radius, 2.0 * entities.velocity(row).length() * dt) + f32::MIN_POSITIVE;
        let (inquiry, known) = self.shared.answers.inquire(question, reach, Moment { dt, ..self.moment });
        if !self.is_tracing {
            self.unsure.insert_if(bot, !inquiry.is_sure);
            self.searches.inquiries.push(inquiry);
        }
        known.map_or([0.0; 6], |known| {
            let step = known.first_corner.unwrap_or(to.into());
            [flag(known.is_open || settles), step.x, step.y, known.length, to[0], to[1]]
        })
    }
}

impl Batch<'_> {
    /// Those among `bots` that lacked an answer in the stage that has just run, and will wait a little longer for it.
    #[inline]
    pub(super) fn put_off(&mut self, bots: Bots) -> Bots {
        let unsure = bots & self.around.unsure;
        if unsure.is_empty() {
            return unsure;
        }
        unsure.filter(|bot| {
            let (id, moment) =
                (self.around.id(bot), Moment { dt: self.around.kept[(bot, slot::DT)], ..self.around.moment });
            let since = self.around.shared.answers.patience(id, moment);
            self.outbox.waiting.extend(since.map(|since| (id, since)));
            since.is_some()
        })
    }
}
