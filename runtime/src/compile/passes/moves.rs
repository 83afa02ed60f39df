//! For each state: its steering terms, and the motion that turns them into an intent.

use tropism_text::Span;

use super::combine::combine;
use super::journeys::{choose_leading_route, keeps_route};
use super::motion::{Helm, Moved, Steer, bind_motion, travel};
use super::steering::lower_term;
use super::term::LoweredTerm;
use super::{avoidance, formations};
use crate::compile::Compiler;
use crate::compile::path::Path;
use crate::compile::scope::Scope;
use crate::format::{Movement, Named, Term};
use crate::graph::{Binary, Pair, ZERO};
use crate::program::{AvoidancePlan, CommitPlan, MovePlan, StageId, TermView, Typed, avoiding, slot};
use crate::signature::Type;

/// A state's settings, with the behaviour's own where it has none.
struct Resolved<'s> {
    /// Each with its qualified name.
    terms: Vec<(&'s Named<Term>, String)>,
    /// The state's own, then those of the states outside it, then the behaviour's.
    movements: Vec<&'s Movement>,
}

impl<'s> Resolved<'s> {
    fn get<T>(&self, setting: impl Fn(&'s Movement) -> &'s Option<T>) -> Option<&'s T> {
        self.movements.iter().find_map(|movement| setting(movement).as_ref())
    }

    fn helm(&self, steer: Steer, destination: Typed) -> Helm<'s> {
        Helm { motion: self.get(|it| &it.motion), facing: self.get(|it| &it.facing), steer, destination }
    }
}

struct Steered {
    vector: Pair,
    destination: Typed,
    terms: Vec<TermView>,
    ring: Vec<([f32; 2], Pair)>,
}

pub(super) fn compile_moves(compiler: &mut Compiler<'_>) {
    let spec = compiler.spec;
    for index in std::iter::once(None).chain((0..spec.states.len()).map(Some)) {
        let plan = match index.map(|index| &spec.states[index]) {
            Some(state) if !spec.levels[state.item.level].steers => compiler.program.moves[0].clone(),
            state => {
                let subject = state
                    .map_or("`motion`".to_owned(), |it| Path::Within("motion", &Path::State(&it.name).key()).key());
                compile_move(compiler, &resolve(compiler, index), &subject).into()
            }
        };
        compiler.program.moves.push(plan);
    }
}

fn resolve<'s>(compiler: &Compiler<'s>, state: Option<usize>) -> Resolved<'s> {
    let spec = compiler.spec;
    let Some(index) = state else {
        let terms = spec.movement.steering.iter().map(|term| (term, Path::Term(&term.name).key())).collect();
        return Resolved { terms, movements: vec![&spec.movement] };
    };
    let state = &spec.states[index];
    let Resolved { mut terms, mut movements } = resolve(compiler, spec.levels[state.item.level].owner);
    // A part's shared terms have its name in front, and those of its states do not.
    let place_of = |terms: &[(&Named<Term>, String)], name: &str, span: &Span| {
        let named = |name: &str| terms.iter().position(|(term, _)| term.name == name);
        named(&spec.parts.qualify(name, span)).or_else(|| named(name))
    };
    for unwanted in &state.item.without {
        match place_of(&terms, &unwanted.name, &unwanted.span) {
            Some(place) => _ = terms.remove(place),
            None if state.item.without.iter().filter(|it| it.name == unwanted.name).count() > 1 => {}
            None => {
                _ = compiler.find(
                    "shared steering term",
                    &unwanted.name,
                    &unwanted.span,
                    terms.iter().map(|it| it.0.name.as_str()),
                )
            }
        }
    }
    for term in &state.item.movement.steering {
        let own = (term, Path::TermOfState { term: &term.name, state: &state.name }.key());
        match place_of(&terms, &term.name, &term.span) {
            Some(place) => terms[place] = own,
            None => terms.push(own),
        }
    }
    movements.insert(0, &state.item.movement);
    Resolved { terms, movements }
}

fn compile_move<'s>(compiler: &mut Compiler<'s>, resolved: &Resolved<'s>, subject: &str) -> MovePlan {
    let motion = resolved.get(|movement| &movement.motion);
    let Some(commit) = motion.and_then(|motion| motion.commit.as_ref()) else {
        let (stage, (steered, moved)) = compiler.stage(subject, |compiler| {
            let steered = steer(compiler, resolved);
            let moved = move_by(compiler, resolved, steered.vector, steered.destination.clone());
            (steered, moved)
        });
        return finish(compiler, resolved, subject, (stage, None), steered, moved);
    };
    let held = compiler.allocate("committed steering", &Typed::vector([ZERO; 2])) + 1;
    let (steering, (steered, timer, term_slots)) = compiler.stage(subject, |compiler| {
        let steered = steer(compiler, resolved);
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
    let result = compiler.graph.load_pair(held);
    let (stage, moved) = compiler.stage(subject, |compiler| {
        let destination = compiler.load(&Typed::absent(Type::Vector), slot::DESTINATION);
        move_by(compiler, resolved, result, destination)
    });
    let commit =
        CommitPlan { stage: steering, timer, committed: compiler.program.layout.stamp("committed"), term_slots };
    finish(compiler, resolved, subject, (stage, Some(commit)), Steered { vector: result, ..steered }, moved)
}

fn move_by<'s>(compiler: &mut Compiler<'s>, resolved: &Resolved<'s>, steer: Pair, destination: Typed) -> Option<Moved> {
    let mut moved = travel(compiler, resolved.helm(Steer::Terms(steer), destination))?;
    if let Some((avoidance, first)) = resolved.get(|it| &it.avoidance).zip(compiler.program.avoidance) {
        let conditions = avoidance::store_settings(compiler, avoidance, first, &moved);
        moved.notes.extend(conditions);
    }
    Some(moved)
}

