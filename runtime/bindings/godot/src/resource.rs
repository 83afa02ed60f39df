//! A behaviour file or a bundle, as a resource.

use std::cell::RefCell;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use tropism::{Behaviour, Bundle, Files, Problem};
use tropism_text::{LIBRARY, MAX_FILE_BYTES, MAX_MAP_BYTES};

use crate::output;

pub const BUNDLE_EXTENSION: &str = "tropism";

/// A Tropism behaviour: a [code].ron[/code] file, or a [code].tropism[/code] bundle of them.
///
/// Give it to a [TropismBot]. A file with a mistake still loads: the mistake is shown in the output, and its bots keep the
/// last version that worked. In the editor and in debug builds, saving the file changes the running game.
#[derive(GodotClass)]
#[class(tool, no_init, base = Resource)]
pub struct TropismBehaviour {
    base: Base<Resource>,
    pub contents: Contents,
}

#[derive(Default)]
pub struct Contents {
    pub path: String,
    pub behaviours: Vec<(String, Behaviour)>,
    pub problems: Vec<Problem>,
    /// Each file that was asked for, with what it held.
    pub reads: Vec<(String, Option<Vec<u8>>)>,
    /// No two readings share one.
    pub revision: u64,
}

/// A behaviour's own path leaves out `res://`, so that the Tropism editor knows it for the project's file.
struct Project<'a> {
    root: &'a str,
    reads: RefCell<Vec<(String, Option<Vec<u8>>)>>,
}

pub fn read_bytes(path: &str) -> Option<Vec<u8>> {
    let mut file = FileAccess::open(path, ModeFlags::READ)?;
    let most = if is_bundle(path) { MAX_MAP_BYTES } else { MAX_FILE_BYTES };
    // One byte too many is enough for it to be refused.
    let length = file.get_length().min(most as u64 + 1);
    Some(file.get_buffer(length as i64).to_vec())
}

pub fn is_bundle(path: &str) -> bool {
    path.rsplit('.').next().is_some_and(|ending| ending.eq_ignore_ascii_case(BUNDLE_EXTENSION))
}

impl Project<'_> {
    fn bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.whole(path);
        let bytes = read_bytes(&path);
        self.reads.borrow_mut().push((path, bytes.clone()));
        bytes.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn whole(&self, path: &str) -> String {
        match path.split_once(":/") {
            Some((root, rest)) => format!("{root}://{rest}"),
            None if path.starts_with(LIBRARY) => path.to_owned(),
            None => format!("{}{path}", self.root),
        }
    }
}

impl Files for Project<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        tropism_text::decode_text(&self.bytes(path)?)
    }
}

impl Contents {
    pub fn read(path: &str) -> Self {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let (root, name) = path.split_at(path.find("://").map_or(0, |at| at + 3));
        let project = Project { root, reads: RefCell::default() };
        let (behaviours, mut problems) = if is_bundle(path) {
            let bundle = project.bytes(name).map_err(|it| it.to_string());
            match bundle.and_then(|bytes| Bundle::read(&bytes).map_err(|it| it.to_string())) {
                Ok(bundle) => {
                    (bundle.behaviours().map(|(name, it)| (name.to_owned(), it.clone())).collect(), Vec::new())
                }
                Err(cause) => (Vec::new(), vec![Problem::in_file(name, cause)]),
            }
        } else {
            match Behaviour::load_from(&project, name) {
                Ok(behaviour) => {
                    (vec![(behaviour.name().to_owned(), behaviour.clone())], behaviour.warnings().to_vec())
                }
                Err(problems) => (Vec::new(), problems.to_vec()),
            }
        };
        problems.iter_mut().for_each(|problem| problem.place.file = project.whole(&problem.place.file));
        let revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        Self { path: path.to_owned(), behaviours, problems, reads: project.reads.into_inner(), revision }
    }

    /// `name` counts only in a bundle of several.
    pub fn find(&self, name: &str) -> Option<&(String, Behaviour)> {
        match &self.behaviours[..] {
            [only] => Some(only),
            several => several.iter().find(|(other, _)| other == name),
        }
    }
}

impl TropismBehaviour {
    pub fn load(path: &str) -> Gd<Self> {
        let contents = Contents::read(path);
        contents.problems.iter().for_each(output::problem);
        let resource = Gd::from_init_fn(|base| Self { base, contents });
        #[cfg(feature = "debugging")]
        crate::debugging::watch(&resource);
        resource
    }
}

#[godot_api]
impl TropismBehaviour {
    /// The names of the behaviours in it. It is empty if the file has never been free of errors.
    #[func]
    fn get_names(&self) -> PackedStringArray {
        self.contents.behaviours.iter().map(|(name, _)| GString::from(name)).collect()
    }

    /// Its errors and warnings, each with its file and line.
    #[func]
    fn get_problems(&self) -> PackedStringArray {
        self.contents.problems.iter().map(|problem| GString::from(&output::sentence(problem))).collect()
    }

    /// What one of its behaviours reads and does: its [code]doc[/code], [code]params[/code], [code]presets[/code],
    /// [code]states[/code], [code]actions[/code], [code]orders[/code] and [code]inputs[/code]. [param name] is for a bundle.
    #[func]
    fn describe(&self, #[opt(default = "")] name: GString) -> VarDictionary {
        let Some((_, behaviour)) = self.contents.find(&name.to_string()) else { return VarDictionary::new() };
        let names = |names: &mut dyn Iterator<Item = &str>| names.map(GString::from).collect::<PackedStringArray>();
        let params = behaviour.params().iter().map(|it| {
            let range = it.range.map_or(Variant::nil(), |range| Vector2::from_array(range).to_variant());
            vdict! { "name" => it.name.as_str(), "value" => &crate::params::variant(it, it.value), "range" => &range, "doc" => it.doc.as_str() }
        });
        let inputs = behaviour.contract().inputs.into_iter().map(|it| {
            let kind = it.value_type.map(|kind| kind.to_string()).unwrap_or_default();
            vdict! { "name" => it.name, "kind" => it.kind.to_string(), "type" => kind }
        });
        vdict! {
            "doc" => behaviour.doc(),
            "params" => &params.collect::<Array<VarDictionary>>(),
            "presets" => &names(&mut behaviour.presets()),
            "states" => &names(&mut behaviour.states()),
            "actions" => &names(&mut behaviour.actions()),
            "orders" => &names(&mut behaviour.orders()),
            "inputs" => &inputs.collect::<Array<VarDictionary>>(),
        }
    }
}
