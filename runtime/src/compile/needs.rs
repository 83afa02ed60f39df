//! Which cells a stage reads, and which of those it can do without where a condition is false.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use crate::graph::{ALWAYS, Condition, Demands, Fold, LoopId, Native, NodeId, ONE, Op, ZERO};
use crate::program::CellId;
use crate::sorting;

/// What has been written in a stage so far, each with the condition under which it matters.
#[derive(Clone, Default)]
pub(super) struct Mentions {
    pub work: Demands,
    cells: Vec<(CellId, Condition)>,
}

impl Compiler<'_> {
    fn condition_here(&self) -> Condition {
        [self.context.is_needed, self.context.mask]
    }

    /// Lowers what matters only where a condition holds. Elsewhere it may be skipped, and give anything.
    pub(super) fn only_where<T>(&mut self, condition: NodeId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.is_needed;
        self.context.is_needed = self.graph.and(outer, condition);
        let result = lower(self);
        self.context.is_needed = outer;
        result
    }

    /// As [`Graph::fold`](crate::graph::Graph::fold).
    pub(super) fn fold(&mut self, fold: Fold, loops: &[LoopId], mask: NodeId, value: NodeId) -> NodeId {
        let (whole, condition) = (self.graph.fold(fold, loops, mask, value), self.condition_here());
        let levels = std::iter::successors(Some(whole), |&outer| self.graph[outer].args.first().copied());
        levels.take(loops.len()).for_each(|level| self.context.mentions.work.add(level, condition));
        whole
    }

    /// Calls a native whose results matter only if `condition` holds too.
    pub(super) fn call_native(&mut self, native: Native, args: &[NodeId], condition: NodeId) -> Vec<NodeId> {
        let here = self.only_where(condition, |compiler| compiler.condition_here());
        if !native.is_question() {
            let results = self.graph.call(native, args);
            if native.is_costly() {
                self.context.mentions.work.add(self.graph[results[0]].args[0], here);
            }
            return results;
        }
        // What the game is asked is not left to the tape. A condition that changes within a loop would draw the call into it.
        let depth = args.iter().fold(0, |any, &arg| any | self.graph[arg].varies).leading_zeros();
        let factors = self.graph.factors(&here, |id| self.graph[id].varies.leading_zeros() >= depth);
        let is_needed = self.graph.all(factors);
        self.graph.call(native, &[args, &[is_needed]].concat())
    }

    pub(super) fn mention(&mut self, cell: CellId) {
        let mention = (cell, self.condition_here());
        if self.skippable.contains_key(&cell) && self.context.mentions.cells.last() != Some(&mention) {
            self.context.mentions.cells.push(mention);
        }
    }

    /// Whether the branch is taken, as far as that can be told outside all loops.
    pub(super) fn is_needed_by_bot(&mut self) -> NodeId {
        let factors = self.graph.factors(&self.condition_here(), |id| self.graph[id].varies == 0);
        self.graph.all(factors)
    }

    fn owner(&self, node: NodeId) -> Option<CellId> {
        match self.graph[node].op {
            Op::Load(slot) | Op::LoadFrom(slot, _) => self.slot_owners.get(&slot).copied(),
            Op::Since(clock) => self.clock_owners.get(&clock).copied(),
            _ => None,
        }
    }

    pub(super) fn cells_read_by(&self, outputs: &[NodeId]) -> Vec<CellId> {
        let mut cells = Vec::from_iter(self.graph.reachable(outputs).into_iter().filter_map(|node| self.owner(node)));
        sorting::sort(&mut cells);
        cells.dedup();
        cells
    }

    /// Each cell that is read, and where it is needed. A condition reads only the cells that come before its own.
    pub(super) fn needs(&mut self, outputs: &[NodeId], mentions: &Mentions) -> Vec<(CellId, NodeId)> {
        let (mut always, mut guarded) = (self.cells_read_by(outputs), Vec::new());
        let plain = FxHashSet::from_iter(mentions.cells.iter().filter(|it| it.1 == ALWAYS).map(|it| it.0));
        let is_read = |cell: &CellId| always.binary_search(cell).is_ok();
        let mentions = Vec::from_iter(mentions.cells.iter().filter(|(cell, _)| is_read(cell) && !plain.contains(cell)));
        let mut places: FxHashMap<CellId, usize> = FxHashMap::default();
        for &&(cell, _) in &mentions {
            places.entry(cell).or_insert_with(|| {
                guarded.push((cell, ZERO));
                guarded.len()
            });
        }
        // For each piece of a condition, the last place of a cell that it reads.
        let mut latest: FxHashMap<NodeId, usize> = FxHashMap::default();
        for id in self.graph.reachable(&Vec::from_iter(mentions.iter().flat_map(|it| it.1))) {
            let place = |cell| if is_read(&cell) { places.get(&cell).copied().unwrap_or(0) } else { usize::MAX };
            let inputs = self.graph.inputs(self.graph[id].op, &self.graph[id].args).map(|input| latest[&input]);
            latest.insert(id, inputs.chain(self.owner(id).map(place)).max().unwrap_or(0));
        }
        for (cell, condition) in mentions {
            let factors = self.graph.factors(condition, |id| self.graph[id].varies == 0 && latest[&id] < places[cell]);
            let (holds, guard) = (self.graph.all(factors), &mut guarded[places[cell] - 1].1);
            *guard = self.graph.or(*guard, holds);
        }
        always.retain(|cell| !places.contains_key(cell));
        always.extend(self.kept_beneath(guarded.iter().map(|it| it.0).collect()));
        sorting::sort(&mut always);
        always.dedup();
        always.into_iter().map(|cell| (cell, ONE)).chain(guarded).collect()
    }

    /// The memories, routes and held choices that some cells read. They keep their own time, whether or not those run.
    fn kept_beneath(&self, mut pending: Vec<CellId>) -> Vec<CellId> {
        let (mut seen, mut kept) = (FxHashSet::default(), Vec::new());
        while let Some(cell) = pending.pop() {
            match self.skippable.get(&cell).map(|&stage| &self.program.stages[stage]) {
                _ if !seen.insert(cell) => {}
                Some(stage) => pending.extend(stage.needs.iter().map(|need| need.cell)),
                None => kept.push(cell),
            }
        }
        kept
    }
}
