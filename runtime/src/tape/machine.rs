//! Runs tapes. It owns only scratch space; all that it knows of bots comes from a [`Host`].

use super::kernels::{follow_curve, map};
use super::lanes::ALIKE;
use super::lists::Lists;
use super::loops::{BUDGET, run_loop};
use super::{
    Block, Call, Curve, Emitted, Fetch, Host, IN_ORDER, Instruction, LANES, Lanes, NARROW, Register, Sink, Tape,
    row_of, set_bits,
};
use crate::graph::{Native, PATH_WIDTH, Slot, flag};
use crate::simd::{CHUNK, Isa, vectorised};

/// Loops nest no deeper than the compiler allows, but a field's or a value's may be inside others.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub(crate) struct Machine {
    /// One for each depth of loop.
    frames: Vec<Frame>,
}

#[derive(Default)]
pub(super) struct Frame {
    pub registers: Vec<Lanes>,
    pub owners: Box<Owners>,
    /// The items of the loop that this frame runs.
    pub lists: Option<Box<Lists>>,
    args: Vec<f32>,
}

/// Whose work each lane is.
pub(super) struct Owners {
    pub count: usize,
    pub bots: [u8; LANES],
    /// Each lane's share of its bot's budget.
    pub allowances: [u32; LANES],
    pub is_one_bot: bool,
    /// Whether no bot has two lanes.
    pub is_root: bool,
    /// Whether each lane's bot is the one of the same number.
    pub is_in_order: bool,
}

impl Default for Owners {
    fn default() -> Self {
        Self {
            count: 0,
            bots: [0; LANES],
            allowances: [BUDGET; LANES],
            is_one_bot: false,
            is_root: false,
            is_in_order: false,
        }
    }
}

impl Owners {
    pub fn bots(&self) -> &[u8] {
        &self.bots[..self.count]
    }
}

impl Machine {
    /// Lane `n` of the outputs is then for the `n`th of the bots whose bits are set.
    pub fn run(&mut self, tape: &Tape, bots: [u64; LANES / 64], host: &mut impl Host, sink: &mut dyn Sink) {
        if self.frames.is_empty() {
            self.frames.resize_with(MAX_DEPTH, Frame::default);
        }
        let root = &mut self.frames[0];
        let owners = &mut *root.owners;
        let (mut count, mut has_gap) = (0, false);
        owners.is_in_order = bots.iter().all(|&word| {
            let is_run = word & word.wrapping_add(1) == 0 && !(has_gap && word != 0);
            (count, has_gap) = (count + word.trailing_ones() as usize, word != u64::MAX);
            is_run
        });
        match owners.is_in_order {
            true if count <= 64 => owners.bots[..64].copy_from_slice(&IN_ORDER[..64]),
            true => owners.bots = IN_ORDER,
            false => count = owners.bots.iter_mut().zip(set_bits(bots)).map(|(lane, bot)| *lane = bot).count(),
        }
        owners.count = count;
        (owners.is_one_bot, owners.is_root) = (owners.count == 1, true);
        if owners.count > 0 {
            run_block(&tape.root, &mut self.frames, host, sink);
        } else {
            root.prepare::<NARROW>(&tape.root);
        }
    }

    /// How many bots the last tape ran for.
    pub fn count(&self) -> usize {
        self.frames[0].owners.count
    }

    /// Of the tape that ran last.
    #[inline]
    pub fn output(&self, tape: &Tape, index: usize) -> &Lanes {
        self.frames[0].lanes(tape.outputs[index])
    }
}

impl Frame {
    #[inline(always)]
    pub fn lanes(&self, register: Register) -> &Lanes {
        &self.registers[register as usize]
    }

    #[inline(always)]
    pub fn prepare<const WIDTH: usize>(&mut self, block: &Block) {
        if self.registers.len() < block.registers {
            self.grow(block.registers);
        }
        for &(to, number) in &block.constants {
            self.lanes(to).fill_within::<WIDTH>(number);
        }
    }

    #[cold]
    fn grow(&mut self, registers: usize) {
        self.registers.resize_with(registers, Lanes::default);
    }

