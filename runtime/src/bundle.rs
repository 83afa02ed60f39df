//! Behaviours packed for a game to ship. A bundle holds their text and never their tapes, so a
//! later release can read it.

use std::cell::Cell;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tropism_text::{closest, did_you_mean, quoted, quoted_list};

use crate::hashing::{checksum, is_intact};
use crate::{Behaviour, BehaviourId, Error, Files, SEMANTICS_VERSION, World, sorting};

/// The zero makes version control treat the file as binary, and leave its line ends alone.
const MAGIC: &[u8; 9] = b"TROPBNDL\0";
const VERSION: u8 = 1;
const MAX_BEHAVIOURS: usize = 4096;
/// Of the file, and of its texts when a parent counts once for each child.
const MAX_BYTES: usize = 64 << 20;

/// What `tropism export` writes: some behaviours, with all that they extend.
///
/// ```
/// use tropism::{Behaviour, Bundle, World};
///
/// let guard = Behaviour::parse("bots/guard.ron", r#"Behaviour(params: { "speed": 90 })"#)?;
/// let bytes = Bundle::new(&[guard])?.to_bytes();
///
/// let mut world = World::new(0);
/// world.load_bundle(&Bundle::read(&bytes)?)?;
/// world.set_param(world.find_behaviour("guard")?, "speed", 120.0)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bundle {
    packed: Packed,
    behaviours: Vec<Behaviour>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Packed {
    semantics: u32,
    /// Each behaviour's path, and which of `texts` are its own, its parent's, and so on.
    behaviours: Vec<(String, Vec<u32>)>,
    texts: Vec<String>,
}

/// Answers each read with the next ancestor, wherever that lay on the designer's disk.
struct Lineage<'a> {
    texts: &'a [String],
    rest: Cell<&'a [u32]>,
}

impl Files for Lineage<'_> {
    fn read(&self, _: &str) -> io::Result<String> {
        let (&next, rest) = self.rest.get().split_first().ok_or(io::ErrorKind::NotFound)?;
        self.rest.set(rest);
        Ok(self.texts.get(next as usize).ok_or(io::ErrorKind::NotFound)?.clone())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(format!("the bundle cannot be read: {cause}"))
}

impl Bundle {
    /// The same files give the same bytes, in any order, in any folder and with either kind of line end.
    pub fn new(behaviours: &[Behaviour]) -> Result<Self, Error> {
        Self::pack(behaviours, |sorted| shared_folder(sorted).len())
    }

    /// Each behaviour keeps its whole path, so that it replaces exactly the one that a world has by that path.
    pub fn with_whole_paths(behaviours: &[Behaviour]) -> Result<Self, Error> {
        Self::pack(behaviours, |_| 0)
    }

    fn pack(behaviours: &[Behaviour], folder_length: fn(&[&Behaviour]) -> usize) -> Result<Self, Error> {
        let mut sorted: Vec<&Behaviour> = behaviours.iter().collect();
        sorting::sort_by_key(&mut sorted, |behaviour| behaviour.path());
        sorted.dedup_by(|one, other| one.sources().eq(other.sources()));
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0].path() == pair[1].path()) {
            return Err(Error::InvalidInput(format!("two behaviours have the path {}", quoted(pair[0].path()))));
        }
        let folder = folder_length(&sorted);
        let mut texts: Vec<String> = Vec::new();
        let mut index_of = |(_, text): (&str, &str)| {
            let text = text.replace("\r\n", "\n");
            texts.iter().position(|known| *known == text).unwrap_or_else(|| {
                texts.push(text);
                texts.len() - 1
            }) as u32
        };
        let pack = |it: &&Behaviour| (it.path()[folder..].to_owned(), it.sources().map(&mut index_of).collect());
        let behaviours = sorted.iter().map(pack).collect();
        Self::compile(Packed { semantics: SEMANTICS_VERSION, behaviours, texts })
    }

    /// Reads a bundle from disk.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let named = |cause: &dyn std::fmt::Display| Error::Damaged(format!("{}: {cause}", path.display()));
        Self::read(&read_file(path).map_err(|error| named(&damaged(error)))?).map_err(|error| named(&error))
    }

    /// Checks and compiles what [`Bundle::to_bytes`] gave.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let body = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => body,
            Some([version, ..]) => {
                return Err(damaged(format_args!("it {}", tropism_text::unknown_format(*version, VERSION))));
            }
            _ if bytes.is_empty() => return Err(damaged("it is empty")),
            _ => return Err(damaged("it is some other kind of data; `tropism export` writes bundles")),
        };
        match body.split_last_chunk::<8>() {
            _ if bytes.len() > MAX_BYTES => Err(damaged(too_large())),
            Some((body, sum)) if is_intact(sum, checksum(body)) => {
                Self::compile(postcard::from_bytes(body).map_err(damaged)?)
            }
            _ => Err(damaged("it is cut short or has been changed")),
        }
    }

    fn compile(packed: Packed) -> Result<Self, Error> {
        let used = packed.behaviours.iter().flat_map(|(_, lineage)| lineage);
        let bytes: u64 = used.filter_map(|&text| packed.texts.get(text as usize)).map(|text| text.len() as u64).sum();
        if packed.behaviours.len() > MAX_BEHAVIOURS || bytes > MAX_BYTES as u64 {
            let most = format!("{MAX_BEHAVIOURS} behaviours, with {} MiB of text between them", MAX_BYTES >> 20);
            return Err(Error::InvalidInput(format!("a bundle holds at most {most}")));
        }
        let load = |(path, lineage): &(String, Vec<u32>)| {
            Behaviour::load_from(&Lineage { texts: &packed.texts, rest: Cell::new(lineage) }, path).map_err(damaged)
        };
        Ok(Self { behaviours: packed.behaviours.iter().map(load).collect::<Result<_, _>>()?, packed })
    }

    /// As a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_extend(&self.packed, Vec::new()).unwrap_or_default();
        [&MAGIC[..], &[VERSION], &body, &checksum(&body).to_le_bytes()].concat()
    }

    /// The [`SEMANTICS_VERSION`] of the release that made it. If that differs, so may decisions.
    pub fn semantics_version(&self) -> u32 {
        self.packed.semantics
    }

    /// Each behaviour, with the shortest name that [`World::find_behaviour`] knows it by.
    pub fn behaviours(&self) -> impl Iterator<Item = (&str, &Behaviour)> {
        self.behaviours.iter().map(|behaviour| (shortest_name(behaviour.path(), &self.behaviours), behaviour))
    }
}

