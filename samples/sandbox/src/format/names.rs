//! The names that one part of an arena can use to mention another.

use serde::{Deserialize, Serialize};
use tropism_maps::Object;
use tropism_text::{Entry, Report};

use super::kinds::Lineage;
use super::layout::Zone;
use super::level::Level;
use crate::Route;

const MAX_ATTRIBUTES: usize = 256;

/// An attribute's place in [`Setup::attributes`](super::Setup::attributes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttributeId(u16);

impl AttributeId {
    /// The attributes that mean something to a rule, if a kind has them.
    pub const BUILT_IN: [&str; 7] = ["hp", "invulnerable", "stunned", "mass", "human", "has_ball", "can_tackle"];
    pub const HP: Self = Self(0);
    pub const INVULNERABLE: Self = Self(1);
    pub const STUNNED: Self = Self(2);
    pub const MASS: Self = Self(3);
    pub const HUMAN: Self = Self(4);
    pub const HAS_BALL: Self = Self(5);
    pub const CAN_TACKLE: Self = Self(6);

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn find(names: &[String], name: &str) -> Option<Self> {
        names.iter().position(|known| known == name).map(|index| Self(index as u16))
    }
}

/// Some kinds, by index, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KindSet(Vec<usize>);

impl KindSet {
    pub fn contains(&self, kind: usize) -> bool {
        self.0.binary_search(&kind).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}

impl FromIterator<usize> for KindSet {
    fn from_iter<I: IntoIterator<Item = usize>>(kinds: I) -> Self {
        let mut kinds: Vec<usize> = kinds.into_iter().collect();
        kinds.sort_unstable();
        kinds.dedup();
        Self(kinds)
    }
}

#[derive(Default)]
pub struct Names {
    pub kinds: Vec<String>,
    /// For each kind: its name, those of the kinds that it is like, and its tags.
    pub answers_to: Vec<Vec<String>>,
    pub attributes: Vec<String>,
    /// The attributes that some kind has.
    pub declared: Vec<String>,
    pub routes: Vec<String>,
    pub zones: Vec<String>,
    pub spawns: Vec<String>,
    pub pieces: Vec<String>,
    /// The map's objects.
    pub objects: Vec<Object>,
    pub params: Vec<tropism::Param>,
}

impl Names {
    pub fn new(
        kinds: &[Lineage],
        level: &Level,
        routes: &[Route],
        zones: &[Zone],
        spawns: &[Entry],
        report: &Report,
    ) -> Self {
        let mut declared: Vec<String> = Vec::new();
        for entry in kinds.iter().flat_map(|kind| kind.merged("attributes")) {
            if declared.contains(&entry.name) {
                continue;
            }
            if declared.len() == MAX_ATTRIBUTES {
                let message = format!("an arena can have at most {MAX_ATTRIBUTES} different attributes");
                report.error(&entry.name_span, message, "remove some");
                break;
            }
            declared.push(entry.name.clone());
        }
        let own = declared.iter().filter(|name| !AttributeId::BUILT_IN.contains(&name.as_str())).cloned();
        Self {
            kinds: kinds.iter().map(|kind| kind.name().to_owned()).collect(),
            answers_to: kinds.iter().map(|kind| [kind.family(), kind.tags(report)].concat()).collect(),
            attributes: AttributeId::BUILT_IN.map(str::to_owned).into_iter().chain(own).collect(),
            declared,
            routes: routes.iter().map(|route| route.name.clone()).collect(),
            zones: zones.iter().map(|zone| zone.name.clone()).collect(),
            spawns: spawns.iter().map(|entry| entry.name.clone()).collect(),
            pieces: level.pieces.iter().map(|piece| piece.name.clone()).filter(|name| !name.is_empty()).collect(),
            objects: level.map.iter().flat_map(|map| &map.objects).cloned().collect(),
            params: Vec::new(),
        }
    }

    pub fn ceilings(&self) -> Vec<Option<AttributeId>> {
        self.attributes.iter().map(|name| AttributeId::find(&self.attributes, &format!("max_{name}"))).collect()
    }
}
