//! Decodes the tiles of a layer.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use tropism_text::quoted;

use super::schema::{Data, Layer, Map};
use crate::error::{Error, Result, Within};
use crate::limits::checked_area;

/// The top four bits of a global id say how its tile is flipped or turned.
pub const ID_BITS: u32 = 0x0FFF_FFFF;

/// A rectangle of a layer's tiles: a chunk, or the whole layer of a map that is not infinite.
pub struct Patch<'a> {
    left: i64,
    top: i64,
    columns: usize,
    pub area: usize,
    data: &'a Data,
    compression: &'a str,
}

/// A layer's patches, with their sizes checked but nothing yet decoded.
pub fn patches<'a>(layer: &'a Layer, map: &Map) -> Result<Vec<Patch<'a>>> {
    let patch = |[left, top]: [i32; 2], [columns, rows]: [u32; 2], data| {
        let area = checked_area(columns.into(), rows.into())?;
        let (left, top, columns) = (left.into(), top.into(), columns as usize);
        Ok(Patch { left, top, columns, area, data, compression: &layer.compression })
    };
    if layer.data.is_none() && layer.chunks.is_empty() && !map.infinite {
        return Err(Error::new("it has no tile data"));
    }
    let size = [layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height)];
    let whole = layer.data.iter().map(|data| patch([0, 0], size, data));
    let chunks = layer.chunks.iter().map(|chunk| patch([chunk.x, chunk.y], [chunk.width, chunk.height], &chunk.data));
    whole.chain(chunks).collect()
}

impl Patch<'_> {
    /// Gives the column, row and global id of each cell that is not empty.
    pub fn for_each_tile(&self, mut visit: impl FnMut(i64, i64, u32)) -> Result<()> {
        let ids = match (self.left, self.top) {
            (0, 0) => self.ids()?,
            (left, top) => self.ids().within(|| format!("the chunk at {left}, {top}"))?,
        };
        for (ids, row) in ids.chunks(self.columns.max(1)).zip(self.top..) {
            for (&id, column) in ids.iter().zip(self.left..).filter(|(id, _)| *id & ID_BITS != 0) {
                visit(column, row, id);
            }
        }
        Ok(())
    }

    fn ids(&self) -> Result<Cow<'_, [u32]>> {
        let ids = match self.data {
            Data::Ids(ids) => Cow::Borrowed(ids.as_slice()),
            Data::Csv(text) => from_csv(text, self.area + 1)?.into(),
            Data::Base64(text) => from_base64(text, self.compression, self.area + 1)?.into(),
        };
        match ids.len() {
            count if count < self.area => Err(Error::new(format!("its data has {count} of its {} tiles", self.area))),
            count if count > self.area => Err(Error::new(format!("its data has more than its {} tiles", self.area))),
            _ => Ok(ids),
        }
    }
}

fn from_csv(text: &str, limit: usize) -> Result<Vec<u32>> {
    let text = text.trim_ascii();
    let parse = |(index, word): (usize, &str)| {
        let word = word.trim_ascii();
        word.parse().map_err(|_| Error::new(format!("tile {} of its data is {}, not an id", index + 1, quoted(word))))
    };
    // A set of one character is the faster pattern where the parts are this short.
    text.split_terminator([',']).take(limit).enumerate().map(parse).collect()
}

/// Unpacks no more than `limit` ids, however many the data holds.
fn from_base64(text: &str, compression: &str, limit: usize) -> Result<Vec<u32>> {
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = STANDARD_PAD_INDIFFERENT.decode(letters).map_err(|error| damaged("base64", error))?;
    let packed = packed.as_slice();
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged("zstd", error))?),
        _ => {
            return Err(Error::new(format!("its compression, {}, is unknown", quoted(compression)))
                .with_hint("save the map with zlib, gzip, Zstandard or none"));
        }
    };
    let mut bytes = Vec::new();
    reader.take(4 * limit as u64).read_to_end(&mut bytes).map_err(|error| damaged(compression, error))?;
    match bytes.as_chunks() {
        (ids, []) => Ok(ids.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err(Error::new("its data ends in the middle of a tile")),
    }
}

fn damaged(encoding: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("its {encoding} data is damaged: {cause}"))
}
