//! `tropism explain`

use std::path::PathBuf;

use tropism::record::Recording;
use tropism::trace::{Avoidance, Decision, Explanation, Formula, Outcome, Reason};
use tropism::{Behaviour, Error, Value, World};

use super::decision_line::DecisionLine;
use super::output::{self, Failure};
use super::replay;
use crate::debugger::{Hindrance, Question, asked_of_game, filled_in, find_hindrances, in_the_way, one_line, reason};

#[derive(clap::Args)]
pub struct Explain {
    /// The recording
    file: PathBuf,
    /// The step to explain, counted from 0
    #[arg(long, value_name = "N")]
    tick: u64,
    /// The bot's id
    #[arg(long, value_name = "ID")]
    agent: u64,
    /// Print one JSON line, as `decide` does
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn execute(self) -> Result<(), Failure> {
        let recording = replay::open(&self.file)?;
        let failure = |cause: String| Failure::Message(format!("{}: {cause}", self.file.display()));
        let refused = |error: Error| failure(error.to_string());
        if !holds(&recording, self.tick) {
            return Err(failure(missing_tick(&recording, self.tick)));
        }
        let mut player = recording.play_from(self.tick).map_err(refused)?;
        let world = player.world().clone();
        let behaviour = world.intent(self.agent).and_then(|intent| world.behaviour(intent.behaviour()));
        let behaviour = behaviour.ok_or_else(|| failure(missing_bot(&world, self.agent)))?;
        let mut inspector = world.inspect(self.agent, player.dt()).map_err(refused)?;
        let why = inspector.explain();
        if player.step(&recording).is_ok_and(|played| played.is_some_and(|played| !played.matches)) {
            output::say("warning: at this tick, some bot decides otherwise in this release than was recorded");
        }
        if !self.json {
            inspector.suppose(&[], true).map_err(refused)?;
            let deciding = inspector.explain();
            let why_not = |question: Question| {
                find_hindrances(&question, &world, &why, &deciding).iter().flatten().map(sentence).collect::<Vec<_>>()
            };
            let is_past_the_end = self.tick == recording.ticks().end;
            let coda = if is_past_the_end {
                "\n\nThe recording ends here: this is the step that would come next."
            } else {
                ""
            };
            return output::print(in_words(&why, &why_not, behaviour, world.time()) + coda);
        }
        let mut line = DecisionLine::of(&why).in_scene(0, self.tick);
        for field in behaviour.fields() {
            line.add_field(field, &inspector.sample_field(field, &[]).map_err(refused)?);
        }
        output::print_json(&line)
    }
}

/// The step after the last can be explained too, unless damage may have cut off some of its inputs.
fn holds(recording: &Recording, tick: u64) -> bool {
    recording.spans().iter().any(|span| span.contains(&tick))
        || tick == recording.ticks().end && recording.damage().is_none()
}

fn missing_tick(recording: &Recording, tick: u64) -> String {
    let spans = recording.spans().into_iter().filter(|span| !span.is_empty());
    let spans: Vec<String> = spans.map(|span| format!("{} to {}", span.start, span.end - 1)).collect();
    let held = if spans.is_empty() { "no steps".to_owned() } else { format!("ticks {}", spans.join(", ")) };
    let end = recording.ticks().end;
    let next = if holds(recording, end) {
        format!("; tick {end}, which would come next, can be explained too")
    } else {
        String::new()
    };
    format!("tick {tick} is not in the recording, which holds {held}{next}")
}

fn missing_bot(world: &World, id: u64) -> String {
    const LISTED: usize = 12;
    let name = |id| Some(format!("{id} ({})", world.behaviour(world.intent(id)?.behaviour())?.name()));
    let bots: Vec<String> = world.entities().filter_map(|entity| name(entity.id)).take(LISTED).collect();
    let hint = if bots.is_empty() { String::new() } else { format!("; the bots there include {}", bots.join(", ")) };
    format!("no bot has the id {id} at tick {}{hint}", world.tick())
}

type Rows = Vec<(String, String)>;
/// Gives a sentence for each thing that stood in the way.
type WhyNot<'a> = dyn Fn(Question) -> Vec<String> + 'a;

