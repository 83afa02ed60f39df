//! The kinds of thing in an arena.

use std::io::ErrorKind;

use tropism::{Behaviour, Files, Problems};
use tropism_text::{Entry, Fields, Node, NodeKind, Report, Span, quoted, resolve_path};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::sizes::STOCK_RADIUS;
use super::{AttributeId, Cue, Effect, KindSet};
use crate::{Colour, Route, Shape};

const MAX_KINDS: usize = 256;
const MAX_LIKENESS: usize = 16;
const MAX_TAGS: usize = 16;
/// More than a kind can have of attributes or params, so a longer map is refused for those that are read.
const MAX_MERGED: usize = 512;
const NO_TEAM_COLOUR: Colour = [0xB0, 0xB6, 0xC0];
/// Told apart with any colour vision.
pub const TEAM_COLOURS: [Colour; 6] = [
    [0x56, 0xB4, 0xE9],
    [0xE6, 0x9F, 0x00],
    [0x00, 0x9E, 0x73],
    [0xCC, 0x79, 0xA7],
    [0xF0, 0xE4, 0x42],
    [0xD5, 0x5E, 0x00],
];

pub struct Kind {
    pub name: String,
    pub label: String,
    pub tags: Vec<String>,
    pub team: Option<u16>,
    pub shape: Shape,
    pub colour: Option<Colour>,
    pub radius: Formula,
    pub attributes: Vec<(AttributeId, Formula)>,
    /// An index into the arena's behaviours.
    pub behaviour: Option<usize>,
    pub params: Vec<(String, f32)>,
    pub script: Vec<Cue>,
    /// For a person, a script, or a behaviour that only gives a heading.
    pub speed: Formula,
    /// Multiplies its own movement.
    pub pace: Formula,
    pub moves_by_heading: bool,
    pub chassis: Option<Chassis>,
    pub drift: Option<Formula>,
    pub drag: f32,
    pub bounces: bool,
    pub lasts: Option<Formula>,
    pub is_obstacle: bool,
    /// What stops it, if it is a projectile.
    pub hits: Option<KindSet>,
    /// Indexes of the effects that it sets off.
    pub effects: Vec<usize>,
}

/// Of a kind that moves by its pedals.
pub struct Chassis {
    pub acceleration: Formula,
    pub braking: Formula,
    pub turning_radius: Formula,
    pub grip: Formula,
}

impl Kind {
    pub fn colour_in(&self, team: u16) -> Colour {
        let of_team = team.checked_sub(1).map(|index| TEAM_COLOURS[usize::from(index) % TEAM_COLOURS.len()]);
        self.colour.or(of_team).unwrap_or(NO_TEAM_COLOUR)
    }

    pub fn has(&self, attribute: AttributeId) -> bool {
        self.attributes.iter().any(|&(id, _)| id == attribute)
    }

    pub fn is_driven(&self) -> bool {
        self.behaviour.is_some() || !self.script.is_empty()
    }

    pub fn has_changing_radius(&self) -> bool {
        !self.radius.is_constant() && !self.radius.is_random()
    }

    /// Whether it can change without anything else acting on it.
    pub fn is_lively(&self) -> bool {
        self.is_driven() || self.drift.is_some() || self.lasts.is_some() || self.has_changing_radius()
    }
}

/// A kind's own settings, then those of the kind that it is `like`, and so on.
pub struct Lineage<'a>(Vec<(&'a str, Fields<'a>)>);

impl<'a> Lineage<'a> {
    pub fn name(&self) -> &str {
        self.0[0].0
    }

    pub fn family(&self) -> Vec<String> {
        self.0.iter().map(|&(name, _)| name.to_owned()).collect()
    }

