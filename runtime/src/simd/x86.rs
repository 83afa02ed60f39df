//! What the compiler does not find by itself, written for AVX2 and AVX-512.

use std::arch::x86_64::*;
use std::sync::OnceLock;

use super::{CHUNK, Chunk, Isa, Set};

/// `TROPISM_SIMD` can ask for less, to show that results do not depend on it.
#[inline]
pub(super) fn best() -> Set {
    static BEST: OnceLock<Set> = OnceLock::new();
    *BEST.get_or_init(|| {
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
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

#[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
pub(super) fn with_avx2<T>(work: impl FnOnce(Isa) -> T) -> T {
    work(Isa(Set::Avx2))
}

#[target_feature(enable = "avx2,popcnt,bmi1,bmi2,avx512f,avx512vl,avx512dq,avx512bw")]
pub(super) fn with_avx512<T>(work: impl FnOnce(Isa) -> T) -> T {
    work(Isa(Set::Avx512))
}

#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn sift_avx512(keys: Chunk, limit: f32, values: &Chunk, except: f32) -> u16 {
    // SAFETY: a chunk is sixteen floats, and these loads need no alignment.
    let (keys, values) = unsafe { (_mm512_loadu_ps(keys.as_ptr()), _mm512_loadu_ps(values.as_ptr())) };
    let differs = _mm512_cmp_ps_mask::<_CMP_NEQ_UQ>(values, _mm512_set1_ps(except));
    _mm512_mask_cmp_ps_mask::<_CMP_LT_OQ>(differs, keys, _mm512_set1_ps(limit))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn sift_avx2(keys: Chunk, limit: f32, values: &Chunk, except: f32) -> u16 {
    let mut bits = 0;
    for half in [0, 8] {
        // SAFETY: eight floats are left from either half of a chunk.
        let (keys, values) =
            unsafe { (_mm256_loadu_ps(keys[half..].as_ptr()), _mm256_loadu_ps(values[half..].as_ptr())) };
        let below = _mm256_cmp_ps::<_CMP_LT_OQ>(keys, _mm256_set1_ps(limit));
        let differs = _mm256_cmp_ps::<_CMP_NEQ_UQ>(values, _mm256_set1_ps(except));
        bits |= (_mm256_movemask_ps(_mm256_and_ps(below, differs)) as u16) << half;
    }
    bits
}

#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn compress_avx512(values: &Chunk, bits: u16, out: &mut Chunk) {
    // SAFETY: a chunk is sixteen floats, and these accesses need no alignment.
    unsafe {
        let values = _mm512_loadu_ps(values.as_ptr());
        _mm512_storeu_ps(out.as_mut_ptr(), _mm512_mask_compress_ps(values, bits, values));
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn least_avx512(numbers: Chunk) -> f32 {
    // SAFETY: a chunk is sixteen floats.
    _mm512_reduce_min_ps(unsafe { _mm512_loadu_ps(numbers.as_ptr()) })
}

#[inline(always)]
pub(super) fn top_bits(bytes: [u8; CHUNK]) -> u16 {
    // SAFETY: every x86-64 has SSE2, and its vectors are sixteen bytes.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(bytes.as_ptr().cast())) as u16 }
}

#[inline]
#[target_feature(enable = "avx512f")]
pub(super) fn permute_avx512(numbers: &Chunk, places: &[u8; CHUNK]) -> Chunk {
    // SAFETY: these are sixteen floats and sixteen bytes.
    unsafe {
        let places = _mm512_cvtepu8_epi32(_mm_loadu_si128(places.as_ptr().cast()));
        std::mem::transmute::<__m512, Chunk>(_mm512_permutexvar_ps(places, _mm512_loadu_ps(numbers.as_ptr())))
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn permute_avx2(numbers: &Chunk, places: &[u8; CHUNK]) -> Chunk {
    // SAFETY: each half is eight floats, or eight bytes.
    unsafe {
        let ([low, high], mut found) = (std::mem::transmute::<Chunk, [__m256; 2]>(*numbers), [_mm256_setzero_ps(); 2]);
        for (found, places) in found.iter_mut().zip(places.as_chunks::<8>().0) {
            let places = _mm256_cvtepu8_epi32(_mm_loadl_epi64(places.as_ptr().cast()));
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(places));
            *found = _mm256_blendv_ps(
                _mm256_permutevar8x32_ps(low, places),
                _mm256_permutevar8x32_ps(high, places),
                is_high,
            );
        }
        std::mem::transmute::<[__m256; 2], Chunk>(found)
    }
}

/// Turns four vectors of entries into a vector for each part.
macro_rules! transposed {
    ($rows:expr, $low:ident, $high:ident, $shuffle:ident) => {{
        let [a, b, c, d] = $rows;
        let (front, back) = ([$low(a, b), $low(c, d)], [$high(a, b), $high(c, d)]);
        [
            $shuffle::<0x44>(front[0], front[1]),
            $shuffle::<0xEE>(front[0], front[1]),
            $shuffle::<0x44>(back[0], back[1]),
            $shuffle::<0xEE>(back[0], back[1]),
        ]
    }};
}

/// The table must have four numbers from every place on.
#[inline]
#[target_feature(enable = "avx512f")]
pub(super) unsafe fn gather_fours_avx512(table: &[f32], places: &[u32; CHUNK]) -> [Chunk; 4] {
    let mut rows = [_mm512_setzero_ps(); 4];
    // SAFETY: the caller vouches for the places.
    let entry = |lane: usize| unsafe { _mm_loadu_ps(table.as_ptr().add(places[lane] as usize)) };
    for (lane, row) in rows.iter_mut().enumerate() {
        let half = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(entry(lane)), entry(lane + 4));
        *row = _mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(half, entry(lane + 8)), entry(lane + 12));
    }
    let parts = transposed!(rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps);
    // SAFETY: both are sixty-four floats.
    unsafe { std::mem::transmute::<[__m512; 4], [Chunk; 4]>(parts) }
}

/// The table must have four numbers from every place on.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) unsafe fn gather_fours_avx2(table: &[f32], places: &[u32; CHUNK]) -> [Chunk; 4] {
    let mut found = [[_mm256_setzero_ps(); 2]; 4];
    // SAFETY: the caller vouches for the places.
    let entry = |lane: usize| unsafe { _mm_loadu_ps(table.as_ptr().add(places[lane] as usize)) };
    for half in 0..2 {
        let mut rows = [_mm256_setzero_ps(); 4];
        for (lane, row) in (half * 8..).zip(&mut rows) {
            *row = _mm256_set_m128(entry(lane + 4), entry(lane));
        }
        let parts = transposed!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps);
        for (found, part) in found.iter_mut().zip(parts) {
            found[half] = part;
        }
    }
    // SAFETY: both are sixty-four floats.
    unsafe { std::mem::transmute::<[[__m256; 2]; 4], [Chunk; 4]>(found) }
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
pub(super) fn compress_avx2(values: &Chunk, bits: u16, out: &mut Chunk) {
    let [low, high] = bits.to_le_bytes();
    for (half, bits, kept) in [(0, low, 0), (8, high, low.count_ones() as usize)] {
        let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(LANES_OF[usize::from(bits)] as i64));
        // SAFETY: both slices have just been checked to hold eight floats.
        unsafe {
            let values = _mm256_loadu_ps(values[half..half + 8].as_ptr());
            _mm256_storeu_ps(out[kept..kept + 8].as_mut_ptr(), _mm256_permutevar8x32_ps(values, order));
        }
    }
}
