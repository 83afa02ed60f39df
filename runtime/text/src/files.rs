use std::collections::BTreeMap;
use std::io::{self, Read};

/// The largest behaviour or arena file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 20;
/// The largest map, or part of a map, that is read.
pub const MAX_MAP_BYTES: usize = 256 << 20;

/// Where files come from: a disk, an archive, or text in memory.
pub trait Files {
    /// The text at `path`, whose parts are separated by `/`.
    fn read(&self, path: &str) -> io::Result<String>;
}

/// The file system. Relative paths start at the working directory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<String> {
        let about = std::fs::metadata(path)?;
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let limit = if is_map_file(path) { MAX_MAP_BYTES } else { MAX_FILE_BYTES };
        let mut bytes = Vec::new();
        if about.len() <= limit as u64 {
            std::fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        }
        if about.len() > limit as u64 || bytes.len() > limit {
            return Err(larger_than(limit));
        }
        decode_text(&bytes)
    }
}

/// Texts by path.
impl Files for BTreeMap<String, String> {
    fn read(&self, path: &str) -> io::Result<String> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

pub(crate) fn too_large() -> io::Error {
    larger_than(MAX_FILE_BYTES)
}

fn larger_than(limit: usize) -> io::Error {
    let (count, unit) = if limit > MAX_FILE_BYTES { (limit >> 20, "MiB") } else { (limit >> 10, "KiB") };
    io::Error::other(format!("it is larger than the limit of {count} {unit}"))
}

/// Whether the path ends as a map does, or a map's tileset, template or level.
pub fn is_map_file(path: &str) -> bool {
    const ENDINGS: [&str; 10] = ["tmx", "tmj", "tsx", "tsj", "tx", "tj", "json", "ldtk", "ldtkl", "map"];
    path.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Decodes by the byte-order mark, which it drops, or else as UTF-8.
pub fn decode_text(bytes: &[u8]) -> io::Result<String> {
    let invalid = |message: String| io::Error::new(io::ErrorKind::InvalidData, message);
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok().filter(|_| odd.is_empty());
        text.ok_or_else(|| invalid("it is damaged UTF-16; save it as UTF-8".to_owned()))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if bytes.contains(&0) => {
            Err(invalid("it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8".to_owned()))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => std::str::from_utf8(rest).map(str::to_owned).map_err(|error| {
            let line = rest[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
            invalid(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
        }),
    }
}

/// The same path with `/` between its parts, and without `.` or needless `..`.
pub fn normalise_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    let root = &path[..path.bytes().take(2).take_while(|&byte| byte == b'/').count()];
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{root}{}", parts.join("/"))
}

/// The path that `reference` means when it is written in the file `from`.
pub fn resolve_path(from: &str, reference: &str) -> String {
    // A drive, the library, or an engine's own root, such as `res://`.
    let has_root = reference.get(1..2) == Some(":") || reference.starts_with(LIBRARY) || reference.contains("://");
    let is_absolute = has_root || reference.starts_with(['/', '\\']);
    if is_absolute { normalise_path(reference) } else { normalise_path(&format!("{from}/../{reference}")) }
}

/// How the path of a part that is built in starts.
pub const LIBRARY: &str = "tropism:";
