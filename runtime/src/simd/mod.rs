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

#[inline(always)]
pub(crate) fn chunk_at(numbers: &mut [f32], start: usize) -> &mut Chunk {
    &mut numbers[start..start + CHUNK].as_chunks_mut().0[0]
}

/// A bit for each entry that passes.
#[inline(always)]
pub(crate) fn bits_where<T: Copy>(entries: &[T; CHUNK], passes: impl Fn(T) -> bool) -> u16 {
    let mut bytes = [0; CHUNK];
    for lane in 0..CHUNK {
        bytes[lane] = if passes(entries[lane]) { u8::MAX } else { 0 };
    }
    #[cfg(target_arch = "x86_64")]
    return x86::top_bits(bytes);
    // The product gathers one bit of each byte in its top byte.
    #[cfg(not(target_arch = "x86_64"))]
    u16::from_le_bytes([0, 1].map(|half| {
        let word = u64::from_le_bytes(bytes.as_chunks().0[half]) & 0x0101_0101_0101_0101;
        (word.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }))
}

/// The lanes of `yes` whose bits are set, and the rest of `no`.
#[inline(always)]
pub(crate) fn blend(bits: u16, yes: Chunk, mut no: Chunk) -> Chunk {
    for lane in 0..CHUNK {
        no[lane] = if u32::from(bits) & 1 << lane != 0 { yes[lane] } else { no[lane] };
    }
    no
}

/// Sets the lanes whose bits are set.
#[inline(always)]
pub(crate) fn overwrite(chunk: &mut Chunk, bits: u16, new: Chunk) {
    // If it knew that the rest are unchanged, the compiler would use a masked store, and AMD's are very slow.
    *chunk = blend(bits, new, *std::hint::black_box(&*chunk));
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
    /// The entries of a table at the first `count` places, with a chunk for each part of them. A place past its end gives the
    /// first entry, which is all zeros.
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

    /// The numbers at some places, each of which is below [`CHUNK`].
    #[inline(always)]
    pub fn permute(self, numbers: &Chunk, places: &[u8; CHUNK]) -> Chunk {
        match self.0 {
            // SAFETY: see the module's comment.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::permute_avx512(numbers, places) },
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::permute_avx2(numbers, places) },
            Set::Portable => places.map(|place| numbers[usize::from(place) % CHUNK]),
        }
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
