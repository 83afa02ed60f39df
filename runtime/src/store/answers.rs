//! What the game has told each bot about lines and distances.
//!
//! An answer comes a step after its question, when things have moved. So it serves for any question whose ends are near
//! its own, and is asked again before it is too old or too far off.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::clock::{Moment, Nanos, nanos};
use crate::graph::greater;
use crate::questions::{Question, Topic};
use crate::space::sortable;

/// Seconds after which an answer is asked for again; after which it is not acted on, or is dropped if unused; and for which a
/// bot puts off a choice until it has its answers.
const REFRESH: f32 = 0.1;
const LIFE: f32 = 0.2;
const PATIENCE: f32 = 0.25;
/// Of the length of a question: how far off its ends may be, besides the bot's own size.
const LEEWAY: f32 = 0.05;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    /// How many lines and how many ways one step may ask about. With none, the level answers.
    pub lines: u32,
    pub ways: u32,
    /// Those of the last step.
    pub questions: Vec<Question>,
    /// By id.
    pub askers: Vec<Asker>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Asker {
    pub id: u64,
    /// By [`key`].
    pub known: Vec<Known>,
    /// Since when it has put something off in every step.
    pub waiting_since: Option<Nanos>,
    /// The last tick in which some of its questions were listed.
    pub served: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Known {
    pub question: Question,
    pub answered_at: Nanos,
    pub used_at: Nanos,
    pub is_open: bool,
    /// Of a way. It has no corner if it is straight, and ends elsewhere if it is not open.
    pub length: f32,
    pub first_corner: Option<Vec2>,
}

/// A question that a bot had in a step.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry {
    pub question: Question,
    /// Which of its asker's answers served.
    pub known: Option<u32>,
    /// Whether that one is recent enough to choose by, and whether the game should be asked all the same.
    pub is_sure: bool,
    pub is_due: bool,
}

impl Inquiry {
    /// By bot, and each once.
    pub fn tidy(inquiries: &mut Vec<Self>) {
        crate::sorting::sort_by_key(inquiries, |it| (it.question.bot, key(&it.question)));
        inquiries.dedup_by_key(|it| it.question);
    }
}

/// Questions that are near each other are near in this order.
pub(crate) fn key(&Question { topic, from, to, clearance, .. }: &Question) -> (Topic, [u32; 6]) {
    (topic, [from[0] + to[0], from[0], from[1], to[0], to[1], clearance].map(sortable))
}

impl Answers {
    pub fn covers(&self, topic: Topic) -> bool {
        (if topic.is_line() { self.lines } else { self.ways }) > 0
    }

    pub fn place(&self, id: u64) -> Result<usize, usize> {
        self.askers.binary_search_by_key(&id, |asker| asker.id)
    }

    pub fn asker(&self, id: u64) -> Option<&Asker> {
        self.askers.get(self.place(id).ok()?)
    }

    pub fn asker_mut(&mut self, id: u64) -> &mut Asker {
        let place = self.place(id).inspect_err(|&at| self.askers.insert(at, Asker { id, ..Asker::default() }));
        &mut self.askers[place.unwrap_or_else(|at| at)]
    }

    pub fn forget(&mut self, id: u64) {
        self.place(id).into_iter().for_each(|place| drop(self.askers.remove(place)));
        self.questions.retain(|question| question.bot != id);
    }

    /// Since when the bot has been waiting, unless that is so long that it is to go ahead without its answers.
    pub fn patience(&self, id: u64, moment: Moment) -> Option<Nanos> {
        let since = self.asker(id).map_or(moment.now, |asker| asker.wait_began(moment));
        (moment.since(since) < PATIENCE + moment.dt).then_some(since)
    }

    /// `reach` is how far the bot could have moved unnoticed, and the moment's `dt` is its own.
    pub fn inquire(&self, question: Question, reach: f32, moment: Moment) -> (Inquiry, Option<&Known>) {
        let mut inquiry = Inquiry { question, known: None, is_sure: false, is_due: true };
        let Some(asker) = self.asker(question.bot) else { return (inquiry, None) };
        let ([from, to], middle) = ([question.from, question.to].map(Vec2::from), question.from[0] + question.to[0]);
        let leeway = reach + LEEWAY * from.distance(to);
        let [first, end] = [middle - 2.0 * leeway, middle + 2.0 * leeway].map(|bound| {
            asker.known.partition_point(|known| {
                (known.question.topic, key(&known.question).1[0]) < (question.topic, sortable(bound))
            })
        });
        let (mut nearest, mut least) = (None, leeway);
        for (known, index) in asker.known[first..end.max(first)].iter().zip(first as u32..) {
            let old = &known.question;
            let drift = greater(from.distance(old.from.into()), to.distance(old.to.into()));
            if drift < least && old.clearance == question.clearance && moment.since(known.used_at) < LIFE + moment.dt {
                (nearest, least, inquiry.known) = (Some(known), drift, Some(index));
            }
        }
        if let Some(known) = nearest {
            // Its answers may come a few at a time.
            let waited = moment.since(asker.wait_began(moment));
            inquiry.is_sure = moment.since(known.answered_at) < LIFE + waited;
            inquiry.is_due = moment.since(known.answered_at) >= REFRESH + waited || least > 0.4 * leeway;
        }
        (inquiry, nearest)
    }
}

impl Asker {
    /// A wait that it did not see out, as when its state changed, is over by now.
    fn wait_began(&self, moment: Moment) -> Nanos {
        self.waiting_since.filter(|&since| moment.since(since) < 2.0 * (PATIENCE + moment.dt)).unwrap_or(moment.now)
    }

    /// Drops the answers that it has no more use for.
    pub fn tidy(&mut self, used: &[Inquiry], now: Nanos) {
        used.iter().filter_map(|it| it.known).for_each(|index| self.known[index as usize].used_at = now);
        self.known.retain(|known| now.saturating_sub(known.used_at) < nanos(LIFE));
    }
}
