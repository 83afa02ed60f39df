//! What is put into the arena, where and when.

use std::collections::BTreeSet;

use glam::Vec2;
use tropism_maps::Object;
use tropism_text::schema::Choice;
use tropism_text::{Entry, Node, NodeKind, quoted};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::{AttributeId, Kind, KindSet, MAX_BODIES};
use crate::Route;

pub const MAX_SPAWNS: usize = 256;

pub struct Spawn {
    pub name: String,
    /// Taken in turn.
    pub kinds: Vec<usize>,
    pub count: Formula,
    pub at: Place,
    /// A random place is kept this far from these.
    pub clear_of: Option<(KindSet, f32)>,
    pub facing: Option<Vec2>,
    pub team: Option<u16>,
    pub route: Option<usize>,
    pub attributes: Vec<(AttributeId, Formula)>,
    pub after: f32,
    pub every: f32,
    pub respawn: Option<Formula>,
    /// Members wait while this is false.
    pub when: Formula,
}

impl Spawn {
    pub fn kind_of(&self, member: u32) -> usize {
        self.kinds[member as usize % self.kinds.len()]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Anywhere,
    Edge,
    /// Taken in turn.
    Points(Vec<Vec2>),
    Area(Vec2, Vec2),
    Near(Vec2, f32),
    /// Only in effects, as are the next two.
    Here,
    Target,
    /// By the action.
    Carried(String),
    Ahead(f32),
}

impl Place {
    /// Moving one point of a list leaves the members of the other points alone.
    pub fn is_same_for(&self, member: u32, other: &Self) -> bool {
        let point = |points: &[Vec2]| points[member as usize % points.len()];
        match (self, other) {
            (Self::Points(ours), Self::Points(theirs)) => point(ours) == point(theirs),
            _ => self == other,
        }
    }
}

impl Reader<'_> {
    pub fn spawn(&self, entry: &Entry, kinds: &[Kind], routes: &[Route]) -> Spawn {
        let fields = entry.value.fields(&schema::SPAWN, self.report);
        let listed = self.items(fields.get("kind"), "kinds in a spawn", 256);
        if let Some(node) = fields.get("kind").filter(|_| listed.is_empty()) {
            self.report.error(&node.span, "this list has no kinds", "name at least one");
        }
        let members: Vec<usize> = listed.iter().filter_map(|node| self.kind_index(node)).collect();
        let route = fields.get("route").and_then(|node| self.index(node, "route", &self.names.routes));
        let route_start =
            route.and_then(|route| routes[route].points.first()).map(|&at| Place::Points(vec![at.into()]));
        let at = fields
            .get("at")
            .and_then(|node| self.place(node, &schema::SPAWN_PLACE))
            .or(route_start)
            .unwrap_or(Place::Anywhere);
        let places = if let Place::Points(points) = &at { points.len() } else { 1 };
        if let Some(count @ Node { kind: NodeKind::Number(_), .. }) = fields.get("count") {
            count.whole_number(0..=MAX_BODIES as u64, self.report);
        }
        let overrides = fields.map("attributes");
        for (entry, id) in overrides.iter().filter_map(|it| Some((it, self.attribute(&it.name, &it.name_span)?))) {
            if let Some(&kind) = members.iter().find(|&&kind| !kinds[kind].has(id)) {
                let message =
                    format!("the kind {} has no attribute {}", quoted(&kinds[kind].name), quoted(&entry.name));
                self.report.error(&entry.name_span, message, "add it to that kind's `attributes`");
            }
        }
        Spawn {
            name: entry.name.clone(),
            count: match fields.get("count") {
                Some(count) => self.formula(count, Knows::Arena),
                None => Formula::constant(members.len().max(places) as f32),
            },
            kinds: members,
            at,
            clear_of: fields.get("clear_of").and_then(|node| self.clearance(node)),
            facing: self.point(fields.get("facing")).and_then(Vec2::try_normalize),
            team: self.team(&fields),
            route,
            attributes: self.amounts(overrides, Knows::Body),
            after: fields.measure("after"),
            every: fields.measure("every"),
            when: self.amount(&fields, "when", Knows::Arena),
            respawn: fields.get("respawn").map(|node| self.formula(node, Knows::Arena)),
        }
    }

    fn objects_called(&self, name: &str, node: &Node) -> Option<Vec<Vec2>> {
        let objects = &self.names.objects;
        let points: Vec<Vec2> =
            objects.iter().filter(|it| it.name == name || it.class == name).map(|it| it.at).collect();
        if points.is_empty() {
            let known: BTreeSet<&str> =
                objects.iter().flat_map(|it| [it.name.as_str(), &it.class]).filter(|it| !it.is_empty()).collect();
            let hint = match known.is_empty() {
                true => "write a place such as (100, 50) or Anywhere, or give the arena a `level` with named objects"
                    .to_owned(),
                false => self.report.suggest(name, known),
            };
            self.report.error(&node.span, format!("the map has no object called {}", quoted(name)), hint);
        }
        (!points.is_empty()).then_some(points)
    }

    /// A spawn for each kind that no written one has, at the map's objects of that name or class.
    pub fn add_map_spawns(&self, spawns: &mut Vec<Spawn>, kinds: &[Kind]) {
        for (index, kind) in kinds.iter().enumerate() {
            let is_its =
                |it: &&Object| it.name.eq_ignore_ascii_case(&kind.name) || it.class.eq_ignore_ascii_case(&kind.name);
            let points: Vec<Vec2> = self.names.objects.iter().filter(is_its).map(|it| it.at).collect();
            if points.is_empty() || spawns.iter().any(|spawn| spawn.name == kind.name || spawn.kinds.contains(&index)) {
                continue;
            }
            spawns.push(Spawn {
                name: kind.name.clone(),
                kinds: vec![index],
                count: Formula::constant(points.len() as f32),
                at: Place::Points(points),
                clear_of: None,
                facing: None,
                team: None,
                route: None,
                attributes: Vec::new(),
                after: 0.0,
                every: 0.0,
                respawn: None,
                when: Formula::constant(1.0),
            });
        }
    }

    fn clearance(&self, node: &Node) -> Option<(KindSet, f32)> {
        let fields = node.fields(&schema::CLEARANCE, self.report);
        let kinds = self.kind_set(fields.get("any"));
        Some((kinds, fields.number("by")?))
    }

    pub fn place(&self, node: &Node, choice: &Choice) -> Option<Place> {
        match &node.kind {
            NodeKind::List(_) => return Some(Place::Points(self.points(node, 1))),
            NodeKind::Text(name) => return self.objects_called(name, node).map(Place::Points),
            NodeKind::Tuple(name, _) if name.is_empty() => return Some(Place::Points(vec![self.point(Some(node))?])),
            _ => {}
        }
        let (name, fields) = self.chosen(node, choice)?;
        Some(match name {
            "Anywhere" => Place::Anywhere,
            "Edge" => Place::Edge,
            "Here" => Place::Here,
            "Target" => Place::Target,
            "Carried" => Place::Carried(fields.text("name")?.to_owned()),
            "Ahead" => Place::Ahead(fields.number("distance")?),
            "Area" => {
                let [from, to] = ["from", "to"].map(|corner| self.point(fields.get(corner)));
                Place::Area(from?, to?)
            }
            _ => {
                let within = fields.number("within");
                Place::Near(self.point(fields.get("point"))?, within?)
            }
        })
    }
}
