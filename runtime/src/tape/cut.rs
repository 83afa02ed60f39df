//! Orders the nodes that some outputs need into blocks. Each node goes in the outermost block that
//! it can, and folds over the same loop share one pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Call, Curve, Fetch, Import, Instruction, Kernel, Loop, Reduction, Register, Tape, fuse, registers};
use crate::graph::{Binary, Demands, Fold, Graph, LoopId, NodeId, Op};
use crate::sorting;

impl Tape {
    pub fn cut(graph: &Graph, outputs: &[NodeId], demands: &Demands) -> Self {
        let Cut { block, results, .. } = cut_block(graph, demands, outputs, None, None);
        Self { root: block, outputs: results }
    }
}

struct Cut {
    block: Block,
    results: Vec<Register>,
    /// The node of each of the block's imports.
    imports: Vec<NodeId>,
}

/// Folds of one rank over one loop.
type PassKey = (u32, LoopId);

struct Cutter<'g> {
    graph: &'g Graph,
    demands: &'g Demands,
    inside: Option<LoopId>,
    /// All that belongs in the block.
    own: FxHashSet<NodeId>,
    cut: Cut,
    registers: FxHashMap<NodeId, Register>,
}

/// `filter` is worked out first, and the rest is skipped if no lane passes it.
fn cut_block(
    graph: &Graph,
    demands: &Demands,
    roots: &[NodeId],
    inside: Option<LoopId>,
    filter: Option<NodeId>,
) -> Cut {
    let cut = Cut { block: Block::default(), results: Vec::new(), imports: Vec::new() };
    let nodes = own_nodes(graph, roots, inside, &FxHashMap::default());
    let own = nodes.iter().copied().collect();
    let mut cutter = Cutter { graph, demands, inside, own, cut, registers: FxHashMap::default() };
    cutter.registers.reserve(nodes.len() + 32);
    cutter.cut.block.instructions.reserve(nodes.len());
    if let Some(filter) = filter {
        cutter.schedule(own_nodes(graph, &[filter], inside, &cutter.registers));
        let mask = cutter.register(filter);
        cutter.cut.block.instructions.push(Instruction::StopUnless(mask));
    }
    cutter.schedule(nodes);
    cutter.cut.results = cutter.registers_of(roots).into();
    fuse::fuse(&mut cutter.cut.block, &cutter.cut.results);
    cutter.cut.block.instructions.shrink_to_fit();
    registers::allocate(&mut cutter.cut.block, &mut cutter.cut.results);
    cutter.cut
}

/// A condition without which an item adds nothing to any of these folds, and emits nothing.
fn shared_filter(graph: &Graph, folds: &[NodeId]) -> Option<NodeId> {
    let masks = Vec::from_iter(folds.iter().filter_map(|&fold| Some(graph.masked(fold)?.0)));
    let is_count =
        |fold: NodeId| matches!(graph[fold].op, Op::Fold(Fold::Sum, _)) && masks.contains(&graph[fold].args[0]);
    let mut shared = factors(graph, *masks.first()?);
    for &mask in &masks[1..] {
        let its = factors(graph, mask);
        shared.retain(|factor| its.contains(factor));
    }
    // Whether an item's value is finite is only known once all the work has been done.
    let is_cheap = |&&id: &&NodeId| factors(graph, id).iter().all(|&it| graph[it].op != Op::Binary(Binary::AreFinite));
    let filter = *shared.iter().find(is_cheap).or(shared.first())?;
    // What a bot asks the game must not depend on whether another's item passes.
    let is_question = |id: &NodeId| matches!(graph[*id].op, Op::Call(native) if native.is_question());
    if !folds.iter().all(|&fold| graph.masked(fold).is_some() || is_count(fold)) {
        return None;
    }
    let needed = graph.reachable(folds);
    let emits = needed.iter().any(|&id| matches!(graph[id].op, Op::Emit(_)));
    let questions = needed.into_iter().filter(is_question).count();
    let skips_questions =
        questions > 0 && questions > graph.reachable(&[filter]).into_iter().filter(is_question).count();
    (!emits && !skips_questions).then_some(filter)
}

/// A condition, then some that it is the `and` of, the earliest first.
fn factors(graph: &Graph, condition: NodeId) -> Vec<NodeId> {
    let (mut found, mut pending) = (Vec::new(), vec![condition]);
    while let Some(id) = pending.pop().filter(|_| found.len() < 32) {
        found.push(id);
        if graph[id].op == Op::Binary(Binary::Multiply) {
            pending.extend(graph[id].args.iter().rev());
        }
    }
    found
}