    #[inline(always)]
    fn fetch<const WIDTH: usize>(&self, isa: Isa, out: &Lanes, fetch: &Fetch, host: &impl Host) {
        let bots = &self.owners.bots[..self.owners.count.min(WIDTH)];
        match *fetch {
            Fetch::Uniform(uniform) => out.fill_within::<WIDTH>(host.uniform(uniform)),
            Fetch::Attribute(column, entity) => out.gather(host.column(column), self.lanes(entity), bots.len()),
            Fetch::Own => out.load_picked::<WIDTH>(bots, |bot| host.own(bot as u8)),
            Fetch::Since(clock) => out.load_picked::<WIDTH>(bots, |bot| host.since(bot as u8, clock)),
            Fetch::Load(slot) => match (host.slot(slot), self.owners.bots.first_chunk()) {
                (all, Some(places)) if WIDTH == NARROW && all.len() == CHUNK => {
                    out.set_chunk(0, isa.permute(&all.as_chunks().0[0], places))
                }
                (all, _) if self.owners.is_in_order => out.load(all, bots.len()),
                (all, _) => out.load_picked::<WIDTH>(bots, |bot| all[bot]),
            },
            Fetch::LoadFrom(first, end, offsets) => {
                for (lane, (out, &bot)) in out.varying().iter().zip(bots).enumerate() {
                    let slot = first.saturating_add(self.lanes(offsets).get(lane) as Slot).min(end - 1);
                    out.set(host.slot(slot)[usize::from(bot)]);
                }
            }
        }
    }

    /// Does a call for all lanes at once, if it is of a kind that allows it.
    #[inline(always)]
    fn call_in_bulk<const WIDTH: usize>(
        &self,
        native: Native,
        args: &[Register],
        results: &[Register],
        host: &impl Host,
    ) -> bool {
        let count = self.owners.count;
        match native {
            // It changes only an offset of zero.
            Native::Apart => {
                let [x, y, out_x, out_y] =
                    [args[0], args[1], results[0], results[1]].map(|register| self.lanes(register));
                map::<WIDTH, _>(out_x, [x, y], count, |[x, y]| flag((x == 0.0) & (y == 0.0)));
                let is_unchanged = !out_x.any_positive(count);
                map::<WIDTH, _>(out_x, [x], count, |[x]| x);
                map::<WIDTH, _>(out_y, [y], count, |[y]| y);
                is_unchanged
            }
            Native::Random(_) | Native::Barrier | Native::HasTag(_) => {
                self.call_simple(native, args, results, host);
                true
            }
            Native::Probe => {
                let (indexes, outs) = (
                    self.lanes(args[0]),
                    self.lanes(results[0]).varying().iter().zip(self.lanes(results[1]).varying()),
                );
                // The probes of a column are always consecutive.
                let points = host.probes().get(row_of(indexes.get(0))..).unwrap_or_default();
                for ((x, y), point) in outs.zip(points) {
                    x.set(point[0]);
                    y.set(point[1]);
                }
                true
            }
            _ => false,
        }
    }

    /// For what costs so little that [`Frame::call`] would cost more.
    #[inline(never)]
    fn call_simple(&self, native: Native, args: &[Register], results: &[Register], host: &impl Host) {
        let (count, first) = (self.owners.count, self.lanes(results[0]).varying());
        let is_alike = |&arg: &Register| self.lanes(arg).mask() == ALIKE;
        let is_uniform = count > NARROW && self.owners.is_one_bot && args.iter().all(is_alike);
        let lanes = (0..if is_uniform { 1 } else { count }).map(|lane| lane % LANES);
        match native {
            Native::Random(key) => {
                let (occurrence, others) = (self.lanes(args[0]), &args[1..]);
                for lane in lanes {
                    let others = others.iter().map(|&arg| self.lanes(arg).get(lane));
                    first[lane].set(host.draw(self.owners.bots[lane], key, occurrence.get(lane), others));
                }
            }
            Native::HasTag(set) => {
                let (entities, mut has_tag) = (self.lanes(args[0]), host.tag_test(set));
                lanes.for_each(|lane| first[lane].set(has_tag(entities.get(lane))));
            }
            _ => {
                let [index, x, y] = [0, 1, 2].map(|place| self.lanes(args[place]));
                let outs = [0, 1, 2, 3, 4].map(|place| self.lanes(results[place]).varying());
                for lane in lanes {
                    let found = host.barrier(index.get(lane), [x.get(lane), y.get(lane)]);
                    outs.iter().zip(found).for_each(|(out, number)| out[lane].set(number));
                }
            }
        }
        results.iter().filter(|_| is_uniform).for_each(|&to| self.lanes(to).fill(self.lanes(to).get(0)));
    }

