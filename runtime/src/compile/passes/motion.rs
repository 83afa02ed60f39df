//! For each state: its steering terms, and the motion that turns them into an intent.

use tropism_text::Span;

use super::combine::combine;
use super::journeys::{choose_leading_route, keeps_route};
use super::steering::lower_term;
use super::term::LoweredTerm;
use crate::compile::Compiler;
use crate::compile::calls::Arguments;
use crate::compile::path::Path;
use crate::compile::scope::Scope;
use crate::format::{Motion, Movement, Named, Term};
use crate::graph::{Binary, Column, NodeId, Pair, ZERO};
use crate::library::{self, Builtin, Family};
use crate::program::{CommitPlan, MovePlan, Note, TermView, Typed, slot};
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind};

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
}

struct Steered {
    vector: Pair,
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
        let (stage, (steered, notes)) = compiler.stage(subject, |compiler| {
            let steered = steer(compiler, resolved);
            let notes = travel(compiler, resolved, motion, steered.vector);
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
    let (stage, notes) = compiler.stage(subject, |compiler| travel(compiler, resolved, motion, result));
    let commit =
        CommitPlan { stage: steering, timer, committed: compiler.program.layout.stamp("committed"), term_slots };
    MovePlan { stage, commit: Some(commit), terms: steered.terms, result, ring: steered.ring, notes }
}

fn steer<'s>(compiler: &mut Compiler<'s>, resolved: &Resolved<'s>) -> Steered {
    if let (Some((builtin, Arguments { scope, .. }, _)), _) =
        compiler.taking_notes(|it| bind_motion(it, resolved.get(|movement| &movement.motion)))
    {
        compiler.context.motion =
            (builtin.name(), builtin.params().iter().map(|it| (it.name, scope.value(it.name))).collect());
    }
    // Those that keep a route go first, as others may ask where it leads.
    let routed =
        |(term, subject): &(&'s Named<Term>, String)| keeps_route(term).then(|| lower_term(compiler, term, subject));
    let routed: Vec<_> = resolved.terms.iter().map(routed).collect();
    choose_leading_route(compiler, routed.iter().flatten());
    let all = resolved.terms.iter().zip(routed);
    let mut terms: Vec<_> =
        all.map(|((term, subject), routed)| routed.unwrap_or_else(|| lower_term(compiler, term, subject))).collect();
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
    Steered { vector, terms, ring: combined.ring }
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

/// The motion's built-in with its settings, and where it is written.
fn bind_motion<'s>(
    compiler: &mut Compiler<'s>,
    motion: Option<&'s Motion>,
) -> Option<(&'static Builtin, Arguments<'s>, &'s Span)> {
    let (builtin, given, span): (_, Vec<Option<&Expr>>, _) =
        match motion.map(|motion| (&motion.body.kind, &motion.body.span)) {
            Some((ExprKind::Stock(index, given), span)) => {
                (library::at(*index), given.iter().map(Option::as_ref).collect(), span)
            }
            _ => (library::find(Family::Motion, "Velocity")?, Vec::new(), &compiler.spec.span),
        };
    Some((builtin, compiler.bind(builtin, &given, &Scope::default(), span), span))
}

/// Stores the heading, velocity and facing, and returns notes of their settings.
fn travel<'s>(
    compiler: &mut Compiler<'s>,
    resolved: &Resolved<'s>,
    motion: Option<&'s Motion>,
    steer: Pair,
) -> Vec<Note> {
    let (Some((builtin, mut arguments, span)), mut notes) =
        compiler.taking_notes(|compiler| bind_motion(compiler, motion))
    else {
        return Vec::new();
    };
    arguments.scope = arguments.scope.with("steer", Typed::vector(steer));
    let result = compiler.run(builtin, &arguments, span);
    let result = compiler.expect(result, Type::Vector, span);

    let old_heading = compiler.graph.own_pair(Column::HEADING);
    let (direction, velocity) = if builtin.name() == "Heading" {
        let strength = compiler.graph.length(steer);
        let is_moving = compiler.graph.is_positive(strength);
        let speed = compiler.graph.select(is_moving, arguments.scope.value("speed").scalar(), ZERO);
        (result.pair(), compiler.graph.scale(result.pair(), speed))
    } else {
        (compiler.graph.normalise(result.pair()), result.pair())
    };
    let velocity = compiler.guard(Typed::vector(velocity).only_if(result.present), &compiler.subject());
    let heading = unit_or(compiler, direction, velocity.present, old_heading);
    let velocity = compiler.graph.select_pair(velocity.present, velocity.pair(), [ZERO; 2]);

    let mut facing = heading;
    if let Some(expr) = resolved.get(|movement| &movement.facing) {
        let (value, note) = compiler.noted("facing", expr, &Scope::default());
        let mut toward = compiler.point(value.clone(), &expr.span);
        if value.kind == Type::Entity {
            let own = compiler.graph.own_position();
            toward.parts = compiler.graph.zip(Binary::Subtract, toward.pair(), own).to_vec();
        }
        let toward = compiler.guard(toward, "`facing`");
        let direction = compiler.graph.normalise(toward.pair());
        facing = unit_or(compiler, direction, toward.present, heading);
        notes.push(note);
    }
    compiler.store(slot::HEADING, &[heading, velocity, facing].concat());
    notes.iter().for_each(|note| compiler.watch(note));
    compiler.context.watched.extend(steer);
    notes
}

/// `direction` is a unit vector or zero.
fn unit_or(compiler: &mut Compiler<'_>, direction: Pair, is_usable: NodeId, fallback: Pair) -> Pair {
    let (squared, half) = (compiler.graph.dot(direction, direction), compiler.graph.constant(0.5));
    let is_unit = compiler.graph.less(half, squared);
    let is_usable = compiler.graph.and(is_unit, is_usable);
    compiler.graph.select_pair(is_usable, direction, fallback)
}
