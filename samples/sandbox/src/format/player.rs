//! The player's keys, and scripts.

use glam::Vec2;
use tropism_text::{Entry, Node, NodeKind, did_you_mean, quoted};

use super::reader::Reader;
use super::{AttributeId, KindSet, schema};
use crate::{Control, Route};

const MAX_LINES: usize = 256;
/// Once each `Follow` has become the points of its route.
const MAX_CUES: usize = 4096;

pub struct Player {
    pub kind: usize,
    pub controls: Vec<Control>,
    /// Whether it faces the pointer instead of the way that it goes.
    pub aims: bool,
    pub selection: Option<Selection>,
}

/// What a person can select with the first control.
pub struct Selection {
    pub kinds: KindSet,
    pub attribute: AttributeId,
}

/// One line of a script.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    GoTo(Vec2),
    Wait(f32),
    Do(String),
}

impl Reader<'_> {
    pub fn player(&self, node: &Node) -> Option<Player> {
        let fields = node.fields(&schema::PLAYER, self.report);
        let entries =
            self.entries(&fields, "controls", u32::BITS as usize - usize::from(fields.get("selects").is_some()));
        let mut controls = Vec::from_iter(entries.iter().filter_map(|entry| self.control(entry)));
        let selection = fields.get("selects").and_then(|node| {
            controls.insert(
                0,
                Control {
                    label: "Select".to_owned(),
                    key: "MouseLeft".to_owned(),
                    action: String::new(),
                    repeats: true,
                },
            );
            Some(Selection { kinds: self.kind_set(Some(node)), attribute: self.attribute("selected", &node.span)? })
        });
        let aims = fields.is_on("aims");
        Some(Player { kind: self.kind_index(fields.get("kind")?)?, controls, aims, selection })
    }

    fn control(&self, entry: &Entry) -> Option<Control> {
        let fields = entry.value.fields(&schema::CONTROL, self.report);
        let action = fields.get("action").and_then(|node| self.fired_action(node));
        let repeats = fields.is_on("repeats");
        let key_node = fields.get("key")?;
        let key = key_node.text(self.report)?;
        if !Control::KEYS.contains(&key) {
            let message = format!("{} is not a key that an arena can use", quoted(key));
            self.report.error(&key_node.span, message, did_you_mean(key, Control::KEYS));
        }
        Some(Control { label: entry.name.clone(), key: key.to_owned(), action: action?, repeats })
    }

    pub fn script(&self, node: Option<&Node>, routes: &[Route]) -> Vec<Cue> {
        let mut cues = Vec::new();
        for line in self.items(node, "lines in a script", MAX_LINES) {
            cues.extend(self.cues(line, routes).unwrap_or_default());
            if cues.len() > MAX_CUES {
                let message = format!("a script can have at most {MAX_CUES} steps, with each point of a route as one");
                self.report.error(&line.span, message, "follow fewer routes; a script repeats by itself");
                break;
            }
        }
        cues
    }

    fn cues(&self, node: &Node, routes: &[Route]) -> Option<Vec<Cue>> {
        // Both `GoTo(x, y)` and `GoTo((x, y))`.
        if let NodeKind::Tuple(name, items) = &node.kind
            && let ("GoTo", [point]) = (name.as_str(), &items[..])
        {
            return Some(vec![Cue::GoTo(self.point(Some(point))?)]);
        }
        let (name, fields) = self.chosen(node, &schema::CUE)?;
        Some(match name {
            "GoTo" => vec![Cue::GoTo(Vec2::new(fields.measure("x"), fields.measure("y")))],
            "Follow" => {
                let route = self.index(fields.get("route")?, "route", &self.names.routes)?;
                routes[route].points.iter().map(|&point| Cue::GoTo(point.into())).collect()
            }
            "Wait" => vec![Cue::Wait(fields.number("seconds")?)],
            _ => vec![Cue::Do(self.fired_action(fields.get("action")?)?)],
        })
    }
}
