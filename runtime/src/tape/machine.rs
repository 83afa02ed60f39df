//! Runs tapes. It owns only scratch space; all that it knows of bots comes from a [`Host`].

use super::kernels::{self, Input, Lanes, Run};
use super::{Block, Computation, Instruction, LANES, Loop, Operand, Register, Tape};
use crate::graph::{Clock, Column, Native, NodeId, PATH_WIDTH, Slot, Source, Uniform};

/// The most items that one list yields for one lane.
pub(crate) const MAX_ITEMS: usize = 16_384;

/// The items that one bot may visit in a nest of loops. An item hands its share on to inner loops,
/// so what is skipped does not depend on the other bots of the batch.
const BUDGET: u32 = 1 << 18;

/// Items are gathered until there are this many, so that few columns run part full.
const GATHERED: usize = 8 * LANES;

const MAX_RESULTS: usize = PATH_WIDTH;

/// A bot is its place in the batch.
pub(crate) trait Host {
    fn uniform(&self, uniform: Uniform) -> f32;
    fn own(&self, bot: u8) -> f32;
    fn slot(&self, bot: u8, slot: Slot) -> f32;
    fn since(&self, bot: u8, clock: Clock) -> f32;
    fn column(&self, column: Column) -> &[f32];
    /// Appends the items. It may stop once it has passed `limit`.
    fn items(&mut self, source: Source, bot: u8, args: &[f32], limit: usize, items: &mut Vec<f32>);
    fn call(&mut self, native: Native, bot: u8, args: &[f32], results: &mut [f32]);
    fn over_budget(&mut self, bot: u8);
}

/// Takes what a tape emits.
pub(crate) trait Sink {
    fn take(&mut self, emitted: &Emitted);
}

impl Sink for () {
    fn take(&mut self, _: &Emitted) {}
}

/// One column's worth of an emitting node's values.
pub(crate) struct Emitted<'a> {
    pub node: NodeId,
    frame: &'a Frame,
    args: &'a [Register],
}

impl Emitted<'_> {
    /// Each lane that counts, and its bot.
    pub fn lanes(&self) -> impl Iterator<Item = (usize, u8)> {
        let mask = self.frame.column(self.args[0]);
        self.frame.bots.iter().copied().enumerate().filter(|&(lane, _)| mask[lane] != 0.0)
    }

    pub fn value(&self, index: usize, lane: usize) -> f32 {
        self.frame.column(self.args[index + 1])[lane]
    }

    pub fn values(&self, lane: usize) -> impl Iterator<Item = f32> {
        self.args[1..].iter().map(move |&register| self.frame.column(register)[lane])
    }
}

#[derive(Default)]
pub(crate) struct Machine {
    /// One for each depth of loop.
    frames: Vec<Frame>,
}

struct Frame {
    #[expect(clippy::vec_box, reason = "results are swapped in by pointer")]
    registers: Vec<Box<Lanes>>,
    spare: Option<Box<Lanes>>,
    /// For each lane: its bot, and its share of the budget.
    bots: Vec<u8>,
    allowances: Vec<u32>,
    /// Gathered for the loop that this frame runs, each with its lane in the enclosing frame.
    items: Vec<f32>,
    parents: Vec<u8>,
    runs: Vec<Run>,
    args: Vec<f32>,
}

/// Where a loop's body takes its items and imports from.
struct Enclosing<'a> {
    frame: &'a Frame,
    items: &'a [f32],
    parents: &'a [u8],
}

impl Machine {
    /// Lane `n` of the outputs is then for the `n`th of `bots`.
    pub fn run(&mut self, tape: &Tape, bots: impl Iterator<Item = u8>, host: &mut impl Host, sink: &mut dyn Sink) {
        if self.frames.is_empty() {
            self.frames.resize_with(32, Frame::new);
        }
        let root = &mut self.frames[0];
        root.bots.clear();
        root.bots.extend(bots);
        root.allowances.clear();
        root.allowances.resize(root.bots.len(), BUDGET);
        run_block(&tape.root, &mut self.frames, None, host, sink);
    }

