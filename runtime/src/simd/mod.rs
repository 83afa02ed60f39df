//! Picks the widest vector instructions that the processor has, at run time. Each set does the same
//! arithmetic in the same order, so the choice never shows in a result.
//!
//! This is the runtime's only unsafe code. It rests on one fact: an [`Isa`] names a set only after
//! the processor has said that it has it.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod x86;

/// Lanes that are handled together.
pub(crate) const CHUNK: usize = 16;

pub(crate) type Chunk = [f32; CHUNK];

/// Each lane's place in its chunk.
pub(crate) const PLACES: Chunk = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub(crate) struct Isa(Set);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Runs `work` compiled for the best set. Mark it, and what it calls, `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce(Isa) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    match x86::best() {
        // SAFETY: `best` has checked for the features that these are compiled with.
        Set::Avx512 => return unsafe { x86::with_avx512(work) },
        Set::Avx2 => return unsafe { x86::with_avx2(work) },
        Set::Portable => {}
    }
    work(Isa(Set::Portable))
}

/// Like [`vectorised`], for work on no more than `WIDTH` lanes, which has no use for wider vectors.
#[inline(always)]
pub(crate) fn vectorised_within<const WIDTH: usize, T>(work: impl FnOnce(Isa) -> T) -> T {
    if WIDTH >= CHUNK {
        return vectorised(work);
    }
    #[cfg(target_arch = "x86_64")]
    if x86::best() >= Set::Avx2 {
        // SAFETY: as above.
        return unsafe { x86::with_avx2(work) };
    }
    work(Isa(Set::Portable))
}

/// Ends the body of a loop over chunks. The compiler would otherwise vectorise across its rounds, with scatters.
#[inline(always)]
pub(crate) fn keep_rounds_apart() {
    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
}

/// Of the first `count` values, those whose key is below `limit`, other than `except`.
pub(crate) struct Sieve<'a> {
    pub values: &'a Chunk,
    pub keys: Chunk,
    pub count: usize,
    pub limit: f32,
    pub except: f32,
}

impl Isa {
    /// The entries of a table at the first `count` places. A place past its end gives 0.
    #[inline(always)]
    pub fn gather(self, table: &[f32], places: &[u32; CHUNK], count: usize) -> Chunk {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Set::Avx512 && count > CHUNK / 2 {
            // SAFETY: see the module's comment.
            return unsafe { x86::gather_avx512(table, places) };
        }
        let mut found = [0.0; CHUNK];
        for lane in 0..count.min(CHUNK) {
            found[lane] = table.get(places[lane] as usize).copied().unwrap_or(0.0);
        }
        found
    }

    /// Like [`Isa::gather`], with a chunk for each part of the entries. The table's first entry is all zeros.
    #[inline(always)]
    pub fn gather_fours(self, table: &[[f32; 4]], places: &[u32; CHUNK], count: usize) -> [Chunk; 4] {
        let (mut found, mut inside) = ([[0.0; CHUNK]; 4], [0; CHUNK]);
        if table.is_empty() {
            return found;
        }
        let end = table.len().min(u32::MAX as usize) as u32;
        for lane in 0..CHUNK {
            inside[lane] = if places[lane] < end { places[lane] } else { 0 };
        }
        match self.0 {
            // SAFETY: see the module's comment. Every place has just been put inside the table.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => return unsafe { x86::gather_fours_avx512(table, &inside) },
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => return unsafe { x86::gather_fours_avx2(table, &inside) },
            Set::Portable => {}
        }
        for lane in 0..count.min(CHUNK) {
            (0..4).for_each(|part| found[part][lane] = table[inside[lane] as usize][part]);
        }
        found
    }

    /// A bit for each number that is not zero.
    #[inline(always)]
    pub fn nonzero_bits(self, numbers: Chunk) -> u16 {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Set::Avx512 {
            // SAFETY: see the module's comment.
            return unsafe { x86::nonzero_bits_avx512(numbers) };
        }
        (0..CHUNK).fold(0, |bits, lane| bits | u16::from(numbers[lane] != 0.0) << lane)
    }

    /// The least of some numbers, none of which is NaN.
    #[inline(always)]
    pub fn least(self, numbers: Chunk) -> f32 {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Set::Avx512 {
            // SAFETY: see the module's comment.
            return unsafe { x86::least_avx512(numbers) };
        }
        let mut numbers = numbers;
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|lane| numbers[lane] = crate::graph::lesser(numbers[lane], numbers[lane + half]));
        }
        numbers[0]
    }

    /// Moves what passes to the front of `out`, in order, and says how many did.
    #[inline(always)]
    pub fn sift(self, sieve: Sieve, out: &mut Chunk) -> usize {
        match self.0 {
            // SAFETY: see the module's comment.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::sift_avx512(sieve, out) },
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::sift_avx2(sieve, out) },
            Set::Portable => {
                let mut kept = 0;
                // Always written and sometimes kept, as a branch here would be a coin toss.
                for (&value, &key) in sieve.values.iter().zip(&sieve.keys).take(sieve.count) {
                    out[kept % CHUNK] = value;
                    kept += usize::from((key < sieve.limit) & (value != sieve.except));
                }
                kept
            }
        }
    }
}
