use std::sync::Arc;

use glam::Vec2;
use tropism::level::Piece;
use tropism_text::SourceFile;

/// A text file that was read.
pub type Source = Arc<SourceFile>;

/// An imported map, already scaled. As in the files, y points down.
#[derive(Clone, Debug)]
pub struct Map {
    /// The corners with the lowest and the highest coordinates. No piece fences them.
    pub bounds: (Vec2, Vec2),
    /// The width and height of one tile.
    pub tile: Vec2,
    /// Floors first, then the rest from back to front. No two share a name.
    pub pieces: Vec<Piece>,
    /// Every object or entity, whether or not it is also a piece.
    pub objects: Vec<Object>,
    /// The visible layers, from back to front.
    pub art: Vec<Sprite>,
    /// What the art is cut from.
    pub images: Vec<Image>,
    /// Every text file that was read, the map first.
    pub sources: Vec<Source>,
    /// The layers, IntGrid values or characters that were taken as solid as a whole.
    pub solid: Vec<String>,
    /// What was imported in a way that may surprise. They do not name the map's file.
    pub warnings: Vec<String>,
}

/// Something that a designer placed, such as a spawn point, a patrol route or a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// May be empty, or shared with others.
    pub name: String,
    /// Tiled's class, or the kind of an LDtk entity. May be empty.
    pub class: String,
    /// The layer's own name, without its groups.
    pub layer: String,
    /// Its middle.
    pub at: Vec2,
    /// Its shape, in the map's coordinates.
    pub outline: Outline,
}

/// The shape of an [`Object`].
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// Only a place.
    Point,
    /// An open path.
    Line(Vec<Vec2>),
    /// A polygon, whose last corner joins its first.
    Area(Vec<Vec2>),
}

/// A rectangle of an image, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// An index into [`Map::images`].
    pub image: u32,
    /// The x, y, width and height in the image's pixels.
    pub source: [u32; 4],
    /// Where the source's top-left, top-right, bottom-right and bottom-left go.
    pub corners: [Vec2; 4],
    /// From 0 to 1.
    pub opacity: f32,
}

/// A picture that a map refers to. It may not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    /// Resolved from the file that names it.
    pub path: String,
    /// A colour that stands for no colour.
    pub transparent: Option<[u8; 3]>,
}
