//! Tiled's files, laid out as its JSON has them. The XML is read into the same types.

use std::fmt;

use glam::Vec2;
use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::limits::MAX_SIDE;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Map {
    #[serde(rename = "type")]
    pub kind: String,
    pub orientation: String,
    pub renderorder: String,
    pub infinite: bool,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    /// `tilelayer`, `objectgroup`, `imagelayer` or `group`.
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub offsetx: f32,
    pub offsety: f32,
    pub properties: Vec<Property>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub draworder: String,
    pub objects: Vec<Object>,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    pub transparentcolor: String,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// Global tile ids, row after row.
pub enum Data {
    Ids(Vec<u32>),
    Csv(String),
    Base64(String),
}

/// What is `None` may come from a template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Tiled 1.9 wrote this in place of `type`.
    pub class: Option<String>,
    pub template: String,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<IgnoredAny>,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default, deserialize_with = "as_text")]
    pub value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    /// If there is one, all else but `firstgid` is in that file.
    pub source: String,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub tilecount: Option<u32>,
    pub columns: u32,
    pub margin: u32,
    pub spacing: u32,
    pub tileoffset: Option<Point>,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub image: String,
    pub imagewidth: u32,
    pub transparentcolor: String,
    pub tiles: Vec<Tile>,
    /// Only in JSON from before Tiled 1.2.
    pub tileproperties: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    /// With `y`, `width` and `height`, the part of its own image that it shows.
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub objectgroup: Option<Box<Layer>>,
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

/// A value of any type, as XML would give it.
fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let raw = <&RawValue>::deserialize(deserializer)?.get();
    Ok(serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned()))
}

// An untagged enum would hold every id as a general value first, at eight times the size.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tile ids, or base64 text")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Base64(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut ids = Vec::new();
        while let Some(id) = list.next_element()? {
            if ids.len() as u64 == MAX_SIDE * MAX_SIDE {
                return Err(de::Error::custom(format!("a layer has more than {MAX_SIDE} × {MAX_SIDE} tiles")));
            }
            ids.push(id);
        }
        Ok(Data::Ids(ids))
    }
}
