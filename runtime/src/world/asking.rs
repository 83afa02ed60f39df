//! Lists the questions of a step for the game, and takes in its answers.

use glam::Vec2;

use super::World;
use crate::clock::Moment;
use crate::eval::Outbox;
use crate::nav::{Outcome, Route};
use crate::questions::{Answer, Question, Topic};
use crate::reused::ReusedVec;
use crate::store::{Inquiry, Known, question_key};
use crate::world::recording::Command;
use crate::{Error, sorting};

const MOST_CORNERS: usize = 65_536;
/// Of one bot: in one step, and answered and still kept.
const MOST_QUESTIONS: usize = 256;
const MOST_KNOWN: usize = 16 * MOST_QUESTIONS;

/// When a bot was last served, and where its inquiries are.
pub(super) type Turn = (u64, std::ops::Range<usize>);

impl World {
    /// Makes bots ask the game, rather than the level, about up to so many lines and ways in each step. With 0, as at
    /// first, the level answers that kind. See [`questions`](crate::questions).
    pub fn set_question_budget(&mut self, lines: u32, ways: u32) {
        (self.shared.answers.lines, self.shared.answers.ways) = (lines, ways);
        self.job = self.job.take().filter(|_| ways == 0);
        self.record(|| Command::QuestionBudget(lines, ways));
    }

    /// What bots asked in the last step. One that gets no answer is listed again for as long as it matters.
    pub fn questions(&self) -> &[Question] {
        &self.shared.answers.questions
    }

    /// Answers a question of this step or an earlier one. If the bot has gone or lost interest, nothing changes.
    pub fn answer(&mut self, question: Question, answer: Answer) -> Result<(), Error> {
        let Question { bot, topic, from, to, clearance, .. } = question;
        Error::check_finite("a question", from.iter().chain(&to).chain([&clearance]))?;
        Error::check_finite("an answer", answer.corners.as_flattened())?;
        Error::check_size("an answer's length", answer.length)?;
        let is_flooded = self.shared.answers.asker(bot).is_some_and(|asker| asker.known.len() >= MOST_KNOWN);
        if answer.corners.len() > MOST_CORNERS || is_flooded {
            let limits = format!("a way has at most {MOST_CORNERS} corners, and a bot at most {MOST_KNOWN} answers");
            return Err(Error::InvalidInput(limits));
        }
        let route = (!topic.is_line() || !answer.corners.is_empty()).then(|| way(question, answer));
        let length = route.as_ref().map_or(0.0, Route::length);
        Error::check_finite("an answer's length", [&length])?;
        let Ok(row) = self.bot(bot).map(|bot| bot.row) else { return Ok(()) };
        let now = self.now;
        if let (Topic::Route, Some(route)) = (topic, &route) {
            self.edit_mind(row, |mind| {
                let asking = mind.journeys.iter_mut().filter(|it| it.has_asked(from.into(), to.into(), clearance));
                asking.for_each(|journey| journey.adopt(route.clone(), to.into(), now));
            });
        } else {
            let first_corner = route.map(|route| route.first_step(clearance)).filter(|&corner| corner != to.into());
            let length = if answer.length > 0.0 { answer.length } else { length };
            let new = Known { question, answered_at: now, used_at: now, is_open: answer.is_open, length, first_corner };
            let known = &mut self.shared.answers.asker_mut(bot).known;
            match known.binary_search_by_key(&question_key(&question), |known| question_key(&known.question)) {
                Ok(place) => known[place] = new,
                Err(place) => known.insert(place, new),
            }
        }
        self.record(|| {
            Command::Answer(question, answer.is_open, answer.corners.iter().copied().collect(), answer.length)
        });
        Ok(())
    }

    /// Whoever was served longest ago comes first, with all its questions.
    pub(super) fn list_questions(&mut self, outbox: &mut Outbox, moment: Moment, turns: &mut Vec<Turn>) {
        let Outbox { inquiries, waiting, .. } = outbox;
        let mut listed = std::mem::take(&mut self.shared.answers.questions);
        listed.clear();
        if inquiries.is_empty() && self.shared.answers.ways == 0 {
            return;
        }
        Inquiry::tidy(inquiries);
        sorting::sort(waiting);
        let (answers, mut start) = (&mut self.shared.answers, 0);
        for own in inquiries.chunk_by(|a, b| a.question.bot == b.question.bot) {
            let asker = answers.asker_mut(own[0].question.bot);
            asker.tidy(own, moment.now);
            asker.waiting_since = waiting.binary_search_by_key(&asker.id, |it| it.0).ok().map(|place| waiting[place].1);
            turns.push((asker.served, start..start + own.len()));
            start += own.len();
        }
        sorting::sort_by_key(turns, |(served, _)| *served);
        // Routes may take all the budget for ways only if no distance is wanted.
        let (lines, ways) = (answers.lines as usize, answers.ways as usize);
        let distances = inquiries.iter().filter(|it| it.is_due && !it.question.topic.is_line()).count();
        let share = (ways + moment.tick as usize % 2) / 2;
        self.list_route_questions(ways - distances.min(share), &mut listed);
        let mut room = [ways - listed.len(), lines];
        for own in turns.drain(..).map(|(_, own)| &inquiries[own]) {
            let before = listed.len();
            // What it knows nothing of comes before what it only checks.
            let due = [false, true]
                .into_iter()
                .flat_map(|is_sure| own.iter().filter(move |it| it.is_due && it.is_sure == is_sure));
            for &Inquiry { question, .. } in due.take(MOST_QUESTIONS) {
                let room = &mut room[usize::from(question.topic.is_line())];
                listed.extend((*room > 0).then_some(question));
                *room = room.saturating_sub(1);
            }
            if listed.len() > before {
                self.shared.answers.asker_mut(own[0].question.bot).served = moment.tick + 1;
            }
        }
        self.shared.answers.questions = listed;
    }
}

fn way(question: Question, answer: Answer) -> Route {
    let mut points = ReusedVec::from_iter([Vec2::from(question.from)]);
    points.extend(answer.corners.iter().map(|&corner| Vec2::from(corner)));
    points.extend((answer.is_open && answer.corners.is_empty()).then_some(Vec2::from(question.to)));
    points.dedup();
    if let [only] = points[..] {
        points.push(only);
    }
    let outcome = match answer.is_open {
        true if points[points.len() - 1].distance(question.to.into()) <= 0.5 * question.clearance => Outcome::Arrives,
        true => Outcome::EndsBeside,
        false => Outcome::ShutOff,
    };
    Route::new(&points, &[], 0.0, outcome)
}
