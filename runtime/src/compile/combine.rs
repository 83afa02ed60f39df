//! The ways in which steering terms come to one vector.

use std::f32::consts::TAU;

use super::Compiler;
use super::scope::Scope;
use super::steering::LoweredTerm;
use crate::format::Combine;
use crate::graph::{Column, Fold, NodeId, ONE, Pair, Unary, ZERO};

pub(super) struct Combined {
    pub vector: Pair,
    /// Each direction of a ring, with its interest and danger.
    pub ring: Vec<([f32; 2], Pair)>,
}

impl<'s> Compiler<'s> {
    pub(super) fn combine(&mut self, how: Option<&'s Combine>, terms: &mut [LoweredTerm]) -> Combined {
        let root = Scope::default();
        let vectors = match how {
            None | Some(Combine::Sum) => terms.iter().map(|term| term.vector).collect(),
            Some(Combine::Priority { budget }) => {
                let budget = self.setting("budget", budget.as_ref(), 1.0, &root);
                self.share_out(budget, terms)
            }
            Some(Combine::Ring { slots, momentum }) => {
                let momentum = self.setting("momentum", momentum.as_ref(), 0.95, &root);
                let momentum = self.graph.saturate(momentum);
                return self.context_ring(*slots, momentum, terms);
            }
        };
        Combined { vector: self.sum_of(&vectors), ring: Vec::new() }
    }

    fn sum_of(&mut self, vectors: &[Pair]) -> Pair {
        [0, 1].map(|part| self.fold_together(Fold::Sum, vectors.iter().map(|vector| vector[part]).collect()))
    }

    /// Each term in turn takes its length out of the budget, until none is left.
    fn share_out(&mut self, budget: NodeId, terms: &mut [LoweredTerm]) -> Vec<Pair> {
        let graph = &mut self.graph;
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
    fn context_ring(&mut self, slots: usize, momentum: NodeId, terms: &[LoweredTerm]) -> Combined {
        let wishes: Vec<Pair> = terms.iter().filter(|term| !term.view.is_danger).map(|term| term.vector).collect();
        let lengths = wishes.iter().map(|&wish| self.graph.length(wish)).collect();
        let (strength, wish) = (self.fold_together(Fold::Sum, lengths), self.sum_of(&wishes));
        let heading = self.graph.own_pair(Column::HEADING);
        let half = self.graph.constant(0.5);

        let mut ring = Vec::new();
        let mut scores = Vec::new();
        for slot in 0..slots {
            let (sine, cosine) = libm::sincosf(TAU * slot as f32 / slots as f32);
            let direction = [cosine, sine].map(|part| self.graph.constant(part));
            let along = self.graph.dot(wish, direction);
            let doubled = self.graph.add(strength, along);
            let wanted = self.graph.mul(doubled, half);
            // Turning back must cost, or a cornered bot would shuffle instead of running for it.
            let onward = self.graph.dot(heading, direction);
            let (turn, cost) = (self.graph.sub(ONE, onward), self.graph.mul(momentum, half));
            let lost = self.graph.mul(turn, cost);
            let kept = self.graph.not(lost);
            let interest = self.graph.mul(wanted, kept);
            let danger = self.danger_toward(direction, terms);
            let safety = self.graph.not(danger);
            scores.push(self.graph.mul(interest, safety));
            ring.push(([cosine, sine], [interest, danger]));
        }
        let angle = self.peak_angle(&scores);
        let direction = [Unary::Cos, Unary::Sin].map(|op| self.graph.unary(op, angle));
        let pace = self.graph.min(strength, ONE);
        Combined { vector: self.graph.scale(direction, pace), ring }
    }

    /// A danger term points away from each thing that it fears, and the worst of them counts.
    fn danger_toward(&mut self, direction: Pair, terms: &[LoweredTerm]) -> NodeId {
        let mut dangers = vec![ZERO];
        for term in terms.iter().filter(|term| term.view.is_danger) {
            for branch in &term.items {
                let push = self.graph.scale(branch.item.pair(), term.weight);
                let along = self.graph.dot(push, direction);
                let (against, counts) = (self.graph.unary(Unary::Negate, along), branch.mask);
                let worst = self.graph.fold(Fold::Max, &branch.loops, counts, against);
                dangers.push(self.graph.select(term.counts, worst, ZERO));
            }
        }
        let danger = self.fold_together(Fold::Max, dangers);
        self.graph.saturate(danger)
    }

    /// The best slot's angle, moved to the top of a parabola through it and its neighbours.
    fn peak_angle(&mut self, scores: &[NodeId]) -> NodeId {
        let (graph, count) = (&mut self.graph, scores.len());
        let mut best: Option<[NodeId; 4]> = None;
        for slot in 0..count {
            let this = [
                scores[slot],
                scores[(slot + count - 1) % count],
                scores[(slot + 1) % count],
                graph.constant(slot as f32),
            ];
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
}
