//! The term `Formation`. It says what it wants, the world places all members together, and the next step reads the answer.

use tropism_text::Span;
use tropism_text::formula::{Expr, ExprKind};

use crate::compile::Compiler;
use crate::compile::calls::Arguments;
use crate::compile::scope::{Binding, Scope};
use crate::graph::{Binary, Native, NodeId, ONE, Slot, ZERO};
use crate::library::{self, Builtin};
use crate::program::{Note, Typed, marching};
use crate::signature::Type;

pub(super) fn is_formation(builtin: &Builtin) -> bool {
    builtin.name() == "Formation"
}

pub(super) fn lay_out(compiler: &mut Compiler<'_>) {
    let mut terms = compiler.spec.movements().flat_map(|movement| &movement.steering);
    if terms.any(|term| matches!(term.item.body.kind, ExprKind::Stock(index, _) if is_formation(library::at(index)))) {
        let layout = &mut compiler.program.layout;
        compiler.program.formation = Some(layout.block("formation", marching::WIDTH));
        layout.entity_slot(&format!("formation {}", marching::LEADER));
    }
}

/// Gives the term the names that tell of its place, and returns notes of them. `is_there` is whether it has a target.
pub(super) fn join<'s>(
    compiler: &mut Compiler<'s>,
    arguments: &mut Arguments<'s>,
    is_there: NodeId,
    span: &Span,
) -> Vec<Note> {
    let (Some(first), Some(Binding::Deferred(shape, outer))) =
        (compiler.program.formation, arguments.scope.get("shape").cloned())
    else {
        return Vec::new();
    };
    let (scope, target) = (arguments.scope.clone(), arguments.scope.value("it"));
    let (top_speed, goal) = (compiler.name("top_speed", span, &Scope::library()), compiler.point(target.clone(), span));
    let graph = &mut compiler.graph;
    let (leader, led) = if target.kind == Type::Entity { (target.scalar(), ONE) } else { (ZERO, ZERO) };
    let ([own, velocity], itself) = (graph.own_motion(), graph.own());
    let [number, count, has_post, pace, berth] =
        [marching::NUMBER, marching::COUNT, marching::HAS_POST, marching::PACE, marching::BERTH]
            .map(|it| graph.load(first + it));
    let (is_placed, speed, leads) = (graph.is_positive(count), graph.length(velocity), graph.equal(leader, itself));
    let [post, post_velocity] = [marching::POST, marching::POST_VELOCITY]
        .map(|it| Typed::vector(graph.load_pair(first + it)).only_if(has_post));
    arguments.scope = scope
        .with("post", post)
        .with("post_velocity", post_velocity)
        .with("pace", Typed::number(graph.select(is_placed, pace, speed)))
        .with("berth", Typed::number(berth));
    let follows = graph.not(leads);
    arguments.present = graph.and(arguments.present, follows);

    let (step, left, spacing) = (scope.value("route_step"), scope.value("route_length"), scope.value("spacing"));
    let to_step = graph.zip(Binary::Subtract, step.pair(), own);
    let onward = graph.normalise(to_step);
    let straight = graph.distance(own, goal.pair());
    let (onward, left) =
        (graph.select_pair(step.present, onward, [ZERO; 2]), graph.select(left.present, left.scalar(), straight));
    let places = [number, count].map(|it| Typed::number(graph.add(it, led)));
    let common = graph.load(first + marching::COMMON_SPACING);
    let common = Typed::number(graph.select(is_placed, common, spacing.scalar()));
    let offset = compiler.called_from(span, |compiler| offset_in(compiler, shape, &outer, &places, led, &common));
    let asked = [goal.pair(), offset.pair(), [spacing.scalar(), top_speed.scalar()]].concat();
    let asked =
        [&[leader, scope.value("group").scalar()][..], &asked, &[left], &onward, &scope.value("route_place").parts]
            .concat();
    let is_wanted = compiler.graph.all([is_there, arguments.present, offset.present, compiler.context.is_needed]);
    let wants =
        compiler.guard(Typed::new(Type::Path, &asked).only_if(is_wanted), &compiler.context.blamed.clone()).present;
    // Of several such terms, the last that counts speaks for the bot.
    let before = std::mem::take(&mut compiler.context.marching);
    let chosen = [ONE]
        .iter()
        .chain(&asked)
        .enumerate()
        .map(|(slot, &new)| compiler.graph.select(wants, new, before.get(slot).copied().unwrap_or(ZERO)));
    compiler.context.marching = chosen.collect();
    let told = [
        ("place", Typed::number(number)),
        ("members", Typed::number(count)),
        ("keeps its place", Typed::boolean(has_post)),
    ];
    told.iter().map(|(name, value)| Note::new(name, &shape.span, value, Vec::new())).collect()
}

