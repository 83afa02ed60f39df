use std::path::Path;
use std::sync::{Arc, OnceLock};

use tropism_text::{Disk, Files, Problems, Report, Severity, SourceFile, Span};

use crate::compile::{Preset, QuerySpec};
use crate::format::{Input, Named, Param};
use crate::program::Program;
use crate::signature::Type;
use crate::sorted_map::SortedMap;
use crate::space::InUse;
use crate::{compile, format};

/// A behaviour file, checked and compiled. Cloning it is cheap.
#[derive(Clone)]
pub struct Behaviour(Arc<Loaded>);

struct Loaded {
    sources: Vec<Arc<SourceFile>>,
    doc: String,
    body_radius: f32,
    params: Vec<Param>,
    presets: Vec<Preset>,
    /// It may be that of a twin, which differs only in its params' values, its presets and its docs.
    program: Arc<Program>,
    own_program: OnceLock<Arc<Program>>,
    warnings: Problems,
}

static COMPILED: InUse<Loaded> = InUse::new();

impl Behaviour {
    /// Reads a file, and the files that it extends and uses, from disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load_from(&Disk, &path.as_ref().to_string_lossy())
    }

    /// Compiles text that needs no other file. `path` names it in messages.
    pub fn parse(path: &str, text: &str) -> Result<Self, Problems> {
        Self::load_from(&as_files(vec![(tropism_text::normalise_path(path), text.to_owned())]), path)
    }

    /// The same, from anywhere.
    pub fn load_from(files: &dyn Files, path: &str) -> Result<Self, Problems> {
        let report = Report::default();
        let Some((spec, sources)) = format::load(files, path, &report) else { return Err(report.into_problems()) };
        let (fingerprint, own_program) = (compile::fingerprint(&spec), OnceLock::new());
        let program = match COMPILED.find(|known| known.program.fingerprint == fingerprint && !report.has_errors()) {
            Some(twin) => twin.program.clone(),
            None => own_program.get_or_init(|| Arc::new(compile::compile(&spec, None, &report))).clone(),
        };
        let presets = compile::presets(&spec, &report);
        if report.has_errors() {
            return Err(report.into_problems());
        }
        let params = spec.params.into_iter().map(|param| param.item).collect();
        let warnings = report.into_problems();
        Ok(Self(COMPILED.add(Loaded {
            sources,
            doc: spec.doc,
            body_radius: spec.body_radius,
            params,
            presets,
            program,
            own_program,
            warnings,
        })))
    }

    /// Its program with one more formula, which may also use these attributes and globals.
    pub(crate) fn with_query(&self, text: &str, inputs: &[(&str, Type)]) -> Result<Arc<Program>, Problems> {
        let (report, file) = (Report::default(), SourceFile::new("formula", text));
        let span = Span::new(&file, 0..text.len());
        let input = |&(name, kind): &(&str, Type)| Named {
            name: name.to_owned(),
            span: span.clone(),
            item: Input { kind, default: crate::Value::Nothing },
        };
        let program = format::load(&as_files(self.owned_sources()), self.path(), &report).map(|(spec, _)| {
            let query = QuerySpec {
                formula: spec.parts.parse(text, &span, &report),
                inputs: inputs.iter().map(input).collect(),
            };
            compile::compile(&spec, Some(&query), &report)
        });
        let program = program.filter(|_| !report.has_errors()).map(Arc::new);
        program.ok_or_else(|| {
            report.into_problems().into_iter().filter(|problem| problem.severity == Severity::Error).collect()
        })
    }

    pub(crate) fn owned_sources(&self) -> Vec<(String, String)> {
        self.sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect()
    }

    /// From what [`Behaviour::sources`] gave. Being in `held` saves it from being compiled again once its world has gone.
    pub(crate) fn from_sources(sources: &[(String, String)], held: &mut Vec<Self>) -> Result<Self, crate::Error> {
        let known = COMPILED.find(|known| {
            let mut pairs = known.sources.iter().zip(sources);
            known.sources.len() == sources.len()
                && pairs.all(|(it, (path, text))| it.path() == path && it.text() == text)
        });
        let compile = || Self::load_from(&as_files(sources.to_vec()), sources.first().map_or("", |(path, _)| path));
        let behaviour = known.map(Self).map_or_else(compile, Ok).map_err(|it| crate::Error::Damaged(it.to_string()))?;
        if !held.iter().any(|other| Arc::ptr_eq(&other.0, &behaviour.0)) {
            held.push(behaviour.clone());
        }
        Ok(behaviour)
    }

    /// The path that it was read by, with `/` between the parts.
    pub fn path(&self) -> &str {
        self.0.sources[0].path()
    }

    /// The file's name, without its folder and `.ron`.
    pub fn name(&self) -> &str {
        let file = self.path().rsplit('/').next().unwrap_or_default();
        file.rsplit_once('.').map_or(file, |(stem, _)| stem)
    }

    /// Its `doc`.
    pub fn doc(&self) -> &str {
        &self.0.doc
    }

    /// The size of body that it is written for.
    pub fn body_radius(&self) -> f32 {
        self.0.body_radius
    }

    /// The path and text of the file, then of each file that it extends, then of the parts that it uses, once for each use.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.sources.iter().map(|source| (source.path(), source.text()))
    }

    /// Things that loaded, but are probably mistakes.
    pub fn warnings(&self) -> &Problems {
        &self.0.warnings
    }

    /// Its params, in written order.
    pub fn params(&self) -> &[Param] {
        &self.0.params
    }

    /// The full names of its states at every level, in written order.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.program().states.iter().map(|state| state.name.as_str())
    }

    /// The names of the actions that it can fire.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.program().action_groups.iter().flat_map(|group| &group.actions).map(|action| action.name.as_str())
    }

    /// The names of its presets.
    pub fn presets(&self) -> impl Iterator<Item = &str> {
        self.0.presets.iter().map(|(name, _)| name.as_str())
    }

    /// What a preset sets one of its params to, if anything.
    pub fn preset_value(&self, preset: &str, param: &str) -> Option<f32> {
        self.params_of_preset(preset)
            .iter()
            .find(|(index, _)| self.0.params[*index].name == param)
            .map(|(_, value)| *value)
    }

    /// The names of the orders that it can be given.
    pub fn orders(&self) -> impl Iterator<Item = &str> {
        self.program().orders.iter().flat_map(|plan| &plan.kinds).map(|kind| kind.name.as_str())
    }

    /// The names of its fields.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.program().fields.iter().map(|field| field.name.as_str())
    }

    /// The labels of its steering terms, in every state, each once.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.program().mutes.iter().map(|(label, _)| label.as_str())
    }

    /// The attributes that it `reads`, each with its default.
    pub fn reads(&self) -> &[(String, crate::Value)] {
        &self.program().reads
    }

    /// The `globals` that it reads, each with its default.
    pub fn globals(&self) -> &[(String, crate::Value)] {
        &self.program().globals
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.0.program
    }

    /// The same, with the places of its own files.
    pub(crate) fn own_program(&self) -> &Arc<Program> {
        self.0.own_program.get_or_init(|| {
            let report = Report::default();
            let spec = format::load(&as_files(self.owned_sources()), self.path(), &report).map(|(spec, _)| spec);
            // A bundle may hold two files by one path.
            let spec = spec.filter(|spec| compile::fingerprint(spec) == self.0.program.fingerprint);
            spec.map_or_else(|| self.0.program.clone(), |spec| Arc::new(compile::compile(&spec, None, &report)))
        })
    }

    pub(crate) fn params_of_preset(&self, preset: &str) -> &[(usize, f32)] {
        self.0.presets.iter().find(|(name, _)| name == preset).map_or(&[], |it| &it.1)
    }
}

impl std::fmt::Debug for Behaviour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Behaviour").field(&self.path()).finish()
    }
}

struct Texts(SortedMap<String, String>);

impl Files for Texts {
    fn read(&self, path: &str) -> std::io::Result<String> {
        self.0.get(path).cloned().ok_or_else(|| std::io::ErrorKind::NotFound.into())
    }
}

fn as_files(sources: Vec<(String, String)>) -> Texts {
    let mut files = SortedMap::default();
    files.extend(sources);
    Texts(files)
}