impl World {
    /// Adds a bundle's behaviours. One whose name the world has already is reloaded, if it has changed.
    pub fn load_bundle(&mut self, bundle: &Bundle) -> Result<(), Error> {
        self.add_or_reload(&bundle.behaviours)
    }

    pub(crate) fn add_or_reload(&mut self, newer: &[Behaviour]) -> Result<(), Error> {
        let older: Vec<Behaviour> = self.behaviours().map(|(_, behaviour)| behaviour.clone()).collect();
        for behaviour in newer {
            // An export of more or fewer folders gives the same file a longer or a shorter path.
            let path = behaviour.path();
            let moved = || match related(&older, path)[..] {
                [only] if related(newer, older[only].path()).len() == 1 => Some(only),
                _ => None,
            };
            match older.iter().position(|old| old.path() == path).or_else(moved) {
                Some(index) if older[index].sources().eq(behaviour.sources()) => {}
                Some(index) => self.reload(BehaviourId(index as u32), behaviour)?,
                None => drop(self.add_behaviour(behaviour)),
            }
        }
        Ok(())
    }

    /// The behaviour with this name, such as `hunter`. Where two files share one, give the folder
    /// too: `mass/hunter`.
    pub fn find_behaviour(&self, name: &str) -> Result<BehaviourId, Error> {
        let wanted = without_extension(name);
        let stems = || self.behaviours().map(|(id, behaviour)| (id, without_extension(behaviour.path())));
        if let Some((id, _)) = stems().find(|&(_, stem)| stem == wanted) {
            return Ok(id);
        }
        let hint = match stems().filter(|(_, stem)| ends_with(stem, wanted)).collect::<Vec<_>>()[..] {
            [(id, _)] => return Ok(id),
            [] if stems().next().is_none() => "the world has none yet, so load a bundle first".to_owned(),
            [] => {
                let all: Vec<Behaviour> = self.behaviours().map(|(_, behaviour)| behaviour.clone()).collect();
                let meant = closest(wanted.rsplit('/').next().unwrap_or(wanted), all.iter().map(Behaviour::name));
                let names = all.iter().map(|behaviour| shortest_name(behaviour.path(), &all));
                meant.map_or_else(|| did_you_mean(wanted, names), |meant| format!("did you mean {}?", quoted(meant)))
            }
            ref several => format!("say which of {}", quoted_list(several.iter().map(|&(_, stem)| stem))),
        };
        Err(Error::UnknownName { kind: "behaviour", name: name.to_owned(), hint })
    }
}

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    match std::fs::metadata(path)? {
        file if !file.is_file() => Err(io::Error::other("it is not an ordinary file")),
        file if file.len() > MAX_BYTES as u64 => Err(too_large()),
        _ => std::fs::read(path),
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20))
}

/// With its last `/`.
fn shared_folder<'a>(behaviours: &[&'a Behaviour]) -> &'a str {
    let first = behaviours.first().map_or("", |behaviour| behaviour.path());
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders.find(|folder| behaviours.iter().all(|behaviour| behaviour.path().starts_with(folder))).unwrap_or("")
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("ron")).map_or(path, |(stem, _)| stem)
}

/// In whole parts.
fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Those whose path ends with this one, or is the end of it.
fn related(behaviours: &[Behaviour], path: &str) -> Vec<usize> {
    let is_related = |other: &str| ends_with(other, path) || ends_with(path, other);
    (0..behaviours.len()).filter(|&index| is_related(behaviours[index].path())).collect()
}

fn shortest_name<'a>(path: &'a str, all: &[Behaviour]) -> &'a str {
    let stem = without_extension(path);
    let is_unique =
        |end: &&str| all.iter().filter(|other| ends_with(without_extension(other.path()), end)).count() == 1;
    stem.rmatch_indices('/').map(|(at, _)| &stem[at + 1..]).find(is_unique).unwrap_or(stem)
}
