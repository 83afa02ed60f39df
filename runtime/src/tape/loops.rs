//! Runs a loop's body over each lane's items, in whichever of three ways fills the columns best.
//!
//! - *In step*: the lanes stay where they are, since all have the same list, or one item each.
//! - *By rank*: each column has the next item of every lane that has one left.
//! - *In runs*: a column has one lane's items, then the next lane's.
//!
//! All three fold each lane's items in the same order, so which is used never shows in a result.

use super::kernels::{fold_lanes, fold_runs, map};
use super::lists::{Lists, Ranking};
use super::machine::{Frame, run_block};
use super::{Host, Import, LANES, Loop, NARROW, Sink};
use crate::graph::{MAX_ITEMS, Source};
use crate::simd::{Isa, vectorised};

/// The items that one bot may visit in a nest of loops. An item hands its share on to inner loops,
/// so what is skipped does not depend on the other bots of the batch.
pub(super) const BUDGET: u32 = 1 << 18;

/// With fewer lanes than this, a column for each rank would run nearly empty.
const MANY: usize = 12;

struct Pass<'a, H> {
    pass: &'a Loop,
    outer: &'a Frame,
    /// The first is the body's.
    frames: &'a mut [Frame],
    lists: &'a mut Lists,
    host: &'a mut H,
    sink: &'a mut dyn Sink,
}

#[inline(never)]
pub(super) fn run_loop(pass: &Loop, outer: &Frame, frames: &mut [Frame], host: &mut impl Host, sink: &mut dyn Sink) {
    let mut lists = frames[0].lists.take().unwrap_or_default();
    let mut run = Pass { pass, outer, frames, lists: &mut lists, host, sink };
    vectorised(
        #[inline(always)]
        |isa| run.run(isa),
    );
    frames[0].lists = Some(lists);
}

