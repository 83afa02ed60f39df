//! Handles. Each is a number that is never used again, so a stale one cannot reach another's world.

use std::ffi::{CString, c_char};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tropism::{BehaviourId, Bundle, World};

use crate::asking::TropismQuestion;
use crate::debugging::TropismLine;
use crate::deciding::{TropismAction, TropismIntent};
use crate::errands::{TropismAttempt, TropismOrderReport};
use crate::level::TropismCrossing;
use crate::outline::Outline;
use crate::pointers::{many, optional_text, output};
use crate::status::{Failure, Outcome, TROPISM_ERROR_INTERNAL, TROPISM_ERROR_STALE_HANDLE, TropismStatus, guard};
use crate::types::{Names, TropismVec2};

/// Rises when a struct or a signature changes.
pub const TROPISM_ABI_VERSION: u32 = 1;

/// The header declares it as a pointer, so that C cannot mix it up with an id or a link.
pub type TropismWorld = usize;

/// A world, and all that it has lent to the caller.
#[derive(Default)]
pub(crate) struct Hosted {
    pub world: World,
    pub names: Names,
    pub intents: Vec<TropismIntent>,
    pub actions: Vec<TropismAction>,
    pub states: Vec<*const c_char>,
    pub attempts: Vec<TropismAttempt>,
    pub cancelled: Vec<TropismAttempt>,
    pub reports: Vec<TropismOrderReport>,
    pub crossings: Vec<TropismCrossing>,
    pub route: Vec<TropismVec2>,
    pub questions: Vec<TropismQuestion>,
    pub description: Outline,
    pub explanation: Outline,
    pub lines: Vec<TropismLine>,
    pub target_path: Vec<TropismVec2>,
    pub action_path: Vec<TropismVec2>,
    pub notices: CString,
    pub mismatches: CString,
    pub saved: Vec<u8>,
    pub taken: Vec<u8>,
    pub copied: Vec<u8>,
}

// SAFETY: its raw pointers lead only into what it owns on the heap.
unsafe impl Send for Hosted {}

impl Hosted {
    pub unsafe fn behaviour(&self, name: *const c_char) -> Outcome<Option<BehaviourId>> {
        Ok(unsafe { optional_text(name, "behaviour") }?.map(|name| self.world.find_behaviour(name)).transpose()?)
    }
}

struct Registry {
    last: TropismWorld,
    /// In the order of their handles.
    worlds: Vec<(TropismWorld, Arc<Mutex<Hosted>>)>,
}

impl Registry {
    fn place(&self, handle: TropismWorld) -> Option<usize> {
        self.worlds.binary_search_by_key(&handle, |it| it.0).ok()
    }

    fn get(&self, handle: TropismWorld) -> Option<Arc<Mutex<Hosted>>> {
        self.place(handle).map(|place| self.worlds[place].1.clone())
    }
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry { last: 0, worlds: Vec::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn register(world: World) -> TropismWorld {
    let Registry { last, worlds } = &mut *registry();
    *last += 1;
    worlds.push((*last, Arc::new(Mutex::new(Hosted { world, ..Hosted::default() }))));
    *last
}

fn stale(handle: TropismWorld) -> Failure {
    Failure(TROPISM_ERROR_STALE_HANDLE, format!("there is no world {handle}: it has been freed, or was never made"))
}

pub(crate) fn with(handle: TropismWorld, call: impl FnOnce(&mut Hosted) -> Outcome) -> TropismStatus {
    guard(|| call(&mut *lock(&*find(handle)?)?))
}

pub(crate) fn find(handle: TropismWorld) -> Outcome<Arc<Mutex<Hosted>>> {
    registry().get(handle).ok_or_else(|| stale(handle))
}

pub(crate) fn lock(hosted: &Mutex<Hosted>) -> Outcome<MutexGuard<'_, Hosted>> {
    let broken =
        |_| Failure(TROPISM_ERROR_INTERNAL, "this world met a bug in Tropism, and can only be freed".to_owned());
    hosted.lock().map_err(broken)
}

/// The library's `TROPISM_ABI_VERSION`, which should be the header's.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_abi_version() -> u32 {
    TROPISM_ABI_VERSION
}

/// Makes an empty world. The seed decides every random draw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_world_new(seed: u64, out: *mut TropismWorld) -> TropismStatus {
    guard(|| {
        let out = unsafe { output(out, "out") }?;
        out.write(register(World::new(seed)));
        Ok(())
    })
}

/// Frees a world and all that it has lent. Freeing null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_world_free(world: TropismWorld) -> TropismStatus {
    guard(|| {
        let mut registry = registry();
        let freed = registry.place(world).map(|place| registry.worlds.remove(place));
        if registry.worlds.is_empty() {
            // An emptied list keeps its memory, which leak checkers would report.
            registry.worlds = Vec::new();
        }
        drop(registry);
        if freed.is_some() || world == 0 { Ok(()) } else { Err(stale(world)) }
    })
}

/// Adds the behaviours of a bundle. Call it again to reload: bots keep their memory by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_load_bundle(world: TropismWorld, bytes: *const u8, length: usize) -> TropismStatus {
    with(world, |it| Ok(it.world.load_bundle(&Bundle::read(unsafe { many(bytes, length, "bytes") }?)?)?))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::status::{TROPISM_OK, tropism_last_error};

    #[test]
    fn a_panic_becomes_an_error_and_stops_only_its_own_world() {
        let [broken, sound] = [0, 1].map(|seed| register(World::new(seed)));
        assert_eq!(with(broken, |_| panic!("on purpose")), TROPISM_ERROR_INTERNAL);
        assert_eq!(unsafe { CStr::from_ptr(tropism_last_error()) }, c"a bug in Tropism: on purpose");
        assert_eq!([broken, sound].map(|world| with(world, |_| Ok(()))), [TROPISM_ERROR_INTERNAL, TROPISM_OK]);
        assert_eq!([broken, sound].map(|world| tropism_world_free(world)), [TROPISM_OK; 2]);
    }
}
