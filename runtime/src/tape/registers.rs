//! Renumbers a block's registers so that one is used again once its value is no longer needed.

use super::{Block, Fetch, Instruction, Register};

/// `results` stay valid to the end of the block.
pub(super) fn allocate(block: &mut Block, results: &mut [Register]) {
    const ALWAYS: usize = usize::MAX;
    let mut last_use = vec![0; block.registers];
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        let note = &mut |register: &mut Register| last_use[*register as usize] = index;
        instruction.each_output(note);
        instruction.each_input(note);
    }
    results.iter().for_each(|&register| last_use[register as usize] = ALWAYS);

    let (mut renamed, mut free, mut count) = (vec![0; block.registers], Vec::new(), 0);
    let constants = block.constants.iter_mut().map(|(to, _)| to);
    for register in constants.chain(block.imports.iter_mut().map(|import| &mut import.to)).chain(&mut block.item) {
        (last_use[*register as usize], renamed[*register as usize]) = (ALWAYS, count);
        *register = count;
        count += 1;
    }
    // Freed only afterwards, as instructions write while they still read.
    let mut finished = Vec::new();
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        let mut rename = |register: &mut Register, renamed: &[Register]| {
            let old = *register as usize;
            *register = renamed[old];
            if last_use[old] == index && !finished.contains(register) {
                finished.push(*register);
            }
        };
        instruction.each_input(&mut |register| rename(register, &renamed));
        instruction.each_output(&mut |register| {
            renamed[*register as usize] = free.pop().unwrap_or_else(|| {
                count += 1;
                count - 1
            });
            rename(register, &renamed);
        });
        free.append(&mut finished);
    }
    results.iter_mut().for_each(|register| *register = renamed[*register as usize]);
    block.registers = count as usize;
}

impl Instruction {
    pub(super) fn each_input(&mut self, visit: &mut dyn FnMut(&mut Register)) {
        match self {
            Self::Arithmetic { kernel, inputs, .. } => inputs[..kernel.arity()].iter_mut().for_each(visit),
            Self::Fetch(_, Fetch::LoadFrom(_, _, input) | Fetch::Attribute(_, input))
            | Self::StopUnless(input)
            | Self::Motion { entity: input, .. } => visit(input),
            Self::Curve(curve) => visit(&mut curve.input),
            Self::Fetch(..) => {}
            Self::Emit { args, .. } => args.iter_mut().for_each(visit),
            Self::Call(call) => call.args.iter_mut().chain(&mut call.guard).for_each(visit),
            Self::Loop(pass) => {
                let imports = pass.body.imports.iter_mut().map(|import| &mut import.from);
                pass.args.iter_mut().chain(&mut pass.guard).chain(imports).for_each(visit);
            }
        }
    }

    fn each_output(&mut self, visit: &mut dyn FnMut(&mut Register)) {
        match self {
            Self::Arithmetic { to, .. } | Self::Fetch(to, _) => visit(to),
            Self::Curve(curve) => visit(&mut curve.to),
            Self::Emit { .. } | Self::StopUnless(_) => {}
            Self::Call(call) => call.results.iter_mut().for_each(visit),
            Self::Motion { results, .. } => results.iter_mut().for_each(visit),
            Self::Loop(pass) => pass.folds.iter_mut().for_each(|fold| visit(&mut fold.into)),
        }
    }
}
