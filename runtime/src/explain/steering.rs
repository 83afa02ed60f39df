use super::Reader;
use crate::nav::Outcome;
use crate::program::{MovePlan, TermView};
use crate::trace::{RingSlot, Steering, Term};

impl Reader<'_> {
    pub(super) fn steering(&self, plan: &MovePlan) -> Steering {
        let stage = plan.commit.as_ref().map_or(plan.stage, |commit| commit.stage);
        let mut terms: Vec<Term> = plan.terms.iter().map(|view| self.term(stage, view)).collect();
        // Between commitments, what counts is what the terms gave at the last one.
        let committed = plan.commit.iter().flat_map(|commit| &commit.term_slots);
        for ((term, view), &first) in terms.iter_mut().zip(&plan.terms).zip(committed) {
            term.vector = self.stored(&view.note.value, first).vector();
        }
        let slot = |&(direction, [interest, danger]): &(_, [_; 2])| RingSlot {
            direction,
            interest: self.number(stage, interest),
            danger: self.number(stage, danger),
        };
        Steering {
            terms,
            result: plan.result.map(|node| self.number(plan.stage, node)),
            ring: plan.ring.iter().map(slot).collect(),
            committed_at: plan.commit.as_ref().and_then(|commit| self.tick_of(commit.committed)),
        }
    }

    fn term(&self, stage: usize, view: &TermView) -> Term {
        let (formula, goal) = (self.formula(stage, &view.note), self.value(stage, &view.goal).vector());
        let from = self.shared.entities.position(self.row);
        let journey = view.journey.map(|index| &self.after.journeys[index]).filter(|journey| journey.end().is_some());
        Term {
            vector: formula.value.vector(),
            formula,
            share: self.number(stage, view.share),
            is_muted: self.slot(view.mute) != 0.0,
            is_danger: view.is_danger,
            goal,
            route: journey.into_iter().flat_map(|it| std::iter::once(from).chain(it.ahead())).map(Into::into).collect(),
            clearance: journey.map(|journey| journey.clearance),
            falls_short: journey.is_some_and(|journey| journey.outcome() != Outcome::Arrives),
            is_planning: view.journey.is_some_and(|index| self.after.journeys[index].waiting_since.is_some()),
        }
    }
}