    /// Of the tape that ran last.
    pub fn output(&self, tape: &Tape, index: usize) -> &[f32] {
        let root = &self.frames[0];
        &root.column(tape.outputs[index])[..root.bots.len()]
    }
}

impl Frame {
    fn new() -> Self {
        Self {
            registers: Vec::new(),
            spare: None,
            bots: Vec::new(),
            allowances: Vec::new(),
            items: Vec::new(),
            parents: Vec::new(),
            runs: Vec::new(),
            args: Vec::new(),
        }
    }

    fn column(&self, register: Register) -> &Lanes {
        &self.registers[register as usize]
    }

    fn input(&self, operand: Operand) -> Input<'_> {
        match operand {
            Operand::Register(register) => Input::Column(self.column(register)),
            Operand::Number(number) => Input::Number(number),
        }
    }

    fn compute(&self, out: &mut Lanes, computation: &Computation, enclosing: Option<&Enclosing>, host: &impl Host) {
        let count = self.bots.len();
        let each_bot = out.iter_mut().zip(self.bots.iter().copied());
        match (computation, enclosing) {
            (&Computation::Number(number), _) => kernels::number(out, count, number),
            (&Computation::Uniform(uniform), _) => kernels::number(out, count, host.uniform(uniform)),
            (&Computation::Unary(op, a), _) => kernels::unary(out, count, op, self.column(a)),
            (&Computation::Binary(op, a, b), _) => kernels::binary(out, count, op, self.input(a), self.input(b)),
            (&Computation::Select(condition, yes, no), _) => {
                kernels::select(out, count, self.column(condition), self.input(yes), self.input(no));
            }
            (&Computation::Attribute(column, entity), _) => {
                kernels::gather(out, count, host.column(column), self.column(entity));
            }
            (Computation::Own, _) => each_bot.for_each(|(out, bot)| *out = host.own(bot)),
            (&Computation::Load(slot), _) => each_bot.for_each(|(out, bot)| *out = host.slot(bot, slot)),
            (&Computation::Since(clock), _) => each_bot.for_each(|(out, bot)| *out = host.since(bot, clock)),
            (&Computation::LoadFrom(first, end, offsets), _) => {
                for ((out, bot), &offset) in each_bot.zip(self.column(offsets)) {
                    *out = host.slot(bot, first.saturating_add(offset as Slot).min(end - 1));
                }
            }
            (Computation::Item, Some(enclosing)) => out[..count].copy_from_slice(enclosing.items),
            (&Computation::Import(from), Some(enclosing)) => {
                kernels::spread(out, enclosing.frame.column(from), enclosing.parents);
            }
            (Computation::Emit(..) | Computation::Item | Computation::Import(_), _) => kernels::number(out, count, 0.0),
        }
    }

    fn call(&mut self, native: Native, args: &[Register], results: &[Register], host: &mut impl Host) {
        let Self { registers, bots, args: values, .. } = self;
        if native == Native::Apart {
            // Nearly every lane passes through unchanged.
            for (&from, &to) in args.iter().zip(results) {
                if let Ok([from, to]) = registers.get_disjoint_mut([from as usize, to as usize]) {
                    to[..bots.len()].copy_from_slice(&from[..bots.len()]);
                }
            }
        }
        let mut found = [0.0; MAX_RESULTS];
        for (lane, &bot) in bots.iter().enumerate() {
            if native == Native::Apart && args[..2].iter().any(|&arg| registers[arg as usize][lane] != 0.0) {
                continue;
            }
            values.clear();
            values.extend(args.iter().map(|&arg| registers[arg as usize][lane]));
            host.call(native, bot, values, &mut found[..results.len()]);
            for (&to, &value) in results.iter().zip(&found) {
                registers[to as usize][lane] = value;
            }
        }
    }
}

