//! Turns the combined terms into a velocity, a heading and a facing.

use tropism_text::Span;
use tropism_text::formula::{Expr, ExprKind};

use crate::compile::Compiler;
use crate::compile::calls::Arguments;
use crate::compile::scope::Scope;
use crate::format::Motion;
use crate::graph::{Binary, Column, NodeId, Pair, Slot, ZERO};
use crate::library::{self, Builtin, Family, Part};
use crate::program::{Note, Typed, slot};
use crate::signature::Type;

/// What a motion goes by.
pub(super) struct Helm<'s> {
    pub motion: Option<&'s Motion>,
    pub facing: Option<&'s Expr>,
    pub steer: Steer,
    pub destination: Typed,
}

pub(super) enum Steer {
    Terms(Pair),
    /// For a vehicle, after avoidance: the velocity to aim for, and its room.
    Allowed(Pair, Pair),
}

pub(super) struct Moved {
    pub notes: Vec<Note>,
    pub desired: Typed,
    pub top_speed: Typed,
    pub agility: Typed,
    pub pedals: Option<Slot>,
}

/// The motion's built-in with its settings, and where it is written. Terms can then ask about it.
pub(super) fn bind_motion<'s>(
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
    let arguments = compiler.bind(builtin, &given, &Scope::default(), span);
    let settings = builtin.params().iter().map(|it| (it.name, arguments.scope.value(it.name)));
    compiler.context.motion = (builtin.name(), settings.collect());
    Some((builtin, arguments, span))
}

/// Stores the heading, velocity and facing.
pub(super) fn travel<'s>(compiler: &mut Compiler<'s>, helm: Helm<'s>) -> Option<Moved> {
    let (bound, mut notes) = compiler.taking_notes(|compiler| bind_motion(compiler, helm.motion));
    let (builtin, mut arguments, span) = bound?;
    let top_speed = compiler.name("top_speed", span, &Scope::library()).only_if(arguments.present);
    let (steer, room) = match helm.steer {
        Steer::Terms(steer) => (steer, Typed::absent(Type::Vector)),
        Steer::Allowed(velocity, room) => {
            (compiler.graph.zip(Binary::Divide, velocity, [top_speed.scalar(); 2]), Typed::vector(room))
        }
    };
    arguments.scope =
        arguments.scope.with("steer", Typed::vector(steer)).with("goal", helm.destination).with("room", room);
    let part = |compiler: &mut Compiler<'s>, part: Part, kind: Type, scope: &Scope<'s>| {
        builtin.part(part).map(|formula| compiler.called_from(span, |compiler| compiler.lower_as(formula, kind, scope)))
    };
    let pedals = part(compiler, Part::Pedals, Type::Vector, &arguments.scope).map(|pedals| {
        let pedals = compiler.guard(pedals.only_if(arguments.present), &compiler.subject());
        let (pair, first) = (
            compiler.graph.select_pair(pedals.present, pedals.pair(), [ZERO; 2]),
            compiler.program.layout.block("pedals", 2),
        );
        compiler.store(first, &pair);
        arguments.scope = arguments.scope.with("pedals", Typed::vector(pair));
        first
    });
    let nose = part(compiler, Part::Nose, Type::Vector, &arguments.scope);
    arguments.scope = arguments.scope.with("nose", nose.clone().unwrap_or_else(Typed::invalid));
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
    let facing = match (nose, helm.facing) {
        (Some(nose), _) => {
            let before = compiler.graph.own_pair(Column::FACING);
            unit_or(compiler, nose.pair(), velocity.present, before)
        }
        (None, Some(expr)) => facing(compiler, expr, heading, &mut notes),
        (None, None) => heading,
    };
    let velocity = compiler.graph.select_pair(velocity.present, velocity.pair(), [ZERO; 2]);
    compiler.store(slot::HEADING, &[heading, velocity, facing].concat());
    notes.iter().for_each(|note| compiler.watch(note));
    compiler.context.watched.extend(steer);
    let [desired, agility] = [(Part::Desired, Type::Vector), (Part::Agility, Type::Number)].map(|(which, kind)| {
        compiler
            .program
            .avoidance
            .and_then(|_| part(compiler, which, kind, &arguments.scope))
            .unwrap_or_else(|| Typed::absent(kind))
    });
    Some(Moved { notes, desired, top_speed, agility, pedals })
}

fn facing<'s>(compiler: &mut Compiler<'s>, expr: &'s Expr, heading: Pair, notes: &mut Vec<Note>) -> Pair {
    let (value, note) = compiler.noted("facing", expr, &Scope::default());
    let mut toward = compiler.point(value.clone(), &expr.span);
    if value.kind == Type::Entity {
        let own = compiler.graph.own_position();
        toward.parts = compiler.graph.zip(Binary::Subtract, toward.pair(), own)[..].into();
    }
    let toward = compiler.guard(toward, "`facing`");
    let direction = compiler.graph.normalise(toward.pair());
    notes.push(note);
    unit_or(compiler, direction, toward.present, heading)
}

/// `direction` is a unit vector or zero.
fn unit_or(compiler: &mut Compiler<'_>, direction: Pair, is_usable: NodeId, fallback: Pair) -> Pair {
    let (squared, half) = (compiler.graph.dot(direction, direction), compiler.graph.constant(0.5));
    let is_unit = compiler.graph.less(half, squared);
    let is_usable = compiler.graph.and(is_unit, is_usable);
    compiler.graph.select_pair(is_usable, direction, fallback)
}
