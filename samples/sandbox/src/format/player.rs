//! The player's keys, and scripts.

use glam::Vec2;
use tropism_text::{Entry, Node, NodeKind, did_you_mean, quoted};

use super::reader::{NOT_NEGATIVE, Reader};
use crate::{Control, Route};

const MAX_LINES: usize = 256;
/// Once each `Follow` has become the points of its route.
const MAX_CUES: usize = 4096;

pub struct Player {
    pub kind: usize,
    pub controls: Vec<Control>,
    /// Whether it faces the pointer instead of the way that it goes.
    pub aims: bool,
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
        let fields = node.fields("the player", &["kind", "controls", "aims"], self.report);
        let entries = self.entries(&fields, "controls", u32::BITS as usize);
        let controls = entries.iter().filter_map(|entry| self.control(entry)).collect();
        let aims = fields.boolean("aims").unwrap_or(false);
        Some(Player { kind: self.kind_index(fields.require("kind")?)?, controls, aims })
    }

    fn control(&self, entry: &Entry) -> Option<Control> {
        let fields = entry.value.fields("a control", &["key", "action", "repeats"], self.report);
        let action = fields.require("action").and_then(|node| self.fired_action(node));
        let repeats = fields.boolean("repeats").unwrap_or(false);
        let key_node = fields.require("key")?;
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
        Some(match node.variant("a line of a script", &["GoTo", "Follow", "Wait", "Do"], self.report)? {
            "GoTo" => {
                let NodeKind::Tuple(_, items) = &node.kind else { return node.mismatch("GoTo(x, y)", self.report) };
                let pair = Node { span: node.span.clone(), kind: NodeKind::List(items.clone()) };
                vec![Cue::GoTo(self.point(Some(if items.len() == 1 { &items[0] } else { &pair }))?)]
            }
            "Follow" => {
                let route = self.index(self.argument(node, "\"route\"")?, "route", &self.names.routes)?;
                routes[route].points.iter().map(|&point| Cue::GoTo(point.into())).collect()
            }
            "Wait" => vec![Cue::Wait(self.number(self.argument(node, "1.5"), NOT_NEGATIVE)?)],
            _ => vec![Cue::Do(self.fired_action(self.argument(node, "\"action\"")?)?)],
        })
    }
}
