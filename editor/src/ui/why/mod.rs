//! One step of the selected bot as a chain of causes: state, target, arrows, velocity, actions.

mod answer;
mod targets;
mod tree;

use egui::{Ui, Vec2};
use tropism::Value;
use tropism::trace::{Decision, Explanation, Outcome, Reason};

use super::widgets::{self, Row, number, steady};
use super::{Desk, theme};
use crate::debugger::{self, Question};
use tree::Node;
pub use tree::describe;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let Some(why) = bench.session.focus.explanation() else {
        return widgets::panel_body(ui, "why", |ui| widgets::note(ui, "Click a bot in the arena to ask it why."));
    };
    if let Some(inquiry) = bench.debugger.inquiry() {
        answer::show(ui, desk, why, inquiry);
    }
    widgets::panel_body(ui, "why", |ui| {
        let who = format!("{} at tick {}", describe(desk, &Value::Entity(why.id)), why.tick);
        tree::inset(ui, |ui| {
            ui.label(egui::RichText::new(who).font(theme::strong(ui.ctx(), 13.5)).color(theme::bright()))
        });
        if let Some(decision) = &why.decision {
            widgets::section(ui, "It is in", "state", |ui| states(ui, desk, why, decision));
        }
        for track in debugger::levels_in(why, None) {
            widgets::section(ui, &format!("And in {}", track.name), "track", |ui| states(ui, desk, why, track));
        }
        if !why.questions.is_empty() {
            widgets::section(ui, "It asks the game", "questions", |ui| {
                for (name, text) in debugger::asked_of_game(why) {
                    widgets::note(ui, &format!("{name}: {text}"));
                }
            });
        }
        widgets::section(ui, "It steers by", "target or place", |ui| targets::show(ui, desk, why));
        widgets::section(ui, "Which pulls it", "arrows", |ui| arrows(ui, desk, why));
        widgets::section(ui, "So it moves", "velocity", |ui| velocity(ui, desk, why));
        if !why.actions.is_empty() {
            widgets::section(ui, "And acts", "actions", |ui| actions(ui, desk, why));
        }
    });
}

fn states(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, decision: &Decision) {
    let winner = decision.current.into_iter();
    if decision.current.is_none() && decision.reason != Reason::Outside {
        widgets::note(ui, &debugger::reason(decision));
    }
    for at in winner.chain((0..decision.states.len()).filter(|&at| Some(at) != decision.current)) {
        let (state, is_current) = (&decision.states[at], Some(at) == decision.current);
        let has_weight = debugger::has_weight(state);
        let value = if has_weight { steady(state.live_weight) } else { String::new() };
        let mark = tree::dot(desk, &state.name, is_current);
        let node = Node {
            row: Row {
                name: debugger::own_name(decision, state),
                mark,
                value,
                is_selected: is_current,
                ..Row::default()
            },
            place: Some(&state.place),
            question: (!is_current).then(|| Question::State(state.name.clone())),
            is_leaf: !is_current
                && !has_weight
                && state.conditions.is_empty()
                && debugger::levels_in(why, Some(&state.name)).next().is_none(),
            starts_open: is_current,
        };
        node.show(ui, desk, |ui, desk| {
            if is_current {
                widgets::note(ui, &debugger::reason(decision));
                tree::jump(ui, desk, why, "Entered", decision.entered_at);
                let is_news = |&tick: &u64| Some(tick) != decision.entered_at && tick < why.tick;
                tree::jump(ui, desk, why, "Last decided", decision.decided_at.filter(is_news));
            }
            ui.push_id("when", |ui| tree::formulas(ui, desk, why, &state.conditions));
            if has_weight {
                tree::working(ui, desk, why, &state.formula);
            }
            for (title, clauses) in [("It ends when", &state.until), ("It fails when", &state.fails_when)] {
                if is_current && !clauses.is_empty() {
                    widgets::note(ui, title);
                    ui.push_id(title, |ui| tree::formulas(ui, desk, why, clauses));
                }
            }
            for inner in debugger::levels_in(why, Some(&state.name)) {
                ui.push_id(&inner.name, |ui| states(ui, desk, why, inner));
            }
        });
    }
}

fn arrows(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    if why.steering.terms.is_empty() {
        widgets::note(ui, "No steering term is in force.");
    }
    tree::jump(ui, desk, why, "Committed", why.steering.committed_at);
    for term in &why.steering.terms {
        let name = &term.formula.name;
        let value = match term.vector {
            _ if term.is_muted => "muted".to_owned(),
            Some(vector) => Value::Vector(vector).to_string(),
            None => "nothing".to_owned(),
        };
        let is_dim = term.is_muted || term.vector.is_none();
        let row = Row { name, mark: tree::dot(desk, name, !term.is_danger), value, is_dim, ..Row::default() };
        Node { row, place: Some(&term.formula.place), ..Node::default() }.show(ui, desk, |ui, desk| {
            if term.is_danger {
                widgets::note(ui, "It marks danger in the context ring.");
            } else if !is_dim && term.share < 1.0 {
                widgets::note(ui, &format!("Earlier terms leave room for {:.0}% of it.", term.share * 100.0));
            }
            tree::working(ui, desk, why, &term.formula);
        });
    }
}

fn velocity(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    let name = if why.steering.ring.is_empty() { "arrows combined" } else { "best way on the ring" };
    let row = Row { name, value: Value::Vector(why.steering.result).to_string(), ..Row::default() };
    Node { row, is_leaf: true, ..Node::default() }.show(ui, desk, |_, _| {});
    let row =
        Row { name: "velocity", value: Value::Vector(why.velocity).to_string(), is_selected: true, ..Row::default() };
    Node { row, starts_open: true, ..Node::default() }.show(ui, desk, |ui, desk| {
        let speed = |velocity: [f32; 2]| number(Vec2::from(velocity).length());
        let wanted = why.avoidance.as_ref().map_or(why.velocity, |avoidance| avoidance.wanted);
        widgets::note(ui, &format!("Its motion turns that into a speed of {}.", speed(wanted)));
        if let Some(avoidance) = &why.avoidance {
            let causes = debugger::in_the_way(avoidance, |id| describe(desk, &Value::Entity(id))).join(" ");
            widgets::note(ui, &format!("{causes} It goes at {}.", speed(why.velocity)));
        }
        if let Some([throttle, steering]) = why.pedals {
            widgets::note(ui, &format!("Throttle {}, steering {}.", steady(throttle), steady(steering)));
        }
        tree::formulas(ui, desk, why, &why.motion);
    });
}

fn actions(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation) {
    for action in &why.actions {
        let (name, has_fired) = (&action.name, action.outcome == Outcome::Fired);
        let value = match action.outcome {
            Outcome::Fired => "fires",
            Outcome::Running => "under way",
            Outcome::Cancelled => "cancelled",
            _ => "",
        };
        let value = value.to_owned();
        let node = Node {
            row: Row { name, value, is_selected: has_fired, ..Row::default() },
            place: Some(&action.place),
            question: (!has_fired).then(|| Question::Action(name.clone())),
            is_leaf: action.conditions.is_empty() && action.payload.is_empty() && action.fired_at.is_none(),
            starts_open: false,
        };
        node.show(ui, desk, |ui, desk| {
            tree::jump(ui, desk, why, "Fired", action.fired_at);
            tree::formulas(ui, desk, why, &action.conditions);
            ui.push_id("payload", |ui| tree::formulas(ui, desk, why, &action.payload));
        });
    }
}
