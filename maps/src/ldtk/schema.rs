//! The parts of LDtk's JSON that are used.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub defs: Definitions,
    pub default_grid_size: Option<u32>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<Level>,
    /// Empty unless the project has several worlds switched on, and then they have the levels.
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub identifier: String,
    /// `IntGrid`, `Entities`, `Tiles` or `AutoLayer`.
    #[serde(rename = "__type")]
    pub kind: String,
    pub grid_size: u32,
    #[serde(default)]
    pub int_grid_values: Vec<Value>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Value {
    pub value: u32,
    pub identifier: Option<String>,
    #[serde(default)]
    pub group_uid: i64,
}

#[derive(Deserialize)]
pub struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
pub struct EntityDefinition {
    pub identifier: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    /// Missing for the editor's own icons.
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    pub external_rel_path: Option<String>,
    /// From front to back. Missing if the level has a file of its own.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Background {
    pub crop_rect: [f32; 4],
    pub scale: [f32; 2],
    pub top_left_px: [f32; 2],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: f32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [i32; 2],
    pub src: [u32; 2],
    /// Bit 0 flips it along x, and bit 1 along y.
    #[serde(default, rename = "f")]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    /// Where its pivot is.
    pub px: [f32; 2],
    #[serde(default, rename = "__pivot")]
    pub pivot: [f32; 2],
    pub width: f32,
    pub height: f32,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    /// Its form depends on `kind`.
    #[serde(rename = "__value")]
    pub value: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
pub struct GridPoint {
    pub cx: f32,
    pub cy: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    pub entity_iid: String,
}