/// The nodes that belong in the block itself, rather than around it or in a loop within it, and are not `done`.
fn own_nodes(
    graph: &Graph,
    roots: &[NodeId],
    inside: Option<LoopId>,
    done: &FxHashMap<NodeId, Register>,
) -> Vec<NodeId> {
    let bit = |id: LoopId| 1u32 << graph[id].depth;
    let (mut own, mut seen) = (Vec::with_capacity(64), FxHashSet::default());
    seen.reserve(if done.is_empty() { graph.len().min(400) } else { 16 });
    // Each with the bits of the inner loops that it was reached through.
    let mut pending: Vec<(NodeId, u32)> = Vec::with_capacity(64);
    pending.extend(roots.iter().map(|&id| (id, 0)));
    while let Some((id, inner)) = pending.pop() {
        let node = &graph[id];
        let inner = inner & node.varies;
        let is_outside = inner == 0 && inside.is_some_and(|inside| node.varies & bit(inside) == 0);
        if is_outside
            || inner == 0 && done.contains_key(&id)
            || !seen.insert(u64::from(inner) << 32 | id.index() as u64)
        {
            continue;
        }
        if inner == 0 {
            own.push(id);
        }
        if let Op::Fold(_, over) = node.op {
            pending.extend(graph[over].args.iter().map(|&arg| (arg, inner)));
            pending.push((node.args[0], inner | bit(over)));
        } else {
            pending.extend(node.args.iter().map(|&arg| (arg, inner)));
        }
    }
    own
}

