//! For each state: its steering terms, and the motion that turns them into an intent.

use tropism_text::Span;

use super::Compiler;
use super::calls::Arguments;
use super::journeys::keeps_route;
use super::scope::Scope;
use super::steering::LoweredTerm;
use crate::format::{Motion, Movement, Named, State, Term, Type};
use crate::graph::{Binary, Column, NodeId, Pair, ZERO};
use crate::library::{self, Builtin, Family};
use crate::program::{CommitPlan, MovePlan, Note, TermView, Typed, slot};
use tropism_text::formula::{Expr, ExprKind};

/// A state's settings, with the behaviour's own where it has none.
struct Resolved<'s> {
    /// Each with its qualified name.
    terms: Vec<(&'s Named<Term>, String)>,
    shared: &'s Movement,
    own: &'s Movement,
}

impl<'s> Resolved<'s> {
    fn get<T>(&self, setting: impl Fn(&'s Movement) -> &'s Option<T>) -> Option<&'s T> {
        setting(self.own).as_ref().or(setting(self.shared).as_ref())
    }
}

struct Steered {
    vector: Pair,
    terms: Vec<TermView>,
    ring: Vec<([f32; 2], Pair)>,
}

impl<'s> Compiler<'s> {
    pub(super) fn compile_moves(&mut self) {
        for state in std::iter::once(None).chain(self.spec.states.iter().map(Some)) {
            let resolved = self.resolve(state);
            let subject = state.map_or("`motion`".to_owned(), |state| format!("`motion` of state `{}`", state.name));
            let plan = self.compile_move(&resolved, &subject);
            self.program.moves.push(plan);
        }
    }

