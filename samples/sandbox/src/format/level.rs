//! The map that an arena names, and the pieces that it adds.

use std::sync::Arc;

use glam::Vec2;
use tropism::level::{Blocks, Piece, Shape};
use tropism::{Files, Wall, World};
use tropism_maps::{Map, Options, Outline, Rule};
use tropism_text::{Entry, Fields, Node, quoted, resolve_path};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::{Place, Spawn, Zone};
use crate::Route;
use crate::space::{Capsule, Edge, FARTHEST, Floor};

const MAX_PIECES: usize = 10_000;
const MAX_NAMED_LAYERS: usize = 256;
const MAX_ROWS: usize = 4096;
const BLOCKS: [(&str, Blocks); 3] = [("walking", Blocks::WALKING), ("sight", Blocks::SIGHT), ("shots", Blocks::SHOTS)];

#[derive(Default)]
pub struct Level {
    /// Its pieces have been moved out.
    pub map: Option<Arc<Map>>,
    pub pieces: Vec<Piece>,
}

impl Level {
    pub fn edge(&self) -> Option<Edge> {
        self.map.as_ref().map(|map| Edge::Box { min: map.bounds.0, max: map.bounds.1 })
    }

    /// Adds the map's named lines and areas. One that the arena writes comes before one of the same name.
    pub fn with_own(&self, mut routes: Vec<Route>, mut zones: Vec<Zone>) -> (Vec<Route>, Vec<Zone>) {
        let written = routes.iter().map(|it| &it.name).chain(zones.iter().map(|it| &it.name));
        let mut taken: std::collections::BTreeSet<String> =
            written.chain(self.pieces.iter().map(|it| &it.name)).cloned().collect();
        for object in self.map.iter().flat_map(|map| &map.objects).filter(|object| !object.name.is_empty()) {
            let (Outline::Line(corners) | Outline::Area(corners)) = &object.outline else { continue };
            if !taken.insert(object.name.clone()) {
                continue;
            }
            let (name, points) = (object.name.clone(), corners.iter().map(|&corner| corner.into()).collect());
            if matches!(object.outline, Outline::Line(_)) || object.class.eq_ignore_ascii_case("route") {
                routes.push(Route { name, points });
            } else {
                let (min, max) =
                    corners.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
                zones.push(Zone { name, edge: Edge::Box { min, max }, corners: points });
            }
        }
        (routes, zones)
    }
}