impl Cutter<'_> {
    fn schedule(&mut self, mut nodes: Vec<NodeId>) {
        let graph = self.graph;
        nodes.retain(|id| !self.registers.contains_key(id));
        // A rank's folds come before the nodes that may use them.
        let key = |&id: &NodeId| {
            u64::from(graph[id].rank << 1 | u32::from(!matches!(graph[id].op, Op::Fold(..)))) << 32 | id.index() as u64
        };
        let mut keys = Vec::from_iter(nodes.iter().map(key));
        keys.sort_unstable();
        nodes.iter_mut().zip(keys).for_each(|(id, key)| *id = NodeId::at(key as u32));
        let mut passes: FxHashMap<PassKey, Vec<NodeId>> = FxHashMap::default();
        for &id in &nodes {
            if let Op::Fold(_, over) = graph[id].op {
                passes.entry((graph[id].rank, over)).or_default().push(id);
            }
        }
        for id in nodes {
            match graph[id].op {
                Op::Fold(_, over) => {
                    passes.remove(&(graph[id].rank, over)).into_iter().for_each(|folds| self.pass(over, &folds))
                }
                // A guard may have wanted it early.
                _ if self.registers.contains_key(&id) => {}
                _ => self.operation(id),
            }
        }
    }

    /// Whether a lane has a use for any of these nodes. `None` if that cannot be told before they are worked out.
    fn guard(&mut self, nodes: &[NodeId]) -> Option<Register> {
        let graph = self.graph;
        let mut conditions = Vec::from_iter(nodes.iter().flat_map(|&node| self.demands.of(node)));
        sorting::sort(&mut conditions);
        conditions.dedup();
        let usable = |condition: &[NodeId; 2]| {
            Some(graph.factors(condition, |id| self.is_at_hand(id))).filter(|it| !it.is_empty())
        };
        let mut cases: Vec<Vec<NodeId>> = conditions.into_iter().map(usable).collect::<Option<_>>()?;
        cases.dedup();
        self.schedule(own_nodes(graph, &cases.concat(), self.inside, &self.registers));
        let mut any = None;
        for factors in cases {
            let all = self.registers_of(&factors).into_iter().reduce(|a, b| self.combine(Kernel::Multiply, a, b))?;
            any = Some(any.map_or(all, |before| self.combine(Kernel::Max, before, all)));
        }
        any
    }

    /// Whether the block works a condition out anyway, or its opposite, and has done the costly part of that.
    fn is_at_hand(&self, condition: NodeId) -> bool {
        let (graph, mut seen) = (self.graph, FxHashSet::default());
        let mut pending = vec![graph.negated(condition).unwrap_or(condition)];
        if !self.own.contains(&pending[0]) {
            return false;
        }
        while let Some(id) = pending.pop() {
            if graph[id].is_costly && self.own.contains(&id) && !self.registers.contains_key(&id) && seen.insert(id) {
                match graph[id].op {
                    Op::Fold(..) => return false,
                    Op::Call(native) if native.is_costly() => return false,
                    _ => pending.extend(&graph[id].args),
                }
            }
        }
        true
    }

    fn combine(&mut self, kernel: Kernel, a: Register, b: Register) -> Register {
        let to = self.new_registers(1);
        self.cut.block.instructions.push(Instruction::Arithmetic { kernel, to, inputs: [a, b, 0, 0] });
        to
    }

    fn new_registers(&mut self, count: usize) -> Register {
        self.cut.block.registers += count;
        (self.cut.block.registers - count) as Register
    }

    fn define(&mut self, id: NodeId) -> Register {
        let to = self.new_registers(1);
        self.registers.insert(id, to);
        to
    }

    /// Constants, uniforms and imports are fetched when first used.
    fn register(&mut self, id: NodeId) -> Register {
        if let Some(&register) = self.registers.get(&id) {
            return register;
        }
        let to = self.define(id);
        let Cut { block, imports, .. } = &mut self.cut;
        match self.graph[id].op {
            Op::Const(bits) => block.constants.push((to, f32::from_bits(bits))),
            Op::Uniform(uniform) => block.instructions.push(Instruction::Fetch(to, Fetch::Uniform(uniform))),
            _ => {
                block.imports.push(Import { from: 0, to });
                imports.push(id);
            }
        }
        to
    }

    fn registers_of(&mut self, ids: &[NodeId]) -> Box<[Register]> {
        ids.iter().map(|&id| self.register(id)).collect()
    }

    fn operation(&mut self, id: NodeId) {
        let (op, mut args) = (self.graph[id].op, [0; 4]);
        for (place, &arg) in self.graph[id].args.iter().enumerate() {
            let register = self.register(arg);
            args.get_mut(place).into_iter().for_each(|it| *it = register);
        }
        let mut arithmetic = |kernel: Kernel| Instruction::Arithmetic { kernel, to: self.define(id), inputs: args };
        let instruction = match op {
            Op::Const(_) | Op::Uniform(_) | Op::Fold(..) => return,
            Op::Unary(op) => arithmetic(op.into()),
            Op::Binary(op) => arithmetic(op.into()),
            Op::Select => arithmetic(Kernel::Select),
            Op::Curve(index) => {
                let stretches = self.graph.curves[index as usize].clone();
                Instruction::Curve(Box::new(Curve { to: self.define(id), input: args[0], stretches }))
            }
            Op::Own => Instruction::Fetch(self.define(id), Fetch::Own),
            Op::Load(slot) => Instruction::Fetch(self.define(id), Fetch::Load(slot)),
            Op::LoadFrom(slot, end) => Instruction::Fetch(self.define(id), Fetch::LoadFrom(slot, end, args[0])),
            Op::Since(clock) => Instruction::Fetch(self.define(id), Fetch::Since(clock)),
            Op::Attribute(column) => Instruction::Fetch(self.define(id), Fetch::Attribute(column, args[0])),
            Op::Item(_) => return self.cut.block.item = Some(self.define(id)),
            Op::Emit(_) => {
                // Its value is of no use, but the folds that make it run want one.
                self.registers.insert(id, args[0]);
                Instruction::Emit { node: id, args: self.registers_of(&self.graph[id].args) }
            }
            Op::Call(native) => {
                let args = self.registers_of(&self.graph[id].args);
                let (guard, first) = (self.guard(&[id]), self.new_registers(native.results()));
                self.registers.insert(id, first);
                Instruction::Call(Box::new(Call {
                    native,
                    guard,
                    args,
                    results: (first..).take(native.results()).collect(),
                }))
            }
            Op::Motion => {
                let first = self.new_registers(4);
                self.registers.insert(id, first);
                Instruction::Motion { entity: args[0], results: [0, 1, 2, 3].map(|part| first + part) }
            }
            Op::Result(index) => {
                self.registers.insert(id, args[0] + Register::from(index));
                return;
            }
        };
        self.cut.block.instructions.push(instruction);
    }

    fn pass(&mut self, over: LoopId, folds: &[NodeId]) {
        let graph = self.graph;
        let folded: Vec<NodeId> = folds.iter().map(|&fold| graph[fold].args[0]).collect();
        let Cut { block: mut body, results, imports } =
            cut_block(graph, self.demands, &folded, Some(over), shared_filter(graph, folds));
        let guard = self.guard(folds);
        let (args, imports) = (self.registers_of(&graph[over].args), self.registers_of(&imports));
        body.imports.iter_mut().zip(imports).for_each(|(import, from)| import.from = from);
        let mut reductions = Vec::new();
        for (&id, of) in folds.iter().zip(results) {
            let into = self.define(id);
            // What makes a node emit has no total that anything reads.
            if let Op::Fold(fold, _) = graph[id].op
                && !matches!(graph[graph[id].args[0]].op, Op::Emit(_))
            {
                reductions.push(Reduction { fold, of, total: body.registers as Register, into });
                body.registers += 1;
            }
        }
        let (emits, needs_bots) = (body.emits(), body.needs_bots());
        let (source, has_loops) =
            (graph[over].source, body.instructions.iter().any(|it| matches!(it, Instruction::Loop(_))));
        let pass = Loop { source, guard, args, body, folds: reductions, emits, needs_bots, has_loops };
        self.cut.block.instructions.push(Instruction::Loop(Box::new(pass)));
    }
}
