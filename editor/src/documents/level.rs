//! Placing, moving and deleting the things in an arena, as edits to its file.

use std::sync::Arc;

use tropism_sandbox::{BodyView, Sandbox, Scene};
use tropism_text::{Node, NodeKind, Report};

use super::syntax::{Key, Lineage, children, number_text, point_text, string_text};
use super::{Documents, Edit, file_stem};

type Point = [f32; 2];

/// A spawn with more members is not turned into a list of points.
const MAX_PINNED: u32 = 64;
const COLOURS: [&str; 6] = ["#009e73", "#cc79a7", "#0072b2", "#e69f00", "#56b4e9", "#d55e00"];

/// An entry of `walls`, `obstacles`, `routes` or `spawns`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub section: &'static str,
    pub name: String,
}

impl Piece {
    pub fn keys(&self, more: &[&str]) -> Vec<Key> {
        Key::path(&[&[self.section, &self.name], more].concat())
    }
}

/// A piece, and each of its points with the way to it in the file.
pub struct Outline {
    pub piece: Piece,
    pub points: Vec<(Vec<Key>, Point)>,
}

/// Something that has been picked up. Its edits start from the file as it was then.
pub struct Grab {
    file: String,
    piece: Piece,
    /// These move together.
    moved: Vec<(Vec<Key>, Point)>,
    /// Where the other members of a spawn stand, if its `at` has to become a list.
    pinned: Option<(Vec<Point>, usize)>,
}

impl Grab {
    /// Places are rounded to multiples of `step`.
    pub fn moved_by(&self, shift: Point, step: f32) -> Edit {
        let first = self.moved.first().map_or([0.0; 2], |(_, point)| *point);
        let shift = [0, 1].map(|axis| snapped(first[axis] + shift[axis], step) - first[axis]);
        let set = |(keys, point): &(Vec<Key>, Point)| {
            let to = [0, 1].map(|axis| snapped(point[axis] + shift[axis], 0.01));
            let value = match self.pinned.clone().filter(|(points, _)| points.len() > 1) {
                Some((mut points, member)) => {
                    points[member] = to;
                    points_text(&points)
                }
                None => point_text(to),
            };
            Edit::Set { file: self.file.clone(), keys: keys.clone(), value }
        };
        Edit::Several(format!("move {}", self.piece.name), self.moved.iter().map(set).collect())
    }
}

/// The nearest multiple of `step`, with no stray digits.
pub fn snapped(number: f32, step: f32) -> f32 {
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    format!("{:.decimals$}", (number / step).round() * step).parse().unwrap_or(number)
}

fn points_text(points: &[Point]) -> String {
    format!("[{}]", points.iter().map(|&point| point_text(point)).collect::<Vec<_>>().join(", "))
}

/// The open arena's file.
pub struct Level(Arc<Lineage>);

impl std::ops::Deref for Level {
    type Target = Lineage;

    fn deref(&self) -> &Lineage {
        &self.0
    }
}

impl Documents {
    /// `None` if the arena is not a file, or does not parse.
    pub fn level(&self) -> Option<Level> {
        self.lineage(self.arena_path().filter(|path| self.is_editable(path))?).map(Level)
    }
}

impl Level {
    /// Everything that the file gives places to.
    pub fn outlines(&self) -> Vec<Outline> {
        let sections: [(_, &[&str]); 4] =
            [("spawns", &["at"]), ("obstacles", &["at"]), ("walls", &["through"]), ("routes", &[])];
        let pieces = sections.into_iter().flat_map(|(section, setting)| {
            self.names(&Key::path(&[section])).into_iter().map(move |name| (Piece { section, name }, setting))
        });
        pieces.map(|(piece, setting)| Outline { points: self.points(piece.keys(setting)), piece }).collect()
    }

