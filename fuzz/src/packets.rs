//! Mutates a recording inside its compression, which would otherwise turn nearly every change away.

use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;

/// A packet's header ends with its packed length and then its unpacked one.
const HEADER: usize = 40;
const LENGTHS: usize = HEADER - 8;
const WINDOW: usize = 24;

/// Where each whole packet is, and its unpacked length.
fn packets(bytes: &[u8]) -> Vec<(Range<usize>, usize)> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let mut at = bytes.windows(7).position(|window| window == b"TROPREC").unwrap_or(bytes.len());
    let next = || {
        let (start, packed, unpacked) = (at, number(at + LENGTHS)?, number(at + LENGTHS + 4)?);
        at += HEADER + packed;
        (at <= bytes.len() && unpacked < 1 << 20).then_some((start..at, unpacked))
    };
    std::iter::from_fn(next).collect()
}

/// For `fuzz_mutator!`. One change in eight is to the bytes as they are.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    match repacked(&data[..size], seed as usize / 8).filter(|new| !seed.is_multiple_of(8) && new.len() <= max_size) {
        Some(new) => {
            data[..new.len()].copy_from_slice(&new);
            new.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
}

fn repacked(bytes: &[u8], choice: usize) -> Option<Vec<u8>> {
    let all = packets(bytes);
    let (packet, unpacked) = all.get(choice.checked_rem(all.len())?)?.clone();
    let mut body = lz4_flex::block::decompress(&bytes[packet.start + HEADER..packet.end], unpacked).ok()?;
    let places = outside_text(&body);
    let start = *places.get((choice / all.len()).checked_rem(places.len())?)?;
    let window = start..body.len().min(start + WINDOW);
    let mut piece = body[window.clone()].to_vec();
    piece.resize(2 * WINDOW, 0);
    let length = fuzzer_mutate(&mut piece, window.len(), 2 * WINDOW);
    body.splice(window, piece[..length].iter().copied());
    let packed = lz4_flex::block::compress(&body);
    let lengths = [packed.len(), body.len()].map(|length| (length as u32).to_le_bytes());
    Some([&bytes[..packet.start + LENGTHS], lengths.as_flattened(), &packed, &bytes[packet.end..]].concat())
}

/// The offsets that are not in the text of a file, which has targets of its own.
pub fn outside_text(bytes: &[u8]) -> Vec<usize> {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (mut places, mut at) = (Vec::new(), 0);
    for run in bytes.chunk_by(|a, b| is_text(a) == is_text(b)) {
        if run.len() < 64 || !is_text(&run[0]) {
            places.extend(at..at + run.len());
        }
        at += run.len();
    }
    places
}