    /// The nearest that has the setting, if any has.
    fn source_of(&self, setting: &str) -> &Fields<'a> {
        &self.0.iter().find(|(_, fields)| fields.get(setting).is_some()).unwrap_or(&self.0[0]).1
    }

    pub fn get(&self, setting: &str) -> Option<&'a Node> {
        self.source_of(setting).get(setting)
    }

    pub fn tags(&self, report: &Report) -> Vec<String> {
        let mut tags = Vec::new();
        for node in self.0.iter().rev().filter_map(|(_, fields)| fields.get("tags")).flat_map(Node::one_or_many) {
            let Some(tag) = node.label(report).map(str::to_owned).filter(|tag| !tags.contains(tag)) else { continue };
            if tags.len() == MAX_TAGS {
                report.error(&node.span, format!("a kind can have at most {MAX_TAGS} tags"), "remove some");
                break;
            }
            tags.push(tag);
        }
        tags
    }

    /// The entries of a map setting, in the order first written, each with its nearest value.
    pub fn merged(&self, setting: &str) -> Vec<&'a Entry> {
        let mut merged: Vec<&Entry> = Vec::new();
        let mut places = std::collections::BTreeMap::new();
        for entry in self.0.iter().rev().flat_map(|(_, fields)| fields.map(setting).iter().take(MAX_MERGED)) {
            match *places.entry(&entry.name).or_insert(merged.len()) {
                at if at == merged.len() => merged.push(entry),
                at => merged[at] = entry,
            }
        }
        merged
    }
}

pub fn lineages<'a>(reader: &Reader<'a>, root: &Fields<'a>) -> Vec<Lineage<'a>> {
    let entries = reader.entries(root, "kinds", MAX_KINDS);
    let names: Vec<String> = entries.iter().map(|entry| entry.name.clone()).collect();
    let generation = |entry: &'a Entry| (entry.name.as_str(), entry.value.fields(&schema::KIND, reader.report));
    let lineage = |entry| {
        let mut chain = vec![generation(entry)];
        while let Some(like) = chain[chain.len() - 1].1.get("like") {
            let Some(parent) = reader.index(like, "kind", &names) else { break };
            if chain.len() > MAX_LIKENESS || chain.iter().any(|&(name, _)| name == names[parent]) {
                let message = format!("these kinds are `like` each other in a cycle, or over {MAX_LIKENESS} deep");
                reader.report.error(&like.span, message, "remove `like` from the one that should be the base");
                break;
            }
            chain.push(generation(&entries[parent]));
        }
        Lineage(chain)
    };
    entries.iter().map(lineage).collect()
}

/// Gives the behaviour at a path.
pub type Loader<'a> = &'a dyn Fn(&str) -> Result<Behaviour, Problems>;

/// Loads each behaviour once.
pub struct Library<'a> {
    files: &'a dyn Files,
    loader: Loader<'a>,
    loaded: Vec<Behaviour>,
    mentions: Vec<Span>,
    broken: Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(files: &'a dyn Files, loader: Loader<'a>) -> Self {
        Self { files, loader, loaded: Vec::new(), mentions: Vec::new(), broken: Vec::new() }
    }

    /// With the place where each is first named.
    pub fn into_behaviours(self) -> (Vec<Behaviour>, Vec<Span>) {
        (self.loaded, self.mentions)
    }

    pub fn load(&mut self, node: &Node, report: &Report) -> Option<usize> {
        if node.name() == "None" {
            return None;
        }
        let written = node.text(report)?;
        let path = resolve_path(node.span.file().path(), written);
        let known = self.loaded.iter().position(|behaviour| behaviour.path() == path);
        if known.is_some() || self.broken.contains(&path) || report.is_full() {
            return known;
        }
        if self
            .files
            .read(&path)
            .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename))
        {
            let hint = "`behaviour` takes a path from this file's own folder, with its `.ron` and its exact capitals";
            report.error(&node.span, format!("the behaviour {} does not exist", quoted(written)), hint);
            return None;
        }
        match (self.loader)(&path) {
            Ok(behaviour) => {
                self.loaded.push(behaviour);
                self.mentions.push(node.span.clone());
                Some(self.loaded.len() - 1)
            }
            Err(problems) => {
                problems.into_iter().for_each(|problem| report.add(problem));
                self.broken.push(path);
                None
            }
        }
    }
}

