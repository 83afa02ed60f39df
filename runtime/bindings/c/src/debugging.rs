//! Finding out why a bot does what it does.

use std::ffi::{CString, c_char};

use crate::pointers::{lend, output};
use crate::status::{Outcome, TropismStatus, c_string};
use crate::types::TropismVec2;
use crate::worlds::{Hosted, TropismWorld, with};

/// A line for the game to draw, in its own units.
#[repr(C)]
pub struct TropismLine {
    pub from: TropismVec2,
    pub to: TropismVec2,
    /// The term or sense that it shows.
    pub name: *const c_char,
    /// 0xRRGGBBAA, in sRGB.
    pub colour: u32,
}

/// Lends the reasons that a bot would have in a step of `dt` seconds now: arrows for its steering terms, the
/// longest of `arrow_length`, and its senses' ranges and targets. It changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_debug_lines(
    world: TropismWorld,
    id: u64,
    dt: f32,
    arrow_length: f32,
    out: *mut *const TropismLine,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, lines, .. }| unsafe {
        lend(lines, (out, count), |lines| {
            lines.extend(world.explain(id, dt)?.debug_lines(arrow_length).into_iter().map(|line| TropismLine {
                from: line.from.into(),
                to: line.to.into(),
                name: names.pointer(line.name),
                colour: u32::from_be_bytes(line.colour),
            }));
            Ok(())
        })
    })
}

unsafe fn lend_lines(store: &mut CString, out: *mut *const c_char, lines: &[impl ToString]) -> Outcome {
    let out = unsafe { output(out, "out") }?;
    *store = c_string(&lines.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
    out.write(store.as_ptr());
    Ok(())
}

/// Lends a line for each input that the bots read and the game has never supplied, has misspelt or has given
/// the wrong type, or "". Call it once a level is under way, not every step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_check_inputs(world: TropismWorld, out: *mut *const c_char) -> TropismStatus {
    with(world, |it| unsafe { lend_lines(&mut it.mismatches, out, &it.world.check_inputs()) })
}

/// Lends a line for each thing that went wrong in the last step without stopping it, or "".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_notices(world: TropismWorld, out: *mut *const c_char) -> TropismStatus {
    with(world, |it| unsafe { lend_lines(&mut it.notices, out, it.world.notices()) })
}
