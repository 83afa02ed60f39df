//! A save is a checksum, the arena's fingerprint, the state, what was added to that, and then the runtime's snapshot.

use tropism::{Behaviour, World};

use super::State;
use super::random::mix;
use super::soundness::is_sound;
use crate::Error;
use crate::format::Setup;

/// Starts the checksum, so that a save in another layout fails it.
const LAYOUT_VERSION: u64 = 3;
/// It ends with the state and the snapshot.
const LAYOUT_WITHOUT_ADDITIONS: u64 = 2;

pub fn save(setup: &Setup, state: &State, world: &World) -> Vec<u8> {
    let header = [[0; 8], fingerprint(setup).to_le_bytes()].concat();
    let damage: Vec<_> = state.totals.behaviours.iter().map(|it| (it.damage_dealt, it.damage_taken)).collect();
    // Writing to memory cannot fail, and an empty save would be refused as damaged.
    let Ok(mut bytes) =
        postcard::to_extend(&(state, &state.tuning, &state.under_way, damage, state.selection_box), header)
    else {
        return Vec::new();
    };
    bytes.extend(world.snapshot());
    let checksum = hash_bytes(LAYOUT_VERSION, &bytes[8..]);
    bytes[..8].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub fn restore(setup: &Setup, known: &[Behaviour], bytes: &[u8]) -> Result<(State, World), Error> {
    let (checksum, rest) = bytes.split_first_chunk().ok_or(Error::DamagedSave)?;
    let is_in = |layout| u64::from_le_bytes(*checksum) == hash_bytes(layout, rest);
    let has_additions = is_in(LAYOUT_VERSION) || cfg!(fuzzing);
    if !has_additions && !is_in(LAYOUT_WITHOUT_ADDITIONS) {
        return Err(Error::DamagedSave);
    }
    let (arena, rest) = rest.split_first_chunk().ok_or(Error::DamagedSave)?;
    if u64::from_le_bytes(*arena) != fingerprint(setup) {
        return Err(Error::OtherArena);
    }
    let (mut state, mut snapshot) = postcard::take_from_bytes::<State>(rest).map_err(|_| Error::DamagedSave)?;
    if has_additions {
        let damage: Vec<(f64, f64)>;
        ((state.tuning, state.under_way, damage, state.selection_box), snapshot) =
            postcard::take_from_bytes(snapshot).map_err(|_| Error::DamagedSave)?;
        state.totals.behaviours.iter_mut().zip(damage).for_each(|(it, both)| (it.damage_dealt, it.damage_taken) = both);
    }
    let world = World::from_snapshot_knowing(snapshot, known)?;
    if is_sound(&state, setup, known.len(), &world) { Ok((state, world)) } else { Err(Error::DamagedSave) }
}

fn fingerprint(setup: &Setup) -> u64 {
    // The same text can name one behaviour or two, depending on the folders that it is read from.
    let behaviours = setup.kinds.iter().map(|kind| kind.behaviour.map_or(0, |index| index as u64 + 1));
    setup.sources.iter().fold(behaviours.fold(0, mix), |hash, source| hash_bytes(hash, source.text().as_bytes()))
}

fn hash_bytes(start: u64, bytes: &[u8]) -> u64 {
    let (words, tail) = bytes.as_chunks();
    let words = words.iter().copied().map(u64::from_le_bytes).chain(tail.iter().copied().map(u64::from));
    words.fold(mix(start, bytes.len() as u64), mix)
}
