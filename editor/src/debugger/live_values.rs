//! What each line of a behaviour gives for the selected bot.

use std::collections::BTreeMap;

use tropism::trace::{Explanation, Formula, Outcome};
use tropism::{Place, Value};

use crate::documents::Documents;
use crate::documents::syntax::Key;
use crate::session::Session;

/// By line. Empty unless the selected bot runs exactly the text that the file now has.
pub fn live_values(session: &Session, documents: &Documents, path: &str) -> BTreeMap<u32, String> {
    let mut lines = Lines { path, values: BTreeMap::new() };
    let Some((behaviour, why)) = session.behaviour().zip(session.focus.explanation()) else { return lines.values };
    if !behaviour.sources().any(|(source, text)| source == path && Some(text) == documents.text(path)) {
        return lines.values;
    }
    for (param, (_, value)) in behaviour.params().iter().zip(&why.params).filter(|(param, it)| param.value != it.1) {
        lines.note(&param.place, format!("{} for this bot", Value::Number(*value)));
    }
    lines.explanation(why);
    for field in behaviour.fields() {
        let terms = session.sample_field(field, &[why.position]).into_iter().flat_map(|samples| samples.terms);
        for (term, scores) in terms {
            let keys = [Key::setting("fields"), Key::name(field), Key::name(&term)];
            let place = documents.lineage(behaviour.path()).and_then(|it| Some(it.get(&keys)?.span.place()));
            let line = place.filter(|place| place.file == path).map(|place| place.line);
            lines.values.extend(line.map(|line| (line, format!("{} where it stands", Value::Number(scores[0])))));
        }
    }
    lines.values
}

struct Lines<'a> {
    path: &'a str,
    values: BTreeMap<u32, String>,
}

impl Lines<'_> {
    /// The first thing said of a line is the largest thing on it, and stays.
    fn note(&mut self, place: &Place, text: String) {
        if place.file == self.path {
            self.values.entry(place.line).or_insert(text);
        }
    }

    fn formula(&mut self, formula: &Formula) {
        self.note(&formula.place, formula.value.to_string());
        formula.parts.iter().filter(|part| !part.name.is_empty()).for_each(|part| self.formula(part));
    }

    fn explanation(&mut self, why: &Explanation) {
        for sense in &why.senses {
            let held = match &sense.held[..] {
                [] => "nothing".to_owned(),
                [one] if sense.picks => one.value.to_string(),
                several => format!("{} found", several.len()),
            };
            self.note(&sense.place, held);
            for (index, clause) in sense.clauses.iter().enumerate() {
                let passing = sense.candidates.iter().filter(|it| it.passed.get(index) == Some(&true)).count();
                self.note(&clause.place, format!("{passing} of {} pass", sense.candidates.len()));
            }
            let chosen = sense.candidates.iter().find(|candidate| candidate.is_chosen);
            for (term, score) in sense.terms.iter().zip(chosen.iter().flat_map(|chosen| &chosen.terms)) {
                self.note(&term.place, format!("{} for its choice", score.map_or(Value::Nothing, Value::Number)));
            }
        }
        for memory in why.memory.iter().filter(|memory| memory.is_declared) {
            self.note(&memory.place, memory.value.to_string());
            memory.rule.iter().for_each(|formula| self.formula(formula));
        }
        for decision in why.decisions() {
            for (index, state) in decision.states.iter().enumerate() {
                let now = if decision.current == Some(index) { "now, " } else { "" };
                self.note(&state.place, format!("{now}weighs {}", Value::Number(state.live_weight)));
                [&state.conditions, &state.until, &state.fails_when]
                    .into_iter()
                    .flatten()
                    .chain([&state.formula])
                    .for_each(|formula| self.formula(formula));
            }
        }
        for term in &why.steering.terms {
            let strength = term.vector.map(|[x, y]| format!("pulls {}", Value::Number(x.hypot(y) * term.share)));
            self.note(&term.formula.place, strength.unwrap_or("nothing".to_owned()));
        }
        for action in &why.actions {
            let outcome = match action.outcome {
                Outcome::Fired => "fires",
                Outcome::CoolingDown => "cooling down",
                Outcome::Running => "under way",
                Outcome::WrongState => "not in this state",
                _ => "does not fire",
            };
            self.note(&action.place, outcome.to_owned());
            action.conditions.iter().chain(&action.payload).for_each(|formula| self.formula(formula));
        }
        why.values.iter().chain(&why.motion).for_each(|formula| self.formula(formula));
    }
}
