//! Senses that choose: when they choose again, and keeping the best of what their stage emits.

use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::graph::{MAX_ITEMS, Slot};
use crate::program::{HoldPlan, SensePlan, Until, ranking, slot};
use crate::simd::{CHUNK, bits_where, blend, vectorised};
use crate::tape::{Emitted, LANES, Sink, row_of};

/// Each bot's best candidates so far.
pub(super) struct Picker {
    /// For each place, the columns of its ranking and then those of its record.
    kept: Vec<[f32; LANES]>,
    counts: [u8; LANES],
    /// The lanes of one column that took the lead, and their bots.
    winners: [(u8, u8); LANES],
}

impl Default for Picker {
    fn default() -> Self {
        Self { kept: Vec::new(), counts: [0; LANES], winners: [(0, 0); LANES] }
    }
}

struct Picking<'a> {
    picker: &'a mut Picker,
    plan: &'a SensePlan,
    ids: &'a [u64],
    /// Whether nothing has been emitted yet.
    is_blank: bool,
}

impl Picking<'_> {
    #[inline(always)]
    fn beats(&self, emitted: &Emitted, lane: usize, old: &[[f32; LANES]], bot: usize) -> bool {
        let (new, old) = (|part: usize| emitted.column(part).get(lane), |part: usize| old[part][bot]);
        let rest = |of: &dyn Fn(usize) -> f32| {
            (of(ranking::TIE), self.ids.get(row_of(of(ranking::ENTITY))), of(ranking::BRANCH))
        };
        new(ranking::RANK) > old(ranking::RANK) || (new(ranking::RANK) == old(ranking::RANK) && rest(&new) < rest(&old))
    }

    /// For the first candidate of each bot.
    fn take_all(&mut self, emitted: &Emitted) {
        let (Picker { kept, counts, .. }, count) = (&mut *self.picker, emitted.bots.len());
        vectorised(
            #[inline(always)]
            |_| {
                for (part, kept) in kept[..ranking::WIDTH + self.plan.width].iter_mut().enumerate() {
                    emitted.column(part).copy_to(count, kept.as_chunks_mut().0);
                }
            },
        );
        let counted = emitted.counted();
        counts[..count].iter_mut().enumerate().for_each(|(lane, count)| *count = u8::from(counted.get(lane) != 0.0));
    }

    fn insert(&mut self, emitted: &Emitted, lane: usize, bot: usize) {
        let (keep, stride, count) =
            (self.plan.keep, ranking::WIDTH + self.plan.width, usize::from(self.picker.counts[bot]));
        let beaten = (0..count)
            .rev()
            .take_while(|place| self.beats(emitted, lane, &self.picker.kept[place * stride..], bot))
            .count();
        let (place, entity, kept) = (count - beaten, emitted.column(ranking::ENTITY).get(lane), &mut self.picker.kept);
        // Two sources of a union may offer the same entity.
        let twin = (0..count).find(|place| entity != 0.0 && kept[place * stride + ranking::ENTITY][bot] == entity);
        if place == keep || twin.is_some_and(|twin| twin < place) {
            return;
        }
        let dropped = twin.unwrap_or(count.min(keep - 1));
        (place * stride..dropped * stride).rev().for_each(|column| kept[column + stride][bot] = kept[column][bot]);
        kept[place * stride..].iter_mut().zip(emitted.values(lane)).for_each(|(column, value)| column[bot] = value);
        self.picker.counts[bot] = count.max(dropped + 1) as u8;
    }
}

impl Sink for Picking<'_> {
    fn start_again(&mut self) {
        (self.picker.counts, self.is_blank) = ([0; LANES], true);
    }

    fn take(&mut self, emitted: &Emitted) {
        if std::mem::take(&mut self.is_blank) && emitted.is_in_order {
            return self.take_all(emitted);
        } else if self.plan.keep > 1 {
            return emitted.lanes().for_each(|(lane, bot)| self.insert(emitted, lane, bot.into()));
        }
        // The ranking is kept up lane by lane, and the winners' records are then copied by column.
        let (standing, mut count) = (std::array::from_fn::<_, { ranking::WIDTH }, _>(|part| emitted.column(part)), 0);
        emitted.lanes().for_each(|(lane, bot)| {
            let place = usize::from(bot);
            if self.picker.counts[place] == 0 || self.beats(emitted, lane, &self.picker.kept, place) {
                self.picker.counts[place] = 1;
                self.picker.kept.iter_mut().zip(standing).for_each(|(kept, new)| kept[place] = new.get(lane));
                self.picker.winners[count % LANES] = (lane as u8, bot);
                count += 1;
            }
        });
        let Picker { kept, winners, .. } = &mut *self.picker;
        for part in ranking::WIDTH..ranking::WIDTH + self.plan.width {
            let (kept, new) = (&mut kept[part], emitted.column(part));
            winners[..count].iter().for_each(|&(lane, bot)| kept[usize::from(bot)] = new.get(lane.into()));
        }
    }
}

