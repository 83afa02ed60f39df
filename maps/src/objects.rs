use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use tropism_text::{quoted, quoted_list};

use crate::effect::{Effect, Properties};
use crate::error::{Result, Warnings, Within};
use crate::figure::{Figure, Scale, extent};
use crate::limits::{Budget, MAX_CORNERS, MAX_OBJECTS, check_name};
use crate::pieces::Pieces;
use crate::{Object, Outline};

/// An object or entity as its file has it, in the file's units.
pub struct Placed<'a> {
    /// What other objects refer to it by.
    pub id: &'a str,
    pub name: &'a str,
    pub class: &'a str,
    pub layer: &'a str,
    pub at: Vec2,
    pub outline: Figure,
    pub properties: Properties,
    /// The id of an object that it refers to.
    pub target: Option<&'a str>,
}

/// What an object's class makes of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    Door,
    Link { both_ways: bool },
}

impl Role {
    pub fn of(class: &str) -> Self {
        match class.to_ascii_lowercase().as_str() {
            "door" => Self::Door,
            "ladder" => Self::Link { both_ways: true },
            "link" | "jump" | "teleporter" | "teleport" => Self::Link { both_ways: false },
            _ => Self::Plain,
        }
    }

    /// Doors and links take nothing from their layer, which is often one of walls or floors.
    pub fn effect(self, own: Effect, layer: Effect) -> Effect {
        match self {
            Self::Plain => own.over(layer),
            Self::Door => own.or_solid(),
            Self::Link { .. } => own,
        }
    }
}

/// A link, whose far end may be an object that is yet to be read.
struct Link {
    id: String,
    name: String,
    at: Vec2,
    ends: Option<[Vec2; 2]>,
    target: Option<String>,
    both_ways: bool,
    cost: f32,
}

/// The objects so far.
pub struct Objects {
    scale: Scale,
    list: Vec<Object>,
    places: BTreeMap<String, Vec2>,
    links: Vec<Link>,
    bounds: Option<(Vec2, Vec2)>,
    count: Budget,
    corners: Budget,
}

impl Objects {
    pub fn new(scale: Scale) -> Self {
        let (count, corners) = (Budget::new(MAX_OBJECTS, "objects"), Budget::new(MAX_CORNERS, "corners of objects"));
        Self { scale, list: Vec::new(), places: BTreeMap::new(), links: Vec::new(), bounds: None, count, corners }
    }

    /// The corners of all that is listed, in the file's units.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.bounds
    }

    /// Lists an object, and adds the pieces of its `body`: the figures that it fills, with what each does.
    pub fn add(
        &mut self,
        placed: &Placed,
        body: &[(Figure, Effect)],
        pieces: &mut Pieces,
        warnings: &mut Warnings,
    ) -> Result<()> {
        self.list(placed)?;
        match Role::of(placed.class) {
            Role::Plain => {
                let mut parts = body.iter().filter(|(_, effect)| effect.matters());
                parts.try_for_each(|(figure, effect)| pieces.add_figure(figure, *effect, placed.name, true))
            }
            Role::Door => add_door(placed, body, pieces, warnings),
            Role::Link { both_ways } => {
                self.links.push(Link {
                    id: placed.id.to_owned(),
                    name: name_or_id(placed),
                    at: placed.at,
                    ends: match &placed.outline {
                        Figure::Line(points) => points.first().zip(points.last()).map(|(&from, &to)| [from, to]),
                        _ => None,
                    },
                    target: placed.target.map(str::to_owned),
                    both_ways: placed.properties.both_ways.unwrap_or(both_ways),
                    cost: body.first().map_or(1.0, |(_, effect)| effect.cost()),
                });
                Ok(())
            }
        }
    }

    /// Only lists an object.
    pub fn list(&mut self, placed: &Placed) -> Result<()> {
        [placed.id, placed.name, placed.class, placed.layer].into_iter().try_for_each(check_name)?;
        let unscaled = placed.outline.points();
        let points = self.scale.points(&unscaled)?;
        self.bounds = extent(self.bounds.into_iter().flat_map(<[Vec2; 2]>::from).chain(unscaled));
        self.count.spend(1)?;
        self.corners.spend(points.len())?;
        if !placed.id.is_empty() {
            self.places.insert(placed.id.to_owned(), placed.at);
        }
        self.list.push(Object {
            name: placed.name.to_owned(),
            class: placed.class.to_owned(),
            layer: placed.layer.to_owned(),
            at: self.scale.point(placed.at)?,
            outline: match placed.outline {
                Figure::Point(_) => Outline::Point,
                Figure::Line(_) => Outline::Line(points),
                Figure::Area(_) | Figure::Ellipse(_) => Outline::Area(points),
            },
        });
        Ok(())
    }

    /// Adds the links, now that all their ends are known.
    pub fn finish(self, pieces: &mut Pieces, warnings: &mut Warnings) -> Result<Vec<Object>> {
        let targets: BTreeSet<&String> = self.links.iter().filter_map(|link| link.target.as_ref()).collect();
        let mut loose = Vec::new();
        for link in &self.links {
            let target = link.target.as_ref().and_then(|id| self.places.get(id));
            match link.ends.or(target.map(|&to| [link.at, to])) {
                Some(ends) => pieces
                    .add_link(link.name.clone(), ends, link.both_ways, link.cost)
                    .within(|| format!("link {}", quoted(&link.name)))?,
                // The far pad of a one-way teleporter needs no end of its own.
                None if link.target.is_none() && targets.contains(&link.id) => {}
                None => loose.push(link.name.as_str()),
            }
        }
        if !loose.is_empty() {
            let more = if loose.len() > 3 { format!(" and {} more", loose.len() - 3) } else { String::new() };
            warnings.add(format!(
                "no link is made of {}{more}: a link must be a line, or refer to another object that is imported",
                quoted_list(loose.iter().copied().take(3))
            ));
        }
        Ok(self.list)
    }
}

fn add_door(placed: &Placed, body: &[(Figure, Effect)], pieces: &mut Pieces, warnings: &mut Warnings) -> Result<()> {
    let name = name_or_id(placed);
    for (figure, effect) in body {
        if matches!(figure, Figure::Point(_)) {
            warnings.add(format!("the door {} is only a point, so it blocks nothing", quoted(&name)));
        }
        pieces.add_figure(figure, *effect, &name, placed.properties.is_open != Some(true))?;
    }
    Ok(())
}

fn name_or_id(placed: &Placed) -> String {
    match placed.name {
        "" => format!("{}_{}", placed.class.to_ascii_lowercase(), placed.id),
        name => name.to_owned(),
    }
}