    fn resolve(&self, state: Option<&'s Named<State>>) -> Resolved<'s> {
        let shared = &self.spec.movement;
        let mut terms: Vec<_> =
            shared.steering.iter().map(|term| (term, format!("steering `{}`", term.name))).collect();
        let Some(state) = state else { return Resolved { terms, shared, own: shared } };
        for unwanted in &state.item.without {
            self.find(
                "shared steering term",
                &unwanted.name,
                &unwanted.span,
                shared.steering.iter().map(|term| term.name.as_str()),
            );
            terms.retain(|(term, _)| term.name != unwanted.name);
        }
        for term in &state.item.movement.steering {
            let own = (term, format!("steering `{}` of state `{}`", term.name, state.name));
            match terms.iter_mut().find(|(other, _)| other.name == term.name) {
                Some(replaced) => *replaced = own,
                None => terms.push(own),
            }
        }
        Resolved { terms, shared, own: &state.item.movement }
    }

    fn compile_move(&mut self, resolved: &Resolved<'s>, subject: &str) -> MovePlan {
        let motion = resolved.get(|movement| &movement.motion);
        let Some(commit) = motion.and_then(|motion| motion.commit.as_ref()) else {
            let (stage, (steered, notes)) = self.stage(subject, |compiler| {
                let steered = compiler.steer(resolved);
                let notes = compiler.travel(resolved, motion, steered.vector);
                (steered, notes)
            });
            return MovePlan {
                stage,
                commit: None,
                terms: steered.terms,
                result: steered.vector,
                ring: steered.ring,
                notes,
            };
        };
        let held = self.allocate("committed steering", &Typed::vector([ZERO; 2])) + 1;
        let (steering, (steered, timer, term_slots)) = self.stage(subject, |compiler| {
            let steered = compiler.steer(resolved);
            compiler.store(held, &steered.vector);
            let store_term = |term: &TermView| {
                let (slot, nodes) = (
                    compiler.allocate(&format!("committed {}", term.note.name), &term.note.value),
                    compiler.flatten(&term.note.value),
                );
                compiler.store(slot, &nodes);
                slot
            };
            let term_slots = steered.terms.iter().map(store_term).collect();
            compiler.start_timer("commit");
            let seconds = compiler.setting("commit", Some(commit), 0.0, &Scope::default());
            (steered, compiler.timer_of("commit", seconds, false), term_slots)
        });
        let result = self.graph.load_pair(held);
        let (stage, notes) = self.stage(subject, |compiler| compiler.travel(resolved, motion, result));
        let commit =
            CommitPlan { stage: steering, timer, committed: self.program.layout.stamp("committed"), term_slots };
        MovePlan { stage, commit: Some(commit), terms: steered.terms, result, ring: steered.ring, notes }
    }

    fn steer(&mut self, resolved: &Resolved<'s>) -> Steered {
        if let (Some((builtin, Arguments { scope, .. }, _)), _) =
            self.taking_notes(|it| it.bind_motion(resolved.get(|movement| &movement.motion)))
        {
            self.context.motion =
                (builtin.name(), builtin.params().iter().map(|it| (it.name, scope.value(it.name))).collect());
        }
        // Those that keep a route go first, as others may ask where it leads.
        let routed = |(term, subject): &(&'s Named<Term>, String)| keeps_route(term).then(|| self.term(term, subject));
        let routed: Vec<_> = resolved.terms.iter().map(routed).collect();
        self.choose_leading_route(routed.iter().flatten());
        let all = resolved.terms.iter().zip(routed);
        let mut terms: Vec<_> =
            all.map(|((term, subject), routed)| routed.unwrap_or_else(|| self.term(term, subject))).collect();
        let combined = self.combine(resolved.get(|movement| &movement.combine), &mut terms);
        let sum = self.guard(Typed::vector(combined.vector), "the combined steering");
        let vector = self.graph.select_pair(sum.present, sum.pair(), [ZERO; 2]);

        let destination;
        if let Some(expr) = resolved.get(|movement| &movement.destination) {
            let (value, _) = self.noted("destination", expr, &Scope::default());
            destination = self.point(value, &expr.span);
        } else {
            destination = self.strongest_goal(&terms);
        }
        let destination = self.guard(destination.bare(), "`destination`");
        let nodes = self.flatten(&destination);
        self.store(slot::DESTINATION, &nodes);

        let terms: Vec<TermView> = terms.into_iter().map(|term| term.view).collect();
        for term in &terms {
            self.watch(&term.note);
            self.context.watched.extend([term.goal.nodes(), vec![term.share]].concat());
        }
        self.context.watched.extend(combined.ring.iter().flat_map(|(_, nodes)| nodes));
        Steered { vector, terms, ring: combined.ring }
    }

    /// Of equals the last, so that a state's own goal comes before a shared term's.
    fn strongest_goal(&mut self, terms: &[LoweredTerm]) -> Typed {
        let (mut destination, mut strongest) = (Typed::absent(Type::Vector), ZERO);
        for term in terms {
            let (goal, strength) = if term.onward.present != ZERO {
                let (own, way) = (self.graph.own_position(), self.graph.normalise(term.vector));
                let ahead = self.graph.scale(way, term.onward.scalar());
                (Typed::vector(self.graph.zip(Binary::Add, own, ahead)), self.graph.length(term.vector))
            } else if term.view.goal.present != ZERO {
                (term.view.goal.clone(), term.weight)
            } else {
                continue;
            };
            let (is_pulling, is_strongest) =
                (self.graph.is_positive(strength), self.graph.at_most(strongest, strength));
            let leads = self.graph.all([goal.present, term.counts, is_pulling, is_strongest]);
            strongest = self.graph.select(leads, strength, strongest);
            destination = self.choose(leads, goal, destination, &self.spec.span);
        }
        destination
    }

    /// The motion's built-in with its settings, and where it is written.
    fn bind_motion(&mut self, motion: Option<&'s Motion>) -> Option<(&'static Builtin, Arguments<'s>, &'s Span)> {
        let (builtin, given, span): (_, Vec<Option<&Expr>>, _) =
            match motion.map(|motion| (&motion.body.kind, &motion.body.span)) {
                Some((ExprKind::Stock(index, given), span)) => {
                    (library::at(*index), given.iter().map(Option::as_ref).collect(), span)
                }
                _ => (library::find(Family::Motion, "Velocity")?, Vec::new(), &self.spec.span),
            };
        Some((builtin, self.bind(builtin, &given, &Scope::default(), span), span))
    }

    /// Stores the heading, velocity and facing, and returns notes of their settings.
    fn travel(&mut self, resolved: &Resolved<'s>, motion: Option<&'s Motion>, steer: Pair) -> Vec<Note> {
        let (Some((builtin, mut arguments, span)), mut notes) =
            self.taking_notes(|compiler| compiler.bind_motion(motion))
        else {
            return Vec::new();
        };
        arguments.scope = arguments.scope.with("steer", Typed::vector(steer));
        let result = self.run(builtin, &arguments, span);
        let result = self.expect(result, Type::Vector, span);

        let old_heading = self.graph.own_pair(Column::HEADING);
        let (direction, velocity) = if builtin.name() == "Heading" {
            let strength = self.graph.length(steer);
            let is_moving = self.graph.is_positive(strength);
            let speed = self.graph.select(is_moving, arguments.scope.value("speed").scalar(), ZERO);
            (result.pair(), self.graph.scale(result.pair(), speed))
        } else {
            (self.graph.normalise(result.pair()), result.pair())
        };
        let velocity = self.guard(Typed::vector(velocity).only_if(result.present), &self.subject());
        let heading = self.unit_or(direction, velocity.present, old_heading);
        let velocity = self.graph.select_pair(velocity.present, velocity.pair(), [ZERO; 2]);

        let mut facing = heading;
        if let Some(expr) = resolved.get(|movement| &movement.facing) {
            let (value, note) = self.noted("facing", expr, &Scope::default());
            let mut toward = self.point(value.clone(), &expr.span);
            if value.kind == Type::Entity {
                let own = self.graph.own_position();
                toward.parts = self.graph.zip(Binary::Subtract, toward.pair(), own).to_vec();
            }
            let toward = self.guard(toward, "`facing`");
            let direction = self.graph.normalise(toward.pair());
            facing = self.unit_or(direction, toward.present, heading);
            notes.push(note);
        }
        self.store(slot::HEADING, &[heading, velocity, facing].concat());
        notes.iter().for_each(|note| self.watch(note));
        self.context.watched.extend(steer);
        notes
    }

    /// `direction` is a unit vector or zero.
    fn unit_or(&mut self, direction: Pair, is_usable: NodeId, fallback: Pair) -> Pair {
        let (squared, half) = (self.graph.dot(direction, direction), self.graph.constant(0.5));
        let is_unit = self.graph.less(half, squared);
        let is_usable = self.graph.and(is_unit, is_usable);
        self.graph.select_pair(is_usable, direction, fallback)
    }
}
