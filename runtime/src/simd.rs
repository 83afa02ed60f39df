//! Picks the widest vector instructions that the processor has, at run time. Each set does the same
//! arithmetic in the same order, so the choice never shows in a result.
//!
//! This is the runtime's only unsafe code. It rests on one fact: an [`Isa`] names a set only after
//! the processor has said that it has it.

#![allow(unsafe_code)]

/// Lanes that are handled together.
pub(crate) const CHUNK: usize = 16;

pub(crate) type Chunk = [f32; CHUNK];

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

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::sync::OnceLock;

    use super::{CHUNK, Chunk, Isa, Set, Sieve};

    /// `TROPISM_SIMD` can ask for less, to show that results do not depend on it.
    #[inline]
    pub(super) fn best() -> Set {
        static BEST: OnceLock<Set> = OnceLock::new();
        *BEST.get_or_init(|| {
            let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
            let has_avx512 = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512bw");
            match std::env::var("TROPISM_SIMD").as_deref() {
                _ if !has_avx2 => Set::Portable,
                Ok("portable") => Set::Portable,
                Ok("avx2") => Set::Avx2,
                _ if has_avx512 => Set::Avx512,
                _ => Set::Avx2,
            }
        })
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn with_avx2<T>(work: impl FnOnce(Isa) -> T) -> T {
        work(Isa(Set::Avx2))
    }

    #[target_feature(enable = "avx2,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]
    pub(super) fn with_avx512<T>(work: impl FnOnce(Isa) -> T) -> T {
        work(Isa(Set::Avx512))
    }

    #[inline]
    #[target_feature(enable = "popcnt,avx512f")]
    pub(super) fn sift_avx512(sieve: Sieve, out: &mut Chunk) -> usize {
        // SAFETY: a chunk is sixteen floats, and these accesses need no alignment.
        let (values, keys) = unsafe { (_mm512_loadu_ps(sieve.values.as_ptr()), _mm512_loadu_ps(sieve.keys.as_ptr())) };
        let counted = ((1u32 << sieve.count.min(CHUNK)) - 1) as u16;
        let below = _mm512_mask_cmp_ps_mask::<_CMP_LT_OQ>(counted, keys, _mm512_set1_ps(sieve.limit));
        let passing = _mm512_mask_cmp_ps_mask::<_CMP_NEQ_UQ>(below, values, _mm512_set1_ps(sieve.except));
        // SAFETY: as above.
        unsafe { _mm512_storeu_ps(out.as_mut_ptr(), _mm512_mask_compress_ps(values, passing, values)) };
        passing.count_ones() as usize
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn gather_avx512(table: &[f32], places: &[u32; CHUNK]) -> Chunk {
        let mut found = [0.0; CHUNK];
        // SAFETY: both arrays hold sixteen numbers, and only places inside the table are read.
        unsafe {
            let places = _mm512_loadu_epi32(places.as_ptr().cast());
            let inside = _mm512_cmplt_epu32_mask(places, _mm512_set1_epi32(table.len().min(i32::MAX as usize) as i32));
            _mm512_storeu_ps(
                found.as_mut_ptr(),
                _mm512_mask_i32gather_ps::<4>(_mm512_setzero_ps(), inside, places, table.as_ptr()),
            );
        }
        found
    }

    /// For each set of eight lanes, their numbers in order, a byte each.
    static LANES_OF: [u64; 256] = {
        let (mut table, mut set) = ([0; 256], 1usize);
        while set < 256 {
            table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
            set += 1;
        }
        table
    };

    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn sift_avx2(sieve: Sieve, out: &mut Chunk) -> usize {
        let (counted, mut kept) = ((1u32 << sieve.count.min(CHUNK)) - 1, 0);
        for half in [0, 8] {
            // SAFETY: eight floats are left from either half of a chunk.
            let [values, keys] = unsafe {
                [_mm256_loadu_ps(sieve.values[half..].as_ptr()), _mm256_loadu_ps(sieve.keys[half..].as_ptr())]
            };
            let below = _mm256_cmp_ps::<_CMP_LT_OQ>(keys, _mm256_set1_ps(sieve.limit));
            let differs = _mm256_cmp_ps::<_CMP_NEQ_UQ>(values, _mm256_set1_ps(sieve.except));
            let passing = (_mm256_movemask_ps(_mm256_and_ps(below, differs)) as u32 & counted >> half) as u8;
            let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(LANES_OF[usize::from(passing)] as i64));
            // SAFETY: the slice has just been checked to hold eight floats.
            unsafe { _mm256_storeu_ps(out[kept..kept + 8].as_mut_ptr(), _mm256_permutevar8x32_ps(values, order)) };
            kept += passing.count_ones() as usize;
        }
        kept
    }
}
