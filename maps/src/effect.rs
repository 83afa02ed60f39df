use tropism::level::Blocks;
use tropism_text::{did_you_mean, quoted};

use crate::Rule;
use crate::error::{Error, Result, Warnings};

/// What has been said about a layer, tile or object. Whatever is unsaid comes from the thing around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    pub blocks: Option<Blocks>,
    pub cost: Option<f32>,
    /// For a floor, what is stopped beyond it.
    pub beyond: Option<Blocks>,
}

impl Effect {
    pub const SOLID: Self = Self { blocks: Some(Blocks::ALL), cost: None, beyond: None };

    pub fn over(self, outer: Self) -> Self {
        // A floor in a solid group would otherwise be nowhere to stand.
        let outer_blocks = outer.blocks.filter(|_| self.beyond.is_none());
        Self {
            blocks: self.blocks.or(outer_blocks),
            cost: self.cost.or(outer.cost),
            beyond: self.beyond.or(outer.beyond),
        }
    }

    /// Solid, unless it is a floor or what it blocks has been said.
    pub fn or_solid(self) -> Self {
        self.over(Self::SOLID)
    }

    pub fn blocks(self) -> Blocks {
        self.blocks.unwrap_or(Blocks::NOTHING)
    }

    pub fn cost(self) -> f32 {
        self.cost.unwrap_or(1.0)
    }

    pub fn is_solid(self) -> bool {
        self.blocks() == Blocks::ALL
    }

    /// Whether it settles where bots cannot go.
    pub fn confines(self) -> bool {
        self.blocks() != Blocks::NOTHING || self.beyond.is_some()
    }

    /// Whether it needs a piece, other than a floor.
    pub fn hinders(self) -> bool {
        self.blocks() != Blocks::NOTHING || self.cost() != 1.0
    }

    pub fn matters(self) -> bool {
        self.hinders() || self.beyond.is_some()
    }
}

impl From<Rule> for Effect {
    fn from(rule: Rule) -> Self {
        let blocks = (!rule.is_floor).then_some(rule.blocks);
        Self { blocks, cost: Some(rule.cost), beyond: rule.is_floor.then_some(rule.blocks | Blocks::WALKING) }
    }
}

/// The custom properties that mean something here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    pub effect: Effect,
    pub is_open: Option<bool>,
    pub both_ways: Option<bool>,
}

impl Properties {
    /// From names and values as text. A game may have its own `cost` or `open`, so an odd one is not refused.
    pub fn read<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>, warnings: &mut Warnings) -> Result<Self> {
        let (mut properties, mut solid) = (Self::default(), None);
        for (name, value) in pairs {
            let value = value.trim();
            let required_flag = || {
                let cause = || format!("the property {} must be true or false, not {}", quoted(name), quoted(value));
                flag(value).ok_or_else(|| Error::new(cause()))
            };
            match name.to_ascii_lowercase().as_str() {
                "solid" => solid = Some(all_or_nothing(required_flag()?)),
                "blocks" => properties.effect.blocks = Some(parse_blocks(value)?),
                "cost" => match value.parse::<f32>() {
                    Ok(cost) if cost.is_finite() && cost > 0.0 => properties.effect.cost = Some(cost),
                    _ => warnings.add(format!("a `cost` of {} is ignored: it is not a number above 0", quoted(value))),
                },
                "open" | "opened" => properties.is_open = flag(value),
                "both_ways" => properties.both_ways = Some(required_flag()?),
                _ => {}
            }
        }
        properties.effect.blocks = properties.effect.blocks.or(solid);
        Ok(properties)
    }

    pub fn over(self, outer: Self) -> Self {
        Self {
            effect: self.effect.over(outer.effect),
            is_open: self.is_open.or(outer.is_open),
            both_ways: self.both_ways.or(outer.both_ways),
        }
    }
}

fn flag(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn all_or_nothing(is_solid: bool) -> Blocks {
    if is_solid { Blocks::ALL } else { Blocks::NOTHING }
}

fn parse_blocks(value: &str) -> Result<Blocks> {
    const WORDS: [(&str, Blocks); 5] = [
        ("walking", Blocks::WALKING),
        ("sight", Blocks::SIGHT),
        ("shots", Blocks::SHOTS),
        ("all", Blocks::ALL),
        ("nothing", Blocks::NOTHING),
    ];
    if let Some(is_solid) = flag(value) {
        return Ok(all_or_nothing(is_solid));
    }
    let mut words = value.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.try_fold(Blocks::NOTHING, |blocks, word| match WORDS.iter().find(|it| word.eq_ignore_ascii_case(it.0)) {
        Some(&(_, more)) => Ok(blocks | more),
        None => Err(Error::new(format!("the property `blocks` has the unknown word {}", quoted(word)))
            .with_hint(did_you_mean(word, WORDS.map(|(known, _)| known)))),
    })
}
