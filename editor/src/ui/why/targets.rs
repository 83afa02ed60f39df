//! What the bot steers by: each sense's choice, and the candidates that it passed over.

use glam::Vec2;
use tropism::Value;
use tropism::trace::{Candidate, Explanation, Sense};

use egui::Ui;

use super::tree::{self, Node, describe};
use crate::debugger::{Definition, Question, one_line, steered_by};
use crate::ui::Desk;
use crate::ui::widgets::{self, Row, number};

/// Candidates shown before "All n" is unfolded.
const FEW: usize = 4;
const OUT_OF_RANGE: usize = 3;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    let used = steered_by(why);
    if used.is_empty() {
        widgets::note(ui, "Its steering reads no sense or memory.");
    }
    let senses = why.senses.iter().map(Definition::Sense);
    let memories = why.memory.iter().filter(|memory| memory.is_declared).map(Definition::Memory);
    let others: Vec<Definition<'_>> = senses.chain(memories).filter(|it| !used.contains(it)).collect();
    used.iter().enumerate().for_each(|(at, &source)| source_row(ui, desk, why, source, at == 0));
    if !others.is_empty() {
        let row = Row { name: "What else it knows", value: others.len().to_string(), is_dim: true, ..Row::default() };
        Node { row, ..Node::default() }
            .show(ui, desk, |ui, desk| others.iter().for_each(|&source| source_row(ui, desk, why, source, false)));
    }
}

fn source_row(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, source: Definition<'_>, starts_open: bool) {
    let (name, place, value) = match source {
        Definition::Memory(memory) => (&memory.name, &memory.place, describe(desk, &memory.value)),
        Definition::Sense(sense) => match &sense.held[..] {
            [] => (&sense.name, &sense.place, "nothing".to_owned()),
            [only] => (&sense.name, &sense.place, describe(desk, &only.value)),
            many => (&sense.name, &sense.place, format!("{} found", many.len())),
        },
        _ => return,
    };
    let row = Row { name, mark: tree::dot(desk, name, false), value, ..Row::default() };
    Node { row, place: Some(place), starts_open, ..Node::default() }.show(ui, desk, |ui, desk| match source {
        Definition::Memory(memory) => tree::remembered(ui, desk, why, memory),
        Definition::Sense(sense) => choice(ui, desk, why, sense),
        _ => {}
    });
}

/// When a sense chose, and among what.
pub fn choice(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, sense: &Sense) {
    tree::jump(ui, desk, why, "Chosen", sense.chosen_at);
    let mut ranked: Vec<&Candidate> = sense.candidates.iter().collect();
    let standing = |it: &Candidate| (!it.is_chosen, it.passed.contains(&false));
    let score = |it: &Candidate| it.found.score.unwrap_or(f32::MIN);
    ranked.sort_by(|a, b| standing(a).cmp(&standing(b)).then(score(b).total_cmp(&score(a))));
    let rows = |ui: &mut Ui, desk: &mut Desk<'_>, candidates: &[&Candidate]| {
        for (at, &each) in candidates.iter().enumerate() {
            ui.push_id(at, |ui| candidate(ui, desk, why, sense, each));
        }
    };
    let (first, rest) = ranked.split_at(ranked.len().min(FEW));
    rows(ui, desk, first);
    if !rest.is_empty() {
        let row = Row { name: "More candidates", value: rest.len().to_string(), is_dim: true, ..Row::default() };
        Node { row, ..Node::default() }.show(ui, desk, |ui, desk| rows(ui, desk, rest));
    }
    if ranked.is_empty() {
        widgets::note(ui, "It has no candidates.");
    }
    beyond_range(ui, desk, why, sense);
}

fn candidate(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, sense: &Sense, candidate: &Candidate) {
    let (found, is_chosen) = (&candidate.found, candidate.is_chosen);
    let distance = found.position.map(|at| Vec2::from(at).distance(why.position.into()));
    let value = match (found.score.filter(|_| !sense.terms.is_empty()), distance) {
        _ if candidate.passed.contains(&false) => "rejected".to_owned(),
        (Some(score), _) => number(score),
        (None, Some(distance)) => format!("{} away", number(distance)),
        (None, None) => String::new(),
    };
    let question = (!is_chosen).then(|| Question::Candidate { sense: sense.name.clone(), value: found.value.clone() });
    let name = describe(desk, &found.value);
    let row = Row { name: &name, value, is_selected: is_chosen && sense.picks, ..Row::default() };
    let is_leaf = sense.terms.is_empty() && sense.clauses.is_empty() && found.details.is_empty();
    Node { row, question, is_leaf, ..Node::default() }.show(ui, desk, |ui, desk| {
        let clauses = sense.clauses.iter().zip(candidate.passed.iter().map(|&passed| Value::Bool(passed)));
        let terms =
            sense.terms.iter().zip(candidate.terms.iter().map(|term| term.map_or(Value::Nothing, Value::Number)));
        for (label, value) in clauses.chain(terms) {
            let (name, text) = (one_line(&label.name), one_line(&label.text));
            let row = Row { name: &name, value: value.to_string(), ..Row::default() };
            Node { row, place: Some(&label.place), ..Node::default() }.show(ui, desk, |ui, _| widgets::note(ui, &text));
        }
        for (name, value) in &found.details {
            let row = Row { name, value: describe(desk, value), is_dim: true, ..Row::default() };
            Node { row, is_leaf: true, ..Node::default() }.show(ui, desk, |_, _| {});
        }
    });
}

/// The nearest things that a sense cannot reach, which are not among its candidates.
fn beyond_range(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, sense: &Sense) {
    let Some((range, world)) = sense.range.zip(desk.bench.session.scene().map(|scene| scene.world())) else { return };
    let known = sense.candidates.first().map(|first| first.found.value.entity().and_then(|id| world.entity(id)));
    if matches!(known, Some(None)) {
        return;
    }
    let row = Row { name: "Out of range", value: format!("past {}", number(range)), is_dim: true, ..Row::default() };
    Node { row, ..Node::default() }.show(ui, desk, |ui, desk| {
        let alike = world.entities().filter(|it| known.flatten().is_none_or(|known| known.tags == it.tags));
        let mut beyond: Vec<(f32, u64)> = alike
            .map(|it| (Vec2::from(it.position).distance(why.position.into()), it.id))
            .filter(|it| it.0 >= range)
            .collect();
        beyond.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(distance, id) in beyond.iter().take(if known.is_some() { OUT_OF_RANGE } else { 4 * OUT_OF_RANGE }) {
            let (name, value) = (describe(desk, &Value::Entity(id)), format!("{} away", number(distance)));
            let question = Some(Question::Candidate { sense: sense.name.clone(), value: Value::Entity(id) });
            let row = Row { name: &name, value, ..Row::default() };
            Node { row, question, is_leaf: true, ..Node::default() }.show(ui, desk, |_, _| {});
        }
    });
}
