//! Questions for a game that answers from its own physics and navigation.

use tropism::questions::{Answer, Question, Topic};

use crate::pointers::{lend, many};
use crate::status::{TropismStatus, invalid};
use crate::types::TropismVec2;
use crate::worlds::{Hosted, TropismWorld, with};

/// What a question is about. Leave one that you do not know unanswered.
pub type TropismTopic = u32;

/// A line, for `visible` and `line_of_sight`.
pub const TROPISM_TOPIC_SIGHT: TropismTopic = 0;
/// A line, for `line_of_fire`.
pub const TROPISM_TOPIC_SHOT: TropismTopic = 1;
/// A line, for `can_walk`.
pub const TROPISM_TOPIC_WALK: TropismTopic = 2;
/// A way, for `travel_distance`, `reachable` and `next_step`.
pub const TROPISM_TOPIC_DISTANCE: TropismTopic = 3;
/// A way, for the bot to follow.
pub const TROPISM_TOPIC_ROUTE: TropismTopic = 4;

/// cbindgen:ignore
const TOPICS: [(TropismTopic, Topic); 5] = [
    (TROPISM_TOPIC_SIGHT, Topic::Sight),
    (TROPISM_TOPIC_SHOT, Topic::Shot),
    (TROPISM_TOPIC_WALK, Topic::Walk),
    (TROPISM_TOPIC_DISTANCE, Topic::Distance),
    (TROPISM_TOPIC_ROUTE, Topic::Route),
];

/// What a bot wants to know. An end that is an entity is exactly the position that the game gave it.
#[repr(C)]
pub struct TropismQuestion {
    /// The bot.
    pub id: u64,
    pub topic: TropismTopic,
    /// How far the line or the way must keep from what would block it.
    pub clearance: f32,
    pub from: TropismVec2,
    pub to: TropismVec2,
}

/// What the game found.
#[repr(C)]
pub struct TropismAnswer {
    /// A copy of the one that it answers.
    pub question: TropismQuestion,
    /// 1 if the line is clear, or the way gets to its end.
    pub is_open: u32,
    /// Of a way that climbs. With 0, it is measured along the corners.
    pub length: f32,
    /// Of a way. One that is not open ends as near as it gets.
    pub corners: *const TropismVec2,
    pub corner_count: usize,
}

/// Makes bots ask the game, rather than the level, about up to so many lines and ways in each step. With 0, as at
/// first, the level answers that kind.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_question_budget(world: TropismWorld, lines: u32, ways: u32) -> TropismStatus {
    with(world, |it| {
        it.world.set_question_budget(lines, ways);
        Ok(())
    })
}

/// Lends what bots asked in the last step. One that gets no answer is listed again for as long as it matters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_questions(
    world: TropismWorld,
    out: *mut *const TropismQuestion,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, questions, .. }| unsafe {
        lend(questions, (out, count), |questions| {
            questions.extend(world.questions().iter().map(|it| TropismQuestion {
                id: it.bot,
                topic: it.topic as u32,
                clearance: it.clearance,
                from: it.from.into(),
                to: it.to.into(),
            }));
            Ok(())
        })
    })
}

/// Answers questions of this step or an earlier one. If one is refused, those before it stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_answer(
    world: TropismWorld,
    answers: *const TropismAnswer,
    count: usize,
) -> TropismStatus {
    with(world, |it| {
        for answer in unsafe { many(answers, count, "answers") }? {
            let TropismQuestion { id: bot, topic, clearance, from, to } = answer.question;
            let Some(&(_, topic)) = TOPICS.iter().find(|it| it.0 == topic) else {
                return invalid(format!("{topic} is not a topic"));
            };
            let corners = unsafe { many(answer.corners.cast::<[f32; 2]>(), answer.corner_count, "corners") }?;
            it.world.answer(
                Question { bot, topic, clearance, from: from.into(), to: to.into(), ..Question::default() },
                Answer { is_open: answer.is_open != 0, corners, length: answer.length, ..Answer::default() },
            )?;
        }
        Ok(())
    })
}
