//! Saves and recordings.

use tropism::World;
use tropism::record::{Options, Recording};

use crate::pointers::{lend, many, output};
use crate::status::{Failure, Outcome, TROPISM_ERROR_DAMAGED, TropismStatus, guard, invalid};
use crate::worlds::{TropismWorld, find, lock, register, with};

/// What playing a recording again came to.
#[repr(C)]
pub struct TropismVerdict {
    pub ticks: u64,
    /// Of every intent, as `tropism run` and `tropism replay` print it in hexadecimal.
    pub hash: u64,
    /// How many ticks did not come out as they were stored.
    pub differing: u64,
}

unsafe fn lend_bytes(store: &mut Vec<u8>, to: (*mut *const u8, *mut usize), make: impl FnOnce() -> Vec<u8>) -> Outcome {
    unsafe {
        lend(store, to, |store| {
            *store = make();
            Ok(())
        })
    }
}

/// Lends the bytes of everything that later steps depend on, behaviours included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_save(world: TropismWorld, out: *mut *const u8, count: *mut usize) -> TropismStatus {
    with(world, |it| unsafe { lend_bytes(&mut it.saved, (out, count), || it.world.snapshot()) })
}

/// Makes a new world from a save. It goes on exactly as the saved one would have. Behaviours and levels that another
/// world still holds are not built again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_world_restore(
    bytes: *const u8,
    length: usize,
    out: *mut TropismWorld,
) -> TropismStatus {
    guard(|| {
        let (bytes, out) = unsafe { (many(bytes, length, "bytes")?, output(out, "out")?) };
        out.write(register(World::from_snapshot(bytes)?));
        Ok(())
    })
}

/// Makes `world` a copy of `other`, to keep a moment or to roll back to one. It is far quicker than a save. If `world`
/// was recording, it begins a new recording.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_copy_from(world: TropismWorld, other: TropismWorld) -> TropismStatus {
    guard(|| {
        let [lower, higher] = [find(world.min(other))?, find(world.max(other))?];
        if world != other {
            // Always in one order, or two threads that copy opposite ways could each wait for the other.
            let (lower, higher) = (lock(&lower)?, lock(&higher)?);
            let (mut to, from) = if world < other { (lower, higher) } else { (higher, lower) };
            to.world.copy_from(&from.world);
        }
        Ok(())
    })
}

/// Records from here on, for the editor to open. It keeps about the last `seconds`, or with 0, all that has not
/// been taken.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_start_recording(world: TropismWorld, seconds: f32) -> TropismStatus {
    with(world, |it| {
        let max_seconds = match seconds {
            0.0 => f32::INFINITY,
            0.0.. => seconds,
            _ => return invalid(format!("`seconds` must be 0 or more, but is {seconds}")),
        };
        it.world.start_recording(Options { max_seconds, ..Options::default() });
        Ok(())
    })
}

/// Lends all that has not been taken before. Joined together, these are a recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_take_recording(
    world: TropismWorld,
    out: *mut *const u8,
    count: *mut usize,
) -> TropismStatus {
    with(world, |it| unsafe { lend_bytes(&mut it.taken, (out, count), || it.world.take_recording()) })
}

/// Lends all that is still kept, as a recording of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_copy_recording(
    world: TropismWorld,
    out: *mut *const u8,
    count: *mut usize,
) -> TropismStatus {
    with(world, |it| unsafe { lend_bytes(&mut it.copied, (out, count), || it.world.recording()) })
}

/// Stops recording, and drops what has not been taken.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_stop_recording(world: TropismWorld) -> TropismStatus {
    with(world, |it| {
        it.world.stop_recording();
        Ok(())
    })
}

/// Works out every step of a recording again on this machine, and compares it with what was stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_replay(bytes: *const u8, length: usize, out: *mut TropismVerdict) -> TropismStatus {
    guard(|| {
        let (bytes, out) = unsafe { (many(bytes, length, "bytes")?, output(out, "out")?) };
        let recording = Recording::read(bytes)?;
        if let Some(damage) = recording.damage() {
            return Err(Failure(TROPISM_ERROR_DAMAGED, format!("the recording stops early: {damage}")));
        }
        let verdict = recording.verify()?;
        out.write(TropismVerdict {
            ticks: verdict.ticks,
            hash: verdict.hash.0,
            differing: verdict.differing.len() as u64,
        });
        Ok(())
    })
}
