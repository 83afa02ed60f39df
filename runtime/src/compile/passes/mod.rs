//! The passes that plan what a bot does with its formulas. Each uses the [`Compiler`] to lower them, and none is called by it.

mod actions;
mod avoidance;
mod combine;
mod formations;
mod journeys;
mod layers;
mod motion;
mod moves;
mod presets;
mod states;
mod steering;
mod term;

pub(super) use actions::link_outcomes;
pub(crate) use presets::Preset;
pub(super) use presets::compile_presets;

use super::Compiler;

/// In the order that they run, on which the numbering of slots depends.
pub(super) const PASSES: [fn(&mut Compiler<'_>); 4] =
    [layers::compile_layers, states::compile_states, moves::compile_moves, actions::compile_actions];

/// Before any formula, as `has_settled` reads these slots.
pub(super) fn lay_out_crowds(compiler: &mut Compiler<'_>) {
    avoidance::lay_out(compiler);
    formations::lay_out(compiler);
}
