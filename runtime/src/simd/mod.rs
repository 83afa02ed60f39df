//! Picks the widest vector instructions that the processor has, at run time. Each set does the same
//! arithmetic in the same order, so the choice never shows in a result.
//!
//! This is the runtime's only unsafe code. It rests on one fact: an [`Isa`] names a set only after
//! the processor has said that it has it.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod x86;

/// In a browser each lane is worked out by itself, so one that is not needed is waste, and so is the code for it.
pub(crate) const HAS_VECTORS: bool = !cfg!(target_family = "wasm");

/// Lanes that are handled together.
pub(crate) const CHUNK: usize = if HAS_VECTORS { 16 } else { 4 };

pub(crate) type Chunk = [f32; CHUNK];

/// A loop of a constant length. A short one is written out, since a build for size would leave it a loop, at a third of the speed.
macro_rules! unrolled {
    ($index:ident < $count:expr, $body:expr) => {
        if const { $count <= 4 } {
            unrolled!($index < $count, $body, 0 1 2 3);
        } else {
            for $index in 0..$count {
                $body;
            }
        }
    };
    ($index:ident < $count:expr, $body:expr, $($each:literal)*) => {$(
        if const { $count > $each } {
            // The compiler checks indices even in a branch that is never taken.
            let $index: usize = const { if $count > $each { $each } else { 0 } };
            $body;
        }
    )*};
}
pub(crate) use unrolled;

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
    #[cfg(target_arch = "x86_64")]
    {
        let mut bytes = [0; CHUNK];
        unrolled!(lane < CHUNK, bytes[lane] = if passes(entries[lane]) { u8::MAX } else { 0 });
        x86::top_bits(bytes)
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let mut bits = 0;
        unrolled!(lane < CHUNK, bits |= u16::from(passes(entries[lane])) << lane);
        bits
    }
}

/// A bit for each of the first `count` lanes of a chunk.
#[inline(always)]
pub(crate) fn first_bits(count: usize) -> u16 {
    ((1u32 << count.min(CHUNK)) - 1) as u16
}

/// The lanes of `yes` whose bits are set, and the rest of `no`.
#[inline(always)]
pub(crate) fn blend(bits: u16, yes: Chunk, mut no: Chunk) -> Chunk {
    unrolled!(lane < CHUNK, no[lane] = if u32::from(bits) & 1 << lane != 0 { yes[lane] } else { no[lane] });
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

impl Isa {
    /// Four numbers of a table from each of `count` places, which is no more than `WIDTH`. They are given to `take` as a chunk of
    /// the first ones, one of the second ones, and so on. A place that is too near the end counts as 0.
    #[inline(always)]
    pub fn gather_fours<const WIDTH: usize>(
        self,
        table: &[f32],
        count: usize,
        places: impl Fn(usize) -> [u32; CHUNK],
        take: impl Fn(usize, [Chunk; 4]),
    ) {
        let Some(last) = table.len().min(u32::MAX as usize).checked_sub(4) else { return };
        let mut all = [0; WIDTH];
        let chunks = &mut all.as_chunks_mut::<CHUNK>().0[..count.min(WIDTH).div_ceil(CHUNK)];
        for (index, inside) in chunks.iter_mut().enumerate() {
            let places = places(index * CHUNK);
            unrolled!(lane < CHUNK, inside[lane] = if places[lane] <= last as u32 { places[lane] } else { 0 });
            keep_rounds_apart();
        }
        // Read back from memory, which is quicker than taking vectors apart.
        for (index, inside) in std::hint::black_box(&*chunks).iter().enumerate() {
            let mut found = const { [[0.0; CHUNK]; 4] };
            match self.0 {
                // SAFETY: see the module's comment. Every place has just been put inside the table.
                #[cfg(target_arch = "x86_64")]
                Set::Avx512 => found = unsafe { x86::gather_fours_avx512(table, inside) },
                #[cfg(target_arch = "x86_64")]
                Set::Avx2 => found = unsafe { x86::gather_fours_avx2(table, inside) },
                Set::Portable => {
                    unrolled!(
                        lane < CHUNK,
                        unrolled!(part < 4, found[part][lane] = table[inside[lane] as usize + part])
                    );
                }
            }
            take(index * CHUNK, found);
        }
    }

    /// A bit for each key that is below `limit`, and whose value is not `except`.
    #[inline(always)]
    pub fn sift(self, keys: Chunk, limit: f32, values: &Chunk, except: f32) -> u16 {
        match self.0 {
            // SAFETY: see the module's comment.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::sift_avx512(keys, limit, values, except) },
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::sift_avx2(keys, limit, values, except) },
            Set::Portable => bits_where(&keys, |key| key < limit) & bits_where(values, |value| value != except),
        }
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
            Set::Portable => {
                let mut found = [0.0; CHUNK];
                unrolled!(lane < CHUNK, found[lane] = numbers[usize::from(places[lane]) % CHUNK]);
                found
            }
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
        for half in [8, 4, 2, 1].into_iter().filter(|&half| half < CHUNK) {
            (0..half).for_each(|lane| numbers[lane] = crate::graph::lesser(numbers[lane], numbers[lane + half]));
        }
        numbers[0]
    }

    /// Moves the values whose bits are set to the front of `out`, in order.
    #[inline(always)]
    pub fn compress(self, values: &Chunk, bits: u16, out: &mut Chunk) {
        match self.0 {
            // SAFETY: see the module's comment.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { x86::compress_avx512(values, bits, out) },
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { x86::compress_avx2(values, bits, out) },
            Set::Portable => {
                // Always written and sometimes kept, as a branch here would be a coin toss.
                unrolled!(lane < CHUNK, out[(bits & first_bits(lane)).count_ones() as usize % CHUNK] = values[lane]);
            }
        }
    }
}