    /// One point, or a list of them.
    fn points(&self, keys: Vec<Key>) -> Vec<(Vec<Key>, Point)> {
        let point = |node: &Node| node.point(&Report::default());
        match self.get(&keys) {
            Some(node) if point(node).is_some() => point(node).map(|at| (keys, at)).into_iter().collect(),
            Some(list @ Node { kind: NodeKind::List(_), .. }) => {
                children(list).into_iter().filter_map(|(key, node)| Some((key.after(&keys), point(node)?))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// One point of it, or the whole.
    pub fn grab(&self, outline: &Outline, point: Option<usize>) -> Grab {
        let moved = point.map_or(&outline.points[..], |at| &outline.points[at..=at]).to_vec();
        Grab { file: self.path().to_owned(), piece: outline.piece.clone(), moved, pinned: None }
    }

    /// Moving a body moves the place where it spawns. If that was left to chance or is shared,
    /// every member of its spawn gets a place of its own, where it now stands.
    pub fn grab_body(&self, sandbox: &Scene, body: BodyView<'_>) -> Result<Grab, String> {
        let (name, member) = body.spawn().ok_or("An effect made this, so it has no place in the file.")?;
        let piece = Piece { section: "spawns", name: name.to_owned() };
        let members: Vec<_> = sandbox.bodies().filter_map(|it| Some(it.spawn().filter(|it| it.0 == name)?.1)).collect();
        let written = self.number(&piece.keys(&["count"])).unwrap_or(0.0) as u32;
        let count = members.iter().map(|member| member + 1).fold(written, u32::max);
        let (file, places) = (self.path().to_owned(), self.points(piece.keys(&["at"])));
        if let Some((keys, _)) = places.get(member as usize).filter(|_| places.len() >= count as usize) {
            return Ok(Grab { file, moved: vec![(keys.clone(), body.position())], piece, pinned: None });
        }
        if count > MAX_PINNED {
            return Err(format!("This is one of {count} that are placed together. Place a new one instead."));
        }
        // Those that are dead just now get the places that they had at the start.
        let start = (members.len() < count as usize).then(|| Sandbox::new(sandbox.arena(), sandbox.seed()));
        let place = |index: u32| {
            let mut bodies = sandbox.bodies().chain(start.iter().flat_map(|it| it.bodies()));
            bodies.find(|it| it.spawn() == Some((name, index))).map_or(body.position(), |it| it.position())
        };
        let pinned = Some(((0..count).map(|index| place(index).map(f32::round)).collect(), member as usize));
        Ok(Grab { file, moved: vec![(piece.keys(&["at"]), body.position())], piece, pinned })
    }

    /// `wanted`, with a number after it if it is taken.
    pub fn free_name(&self, section: &str, wanted: &str) -> String {
        let taken = self.names(&Key::path(&[section]));
        let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        names.find(|name| !taken.contains(name)).unwrap_or_default()
    }

    fn add(&self, section: &'static str, wanted: &str, value: String) -> (Piece, Edit) {
        let piece = Piece { section, name: self.free_name(section, wanted) };
        let set = Edit::Set { file: self.path().to_owned(), keys: piece.keys(&[]), value };
        let edit = Edit::Several(format!("add {}", piece.name), vec![set]);
        (piece, edit)
    }

    pub fn add_wall(&self, through: &[Point]) -> (Piece, Edit) {
        self.add("walls", "wall", format!("(through: {})", points_text(through)))
    }

    pub fn add_route(&self, points: &[Point]) -> (Piece, Edit) {
        self.add("routes", "route", points_text(points))
    }

    pub fn add_obstacle(&self, at: Point, radius: f32) -> (Piece, Edit) {
        self.add("obstacles", "obstacle", format!("(at: {}, radius: {})", point_text(at), number_text(radius)))
    }

    pub fn add_spawn(&self, kind: &str, at: Point) -> (Piece, Edit) {
        self.add("spawns", kind, format!("(kind: {}, at: {})", string_text(kind), point_text(at)))
    }

    /// A kind that runs a behaviour, and its name.
    pub fn new_bot_kind(&self, behaviour: &str, like: Option<&str>) -> (String, Edit) {
        let start = like.map_or(format!("tags: {}", string_text(file_stem(behaviour))), |like| {
            format!("like: {}", string_text(like))
        });
        let path = string_text(&relative_path(self.path(), behaviour));
        let (kind, edit) = self.add(
            "kinds",
            file_stem(behaviour),
            format!("({start}, colour: {}, behaviour: {path})", self.next_colour()),
        );
        (kind.name, edit)
    }

    /// A kind with the tag of its name, which goes when a bot touches it.
    pub fn new_pickup_kind(&self, radius: f32) -> (String, Edit) {
        let name = string_text(&self.free_name("kinds", "pickup"));
        let (kind, new_kind) = self.add(
            "kinds",
            "pickup",
            format!("(tags: {name}, shape: Diamond, colour: {}, radius: {})", self.next_colour(), number_text(radius)),
        );
        let is_bot = |kind: &String| self.through_likes(kind, &Key::path(&["behaviour"])).is_some();
        let bots: Vec<String> =
            self.names(&Key::path(&["kinds"])).into_iter().filter(is_bot).map(|it| string_text(&it)).collect();
        let effect = format!("(by: [{}], on: Touch({name}), do: [Destroy(who: Target), Score])", bots.join(", "));
        let effect = (!bots.is_empty()).then(|| self.add("effects", &format!("collect_{}", kind.name), effect).1);
        let edit = Edit::Several(format!("add {}", kind.name), [new_kind].into_iter().chain(effect).collect());
        (kind.name, edit)
    }

    fn next_colour(&self) -> String {
        let kinds = self.names(&Key::path(&["kinds"]));
        let used: Vec<_> = kinds.iter().filter_map(|kind| self.text(&Key::path(&["kinds", kind, "colour"]))).collect();
        let uses = |colour: &&str| used.iter().filter(|it| it.eq_ignore_ascii_case(colour)).count();
        string_text(COLOURS.into_iter().min_by_key(uses).unwrap_or_default())
    }

    /// Takes out one point or member of a piece, or the piece if that would leave too little of it.
    pub fn delete(&self, piece: &Piece, part: Option<usize>) -> Edit {
        let file = self.path().to_owned();
        let remove = |keys| Edit::Remove { file: file.clone(), keys };
        let outline = self.outlines().into_iter().find(|outline| outline.piece == *piece);
        let points = outline.map(|outline| outline.points).unwrap_or_default();
        let count = self.number(&piece.keys(&["count"])).filter(|&count| count > 1.0 && part.is_some());
        let fewest = if piece.section == "walls" { 2 } else { 1 };
        let point =
            part.and_then(|at| points.get(at)).filter(|_| points.len() > fewest).map(|(keys, _)| remove(keys.clone()));
        let fewer = count.map(|count| Edit::Set {
            file: file.clone(),
            keys: piece.keys(&["count"]),
            value: number_text(count - 1.0),
        });
        match point.into_iter().chain(fewer).collect::<Vec<_>>() {
            edits if edits.is_empty() => remove(piece.keys(&[])),
            edits => Edit::Several(format!("remove part of {}", piece.name), edits),
        }
    }
}

/// How the file `from` refers to the file `to`.
fn relative_path(from: &str, to: &str) -> String {
    let (from, to): (Vec<&str>, Vec<&str>) = (from.split('/').collect(), to.split('/').collect());
    let shared = from[..from.len() - 1].iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - 1 - shared) + &to[shared..].join("/")
}