impl Batch<'_> {
    pub(super) fn sense(&mut self, plan: &SensePlan, bots: Bots) {
        let Some(hold) = &plan.hold else {
            self.pick(plan, bots);
            return;
        };
        let mut due = bots & self.must_pick_again(plan, hold);
        if due.is_empty() && hold.keep_while.is_none() {
            return;
        }
        if let Some(stage) = hold.keep_while {
            let holding = (bots - due) & self.around.kept.having(plan.slot);
            if !holding.is_empty() {
                self.run(stage, holding);
                let lapsed = holding - holding.selected(self.output(0));
                due = due | (lapsed - self.put_off(lapsed));
            }
        }
        self.around.kept.count(due, hold.count);
        for bot in due.iter() {
            let kept = &mut self.around.kept;
            kept.stamp(bot, hold.chosen, self.around.moment);
            if let Until::Decision(seen) = hold.until {
                kept[(bot, seen)] = kept[(bot, slot::DECISIONS)];
            }
        }
        // One that has never chosen is always due.
        let waiting = self.pick(plan, due);
        self.around.kept.uncount(waiting, hold.count);
        waiting.iter().for_each(|bot| self.around.kept.set_clock(bot, hold.chosen.0, NEVER));
    }

    fn must_pick_again(&self, plan: &SensePlan, hold: &HoldPlan) -> Bots {
        let kept = &self.around.kept;
        let due = match &hold.until {
            Until::Timer(timer) => kept.due(timer, self.around.moment),
            Until::Decision(seen) => kept.differing(*seen, slot::DECISIONS),
            Until::Lost => kept.with(plan.slot, 0.0),
        };
        due | self.bereft(plan) | kept.whose_clock(hold.chosen.0, |chosen| chosen == NEVER)
    }

    /// Those that hold an entity that has gone.
    fn bereft(&self, plan: &SensePlan) -> Bots {
        let (kept, mut bots) = (&self.around.kept, Bots::default());
        for place in 0..if plan.holds_entities { plan.keep } else { 0 } {
            let record = plan.slot + (place * plan.width) as Slot;
            bots = bots | (kept.having(record) & kept.with(record + 1, 0.0));
        }
        bots
    }

    /// A search for the nearest looks at a few, then at more for the bots whose filters took none. Gives those that keep
    /// their last choice until the game has answered.
    fn pick(&mut self, plan: &SensePlan, mut bots: Bots) -> Bots {
        let mut waiting = Bots::default();
        if bots.is_empty() {
            self.around.unsure = waiting;
            return waiting;
        }
        // Before the picker is in use, as other senses need it too.
        let unsure = self.ensure_needs(plan.stage, bots);
        let mut picker = self.picker.take().unwrap_or_default();
        let stride = ranking::WIDTH + plan.width;
        picker.kept.resize(picker.kept.len().max(plan.keep * stride), [0.0; LANES]);
        let mut reach = plan.keep as f32;
        while !bots.is_empty() {
            picker.counts = [0; LANES];
            self.around.reach = reach;
            self.execute(
                plan.stage,
                bots,
                unsure,
                &mut Picking { picker: &mut picker, plan, ids: &self.around.shared.entities.ids, is_blank: true },
            );
            waiting = waiting | self.put_off(bots);
            let can_widen = if reach <= MAX_ITEMS as f32 { self.around.cut_short - waiting } else { Bots::default() };
            let unresolved =
                can_widen & Bots::passing(&picker.counts, self.around.rows.len(), |count| count < plan.keep as u8);
            let keeping = if waiting.is_empty() { waiting } else { waiting - self.bereft(plan) };
            self.store_picks(plan, &picker, bots - unresolved - keeping);
            if let Some(HoldPlan { until: Until::Timer(timer), .. }) = &plan.hold {
                self.restart(timer, bots, bots - unresolved - waiting);
            }
            (bots, reach) = (unresolved, reach * 6.0);
        }
        (*self.picker, self.around.unsure, self.around.reach) = (Some(picker), waiting, 0.0);
        waiting
    }

    fn store_picks(&mut self, plan: &SensePlan, picker: &Picker, bots: Bots) {
        let (kept, stride) = (&mut self.around.kept, ranking::WIDTH + plan.width);
        vectorised(
            #[inline(always)]
            |_| {
                for (index, bits) in bots.chunks() {
                    for place in 0..plan.keep {
                        let has_one = bits_where(&picker.counts.as_chunks().0[index], |count| (place as u8) < count);
                        let record = &picker.kept[place * stride + ranking::WIDTH..][..plan.width];
                        for (slot, column) in (plan.slot + (place * plan.width) as Slot..).zip(record) {
                            kept.write_chunk(
                                slot,
                                index,
                                bits,
                                blend(has_one, column.as_chunks().0[index], [0.0; CHUNK]),
                            );
                        }
                    }
                }
            },
        );
    }
}
