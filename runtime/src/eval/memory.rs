use super::{Batch, Bots};
use crate::clock::NEVER;
use crate::program::{Assignment, MemoryPlan, Out};

impl Batch<'_> {
    /// Forgets what has expired, fills what is new, and takes the copies for `prev()`.
    pub(super) fn begin_memories(&mut self, all: Bots) {
        let moment = self.around.moment;
        for memory in &self.program.memories {
            let (store, kept) = (&memory.store, &mut self.around.kept);
            if let Some((_, expiry)) = memory.lifetime {
                for bot in (all & kept.whose_clock(expiry, |expiry| (expiry != NEVER) & moment.is_due(expiry))).iter() {
                    kept.set_clock(bot, expiry, NEVER);
                    kept.write(bot, store.slot, std::iter::repeat_n(0.0, store.width));
                    memory.start.iter().for_each(|&(_, started)| kept[(bot, started)] = 0.0);
                }
            }
            if let Some((stage, started)) = memory.start {
                let new = all & kept.with(started, 0.0);
                if !new.is_empty() {
                    kept.fill(new, started, 1.0);
                    self.run(stage, new);
                }
            }
            if let Some(copy) = memory.previous {
                let kept = &mut self.around.kept;
                for (own, copy) in (store.slot..).zip(copy..).take(store.width) {
                    all.iter().for_each(|bot| kept[(bot, copy)] = kept[(bot, own)]);
                }
            }
        }
    }

    /// A rule that gives nothing leaves the memory as it is. A timer waits while `when` is false.
    pub(super) fn update_memory(&mut self, index: usize, bots: Bots) {
        let memory = &self.program.memories[index];
        let Some(rule) = &memory.rule else { return };
        let mut due = bots;
        if let Some(timer) = &rule.timer {
            due = bots & self.around.kept.due(timer, self.around.moment);
            self.around.kept.count(due, timer.count);
        }
        if due.is_empty() {
            return;
        }
        self.run(rule.stage, due);
        let waiting = self.put_off(due);
        let allowed = due.selected(self.output(rule.allowed)) - waiting;
        if let Some(timer) = &rule.timer {
            self.around.kept.uncount(waiting, timer.count);
            self.restart(timer, due, allowed);
        }
        let set = allowed & due.selected(self.output(rule.value));
        self.store_memory(memory, rule.value, due, set);
        self.start_lifetime(memory, set);
        self.around.unsure = waiting;
    }

    /// Copies the outputs of a stage that has just run for `ran`.
    fn store_memory(&mut self, memory: &MemoryPlan, first: Out, ran: Bots, set: Bots) {
        for (lane, bot) in ran.iter().enumerate().filter(|&(_, bot)| set.contains(bot)) {
            let values = (first..first + memory.store.width).map(|out| self.machine.output(self.tape, out).get(lane));
            self.around.kept.write(bot, memory.store.slot, values);
            self.around.kept.stamp(bot, memory.store.set, self.around.moment);
        }
    }

    fn start_lifetime(&mut self, memory: &MemoryPlan, bots: Bots) {
        let Some((stage, expiry)) = memory.lifetime.filter(|_| !bots.is_empty()) else { return };
        self.run(stage, bots);
        for (lane, bot) in bots.iter().enumerate() {
            let moment = self.around.moment.after(self.output(0).get(lane));
            self.around.kept.set_clock(bot, expiry, moment);
        }
    }

    /// The `set` of a state or an action, whose stage has just run for `ran`. Nothing clears.
    pub(super) fn assign(&mut self, assignments: &[Assignment], ran: Bots, bots: Bots) {
        for assignment in assignments {
            self.store_memory(&self.program.memories[assignment.memory], assignment.value, ran, bots);
        }
    }

    /// Follows [`Batch::assign`], once the stage's outputs are no longer needed.
    pub(super) fn settle(&mut self, assignments: &[Assignment], bots: Bots) {
        for assignment in assignments {
            self.mark_stale(bots);
            self.start_lifetime(&self.program.memories[assignment.memory], bots);
        }
    }

    /// For a batch of one, between steps.
    pub fn overwrite_memory(&mut self, index: usize, stored: &[f32]) {
        let (memory, bot) = (&self.program.memories[index], Bots::first(1));
        self.mark_all_stale();
        self.progress.fresh[memory.cell] = bot;
        self.around.kept.write(0, memory.store.slot, stored.iter().copied());
        self.around.kept.stamp(0, memory.store.set, self.around.moment);
        self.start_lifetime(memory, bot);
    }
}