fn in_words(why: &Explanation, why_not: &WhyNot<'_>, behaviour: &Behaviour, time: f64) -> String {
    let (position, velocity) = (Value::Vector(why.position), Value::Vector(why.velocity));
    let mut lines = vec![
        format!("{} #{} at tick {} ({time:.2} s), running {}", behaviour.name(), why.id, why.tick, behaviour.path()),
        format!("at {position}, with the velocity {velocity}"),
    ];
    let values = why.values.iter().map(|it| (it.name.clone(), format!("{}  {}", it.value, written(it))));
    let memory = why.memory.iter().filter(|memory| memory.is_declared).map(|memory| {
        let since = memory.set_at.map(|tick| format!("  set at tick {tick}")).unwrap_or_default();
        (memory.name.clone(), format!("{}{since}", memory.value))
    });
    let fired = why.actions.iter().filter(|action| action.outcome == Outcome::Fired).map(|action| {
        let payload: Vec<String> =
            action.payload.iter().map(|entry| format!("{} {}", entry.name, entry.value)).collect();
        (action.name.clone(), payload.join(", "))
    });
    let unfired = why.actions.iter().filter(|action| action.outcome != Outcome::Fired);
    let unfired = unfired.flat_map(|action| under(&action.name, why_not(Question::Action(action.name.clone()))));
    let avoided = |it: &Avoidance| {
        let causes = under("because", in_the_way(it, |id| Value::Entity(id).to_string()));
        [("wanted".to_owned(), Value::Vector(it.wanted).to_string())].into_iter().chain(causes)
    };
    let sections: [(&str, Rows); 10] = [
        ("orders", why.orders.iter().map(|order| (order.name.clone(), crate::debugger::order_text(order))).collect()),
        ("states", states(why, why_not)),
        ("steering", steering(why)),
        ("avoidance", why.avoidance.iter().flat_map(avoided).collect()),
        ("senses", senses(why)),
        ("asked of the game", asked_of_game(why).into_iter().map(|(name, text)| (name.to_owned(), text)).collect()),
        ("values", values.collect()),
        ("memory", memory.collect()),
        ("actions fired", fired.collect()),
        ("actions not fired", unfired.collect()),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        lines.push(format!("\n{title}"));
        lines.extend(rows.iter().map(|(name, text)| format!("  {name:width$}  {text}").trim_end().to_owned()));
    }
    lines.extend(why.notices.iter().map(|notice| format!("\nwarning: {notice}")));
    lines.join("\n")
}

/// A row for each line, with the name beside the first.
fn under(name: &str, lines: Vec<String>) -> Rows {
    let names = [name.to_owned()].into_iter().chain(std::iter::repeat(String::new()));
    names.zip(lines).collect()
}

/// With the numbers behind it, if it is about one formula.
fn sentence(hindrance: &Hindrance) -> String {
    match &hindrance.formulas[..] {
        [formula] if filled_in(formula) != one_line(&formula.text) => {
            format!("{} Now: {}  {}", hindrance.text, filled_in(formula), written(formula))
        }
        _ => hindrance.text.clone(),
    }
}

fn states(why: &Explanation, why_not: &WhyNot<'_>) -> Rows {
    why.decisions().filter(|it| it.reason != Reason::Outside).flat_map(|decision| level(decision, why_not)).collect()
}

fn level(decision: &Decision, why_not: &WhyNot<'_>) -> Rows {
    let rows = decision.states.iter().enumerate().flat_map(|(at, state)| {
        let mut text = Value::Number(state.weight).to_string();
        let reasons = if decision.current == Some(at) {
            text += "  <- in this state";
            text.extend(decision.entered_at.map(|tick| format!(" since tick {tick}")));
            text.extend(decision.decided_at.map(|tick| format!(", last chosen at tick {tick}")));
            let left = decision.ends_in.map_or(String::new(), |left| format!(", with {left:.2} s of its `lasts` left"));
            vec![format!("{}{left}.", reason(decision))]
        } else {
            why_not(Question::State(state.name.clone()))
        };
        under(&state.name, [vec![text], reasons].concat())
    });
    rows.chain(decision.current.is_none().then(|| (String::new(), format!("{}.", reason(decision))))).collect()
}

fn steering(why: &Explanation) -> Rows {
    let rows = why.steering.terms.iter().map(|term| {
        let vector = if term.is_muted {
            "muted".to_owned()
        } else {
            term.vector.map_or(Value::Nothing, Value::Vector).to_string()
        };
        (term.formula.name.clone(), format!("{vector}  {}", written(&term.formula)))
    });
    rows.collect()
}

fn senses(why: &Explanation) -> Rows {
    const LISTED: usize = 8;
    let rows = why.senses.iter().map(|sense| {
        let mut held: Vec<String> = sense.held.iter().take(LISTED).map(|found| found.value.to_string()).collect();
        held.extend((sense.held.len() > LISTED).then(|| format!("and {} more", sense.held.len() - LISTED)));
        held.extend(held.is_empty().then(|| Value::Nothing.to_string()));
        held.extend(sense.chosen_at.filter(|&tick| tick < why.tick).map(|tick| format!("chosen at tick {tick}")));
        (sense.name.clone(), held.join(", "))
    });
    rows.collect()
}

fn written(formula: &Formula) -> String {
    format!("[{}:{}]", crate::documents::file_name(&formula.place.file), formula.place.line)
}
