//! Senses that choose: when they choose again, and keeping the best of what their stage emits.

use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::program::{HoldPlan, SensePlan, Until, ranking, slot};
use crate::tape::{Emitted, LANES, MAX_ITEMS, Sink, row_of};

/// For each bot, its best candidates so far, each as its ranking and then its record.
#[derive(Default)]
pub(super) struct Picker {
    kept: Vec<f32>,
    counts: Vec<usize>,
}

struct Picking<'a> {
    picker: &'a mut Picker,
    plan: &'a SensePlan,
    ids: &'a [u64],
}

impl Picking<'_> {
    fn beats(&self, new: [f32; ranking::WIDTH], old: &[f32]) -> bool {
        let rest = |of: &[f32]| (of[ranking::TIE], self.ids.get(row_of(of[ranking::ENTITY])), of[ranking::BRANCH]);
        new[ranking::RANK] > old[ranking::RANK] || (new[ranking::RANK] == old[ranking::RANK] && rest(&new) < rest(old))
    }
}

impl Sink for Picking<'_> {
    fn take(&mut self, emitted: &Emitted) {
        let (keep, stride) = (self.plan.keep, ranking::WIDTH + self.plan.width);
        for (lane, bot) in emitted.lanes() {
            let (first, count) = (usize::from(bot) * keep * stride, self.picker.counts[usize::from(bot)]);
            let new = std::array::from_fn(|index| emitted.value(index, lane));
            let beaten = (0..count)
                .rev()
                .take_while(|place| self.beats(new, &self.picker.kept[first + place * stride..]))
                .count();
            let (place, entity) = (count - beaten, new[ranking::ENTITY]);
            if place == keep {
                continue;
            }
            let kept = &mut self.picker.kept[first..][..keep * stride];
            // Two sources of a union may offer the same entity.
            let twin = (0..count).find(|place| entity != 0.0 && kept[place * stride + ranking::ENTITY] == entity);
            if twin.is_some_and(|twin| twin < place) {
                continue;
            }
            let dropped = twin.unwrap_or(count.min(keep - 1));
            kept.copy_within(place * stride..dropped * stride, (place + 1) * stride);
            kept[place * stride..].iter_mut().zip(emitted.values(lane)).for_each(|(slot, value)| *slot = value);
            self.picker.counts[usize::from(bot)] = count.max(dropped + 1);
        }
    }
}

impl Batch<'_> {
    pub(super) fn sense(&mut self, plan: &SensePlan, bots: Bots) {
        let Some(hold) = &plan.hold else { return self.pick(plan, bots) };
        let mut due = bots.filter(|bot| self.must_pick_again(plan, hold, bot));
        if let Some(stage) = hold.keep_while {
            let holding = (bots - due).filter(|bot| self.around.minds[(bot, plan.slot)] != 0.0);
            if !holding.is_empty() {
                self.run(stage, holding);
                due = due | (holding - holding.selected(self.output(stage, 0)));
            }
        }
        for bot in due.iter() {
            let minds = &mut self.around.minds;
            minds.count(bot, hold.count);
            minds.stamp(bot, hold.chosen, self.around.moment);
            if let Until::Decision(seen) = hold.until {
                minds[(bot, seen)] = minds[(bot, slot::DECISIONS)];
            }
        }
        self.pick(plan, due);
    }

    fn must_pick_again(&self, plan: &SensePlan, hold: &HoldPlan, bot: u8) -> bool {
        let minds = &self.around.minds;
        let mut records = minds.slots(bot)[plan.slot as usize..].chunks(plan.width).take(plan.keep);
        let has_lost_one = plan.holds_entities && records.any(|record| record[0] != 0.0 && record[1] == 0.0);
        let is_time = match &hold.until {
            Until::Timer(timer) => minds.is_due(bot, timer, self.around.moment),
            Until::Decision(seen) => minds[(bot, *seen)] != minds[(bot, slot::DECISIONS)],
            Until::Lost => minds[(bot, plan.slot)] == 0.0,
        };
        is_time || has_lost_one || minds.clock(bot, hold.chosen.0) == NEVER
    }

    /// A search for the nearest looks at a few, then at more for the bots whose filters took none.
    fn pick(&mut self, plan: &SensePlan, mut bots: Bots) {
        if bots.is_empty() {
            return;
        }
        // Before the picker is in use, as other senses need it too.
        self.ensure_needs(plan.stage, bots);
        let mut picker = std::mem::take(self.picker);
        let stride = ranking::WIDTH + plan.width;
        picker.kept.resize(picker.kept.len().max(self.around.rows.len() * plan.keep * stride), 0.0);
        let mut reach = plan.first_reach.unwrap_or(0.0);
        while !bots.is_empty() {
            picker.counts.clear();
            picker.counts.resize(LANES, 0);
            bots.iter().for_each(|bot| self.around.minds[(bot, slot::REACH)] = reach);
            self.run_into(
                plan.stage,
                bots,
                &mut Picking { picker: &mut picker, plan, ids: &self.around.shared.entities.ids },
            );
            let can_widen = if reach <= MAX_ITEMS as f32 { self.around.cut_short } else { Bots::default() };
            let unresolved = can_widen.filter(|bot| picker.counts[usize::from(bot)] < plan.keep);
            for bot in (bots - unresolved).iter() {
                let mut kept = picker.kept[usize::from(bot) * plan.keep * stride..]
                    .chunks(stride)
                    .take(picker.counts[usize::from(bot)]);
                for record in self.around.minds.span_mut(bot, plan.slot, plan.keep * plan.width).chunks_mut(plan.width)
                {
                    match kept.next() {
                        Some(kept) => record.copy_from_slice(&kept[ranking::WIDTH..]),
                        None => record.fill(0.0),
                    }
                }
            }
            if let Some(HoldPlan { until: Until::Timer(timer), .. }) = &plan.hold {
                self.restart(timer, plan.stage, bots, bots - unresolved);
            }
            (bots, reach) = (unresolved, reach * 4.0);
        }
        *self.picker = picker;
    }
}
