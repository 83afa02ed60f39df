use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The game's own luck, which is SplitMix64. Bots draw theirs from the runtime.
#[derive(Clone, Serialize, Deserialize)]
pub struct Random(pub u64);

const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

/// Folds a word into a hash.
pub fn mix(hash: u64, word: u64) -> u64 {
    let mixed = (hash ^ word).wrapping_add(GOLDEN_RATIO);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

impl Random {
    /// From 0 up to 1.
    pub fn share(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(GOLDEN_RATIO);
        (mix(self.0, 0) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn direction(&mut self) -> Vec2 {
        crate::space::unit_at(self.share() * std::f32::consts::TAU)
    }

    pub fn in_box(&mut self, from: Vec2, to: Vec2) -> Vec2 {
        from + (to - from) * Vec2::new(self.share(), self.share())
    }

    pub fn in_disc(&mut self, center: Vec2, radius: f32) -> Vec2 {
        center + self.direction() * radius * self.share().sqrt()
    }
}