/// At the end of a state's terms, whether or not any of them is a formation.
pub(super) fn store_wants(compiler: &mut Compiler<'_>, first: Slot) {
    let mut asked = std::mem::take(&mut compiler.context.marching);
    asked.resize(asked.len().max(1), ZERO);
    compiler.store(first, &asked);
}

/// Written places are from the target, and a path's from its first point. Members for whom there is none line up behind the last.
fn offset_in<'s>(
    compiler: &mut Compiler<'s>,
    shape: &'s Expr,
    scope: &Scope<'s>,
    [number, count]: &[Typed; 2],
    led: NodeId,
    spacing: &Typed,
) -> Typed {
    let (own, origin, drawn, present) = match &shape.kind {
        ExprKind::Stock(index, given) => {
            let builtin = library::at(*index);
            let mut arguments =
                compiler.bind(builtin, &Vec::from_iter(given.iter().map(Option::as_ref)), scope, &shape.span);
            arguments.scope = arguments.scope.with("i", number.clone()).with("count", count.clone());
            arguments.scope = arguments.scope.with("led", Typed::number(led)).with("spacing", spacing.clone());
            let place = compiler.run(builtin, &arguments, &shape.span);
            return Typed::vector(compiler.graph.scale(place.pair(), spacing.scalar())).only_if(place.present);
        }
        ExprKind::Points(points) => {
            let places =
                points.iter().map(|pair| pair.each_ref().map(|it| compiler.setting("shape", Some(it), 0.0, scope)));
            let (places, graph) = (Vec::from_iter(places), &mut compiler.graph);
            // A leader has the first place only if that is where it stands.
            let away = graph.length(places.first().copied().unwrap_or([ZERO; 2]));
            let is_away = graph.is_positive(away);
            let skipped = graph.and(led, is_away);
            let own = places.iter().enumerate().fold([ZERO; 2], |own, (index, &place)| {
                let index = graph.constant(index as f32);
                let index = graph.add(index, skipped);
                let is_reached = graph.at_most(index, number.scalar());
                graph.select_pair(is_reached, place, own)
            });
            let drawn = graph.constant(places.len() as f32);
            (own, [ZERO; 2], graph.add(drawn, skipped), ONE)
        }
        _ => {
            let path = compiler.lower_as(shape, Type::Path, scope);
            let [own, origin] = [number.scalar(), ZERO].map(|index| {
                let corner = compiler.graph.call(Native::PathCorner, &[&path.parts[..], &[index]].concat());
                [corner[0], corner[1]]
            });
            (own, origin, path.parts[2], path.present)
        }
    };
    let graph = &mut compiler.graph;
    let ([x, y], next) = (graph.zip(Binary::Subtract, own, origin), graph.add(number.scalar(), ONE));
    let extra = graph.sub(next, drawn);
    let extra = graph.max(ZERO, extra);
    let behind = graph.mul(extra, spacing.scalar());
    Typed::vector([graph.sub(x, behind), y]).only_if(present)
}