fn run_block(
    block: &Block,
    frames: &mut [Frame],
    enclosing: Option<&Enclosing>,
    host: &mut impl Host,
    sink: &mut dyn Sink,
) {
    let Some((frame, deeper)) = frames.split_first_mut() else { return };
    if frame.registers.len() < block.registers {
        frame.registers.resize_with(block.registers, || Box::new([0.0; LANES]));
    }
    let mut out = frame.spare.take().unwrap_or_else(|| Box::new([0.0; LANES]));
    for instruction in &block.instructions {
        match instruction {
            Instruction::Compute(to, computation) => {
                if let Computation::Emit(node, args) = computation {
                    sink.take(&Emitted { node: *node, frame, args });
                }
                frame.compute(&mut out, computation, enclosing, host);
                std::mem::swap(&mut frame.registers[*to as usize], &mut out);
            }
            Instruction::Call { native, args, results } => frame.call(*native, args, results, host),
            Instruction::Loop(pass) => run_loop(pass, frame, deeper, host, sink),
        }
    }
    frame.spare = Some(out);
}

fn run_loop(pass: &Loop, outer: &mut Frame, deeper: &mut [Frame], host: &mut impl Host, sink: &mut dyn Sink) {
    let count = outer.bots.len();
    for reduction in &pass.folds {
        kernels::number(&mut outer.registers[reduction.into as usize], count, reduction.fold.identity());
    }
    let (mut items, mut parents) = (std::mem::take(&mut deeper[0].items), std::mem::take(&mut deeper[0].parents));
    let mut shares = [0; LANES];
    let mut previous: Option<(usize, std::ops::Range<usize>)> = None;
    for lane in 0..count {
        if outer.column(pass.args[0])[lane] == 0.0 {
            continue;
        }
        let (bot, allowance, start) = (outer.bots[lane], outer.allowances[lane], items.len());
        let is_alike = |&(other, _): &(usize, _)| {
            (outer.bots[other], outer.allowances[other]) == (bot, allowance)
                && pass.args.iter().all(|&arg| outer.column(arg)[other] == outer.column(arg)[lane])
        };
        if let Some((_, same)) = previous.take().filter(is_alike) {
            items.extend_from_within(same);
        } else {
            let limit = MAX_ITEMS.min(allowance as usize);
            let mut args = [0.0; 4];
            args.iter_mut().zip(&pass.args[1..]).for_each(|(value, &arg)| *value = outer.column(arg)[lane]);
            host.items(pass.source, bot, &args, limit, &mut items);
            if items.len() - start > limit {
                items.truncate(start + limit);
                host.over_budget(bot);
            }
        }
        // A heatmap is no bot's work, so each of its points may see as much as a candidate would.
        let share = if pass.source == Source::Probes {
            MAX_ITEMS as u32
        } else {
            allowance / (items.len() - start).max(1) as u32
        };
        shares[lane] = share;
        parents.resize(items.len(), lane as u8);
        previous = Some((lane, start..items.len()));
        if items.len() >= GATHERED {
            run_items(pass, outer, deeper, (&items, &parents, &shares), host, sink);
            items.clear();
            parents.clear();
            previous = None;
        }
    }
    run_items(pass, outer, deeper, (&items, &parents, &shares), host, sink);
    items.clear();
    parents.clear();
    (deeper[0].items, deeper[0].parents) = (items, parents);
}

fn run_items(
    pass: &Loop,
    outer: &mut Frame,
    deeper: &mut [Frame],
    (items, parents, shares): (&[f32], &[u8], &[u32; LANES]),
    host: &mut impl Host,
    sink: &mut dyn Sink,
) {
    let has_loops = !items.is_empty() && pass.body.loops().next().is_some();
    for (items, parents) in items.chunks(LANES).zip(parents.chunks(LANES)) {
        let inner = &mut deeper[0];
        inner.bots.clear();
        inner.bots.extend(parents.iter().map(|&parent| outer.bots[usize::from(parent)]));
        if has_loops {
            inner.allowances.clear();
            inner.allowances.extend(parents.iter().map(|&parent| shares[usize::from(parent)]));
        }
        run_block(&pass.body, deeper, Some(&Enclosing { frame: outer, items, parents }), host, sink);

        let inner = &mut deeper[0];
        let mut end = 0;
        inner.runs.clear();
        inner.runs.extend(parents.chunk_by(|a, b| a == b).map(|run| {
            end += run.len() as u16;
            Run { parent: run[0], end }
        }));
        for &super::Reduction { fold, of, into } in &pass.folds {
            kernels::reduce(&mut outer.registers[into as usize], fold, inner.column(of), &inner.runs);
        }
    }
}
