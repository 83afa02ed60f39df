//! The values of numbers and of text, as RON's grammar gives them.

use std::ops::Range;

const RADIXES: [(&str, u32); 3] = [("0x", 16), ("0o", 8), ("0b", 2)];
const SUFFIXES: [&str; 10] = ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

/// Of the number that `text` starts with.
pub(super) fn number_length(text: &str) -> Option<usize> {
    let run = |from: usize, radix: u32| {
        from + text[from..].bytes().take_while(|&byte| byte == b'_' || char::from(byte).is_digit(radix)).count()
    };
    let has_digit = |at: usize| text[at..].starts_with(|c: char| c.is_ascii_digit());
    let ends_word = |at: usize| !text[at..].starts_with(crate::formula::continues_name);
    let sign = usize::from(text.starts_with(['+', '-']));
    let unsigned = &text[sign..];
    if (unsigned.starts_with("inf") || unsigned.starts_with("NaN")) && ends_word(sign + 3) {
        return Some(sign + 3);
    }
    if !has_digit(sign + usize::from(unsigned.starts_with('.'))) {
        return None;
    }
    let mut end = run(sign, 10);
    if RADIXES.iter().any(|(prefix, _)| unsigned.starts_with(prefix)) {
        end = run(sign + 2, 16);
    } else {
        if text[end..].starts_with('.') {
            end = run(end + 1, 10);
        }
        if text[end..].starts_with(['e', 'E']) {
            let marks = text[end + 1..].bytes().take_while(|byte| b"+-_".contains(byte)).count();
            end = if has_digit(end + 1 + marks) { run(end + 1 + marks, 10) } else { end };
        }
    }
    let suffix = SUFFIXES.iter().find(|suffix| text[end..].starts_with(**suffix) && ends_word(end + suffix.len()));
    Some(end + suffix.map_or(0, |suffix| suffix.len()))
}

pub(super) fn number(written: &str) -> Option<f64> {
    let unsigned = written.trim_start_matches(['+', '-']);
    let (prefix, radix) = RADIXES.into_iter().find(|(prefix, _)| unsigned.starts_with(prefix)).unwrap_or(("", 10));
    let is_suffix = |suffix: &&str| unsigned.ends_with(suffix) && (radix == 10 || !suffix.starts_with('f'));
    let suffix = SUFFIXES.into_iter().find(is_suffix).unwrap_or("");
    let digits = unsigned.get(prefix.len()..unsigned.len() - suffix.len())?;
    if digits.starts_with('_') || digits.contains("._") {
        return None;
    }
    let (digits, is_negative) = (digits.replace('_', ""), written.starts_with('-'));
    let size: f64 = if radix == 10 && !suffix.starts_with(['i', 'u']) {
        digits.parse().ok()?
    } else {
        let (whole, bits) =
            (u64::from_str_radix(&digits, radix).ok()?, suffix.get(1..).map_or(Ok(64), str::parse::<u32>).ok()?);
        let largest = match (suffix.starts_with('i'), suffix.starts_with('u'), is_negative) {
            (_, true, true) => 0,
            (_, _, true) => 1 << (bits - 1),
            (is_signed, ..) => u64::MAX >> (64 - bits + u32::from(is_signed)),
        };
        (whole <= largest).then_some(whole as f64)?
    };
    Some(if is_negative { -size } else { size })
}

/// The error is where a backslash starts no escape.
pub(super) fn text(written: &str) -> Result<String, Range<usize>> {
    if let Some(raw) = written.strip_prefix('r') {
        let fence = raw.find('"').unwrap_or(0) + 1;
        return Ok(raw[fence..raw.len() - fence].to_owned());
    }
    let (mut value, mut at, end) = (Vec::new(), 1, written.len() - 1);
    while let Some(plain) = written[at..end].find('\\') {
        value.extend_from_slice(&written.as_bytes()[at..at + plain]);
        at += plain;
        at += escape(&written[at..end], &mut value).ok_or(at..at + 2)?;
    }
    value.extend_from_slice(&written.as_bytes()[at..end]);
    String::from_utf8(value).map_err(|_| written.find("\\x").map_or(0..1, |at| at..at + 4))
}

/// Adds what the escape at the start of `text` stands for, and gives its length.
pub(crate) fn escape(text: &str, value: &mut Vec<u8>) -> Option<usize> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let (character, length) = match text.as_bytes() {
        [_, b'\n', ..] | [_, b'\r', b'\n', ..] => {
            return Some(text.len() - text[1..].trim_start_matches([' ', '\t', '\n', '\r']).len());
        }
        [_, b'x', ..] => {
            value.push(hex(text.get(2..4)?)? as u8);
            return Some(4);
        }
        [_, b'u', b'{', digits @ ..] => {
            let count = digits.iter().take(7).position(|&byte| byte == b'}')?;
            (char::from_u32(hex(&text[3..3 + count])?)?, count + 4)
        }
        [_, letter, ..] => (char::from(b"'\"\\\n\r\t\0"[b"'\"\\nrt0".iter().position(|known| known == letter)?]), 2),
        _ => return None,
    };
    value.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    Some(length)
}
