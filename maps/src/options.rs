use std::collections::BTreeSet;

use tropism::level::Blocks;
use tropism_text::{closest, did_you_mean, quoted, quoted_list};

use crate::effect::Effect;
use crate::error::{Error, Result};

/// What a designer says about a map, from outside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The layers, IntGrid values, classes or characters that block everything. With `None` they are worked out
    /// where the file makes it plain, and otherwise the map is refused.
    pub solid: Option<Vec<String>>,
    /// A rule for a layer, IntGrid value, class or character, by its name.
    pub layers: Vec<(String, Rule)>,
    /// One level or world of an LDtk project.
    pub part: Option<String>,
    /// Multiplies the file's units, which are pixels for Tiled and LDtk, and cells for grids.
    pub scale: Option<f32>,
}

/// What a layer does to bots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// What it stops. For a floor, what is stopped beyond it besides walking.
    pub blocks: Blocks,
    /// How many times its length a way across it counts as.
    pub cost: f32,
    /// Whether it is the walkable ground, so that all else blocks walking.
    pub is_floor: bool,
}

/// Matches the names in a map with those in the options.
pub(crate) struct Names<'a> {
    options: &'a Options,
    /// In the order of the file, for listing.
    known: Vec<String>,
    seen: BTreeSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        for (index, (name, rule)) in options.layers.iter().enumerate() {
            if !(rule.cost.is_finite() && rule.cost > 0.0) {
                return Err(Error::new(format!("the cost of {} must be above 0, not {}", quoted(name), rule.cost)));
            }
            let is_solid = options.solid.as_ref().is_some_and(|solid| solid.contains(name));
            if is_solid || options.layers[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::new(format!("{} is given two rules", quoted(name)))
                    .with_hint("name it once, in either `solid` or `layers`"));
            }
        }
        Ok(Self { options, known: Vec::new(), seen: BTreeSet::new() })
    }

    /// Whether it is left to the file to say what is solid.
    pub fn is_guessing(&self) -> bool {
        self.options.solid.is_none()
    }

    /// What the options say of a name. Asking also notes that the map has it.
    pub fn effect_of(&mut self, name: &str) -> Option<Effect> {
        if name.is_empty() {
            return None;
        }
        if !self.seen.contains(name) {
            self.seen.insert(name.to_owned());
            self.known.push(name.to_owned());
        }
        let rule = self.options.layers.iter().find(|(ruled, _)| ruled == name).map(|(_, rule)| Effect::from(*rule));
        rule.or_else(|| self.options.solid.iter().flatten().any(|solid| solid == name).then_some(Effect::SOLID))
    }

    /// Adds the guess that a usual name allows, where nothing else says what is blocked.
    pub fn guessed(&self, effect: Effect, name: &str) -> Effect {
        if self.is_guessing() && is_usual_for_solid(name) { effect.or_solid() } else { effect }
    }

    /// Refuses a name in the options that the map turned out not to have.
    pub fn check_all_matched(&self) -> Result<()> {
        let solid = self.options.solid.iter().flatten().map(|name| ("solid", name));
        let ruled = self.options.layers.iter().map(|(name, _)| ("layers", name));
        let Some((option, name)) = solid.chain(ruled).find(|(_, name)| !self.seen.contains(*name)) else {
            return Ok(());
        };
        let cause = format!("`{option}` names {}, but the map has nothing of that name", quoted(name));
        Err(Error::new(cause).with_hint(choices(name, &self.known)))
    }
}

/// A hint for an unknown name: the likely one, and all that there are.
pub(crate) fn choices(name: &str, known: &[String]) -> String {
    let known = || known.iter().map(String::as_str);
    let hint = did_you_mean(name, known());
    if closest(name, known()).is_none() {
        return hint;
    }
    let stop = if hint.ends_with('?') { "" } else { "." };
    format!("{hint}{stop} The map has {}", quoted_list(known()))
}

pub(crate) fn is_usual_for_solid(name: &str) -> bool {
    const USUAL: [&str; 5] = ["wall", "collision", "collider", "solid", "obstacle"];
    let name = name.trim();
    let singular = name.strip_suffix(['s', 'S']).unwrap_or(name);
    USUAL.iter().any(|usual| singular.eq_ignore_ascii_case(usual))
}