    #[inline(never)]
    fn call(
        &mut self,
        native: Native,
        guard: Option<Register>,
        args: &[Register],
        results: &[Register],
        host: &mut impl Host,
    ) {
        let Self { registers, owners, args: values, .. } = self;
        let lanes = |&register: &Register| &registers[register as usize];
        let is_uniform =
            owners.is_one_bot && args.iter().chain(&guard).all(|arg| lanes(arg).uniform(owners.count).is_some());
        let mut found = [0.0; PATH_WIDTH];
        let found = &mut found[..results.len()];
        values.resize(args.len(), 0.0);
        for (lane, &bot) in owners.bots().iter().enumerate() {
            if guard.is_some_and(|guard| lanes(&guard).get(lane) == 0.0) {
                found.fill(0.0);
            } else {
                values.iter_mut().zip(args).for_each(|(value, arg)| *value = lanes(arg).get(lane));
                host.call(native, bot, values, found);
            }
            if is_uniform {
                return results.iter().zip(found).for_each(|(to, value)| lanes(to).fill(*value));
            }
            results.iter().zip(&*found).for_each(|(to, &value)| lanes(to).varying()[lane].set(value));
        }
    }
}

/// The first frame has at least one lane, and has been prepared if the block is a loop's. False if it stopped early because no
/// lane counts.
pub(super) fn run_block(block: &Block, frames: &mut [Frame], host: &mut impl Host, sink: &mut dyn Sink) -> bool {
    let Some((frame, deeper)) = frames.split_first_mut() else { return false };
    if frame.owners.count <= NARROW {
        run_within::<NARROW>(block, frame, deeper, host, sink)
    } else {
        run_within::<LANES>(block, frame, deeper, host, sink)
    }
}

#[inline(always)]
fn run_within<const WIDTH: usize>(
    block: &Block,
    frame: &mut Frame,
    deeper: &mut [Frame],
    host: &mut impl Host,
    sink: &mut dyn Sink,
) -> bool {
    vectorised(
        #[inline(always)]
        |isa| {
            let count = frame.owners.count.min(WIDTH);
            if frame.owners.is_root {
                frame.prepare::<WIDTH>(block);
            }
            let mut instructions = block.instructions.iter();
            loop {
                let (registers, mut other) = (&frame.registers[..], None);
                for instruction in &mut instructions {
                    match instruction {
                        Instruction::Arithmetic { kernel, to, inputs } => {
                            kernel.run::<WIDTH>(registers, *to, inputs, count)
                        }
                        _ => {
                            other = Some(instruction);
                            break;
                        }
                    }
                }
                match other {
                    Some(Instruction::Fetch(to, fetch)) => frame.fetch::<WIDTH>(isa, frame.lanes(*to), fetch, host),
                    Some(Instruction::Curve(curve)) => {
                        let Curve { to, input, stretches } = &**curve;
                        follow_curve::<WIDTH>(frame.lanes(*to), frame.lanes(*input), stretches, count)
                    }
                    Some(Instruction::Motion { entity, results: [x, y, along_x, along_y] }) => {
                        let outs = [frame.lanes(*x), frame.lanes(*y), frame.lanes(*along_x), frame.lanes(*along_y)];
                        Lanes::gather_motions::<WIDTH>(isa, outs, host.motions(), frame.lanes(*entity), count);
                    }
                    Some(Instruction::Emit { node, args }) => {
                        let (bots, is_in_order) = (frame.owners.bots(), frame.owners.is_in_order);
                        sink.take(&Emitted { node: *node, registers, bots, is_in_order, args })
                    }
                    Some(Instruction::Call(call)) => {
                        let Call { native, guard, args, results } = &**call;
                        if !frame.call_in_bulk::<WIDTH>(*native, args, results, host) {
                            frame.call(*native, *guard, args, results, host);
                        }
                    }
                    Some(Instruction::Loop(pass)) => run_loop(pass, frame, deeper, host, sink),
                    Some(Instruction::StopUnless(mask)) if !frame.lanes(*mask).any_positive(count) => return false,
                    Some(Instruction::StopUnless(_) | Instruction::Arithmetic { .. }) => {}
                    None => return true,
                }
            }
        },
    )
}