impl Reader<'_> {
    pub fn level(&self, files: &dyn Files, root: &Fields) -> Level {
        let mut map = root.get("level").and_then(|node| self.map(files, node));
        let mut pieces = map.as_mut().map_or(Vec::new(), |map| std::mem::take(&mut map.pieces));
        let (of_map, is_map_broken) = (pieces.len(), map.is_none() && root.get("level").is_some());
        for entry in self.entries(root, "pieces", MAX_PIECES) {
            let fields = entry.value.fields(&schema::PIECE, self.report);
            let known = pieces[..of_map].iter().position(|piece| piece.name == entry.name);
            match (known, self.shape(&fields)) {
                (Some(index), shape) => {
                    let old = &pieces[index];
                    let (blocks, shape) =
                        (self.blocks(&fields).unwrap_or(old.blocks), shape.unwrap_or(old.shape.clone()));
                    pieces[index] =
                        Piece { blocks, cost: self.cost(&fields).unwrap_or(old.cost), shape, ..old.clone() };
                }
                (None, Some(shape)) => {
                    let Rule { blocks, cost, .. } = self.rule(&fields);
                    pieces.push(Piece { name: entry.name.clone(), shape, blocks, cost, ..Piece::default() });
                }
                (None, None) if is_map_broken => {}
                (None, None) => self.report_shapeless(entry, &pieces[..of_map]),
            }
        }
        Level { map: map.map(Arc::new), pieces }
    }

    fn report_shapeless(&self, entry: &Entry, of_map: &[Piece]) {
        let names = of_map.iter().map(|piece| piece.name.as_str()).filter(|name| !name.is_empty());
        let hint = match tropism_text::closest(&entry.name, names) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "give it an `outline`, or `from` and `to` for a link".to_owned(),
        };
        self.report.error(
            &entry.name_span,
            format!("{} has no shape, and is no piece of the map", quoted(&entry.name)),
            hint,
        );
    }

    fn map(&self, files: &dyn Files, node: &Node) -> Option<Map> {
        let fields = node.fields(&schema::LEVEL, self.report);
        let texts = |node, what, limit| {
            self.items(Some(node), what, limit)
                .iter()
                .filter_map(|it| Some(it.text(self.report)?.to_owned()))
                .collect::<Vec<_>>()
        };
        let rule =
            |entry: &Entry| (entry.name.clone(), self.rule(&entry.value.fields(&schema::MAP_LAYER, self.report)));
        let options = Options {
            solid: fields.get("solid").map(|node| texts(node, "solid layers", MAX_NAMED_LAYERS)),
            layers: self.entries(&fields, "layers", MAX_NAMED_LAYERS).iter().map(rule).collect(),
            part: fields.text("part").map(str::to_owned),
            scale: fields.number("scale"),
        };
        let (named, map) = match (fields.get("file"), fields.get("grid")) {
            (Some(file), None) => (
                file.span.clone(),
                tropism_maps::read(files, &resolve_path(file.span.file().path(), file.text(self.report)?), &options),
            ),
            (None, Some(grid)) => (grid.name_span(), tropism_maps::from_rows(&texts(grid, "rows", MAX_ROWS), &options)),
            _ => {
                self.report.error(
                    &node.name_span(),
                    "a level needs either `file` or `grid`",
                    "write level: (file: \"maps/cave.tmx\")",
                );
                return None;
            }
        };
        let map = map.map_err(|error| self.report.error(&named, error.message, error.hint.unwrap_or_default())).ok()?;
        map.warnings.iter().for_each(|warning| self.report.warning(&named, warning, ""));
        if map.bounds.0.abs().max(map.bounds.1.abs()).max_element() > FARTHEST {
            self.report.error(
                &named,
                format!("the map reaches further than {FARTHEST} from the origin"),
                "give it a smaller `scale`",
            );
        }
        Some(map)
    }

    /// What has a cost, or is a floor, blocks nothing unless it says so.
    fn rule(&self, fields: &Fields) -> Rule {
        let (cost, is_floor) = (self.cost(fields), fields.is_on("floor"));
        let usual = if cost.is_some() || is_floor { Blocks::NOTHING } else { Blocks::ALL };
        Rule { blocks: self.blocks(fields).unwrap_or(usual), cost: cost.unwrap_or(1.0), is_floor }
    }

    fn cost(&self, fields: &Fields) -> Option<f32> {
        match fields.get("outline") {
            Some(_) => fields.get("cost")?.number_in(1e-3..=FARTHEST, self.report),
            None => fields.number("cost"),
        }
    }

    fn blocks(&self, fields: &Fields) -> Option<Blocks> {
        let names = BLOCKS.map(|(name, _)| name.to_owned());
        let listed = self.items(Some(fields.get("blocks")?), "things to block", 16).iter();
        Some(
            listed
                .filter_map(|node| self.index(node, "thing to block", &names))
                .fold(Blocks::NOTHING, |all, index| all | BLOCKS[index].1),
        )
    }

    fn shape(&self, fields: &Fields) -> Option<Shape> {
        if let Some(outline) = fields.get("outline") {
            let ring = |node| self.points(node, 3).into_iter().map(Into::into).collect();
            return Some(Shape::Polygon([outline].into_iter().chain(fields.list("holes")).map(ring).collect()));
        }
        let written = fields.get("from").or(fields.get("to"))?;
        if fields.get("from").and(fields.get("to")).is_none() {
            self.report.error(&written.span, "a link needs both `from` and `to`", "add the other end");
        }
        let [from, to] = ["from", "to"].map(|end| self.point(fields.get(end)).unwrap_or_default().into());
        Some(Shape::Link { from, to, both_ways: fields.is_on("both_ways") })
    }

    pub fn switches(&self, root: &Fields) -> Vec<(String, Formula)> {
        let when = |entry: &Entry| {
            let when = entry.value.fields(&schema::PIECE, &Default::default()).get("when").cloned()?;
            Some((entry.name.clone(), self.formula(&when, Knows::Arena)))
        };
        root.map("pieces").iter().filter_map(when).collect()
    }

    /// Also finds what the runtime would refuse.
    pub fn floor(
        &self,
        root: &Fields,
        (edge, walls, level): (Edge, &[Capsule], &Level),
        spawns: &[Spawn],
        routes: &[Route],
    ) -> Floor {
        if self.report.has_errors() || (level.pieces.is_empty() && walls.iter().all(|wall| wall.from == wall.to)) {
            return Floor::default();
        }
        let opened = |piece: &Piece| Piece {
            is_on: piece.name.is_empty() || matches!(piece.shape, Shape::Link { .. }),
            ..piece.clone()
        };
        let opened = tropism::level::Level {
            bounds: Some(edge.into()),
            pieces: level.pieces.iter().map(opened).collect(),
            ..Default::default()
        };
        let (mut world, walls) = (World::new(0), walls.iter().map(|&wall| wall.into()).collect::<Vec<Wall>>());
        if let Err(error) = world.set_walls(&walls).and_then(|()| world.set_level(&opened))
            && let Some(node) = ["level", "pieces", "walls"].into_iter().find_map(|section| root.get(section))
        {
            self.report.error(&node.name_span(), error.to_string(), "");
        }
        let placed = spawns.iter().flat_map(|spawn| match &spawn.at {
            Place::Points(points) => points.clone(),
            Place::Near(point, _) => vec![*point],
            _ => Vec::new(),
        });
        Floor::new(
            world,
            placed.chain(routes.iter().flat_map(|route| &route.points).map(|&point| point.into())).collect(),
        )
    }
}
