//! What avoidance needs to know of a bot's motion, and whom it keeps clear of.

use super::motion::Moved;
use crate::compile::Compiler;
use crate::compile::lists::Narrowing;
use crate::compile::scope::Scope;
use crate::format::Avoidance;
use crate::graph::{Slot, ZERO};
use crate::program::{Note, StageId, avoiding};
use crate::signature::Type;

pub(super) fn lay_out(compiler: &mut Compiler<'_>) {
    let is_used = compiler.spec.movements().any(|movement| movement.avoidance.is_some());
    compiler.program.avoidance = is_used.then(|| compiler.program.layout.block("avoidance", avoiding::WIDTH));
}

/// Part of the stage that works out the motion. Gives notes of its conditions.
pub(super) fn store_settings<'s>(
    compiler: &mut Compiler<'s>,
    avoidance: &'s Avoidance,
    first: Slot,
    moved: &Moved,
) -> Vec<Note> {
    let (is_on, notes) = compiler.conditions(&avoidance.when);
    let mut asked = Vec::new();
    for value in [&moved.desired, &moved.top_speed, &moved.agility] {
        let value = compiler.guard(value.clone(), "`avoidance`");
        asked.extend(value.parts.iter().map(|&part| compiler.graph.select(value.present, part, ZERO)));
    }
    let settings = [
        ("look_ahead", &avoidance.look_ahead, 0.0),
        ("margin", &avoidance.margin, -1.0),
        ("priority", &avoidance.priority, 1.0),
    ];
    asked.extend(
        settings.map(|(name, expr, default)| compiler.setting(name, expr.as_ref(), default, &Scope::default())),
    );
    asked.insert(0, is_on);
    compiler.store(first + avoiding::ASKED, &asked);
    notes
}

/// It looks no further than the bot has need of, whatever the sense's own range.
pub(super) fn list_others<'s>(compiler: &mut Compiler<'s>, avoidance: &'s Avoidance, first: Slot) -> Option<StageId> {
    let of = avoidance.of.as_ref()?;
    let (stage, ()) = compiler.stage("`avoidance`", |compiler| {
        let within = Some(compiler.graph.load(first + avoiding::RANGE));
        for branch in compiler.narrowed_list(of, &Scope::default(), Narrowing { within, ..Narrowing::NONE }).branches {
            let entity = compiler.expect(branch.item, Type::Entity, &of.span);
            let (_, root) = compiler.graph.emit(&branch.loops, branch.mask, &entity.parts);
            compiler.output(&[root]);
        }
    });
    Some(stage)
}
