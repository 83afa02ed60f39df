//! Randomness is a hash of who asks and why, never a shared stream. Adding a term or a bot
//! therefore leaves every other draw as it was.

use std::hash::{Hash, Hasher};

/// Folds `word` into `hash`.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let mut bits = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_add(hash.rotate_left(23));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

pub(crate) fn mix_text(hash: u64, text: &str) -> u64 {
    text.bytes().fold(mix(hash, text.len() as u64), |hash, byte| mix(hash, byte.into()))
}

/// Good enough to tell things apart by, which the quick hash of a table is not. It differs between platforms.
pub(crate) fn digest_of(value: impl Hash) -> u64 {
    struct Mixer(u64);
    impl Hasher for Mixer {
        fn finish(&self) -> u64 {
            self.0
        }

        #[inline(never)]
        fn write(&mut self, bytes: &[u8]) {
            self.0 = mix(self.0, checksum(bytes));
        }
    }
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.finish()
}

/// From 0 up to, but not including, 1.
pub(crate) fn unit(hash: u64) -> f32 {
    top_bits(hash) / 16_777_216.0
}

/// As many bits as an `f32` holds exactly.
pub(crate) fn top_bits(hash: u64) -> f32 {
    (hash >> 40) as f32
}

/// The number that stands for a name on the tape. Never zero, which means no name.
pub(crate) fn text_code(text: &str) -> f32 {
    top_bits(mix_text(0, text)) + 1.0
}

/// Whether a stored checksum is the one worked out. For a fuzzer it always is, or it would reach no decoder.
pub(crate) fn is_intact(stored: &[u8], sum: u64) -> bool {
    stored == sum.to_le_bytes() || cfg!(fuzzing)
}

/// Shows up damage to stored bytes.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(bytes.len() as u64, |hash, &word| mix(hash, u64::from_le_bytes(word)));
    rest.iter().fold(hash, |hash, &byte| mix(hash, byte.into()))
}