/// Adds the stages that follow the motion's.
fn finish<'s>(
    compiler: &mut Compiler<'s>,
    resolved: &Resolved<'s>,
    subject: &str,
    (stage, commit): (StageId, Option<CommitPlan>),
    steered: Steered,
    moved: Option<Moved>,
) -> MovePlan {
    let (notes, pedals) = moved.map_or((Vec::new(), None), |it| (it.notes, it.pedals));
    let avoidance = resolved.get(|it| &it.avoidance).zip(compiler.program.avoidance).map(|(avoidance, first)| {
        let drive = |compiler: &mut Compiler<'s>| {
            let [allowed, room] = [avoiding::ALLOWED, avoiding::ROOM].map(|it| compiler.graph.load_pair(first + it));
            let destination = compiler.load(&Typed::absent(Type::Vector), slot::DESTINATION);
            travel(compiler, resolved.helm(Steer::Allowed(allowed, room), destination));
        };
        AvoidancePlan {
            others: avoidance::list_others(compiler, avoidance, first),
            driving: pedals.map(|_| compiler.stage(subject, drive).0),
            faces_its_way: resolved.get(|it| &it.facing).is_none(),
            body_radius: compiler.spec.body_radius,
        }
    });
    MovePlan {
        stage,
        commit,
        terms: steered.terms,
        result: steered.vector,
        ring: steered.ring,
        notes,
        avoidance,
        pedals,
    }
}

fn steer<'s>(compiler: &mut Compiler<'s>, resolved: &Resolved<'s>) -> Steered {
    compiler.taking_notes(|compiler| bind_motion(compiler, resolved.get(|movement| &movement.motion)));
    // Those that keep a route go first, as others may ask where it leads.
    let routed =
        |(term, subject): &(&'s Named<Term>, String)| keeps_route(term).then(|| lower_term(compiler, term, subject));
    let routed: Vec<_> = resolved.terms.iter().map(routed).collect();
    choose_leading_route(compiler, routed.iter().flatten());
    let all = resolved.terms.iter().zip(routed);
    let mut terms: Vec<_> =
        all.map(|((term, subject), routed)| routed.unwrap_or_else(|| lower_term(compiler, term, subject))).collect();
    compiler.program.formation.into_iter().for_each(|first| formations::store_wants(compiler, first));
    let combined = combine(compiler, resolved.get(|movement| &movement.combine), &mut terms);
    let sum = compiler.guard(Typed::vector(combined.vector), "the combined steering");
    let vector = compiler.graph.select_pair(sum.present, sum.pair(), [ZERO; 2]);

    let destination;
    if let Some(expr) = resolved.get(|movement| &movement.destination) {
        let (value, _) = compiler.noted("destination", expr, &Scope::default());
        destination = compiler.point(value, &expr.span);
    } else {
        destination = strongest_goal(compiler, &terms);
    }
    let destination = compiler.guard(destination.bare(), "`destination`");
    let nodes = compiler.flatten(&destination);
    compiler.store(slot::DESTINATION, &nodes);

    let terms: Vec<TermView> = terms.into_iter().map(|term| term.view).collect();
    for term in &terms {
        compiler.watch(&term.note);
        compiler.context.watched.extend([term.goal.nodes(), vec![term.share]].concat());
    }
    compiler.context.watched.extend(combined.ring.iter().flat_map(|(_, nodes)| nodes));
    Steered { vector, destination, terms, ring: combined.ring }
}

/// Of equals the last, so that a state's own goal comes before a shared term's.
fn strongest_goal(compiler: &mut Compiler<'_>, terms: &[LoweredTerm]) -> Typed {
    let (mut destination, mut strongest) = (Typed::absent(Type::Vector), ZERO);
    for term in terms {
        let (goal, strength) = if term.onward.present != ZERO {
            let (own, way) = (compiler.graph.own_position(), compiler.graph.normalise(term.vector));
            let ahead = compiler.graph.scale(way, term.onward.scalar());
            (Typed::vector(compiler.graph.zip(Binary::Add, own, ahead)), compiler.graph.length(term.vector))
        } else if term.view.goal.present != ZERO {
            (term.view.goal.clone(), term.weight)
        } else {
            continue;
        };
        let (is_pulling, is_strongest) =
            (compiler.graph.is_positive(strength), compiler.graph.at_most(strongest, strength));
        let leads = compiler.graph.all([goal.present, term.counts, is_pulling, is_strongest]);
        strongest = compiler.graph.select(leads, strength, strongest);
        destination = compiler.choose(leads, goal, destination, &compiler.spec.span);
    }
    destination
}
