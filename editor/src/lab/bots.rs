//! Picking out bots, and putting formulas to them.

use std::collections::BTreeSet;
use std::fmt;

use tropism::{Behaviour, Error, Problem, Query, Spawn, Value, World};
use tropism_sandbox::Scene;
use tropism_text::{did_you_mean, quoted};

/// Those of a game between two steps.
#[derive(Clone, Copy)]
pub(super) struct Bots<'a> {
    pub world: &'a World,
    pub dt: f32,
    /// Another game's recording has none, and so no kinds.
    pub sandbox: Option<&'a Scene>,
}

impl<'a> Bots<'a> {
    pub fn of(sandbox: &'a Scene) -> Self {
        Self { world: sandbox.world(), dt: sandbox.dt(), sandbox: Some(sandbox) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Who {
    Everyone,
    /// A kind, a behaviour or a tag.
    Called(String),
    Bot(u64),
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everyone => f.write_str("bot"),
            Self::Called(name) => f.write_str(&quoted(name)),
            Self::Bot(id) => write!(f, "#{id}"),
        }
    }
}

impl<'a> Bots<'a> {
    fn behaviour_of(self, id: u64) -> Option<&'a Behaviour> {
        self.world.behaviour(self.world.intent(id)?.behaviour())
    }

    /// Its kind, or else its behaviour.
    pub fn name_of(self, id: u64) -> &'a str {
        let kind = self.sandbox.and_then(|sandbox| sandbox.body(id)).map(|body| body.kind());
        kind.or(self.behaviour_of(id).map(Behaviour::name)).unwrap_or("bot")
    }

    /// In the order of their ids.
    pub fn bots(self, who: &Who) -> Vec<u64> {
        let is_meant = |&id: &u64| match who {
            Who::Everyone => true,
            Who::Bot(meant) => id == *meant,
            Who::Called(name) => {
                self.behaviour_of(id).is_some_and(|behaviour| behaviour.name() == name)
                    || self.name_of(id) == name
                    || self.world.entity(id).is_some_and(|entity| entity.tags.contains(name))
            }
        };
        let mut ids: Vec<u64> = self.world.intents().map(|intent| intent.id()).filter(is_meant).collect();
        ids.sort_unstable();
        ids
    }

    /// Each name that a bot here answers to, or will once it spawns, with its behaviour's path.
    fn names(self) -> BTreeSet<(&'a str, &'a str)> {
        let mut names = BTreeSet::new();
        names.extend(self.world.behaviours().map(|(_, behaviour)| (behaviour.name(), behaviour.path())));
        for kind in self.sandbox.into_iter().flat_map(|sandbox| sandbox.arena().bot_kinds()) {
            let own = kind.tags.iter().map(String::as_str).chain([kind.name]);
            names.extend(own.map(|name| (name, kind.behaviour.path())));
        }
        for entity in self.world.entities() {
            let Some(behaviour) = self.behaviour_of(entity.id) else { continue };
            names.extend(entity.tags.iter().map(|tag| (tag.as_str(), behaviour.path())));
        }
        names
    }

    /// The paths of the behaviours that these bots run. The error is a message and a hint.
    pub fn behaviours_of(self, who: &Who) -> Result<BTreeSet<&'a str>, (String, String)> {
        let names = self.names();
        let paths: BTreeSet<&str> = match who {
            Who::Bot(id) => self.behaviour_of(*id).map(Behaviour::path).into_iter().collect(),
            Who::Everyone => names.iter().map(|&(_, path)| path).collect(),
            Who::Called(meant) => names.iter().filter(|(name, _)| name == meant).map(|&(_, path)| path).collect(),
        };
        let known: BTreeSet<&str> = names.iter().map(|&(name, _)| name).collect();
        match who {
            _ if !paths.is_empty() => Ok(paths),
            Who::Called(name) => {
                Err((format!("no bot has a kind, behaviour or tag called {who}"), did_you_mean(name, known)))
            }
            _ => Err((format!("there is no {who} at the start"), "name a kind, a behaviour or a tag".to_owned())),
        }
    }

    /// Compiles a formula for each of these behaviours, whether or not a bot runs it yet. Gives what
    /// it comes to for a newborn of each, or the first mistake.
    pub fn try_out(self, query: &mut Query, behaviours: &BTreeSet<&str>) -> Result<Vec<Value>, Box<Problem>> {
        let (mut world, mut values) = (self.world.clone(), Vec::new());
        let mut unused_ids = (1..u64::MAX).rev().filter(|&id| self.world.entity(id).is_none());
        for (id, behaviour) in self.world.behaviours().filter(|(_, it)| behaviours.contains(it.path())) {
            let newborn = unused_ids.next().unwrap_or_default();
            let spawned = world.spawn(newborn, Spawn { behaviour: Some(id), ..Spawn::default() });
            let error = match spawned.and_then(|()| query.evaluate(&world, newborn, self.dt)) {
                Ok(value) => {
                    values.push(value);
                    continue;
                }
                Err(error) => error,
            };
            let first = if let Error::Formula(problems) = &error { problems.iter().next().cloned() } else { None };
            let mut problem = first.unwrap_or_else(|| Problem::in_file("formula", error.to_string()));
            if behaviours.len() > 1 {
                problem.message += &format!(" (for {})", quoted(behaviour.name()));
            }
            return Err(Box::new(problem));
        }
        Ok(values)
    }
}
