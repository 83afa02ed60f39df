//! Runs tapes. It owns only scratch space; all that it knows of bots comes from a [`Host`].

use super::kernels::follow_curve;
use super::lists::Lists;
use super::loops::{BUDGET, run_loop};
use super::{
    Block, Curve, Emitted, Fetch, Host, IN_ORDER, Instruction, LANES, Lanes, NARROW, Register, Sink, Tape, set_bits,
};
use crate::graph::Slot;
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
    /// Working space for a call's arguments.
    pub args: Vec<f32>,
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
                    Some(Instruction::Call(call)) => call.run::<WIDTH>(frame, host),
                    Some(Instruction::Loop(pass)) => run_loop(pass, frame, deeper, host, sink),
                    Some(Instruction::StopUnless(mask)) if !frame.lanes(*mask).any_positive(count) => return false,
                    Some(Instruction::StopUnless(_) | Instruction::Arithmetic { .. }) => {}
                    None => return true,
                }
            }
        },
    )
}
