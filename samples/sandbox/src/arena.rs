use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use tropism::level::{Level, Piece, Shape};
use tropism::{Behaviour, Files, Param, Problems};
use tropism_maps::Map;

use crate::Control;
use crate::format::{self, Setup};

/// A checked arena file with its behaviours. Cloning is cheap.
#[derive(Clone)]
pub struct Arena {
    pub(crate) setup: Arc<Setup>,
    behaviours: Arc<[Behaviour]>,
}

impl Arena {
    /// Reads an arena, what it `extends` and its behaviours, reporting all their problems at once.
    pub fn load(files: &dyn Files, path: &str) -> Result<Self, Problems> {
        Self::load_with(files, path, &|path| Behaviour::load_from(files, path))
    }

    /// Likewise, with the behaviours from `load`, which may have them ready.
    pub fn load_with(files: &dyn Files, path: &str, load: format::Loader) -> Result<Self, Problems> {
        let (setup, behaviours) = format::read(files, path, load)?;
        Ok(Self::new(setup, behaviours))
    }

    pub(crate) fn new(setup: Setup, behaviours: Vec<Behaviour>) -> Self {
        Self { setup: Arc::new(setup), behaviours: behaviours.into() }
    }

    /// The file's name, without its folder and `.ron`.
    pub fn name(&self) -> &str {
        let file = self.path().rsplit('/').next().unwrap_or_default();
        file.strip_suffix(".ron").unwrap_or(file)
    }

    /// The path by which it was read.
    pub fn path(&self) -> &str {
        self.setup.sources[0].path()
    }

    /// What the file says about itself. May be empty.
    pub fn doc(&self) -> &str {
        &self.setup.doc
    }

    /// The path and text of the file, each arena that it extends, and the files of its map. Behaviours list their own.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.setup.sources.iter().map(|source| (source.path(), source.text()))
    }

    /// Its own sources, and those of its behaviours.
    pub fn all_sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources().chain(self.behaviours.iter().flat_map(Behaviour::sources))
    }

    /// Whether it was made from this file, as when a bot runs it or a child of it.
    pub fn uses(&self, path: &str) -> bool {
        self.all_sources().any(|(source, _)| source == path)
    }

    /// The map that its `level` names.
    pub fn map(&self) -> Option<&Arc<Map>> {
        self.setup.level.map.as_ref()
    }

    /// All of its geometry as it starts, for a game. `None` if it has neither a `level` nor `pieces`.
    pub fn level(&self) -> Option<Level> {
        let Setup { level, walls, edge, .. } = &*self.setup;
        let walls = walls.iter().map(|&wall| Piece { shape: Shape::Wall(wall.into()), ..Piece::default() });
        let pieces = walls.chain(level.pieces.iter().cloned()).collect();
        (level.map.is_some() || !level.pieces.is_empty()).then(|| Level {
            bounds: Some((*edge).into()),
            pieces,
            ..Level::default()
        })
    }

    /// What is suspect in the arena and its behaviours, though they load.
    pub fn warnings(&self) -> Problems {
        let of_behaviours = self.behaviours.iter().flat_map(|behaviour| behaviour.warnings().iter());
        self.setup.warnings.iter().chain(of_behaviours).cloned().collect()
    }

    /// Each param that a kind overrides: the kind, its behaviour, the param and the value.
    pub fn overrides(&self) -> impl Iterator<Item = (&str, &Behaviour, &str, f32)> {
        let bots = self.setup.kinds.iter().filter_map(|kind| Some((kind, &self.behaviours[kind.behaviour?])));
        bots.flat_map(|(kind, behaviour)| {
            kind.params.iter().map(move |(name, value)| (&*kind.name, behaviour, &**name, *value))
        })
    }

    /// Its own params, which its formulas use.
    pub fn params(&self) -> &[Param] {
        &self.setup.params
    }

    /// The names of its own presets and those of its behaviours, each once, in written order.
    pub fn presets(&self) -> Vec<&str> {
        let (own, mut seen) = (self.setup.presets.iter().map(|(name, _)| name.as_str()), BTreeSet::new());
        own.chain(self.behaviours.iter().flat_map(Behaviour::presets)).filter(|name| seen.insert(*name)).collect()
    }

    /// Each behaviour that a kind runs, once.
    pub fn behaviours(&self) -> &[Behaviour] {
        &self.behaviours
    }

    /// Puts `behaviour` in place of the one with the same path. False if there is none.
    pub fn replace_behaviour(&mut self, behaviour: &Behaviour) -> bool {
        let Some(index) = self.index_of(behaviour.path()) else { return false };
        Arc::make_mut(&mut self.behaviours)[index] = behaviour.clone();
        true
    }

    /// The seed to use when none is asked for.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The seconds in one step.
    pub fn dt(&self) -> f32 {
        self.setup.dt()
    }

    /// The size of body that its defaults are for: its own `body_radius`, or else that of its behaviours.
    pub fn body_radius(&self) -> f32 {
        self.setup.body_radius
    }

    /// The kind of bot to select on opening.
    pub fn watch(&self) -> Option<&str> {
        self.setup.watch.map(|kind| self.setup.kinds[kind].name.as_str())
    }

    /// Whether there is a player for a person to take over.
    pub fn has_player(&self) -> bool {
        self.setup.player.is_some()
    }

    /// The player's keys, in the order of [`PlayerInput::buttons`](crate::PlayerInput::buttons).
    pub fn controls(&self) -> &[Control] {
        self.setup.player.as_ref().map_or(&[], |player| &player.controls)
    }

    pub(crate) fn index_of(&self, path: &str) -> Option<usize> {
        self.behaviours.iter().position(|behaviour| behaviour.path() == path)
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Arena").field(&self.path()).finish()
    }
}
