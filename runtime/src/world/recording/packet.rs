//! The framing of a recording. A packet is a fixed header and an LZ4 block.

use crate::SEMANTICS_VERSION;
use crate::hashing::{checksum, is_intact, mix};

const MAGIC: &[u8; 7] = b"TROPREC";
/// Formats 2 and 3 add commands and change none.
const VERSION: u8 = 3;

/// The magic and version, the checksum, then five little-endian fields.
const HEADER: usize = 8 + 8 + 8 + 4 * 4;
/// Enough for a keyframe of about a million bots.
const MAX_BODY: usize = 256 << 20;
/// LZ4 cannot shrink anything by more.
const MAX_RATIO: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    /// Of its first step.
    pub tick: u64,
    pub semantics: u32,
    /// `None` for a keyframe, whose body is a snapshot. Other bodies are commands.
    pub steps: Option<u32>,
    /// Of the whole packet.
    pub length: usize,
    unpacked: usize,
}

pub(crate) fn write(out: &mut Vec<u8>, tick: u64, steps: Option<u32>, body: &[u8]) {
    let packed = lz4_flex::block::compress(body);
    let mut fields = tick.to_le_bytes().to_vec();
    for field in [SEMANTICS_VERSION, steps.unwrap_or(u32::MAX), packed.len() as u32, body.len() as u32] {
        fields.extend(field.to_le_bytes());
    }
    let sum = mix(checksum(&fields), checksum(&packed));
    [&MAGIC[..], &[VERSION], &sum.to_le_bytes(), &fields, &packed].iter().for_each(|part| out.extend(*part));
}

/// `Ok(None)` if the bytes so far are only the start of a packet.
pub(crate) fn check(bytes: &[u8]) -> Result<Option<Header>, String> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err("these bytes are not a Tropism recording".to_owned());
    }
    if let Some(version) = bytes.get(MAGIC.len()).filter(|version| !(1..=VERSION).contains(version)) {
        return Err(format!("it {}", tropism_text::unknown_format(*version, VERSION)));
    }
    let Some(header) = header(bytes) else { return Ok(None) };
    let packed = header.length - HEADER;
    let steps = header.steps.unwrap_or(0) as usize;
    if header.unpacked > packed.saturating_mul(MAX_RATIO) || steps > header.unpacked || header.tick >> 62 != 0 {
        return Err("a part has an impossible size".to_owned());
    }
    if packed.max(header.unpacked) > MAX_BODY {
        return Err(format!("a part is larger than the limit of {} MiB", MAX_BODY >> 20));
    }
    let Some(body) = bytes.get(HEADER..header.length) else { return Ok(None) };
    if !is_intact(&bytes[8..16], mix(checksum(&bytes[16..HEADER]), checksum(body))) {
        return Err("a part has been changed".to_owned());
    }
    Ok(Some(header))
}

pub(crate) fn header(bytes: &[u8]) -> Option<Header> {
    let (tick, rest) = bytes.get(16..HEADER)?.split_first_chunk()?;
    let [semantics, steps, packed, unpacked] = <[_; 4]>::try_from(rest.as_chunks().0).ok()?.map(u32::from_le_bytes);
    Some(Header {
        tick: u64::from_le_bytes(*tick),
        semantics,
        steps: (steps != u32::MAX).then_some(steps),
        length: HEADER.saturating_add(packed as usize),
        unpacked: unpacked as usize,
    })
}

/// The body of the checked packet that `bytes` start with, and the packet's length.
pub(crate) fn unpack(bytes: &[u8]) -> Option<(Vec<u8>, usize)> {
    let header = header(bytes)?;
    Some((lz4_flex::block::decompress(bytes.get(HEADER..header.length)?, header.unpacked).ok()?, header.length))
}
