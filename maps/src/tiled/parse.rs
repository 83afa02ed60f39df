//! Turns the text of a map, tileset or template into the types of `schema`, from XML or JSON.

use serde::de::{DeserializeOwned, IgnoredAny};
use tropism_text::quoted;

use super::element::Element;
use super::schema::{Chunk, Data, Layer, Map, Object, Point, Property, Template, Tile, Tileset};
use crate::error::{Error, Result};
use crate::sources::parse_json;

pub const RESAVE: &str = "if it is from before Tiled 1.2, save it again with a later one";

pub fn map(text: &str) -> Result<Map> {
    document(text, "map", map_of)
}

pub fn tileset(text: &str) -> Result<Tileset> {
    document(text, "tileset", tileset_of)
}

pub fn template(text: &str) -> Result<Template> {
    document(text, "template", |mut root| {
        let object = root.take_each("object", object_of)?.pop().ok_or_else(|| Error::new("it has no object"))?;
        Ok(Template { tileset: root.take_each("tileset", tileset_of)?.pop(), object })
    })
}

/// Goes by the text, since Tiled also takes endings such as `.xml`.
fn document<T: DeserializeOwned>(text: &str, kind: &str, from_xml: fn(Element) -> Result<T>) -> Result<T> {
    match text.trim_start().chars().next() {
        Some('<') => match Element::parse(text)? {
            root if root.name == kind => from_xml(root),
            root => Err(Error::new(format!("it is not a Tiled {kind}: it holds a {}", quoted(&root.name)))),
        },
        Some('{') => parse_json(text, &format!("a Tiled {kind}")).map_err(|error| {
            // Properties and tiles used to be listed by key.
            if error.message.contains("map, expected a sequence") { error.with_hint(RESAVE) } else { error }
        }),
        _ => Err(Error::new(format!("it is not a Tiled {kind}: it starts with neither `<` nor `{{`"))),
    }
}

fn map_of(mut element: Element) -> Result<Map> {
    Ok(Map {
        kind: element.name.clone(),
        orientation: element.string("orientation"),
        renderorder: element.string("renderorder"),
        infinite: element.flag("infinite")?.unwrap_or(false),
        width: element.number("width")?,
        height: element.number("height")?,
        tilewidth: element.number("tilewidth")?,
        tileheight: element.number("tileheight")?,
        tilesets: element.take_each("tileset", tileset_of)?,
        layers: layers_of(element)?,
    })
}

fn layers_of(parent: Element) -> Result<Vec<Layer>> {
    let is_layer = |child: &Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&child.name.as_str());
    parent.children.into_iter().filter(is_layer).map(layer_of).collect()
}

fn layer_of(mut element: Element) -> Result<Layer> {
    let image = take_image(&mut element)?;
    let mut layer = Layer {
        kind: if element.name == "layer" { "tilelayer".to_owned() } else { element.name.clone() },
        name: element.string("name"),
        visible: element.flag("visible")?,
        opacity: element.optional("opacity")?,
        offsetx: element.number("offsetx")?,
        offsety: element.number("offsety")?,
        properties: take_properties(&mut element)?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        draworder: element.string("draworder"),
        objects: element.take_each("object", object_of)?,
        image: image.string("source"),
        imagewidth: image.number("width")?,
        imageheight: image.number("height")?,
        transparentcolor: image.string("trans"),
        ..Layer::default()
    };
    if let Some(mut data) = element.take_each("data", Ok)?.pop() {
        let encoding = data.string("encoding");
        layer.compression = data.string("compression");
        layer.chunks = data.take_each("chunk", |chunk| {
            let (x, y) = (chunk.number("x")?, chunk.number("y")?);
            let (width, height) = (chunk.number("width")?, chunk.number("height")?);
            Ok(Chunk { x, y, width, height, data: data_of(chunk, &encoding)? })
        })?;
        if !(data.text.is_empty() && data.tile_ids.is_empty()) {
            layer.data = Some(data_of(data, &encoding)?);
        }
    }
    Ok(Layer { layers: layers_of(element)?, ..layer })
}

fn data_of(element: Element, encoding: &str) -> Result<Data> {
    match encoding {
        "" => Ok(Data::Ids(element.tile_ids)),
        "csv" => Ok(Data::Csv(element.text)),
        "base64" => Ok(Data::Base64(element.text)),
        _ => Err(element.bad_value("encoding", encoding).with_hint("save the map with CSV or Base64 tile layers")),
    }
}

fn object_of(mut element: Element) -> Result<Object> {
    let text = |name| element.attribute(name).map(str::to_owned);
    Ok(Object {
        id: element.number("id")?,
        name: text("name"),
        kind: text("type"),
        class: text("class"),
        template: element.string("template"),
        x: element.number("x")?,
        y: element.number("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        rotation: element.optional("rotation")?,
        visible: element.flag("visible")?,
        gid: element.optional("gid")?,
        point: element.child("point").is_some(),
        ellipse: element.child("ellipse").is_some(),
        polygon: element.child("polygon").map(points_of).transpose()?,
        polyline: element.child("polyline").map(points_of).transpose()?,
        text: element.child("text").map(|_| IgnoredAny),
        properties: take_properties(&mut element)?,
    })
}

fn points_of(element: &Element) -> Result<Vec<Point>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let pairs = element.attribute("points").unwrap_or("").split_whitespace();
    pairs.map(|pair| point(pair).ok_or_else(|| element.bad_value("points", pair))).collect()
}

fn tileset_of(mut element: Element) -> Result<Tileset> {
    let image = take_image(&mut element)?;
    let point = |offset: Element| Ok(Point { x: offset.number("x")?, y: offset.number("y")? });
    Ok(Tileset {
        firstgid: element.number("firstgid")?,
        source: element.string("source"),
        name: element.string("name"),
        tilewidth: element.number("tilewidth")?,
        tileheight: element.number("tileheight")?,
        tilecount: element.optional("tilecount")?,
        columns: element.number("columns")?,
        margin: element.number("margin")?,
        spacing: element.number("spacing")?,
        tileoffset: element.take_each("tileoffset", point)?.pop(),
        objectalignment: element.string("objectalignment"),
        tilerendersize: element.string("tilerendersize"),
        fillmode: element.string("fillmode"),
        image: image.string("source"),
        imagewidth: image.number("width")?,
        transparentcolor: image.string("trans"),
        tiles: element.take_each("tile", tile_of)?,
        tileproperties: None,
    })
}

fn tile_of(mut element: Element) -> Result<Tile> {
    let image = take_image(&mut element)?;
    Ok(Tile {
        id: element.number("id")?,
        kind: element.attribute("type").map(str::to_owned),
        class: element.attribute("class").map(str::to_owned),
        image: image.string("source"),
        imagewidth: image.number("width")?,
        imageheight: image.number("height")?,
        x: element.number("x")?,
        y: element.number("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        objectgroup: element.take_each("objectgroup", layer_of)?.pop().map(Box::new),
        properties: take_properties(&mut element)?,
    })
}

/// An empty element if there is none.
fn take_image(element: &mut Element) -> Result<Element> {
    Ok(element.take_each("image", Ok)?.pop().unwrap_or_default())
}

fn take_properties(element: &mut Element) -> Result<Vec<Property>> {
    let Some(mut list) = element.take_each("properties", Ok)?.pop() else { return Ok(Vec::new()) };
    list.take_each("property", |property| {
        // A value of several lines is written as the element's text.
        let value = property.attribute("value").unwrap_or(&property.text).to_owned();
        Ok(Property { name: property.string("name"), kind: property.string("type"), value })
    })
}