impl Reader<'_> {
    pub fn kind(
        &self,
        index: usize,
        kind: &Lineage,
        routes: &[Route],
        effects: &[Effect],
        behaviour: Option<(usize, &Behaviour)>,
    ) -> Kind {
        let report = self.report;
        let switch = |name| kind.source_of(name).is_on(name);
        let amount = |name| self.amount(kind.source_of(name), name, Knows::Body);
        let formula = |name| kind.get(name).map(|node| self.formula(node, Knows::Body));
        let own_size =
            behaviour.map(|(_, it)| it.body_radius()).filter(|&it| it != STOCK_RADIUS && kind.get("radius").is_none());
        let gait = kind.get("moves_by").and_then(|node| Some((node.variant(&schema::GAIT, report)?, node)));
        let script = self.script(kind.get("script"), routes);
        if let Some(node) = kind.get("script").filter(|_| behaviour.is_some() && !script.is_empty()) {
            let hint = "remove one, or write `behaviour: None`";
            report.error(&node.span, "a kind cannot have both a `script` and a `behaviour`", hint);
        }
        let own_label = kind.0[0].1.get("label").and_then(|node| node.label(report));
        Kind {
            name: kind.name().to_owned(),
            label: own_label.unwrap_or(if behaviour.is_some() { kind.name() } else { "" }).to_owned(),
            tags: kind.tags(report),
            team: kind.0.iter().find_map(|(_, fields)| self.team(fields)),
            shape: match kind.source_of("shape").word("shape") {
                Some("Box") => Shape::Box,
                Some("Triangle") => Shape::Triangle,
                Some("Diamond") => Shape::Diamond,
                Some("Ring") => Shape::Ring,
                _ => Shape::Circle,
            },
            colour: kind.get("colour").and_then(|node| colour(node, report)),
            radius: own_size.map_or_else(|| amount("radius"), Formula::constant),
            attributes: self.amounts(kind.merged("attributes"), Knows::Body),
            behaviour: behaviour.map(|(index, _)| index),
            params: behaviour.map_or(Vec::new(), |(_, behaviour)| params(kind, behaviour, report)),
            script,
            speed: amount("speed"),
            pace: amount("pace"),
            moves_by_heading: gait.is_some_and(|(form, _)| form.name == "Heading"),
            chassis: gait
                .filter(|(form, _)| form.name == "Pedals")
                .map(|(form, node)| self.chassis(&node.fields(form, report))),
            drift: formula("drift"),
            drag: kind.source_of("drag").measure("drag"),
            bounces: switch("bounces"),
            lasts: formula("lasts"),
            is_obstacle: switch("obstacle"),
            hits: kind.get("hits").map(|node| self.kind_set(Some(node))),
            effects: (0..effects.len()).filter(|&effect| effects[effect].by.contains(index)).collect(),
        }
    }

    fn chassis(&self, fields: &Fields) -> Chassis {
        let amount = |name| self.amount(fields, name, Knows::Body);
        Chassis {
            acceleration: amount("acceleration"),
            braking: amount("braking"),
            turning_radius: amount("turning_radius"),
            grip: amount("grip"),
        }
    }
}

fn params(kind: &Lineage, behaviour: &Behaviour, report: &Report) -> Vec<(String, f32)> {
    let known: Vec<String> = behaviour.params().iter().map(|param| param.name.to_string()).collect();
    let read = |entry: &Entry| {
        if !known.contains(&entry.name) {
            let message = format!("{} has no param called {}", quoted(behaviour.name()), quoted(&entry.name));
            report.error(&entry.name_span, message, report.suggest(&entry.name, known.iter().map(String::as_str)));
        }
        let value = match entry.value.kind {
            NodeKind::Bool(truth) => f32::from(truth),
            _ => entry.value.number(report)?,
        };
        Some((entry.name.clone(), value))
    };
    kind.merged("params").into_iter().filter_map(read).collect()
}

fn colour(node: &Node, report: &Report) -> Option<Colour> {
    let text = node.text(report)?;
    let digits =
        text.strip_prefix('#').filter(|hex| hex.len() == 6 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let Some(value) = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()) else {
        report.error(&node.span, format!("{} is not a colour", quoted(text)), "write six hex digits, like \"#e69f00\"");
        return None;
    };
    let [_, red, green, blue] = value.to_be_bytes();
    Some([red, green, blue])
}
