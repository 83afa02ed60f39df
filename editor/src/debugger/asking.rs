//! What a bot asked its game, in words.

use tropism::questions::Topic;
use tropism::trace::{Asked, Explanation};

/// A name and a sentence for each kind of question that it has.
pub fn asked_of_game(why: &Explanation) -> Vec<(&'static str, String)> {
    let topics = [
        (Topic::Sight, "lines of sight"),
        (Topic::Shot, "lines of fire"),
        (Topic::Walk, "straight walks"),
        (Topic::Distance, "distances"),
    ];
    let tally = |(topic, name)| {
        let counts =
            [(Some(true), "open"), (Some(false), "blocked"), (None, "not answered yet")].map(|(answer, word)| {
                (
                    why.questions
                        .iter()
                        .filter(|&&Asked { question, is_open, .. }| question.topic == topic && is_open == answer)
                        .count(),
                    word,
                )
            });
        let parts = Vec::from_iter(
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")),
        );
        (!parts.is_empty()).then(|| (name, parts.join(", ")))
    };
    let waits = why.awaits_answers.then(|| ("waiting", "it puts off a choice until the game answers".to_owned()));
    topics.into_iter().filter_map(tally).chain(waits).collect()
}
