//! The writing side of [recordings](crate::record).

pub(crate) mod command;
pub(crate) mod packet;
pub(crate) mod prediction;
mod recorder;

pub(crate) use command::Command;
pub(crate) use recorder::RecorderSlot;

/// How a world records. Write `..Options::default()` for the rest, as fields may be added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Steps between snapshots. Fewer make seeking quicker and the recording larger.
    pub keyframe_every: u32,
    /// Past this size, the oldest part is dropped. The newest snapshot and what follows it always stay.
    pub max_bytes: usize,
    /// What is older than this is dropped. If it is infinite, what has been taken is dropped instead.
    pub max_seconds: f32,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for Options {
    fn default() -> Self {
        Self { keyframe_every: 120, max_bytes: 256 << 20, max_seconds: f32::INFINITY, _non_exhaustive: () }
    }
}
