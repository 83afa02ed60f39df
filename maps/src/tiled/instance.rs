//! An object, with whatever it leaves to its template.

use glam::{Affine2, Vec2};
use tropism_text::resolve_path;

use super::schema::{self, Object, Point, Property};
use crate::effect::Properties;
use crate::error::{Result, Warnings};
use crate::figure::{Figure, placement};

pub struct Template {
    pub object: Object,
    /// The first global id and the path of the tileset that its tile is from.
    pub tileset: Option<(u32, String)>,
    properties: Properties,
}

impl Template {
    pub fn new(path: &str, file: schema::Template, warnings: &mut Warnings) -> Result<Self> {
        let tileset = file.tileset.map(|tileset| (tileset.firstgid.max(1), resolve_path(path, &tileset.source)));
        Ok(Self { properties: read_properties(&file.object.properties, warnings)?, object: file.object, tileset })
    }
}

#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub object: &'a Object,
    pub template: Option<&'a Template>,
}

impl<'a> Instance<'a> {
    pub fn name(self) -> &'a str {
        self.field(|object| object.name.as_deref()).unwrap_or("")
    }

    pub fn class(self) -> &'a str {
        self.field(|object| object.kind.as_deref().or(object.class.as_deref())).unwrap_or("")
    }

    pub fn is_visible(self) -> bool {
        self.field(|object| object.visible).unwrap_or(true)
    }

    pub fn is_text(self) -> bool {
        self.field(|object| object.text).is_some()
    }

    pub fn size(self) -> Vec2 {
        Vec2::new(self.field(|it| it.width).unwrap_or(0.0), self.field(|it| it.height).unwrap_or(0.0))
    }

    pub fn properties(self, warnings: &mut Warnings) -> Result<Properties> {
        let inherited = self.template.map(|template| template.properties).unwrap_or_default();
        Ok(read_properties(&self.object.properties, warnings)?.over(inherited))
    }

    /// The id of the first object that it refers to. A template cannot refer to one.
    pub fn target(self) -> Option<&'a str> {
        let is_reference = |property: &&Property| property.kind == "object" && property.value != "0";
        self.object.properties.iter().find(is_reference).map(|property| property.value.as_str())
    }

    /// From its own coordinates to its layer's.
    pub fn placement(self) -> Affine2 {
        placement(Vec2::new(self.object.x, self.object.y), self.field(|object| object.rotation).unwrap_or(0.0))
    }

    /// Its shape in its layer, if it is not a tile.
    pub fn figure(self) -> Figure {
        let through =
            |points: &[Point], is_closed| Figure::through(points.iter().map(|&it| it.into()).collect(), is_closed);
        let shape = self.field(|object| match (&object.polygon, &object.polyline) {
            (Some(points), _) => Some(through(points, true)),
            (_, Some(points)) => Some(through(points, false)),
            _ if object.point => Some(Figure::Point(Vec2::ZERO)),
            _ => object.ellipse.then(|| Figure::ellipse(self.size())),
        });
        shape.unwrap_or_else(|| Figure::rectangle(Vec2::ZERO, self.size())).transformed(self.placement())
    }

    fn field<T>(self, get: impl Fn(&'a Object) -> Option<T>) -> Option<T> {
        get(self.object).or_else(|| get(&self.template?.object))
    }
}

pub fn read_properties(list: &[Property], warnings: &mut Warnings) -> Result<Properties> {
    Properties::read(list.iter().map(|property| (property.name.as_str(), property.value.as_str())), warnings)
}