impl<H: Host> Pass<'_, H> {
    #[inline(always)]
    fn run(&mut self, isa: Isa) {
        let (pass, outer, count) = (self.pass, self.outer, self.outer.owners.count);
        if outer.lanes(pass.args[0]).uniform(count) == Some(0.0)
            || matches!(pass.guard, Some(guard) if !outer.lanes(guard).any_positive(count))
        {
            for fold in &pass.folds {
                outer.lanes(fold.into).fill(fold.fold.identity());
            }
            return;
        }
        self.frames[0].prepare::<LANES>(&pass.body);
        (self.frames[0].owners.is_one_bot, self.frames[0].owners.is_in_order) = (outer.owners.is_one_bot, false);
        for fold in &pass.folds {
            outer.lanes(fold.into).fill_each(count, fold.fold.identity());
        }
        // Only runs keep the order of what one bot emits from several lanes.
        let may_interleave = count >= MANY && (outer.owners.is_root || !pass.emits);
        let mut is_one_list = may_interleave && (outer.owners.is_one_bot || pass.source == Source::Count);
        for &arg in &pass.args {
            is_one_list = is_one_list && outer.lanes(arg).uniform(count).is_some();
        }
        let mut first = 0;
        while first < count {
            // One list is one search, however few want it.
            let (lanes, guard) = if is_one_list { (0..1, None) } else { (first..count, pass.guard) };
            let (end, found) = (self.lists.gather(isa, (pass, guard), outer, lanes, self.host), self.lists.items.len);
            let least = || outer.owners.allowances[..count].iter().fold(MAX_ITEMS as u32, |a, &b| a.min(b)) as usize;
            let is_shared = std::mem::take(&mut is_one_list) && found < least();
            let counts = &self.lists.counts[first..end];
            if is_shared || counts.len() == count && found == count && !counts.contains(&0) {
                return self.in_step(is_shared);
            } else if may_interleave && found >= MANY {
                self.by_rank(isa, &self.lists.rank(first..end));
            } else if found > 0 {
                self.in_runs(&mut (first..end).map(|lane| lane as u8), 0);
            }
            first = end;
        }
    }

    #[inline(always)]
    fn in_step(&mut self, is_shared: bool) {
        let (pass, outer, count) = (self.pass, self.outer, self.outer.owners.count);
        let (inner, items) = (&mut self.frames[0], self.lists.items.len);
        let rounds = if is_shared { items } else { 1 };
        inner.owners.count = count;
        if pass.needs_bots {
            (inner.owners.bots, inner.owners.is_in_order) = (outer.owners.bots, outer.owners.is_in_order);
        }
        if pass.has_loops {
            let (given, shares) = (&outer.owners.allowances[..count], &mut inner.owners.allowances[..count]);
            let share_of = |allowance: u32| share(pass.source, allowance, rounds as u32);
            if given.iter().fold(0, |differs, allowance| differs | (allowance ^ given[0])) == 0 {
                shares.fill(share_of(given[0]));
            } else {
                shares.iter_mut().zip(given).for_each(|(share, &allowance)| *share = share_of(allowance));
            }
        }
        for import in &pass.body.imports {
            let (to, from) = (inner.lanes(import.to), outer.lanes(import.from));
            if count <= NARROW { to.set_chunk(0, from.chunk(0)) } else { map::<LANES, _>(to, [from], count, |[a]| a) }
        }
        for round in 0..rounds {
            match pass.body.item.map(|item| self.frames[0].lanes(item)) {
                Some(item) if is_shared => item.fill(self.lists.items.as_slice()[round]),
                Some(item) => item.load(self.lists.items.room_for(0), count),
                None => {}
            }
            if !run_block(&pass.body, self.frames, self.host, self.sink) {
                continue;
            }
            for fold in &pass.folds {
                fold_lanes(fold.fold, outer.lanes(fold.into), self.frames[0].lanes(fold.of), count);
            }
        }
    }

    /// When few lanes have many items left, it does those in runs.
    #[inline(always)]
    fn by_rank(&mut self, isa: Isa, ranking: &Ranking) {
        let (pass, outer, lanes, counts) = (self.pass, self.outer, &ranking.lanes[..ranking.len], &ranking.counts);
        let (mut rank, mut active) = (0, lanes.len());
        let is_worth_a_column = |active: usize, rank: u32| active >= MANY || (active > 0 && counts[0] - rank <= 2);
        if is_worth_a_column(active, rank) {
            enter(pass, outer, &mut self.frames[0], lanes, &self.lists.counts);
            for fold in &pass.folds {
                self.frames[0].lanes(fold.total).fill_each(lanes.len(), fold.fold.identity());
            }
        }
        while is_worth_a_column(active, rank) {
            self.frames[0].owners.count = active;
            if let Some(item) = pass.body.item {
                let items = self.lists.of_rank(isa, ranking, rank, active);
                map::<LANES, _>(self.frames[0].lanes(item), [items], active, |[item]| item);
            }
            if run_block(&pass.body, self.frames, self.host, self.sink) {
                for fold in &pass.folds {
                    fold_lanes(fold.fold, self.frames[0].lanes(fold.total), self.frames[0].lanes(fold.of), active);
                }
            }
            rank += 1;
            active = counts[..active].partition_point(|&count| count > rank);
        }
        for fold in pass.folds.iter().filter(|_| rank > 0) {
            outer.lanes(fold.into).scatter(self.frames[0].lanes(fold.total), lanes);
        }
        self.in_runs(&mut lanes[..active].iter().copied(), rank);
    }

    /// The first `done` items of each of these lanes are left out.
    #[inline(never)]
    fn in_runs(&mut self, lanes: &mut dyn Iterator<Item = u8>, done: u32) {
        let (mut parents, mut count) = ([0; LANES], 0);
        for lane in lanes {
            let start = self.lists.starts[usize::from(lane)];
            let mut left = (start + done) as usize..(start + self.lists.counts[usize::from(lane)]) as usize;
            while !left.is_empty() {
                let taken = &self.lists.items.as_slice()[left.start..][..left.len().min(LANES - count)];
                parents[count..count + taken.len()].fill(lane);
                if let Some(item) = self.pass.body.item {
                    let out = &self.frames[0].lanes(item).varying()[count..];
                    out.iter().zip(taken).for_each(|(out, &item)| out.set(item));
                }
                (count, left.start) = (count + taken.len(), left.start + taken.len());
                if count == LANES {
                    self.run_column(&parents[..std::mem::take(&mut count)]);
                }
            }
        }
        if count > 0 {
            self.run_column(&parents[..count]);
        }
    }

    fn run_column(&mut self, parents: &[u8]) {
        let (pass, outer) = (self.pass, self.outer);
        enter(pass, outer, &mut self.frames[0], parents, &self.lists.counts);
        if run_block(&pass.body, self.frames, self.host, self.sink) {
            for fold in &pass.folds {
                fold_runs(fold.fold, outer.lanes(fold.into), self.frames[0].lanes(fold.of), parents);
            }
        }
    }
}

/// A heatmap is no bot's work, so each of its points has a budget of its own.
fn share(source: Source, allowance: u32, items: u32) -> u32 {
    if source == Source::Probes { MAX_ITEMS as u32 } else { allowance / items.max(1) }
}

/// Gives the body a lane for each of `parents`.
fn enter(pass: &Loop, outer: &Frame, inner: &mut Frame, parents: &[u8], counts: &[u32; LANES]) {
    let owners = &mut *inner.owners;
    let share_of = |parent: usize| share(pass.source, outer.owners.allowances[parent], counts[parent]);
    owners.count = parents.len();
    // A lane's items lie side by side, so if the two ends have one parent then all do.
    if let [first, .., last] = *parents
        && first == last
    {
        owners.bots[..parents.len()].fill(outer.owners.bots[usize::from(first)]);
        if pass.has_loops {
            owners.allowances[..parents.len()].fill(share_of(first.into()));
        }
        owners.is_one_bot = true;
        let copy = |import: &Import| inner.lanes(import.to).fill(outer.lanes(import.from).get(first.into()));
        return pass.body.imports.iter().for_each(copy);
    }
    if pass.needs_bots {
        let (first, mut differs) = (outer.owners.bots[usize::from(parents[0])], 0);
        for (bot, &parent) in owners.bots.iter_mut().zip(parents) {
            *bot = outer.owners.bots[usize::from(parent)];
            differs |= *bot ^ first;
        }
        owners.is_one_bot = differs == 0;
    }
    if pass.has_loops {
        owners.allowances.iter_mut().zip(parents).for_each(|(share, &parent)| *share = share_of(parent.into()));
    }
    for import in &pass.body.imports {
        inner.lanes(import.to).spread(outer.lanes(import.from), outer.owners.count, parents);
    }
}
