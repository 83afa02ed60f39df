//! The ways in which steering terms come to one vector.

use std::f32::consts::TAU;

use super::term::LoweredTerm;
use crate::compile::Compiler;
use crate::compile::scope::Scope;
use crate::format::Combine;
use crate::graph::{Column, Fold, NodeId, ONE, Pair, Unary, ZERO};

pub(super) struct Combined {
    pub vector: Pair,
    /// Each direction of a ring, with its interest and danger.
    pub ring: Vec<([f32; 2], Pair)>,
}

pub(super) fn combine<'s>(
    compiler: &mut Compiler<'s>,
    how: Option<&'s Combine>,
    terms: &mut [LoweredTerm],
) -> Combined {
    let root = Scope::default();
    let vectors = match how {
        None | Some(Combine::Sum) => terms.iter().map(|term| term.vector).collect(),
        Some(Combine::Priority { budget }) => {
            let budget = compiler.setting("budget", budget.as_ref(), 1.0, &root);
            share_out(compiler, budget, terms)
        }
        Some(Combine::Ring { slots, momentum }) => {
            let momentum = compiler.setting("momentum", momentum.as_ref(), 0.95, &root);
            let momentum = compiler.graph.saturate(momentum);
            return context_ring(compiler, *slots, momentum, terms);
        }
    };
    Combined { vector: sum_of(compiler, &vectors), ring: Vec::new() }
}

fn sum_of(compiler: &mut Compiler<'_>, vectors: &[Pair]) -> Pair {
    [0, 1].map(|part| compiler.fold_together(Fold::Sum, vectors.iter().map(|vector| vector[part]).collect()))
}

/// Each term in turn takes its length out of the budget, until none is left.
fn share_out(compiler: &mut Compiler<'_>, budget: NodeId, terms: &mut [LoweredTerm]) -> Vec<Pair> {
    let graph = &mut compiler.graph;
    let mut left = graph.max(ZERO, budget);
    let take = |term: &mut LoweredTerm| {
        let length = graph.length(term.vector);
        let (fits, part) = (graph.at_most(length, left), graph.div(left, length));
        let share = graph.select(fits, ONE, part);
        let taken = graph.min(length, left);
        left = graph.sub(left, taken);
        term.view.share = graph.mul(term.view.share, share);
        graph.scale(term.vector, share)
    };
    terms.iter_mut().map(take).collect()
}

/// Picks the direction with the most interest that danger leaves open.
fn context_ring(compiler: &mut Compiler<'_>, slots: usize, momentum: NodeId, terms: &[LoweredTerm]) -> Combined {
    let wishes: Vec<Pair> = terms.iter().filter(|term| !term.view.is_danger).map(|term| term.vector).collect();
    let lengths = wishes.iter().map(|&wish| compiler.graph.length(wish)).collect();
    let (strength, wish) = (compiler.fold_together(Fold::Sum, lengths), sum_of(compiler, &wishes));
    let heading = compiler.graph.own_pair(Column::HEADING);
    let half = compiler.graph.constant(0.5);

    let mut ring = Vec::new();
    let mut scores = Vec::new();
    for slot in 0..slots {
        let (sine, cosine) = libm::sincosf(TAU * slot as f32 / slots as f32);
        let direction = [cosine, sine].map(|part| compiler.graph.constant(part));
        let along = compiler.graph.dot(wish, direction);
        let doubled = compiler.graph.add(strength, along);
        let wanted = compiler.graph.mul(doubled, half);
        // Turning back must cost, or a cornered bot would shuffle instead of running for it.
        let onward = compiler.graph.dot(heading, direction);
        let (turn, cost) = (compiler.graph.sub(ONE, onward), compiler.graph.mul(momentum, half));
        let lost = compiler.graph.mul(turn, cost);
        let kept = compiler.graph.not(lost);
        let interest = compiler.graph.mul(wanted, kept);
        let danger = danger_toward(compiler, direction, terms);
        let safety = compiler.graph.not(danger);
        scores.push(compiler.graph.mul(interest, safety));
        ring.push(([cosine, sine], [interest, danger]));
    }
    let angle = peak_angle(compiler, &scores);
    let direction = [Unary::Cos, Unary::Sin].map(|op| compiler.graph.unary(op, angle));
    let pace = compiler.graph.min(strength, ONE);
    Combined { vector: compiler.graph.scale(direction, pace), ring }
}

/// A danger term points away from each thing that it fears, and the worst of them counts.
fn danger_toward(compiler: &mut Compiler<'_>, direction: Pair, terms: &[LoweredTerm]) -> NodeId {
    let mut dangers = vec![ZERO];
    for term in terms.iter().filter(|term| term.view.is_danger) {
        for branch in &term.items {
            let push = compiler.graph.scale(branch.item.pair(), term.weight);
            let along = compiler.graph.dot(push, direction);
            let (against, counts) = (compiler.graph.unary(Unary::Negate, along), branch.mask);
            let worst = compiler.only_where(term.counts, |it| it.fold(Fold::Max, &branch.loops, counts, against));
            dangers.push(compiler.graph.select(term.counts, worst, ZERO));
        }
    }
    let danger = compiler.fold_together(Fold::Max, dangers);
    compiler.graph.saturate(danger)
}

/// The best slot's angle, moved to the top of a parabola through it and its neighbours.
fn peak_angle(compiler: &mut Compiler<'_>, scores: &[NodeId]) -> NodeId {
    let (graph, count) = (&mut compiler.graph, scores.len());
    let mut best: Option<[NodeId; 4]> = None;
    for slot in 0..count {
        let this =
            [scores[slot], scores[(slot + count - 1) % count], scores[(slot + 1) % count], graph.constant(slot as f32)];
        best = Some(best.map_or(this, |best| {
            let is_better = graph.less(best[0], this[0]);
            std::array::from_fn(|part| graph.select(is_better, this[part], best[part]))
        }));
    }
    let [peak, before, after, slot] = best.unwrap_or([ZERO; 4]);
    let (drop_before, drop_after) = (graph.sub(peak, before), graph.sub(peak, after));
    let (lean, drops) = (graph.sub(drop_before, drop_after), graph.add(drop_before, drop_after));
    let (doubled, has_peak) = (graph.add(drops, drops), graph.is_positive(drops));
    let shift = graph.div(lean, doubled);
    let shift = graph.select(has_peak, shift, ZERO);
    let (position, step) = (graph.add(slot, shift), graph.constant(TAU / count as f32));
    graph.mul(position, step)
}
