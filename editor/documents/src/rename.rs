//! Renaming a thing in every file that knows it by that name.

use std::collections::{BTreeMap, BTreeSet};

use tropism::Files;
use tropism_text::schema::{Role, Shape, Space};
use tropism_text::{LIBRARY, Span, TokenKind, formula, quoted, resolve_path};

use crate::navigation::named_at;
use crate::syntax::{Key, Lineage, Splice, entries, find};
use crate::walk::walk;
use crate::{FileKind, Index, Mention, Reading, file_name};

/// The new text of each file that changes.
type Texts = BTreeMap<String, String>;

/// For an entry of a file.
pub fn entry(
    files: &dyn Files,
    project: &[String],
    lineage: &Lineage,
    keys: &[Key],
    to: &str,
) -> Result<Texts, String> {
    let index = index(files, project.iter().map(String::as_str).chain([lineage.path()]));
    let written = keys.last().map_or("", Key::text);
    let (outer, mut space) = (&keys[..keys.len().saturating_sub(1)], None);
    let ancestry: Vec<&Reading> = lineage.paths().filter_map(|path| index.get(path)).collect();
    for file in &ancestry {
        walk(&file.tree.root, file.kind, &mut |site| match site.shape {
            Shape::Map(found, ..) if site.keys == outer => space = Some(found),
            _ => {}
        });
    }
    let (Some(space), Some(_)) = (space, lineage.get(keys)) else {
        return Err(format!("{} has nothing called {}", file_name(lineage.path()), quoted(written)));
    };
    let name =
        if space == Space::Function { written.split('(').next().unwrap_or_default().trim_end() } else { written };
    let mut renaming = Renaming::new(&index, space, name, to)?;
    if is_shared(space) {
        return renaming.everywhere();
    }
    if ancestry[0].kind != FileKind::Behaviour {
        return renaming.outside_behaviours(ancestry[0], keys);
    }
    let is_label = matches!(space, Space::Label | Space::Payload) || space == Space::Term && keys.len() > 2;
    let knows = |file: &&&Reading| {
        if is_label {
            find(&file.tree.root, keys).is_some()
        } else {
            file.mentions.iter().any(|it| it.is_of(space, name))
        }
    };
    let first = ancestry.iter().rfind(knows).unwrap_or(&ancestry[0]);
    // Those that use it as a part have names of their own.
    let is_heir = |file: &Reading| index.lineage(file).iter().any(|it| it.path() == first.path());
    let mut dependants = index.dependants(first);
    dependants.retain(|file| file.kind != FileKind::Behaviour || is_heir(file));
    let (family, others): (Vec<&Reading>, Vec<_>) =
        dependants.into_iter().partition(|file| file.kind == FileKind::Behaviour);
    for file in &family {
        if is_label {
            renaming.label(file, outer)?;
        } else {
            // A state's own term may have the name of a shared one, and then replaces it.
            renaming.take(file, |_| true)?;
        }
    }
    // A parent that does not know the name may know the new one.
    ancestry.iter().filter(|_| !is_label).try_for_each(|file| renaming.check_free(file))?;
    let family: BTreeSet<&str> = family.iter().map(|file| file.path()).collect();
    for file in others.into_iter().filter(|_| !is_label) {
        renaming.outside(files, file, &family)?;
    }
    Ok(renaming.texts())
}

/// For a name that all of a project's files share.
pub fn shared(files: &dyn Files, project: &[String], space: Space, name: &str, to: &str) -> Result<Texts, String> {
    let index = index(files, project.iter().map(String::as_str));
    let texts = Renaming::new(&index, space, name, to)?.everywhere()?;
    if texts.is_empty() { Err(format!("no file has the {} {}", space.noun(), quoted(name))) } else { Ok(texts) }
}

/// Whether behaviours, arenas and the game all mean one thing by such a name.
pub(crate) fn is_shared(space: Space) -> bool {
    matches!(
        space,
        Space::Tag
            | Space::Attribute
            | Space::Event
            | Space::Action
            | Space::Global
            | Space::Claim
            | Space::List
            | Space::Order
            | Space::Preset
    )
}

fn index<'p>(files: &dyn Files, paths: impl Iterator<Item = &'p str>) -> Index {
    let kind = |path| (path, FileKind::suggested_by(path).unwrap_or(FileKind::Behaviour));
    Index::new(files, paths.map(kind), &Index::default())
}

struct Renaming<'a> {
    index: &'a Index,
    space: Space,
    name: &'a str,
    to: &'a str,
    /// By file, and then by where each starts.
    splices: BTreeMap<&'a str, BTreeMap<usize, Splice>>,
}

impl<'a> Renaming<'a> {
    fn new(index: &'a Index, space: Space, name: &'a str, to: &'a str) -> Result<Self, String> {
        let is_in_formulas = space.is_definition() || matches!(space, Space::Claim | Space::Attribute | Space::Detail);
        if to.is_empty() || to.contains(['"', '\'', '\\', '\n']) || (is_in_formulas && !formula::is_name(to)) {
            return Err(format!(
                "{} cannot be a name here; use letters, digits and `_`, and start with a letter",
                quoted(to)
            ));
        }
        Ok(Self { index, space, name, to, splices: BTreeMap::new() })
    }

    fn texts(&self) -> Texts {
        let renamed = |(path, splices): (&&str, &BTreeMap<usize, Splice>)| {
            let text = self.index.get(path)?.tree.file().text();
            Some((path.to_string(), Splice::apply_all(&Vec::from_iter(splices.values().cloned()), text)))
        };
        self.splices.iter().filter_map(renamed).collect()
    }

    fn replace(&mut self, file: &'a Reading, span: &Span, to: &str) {
        self.splices.entry(file.path()).or_default().insert(span.bytes().start, Splice::new(span.bytes(), to));
    }

    /// That no use of the name is hidden by a mistake.
    fn check_whole(&self, file: &Reading) -> Result<(), String> {
        if file.is_whole {
            return Ok(());
        }
        let text = file.tree.file().text();
        let is_a_word = |&at: &usize| {
            !text[..at].ends_with(formula::continues_name)
                && !text[at + self.name.len()..].starts_with(formula::continues_name)
        };
        let mut understood = Vec::from_iter(file.mentions.iter().map(|it| it.span.bytes()));
        understood
            .extend(file.tree.tokens.iter().filter(|it| it.kind == TokenKind::Comment).map(|it| it.bytes.clone()));
        walk(&file.tree.root, file.kind, &mut |site| {
            let settings = site.node.entries().iter().filter(|_| !matches!(site.shape, Shape::Map(..)));
            understood.extend(settings.map(|it| it.name_span.bytes()));
            understood.extend(matches!(site.shape, Shape::Text | Shape::File).then(|| site.node.span.bytes()));
        });
        let mut places = text.match_indices(self.name).map(|(at, _)| at).filter(is_a_word);
        match places.all(|at| understood.iter().any(|bytes| bytes.contains(&at))) {
            true => Ok(()),
            false => Err(format!(
                "{} may use {} but has an error; mend that first",
                file_name(file.path()),
                quoted(self.name)
            )),
        }
    }

    fn taken(&self, file: &Reading) -> String {
        format!("{} already means something in {}", quoted(self.to), file_name(file.path()))
    }

    /// That the new name would capture no use, and be captured by nothing.
    fn check_free(&self, file: &Reading) -> Result<(), String> {
        let rivals: &[Space] = match self.space {
            Space::Tag => &[Space::Tag, Space::Kind],
            Space::Attribute => &[Space::Attribute, Space::Detail],
            Space::Memory => &[Space::Memory, Space::Local, Space::Detail, Space::Action],
            Space::Action => &[Space::Action, Space::Memory],
            space if space.is_definition() => &[space, Space::Local, Space::Detail],
            space => &[space],
        };
        // `speed` in an arena's `params` is no name of the arena's.
        let is_rival = |it: &Mention| {
            rivals.iter().any(|&space| it.is_of(space, self.to))
                && (it.space != Space::Param || file.kind == FileKind::Behaviour)
        };
        if file.mentions.iter().any(is_rival) { Err(self.taken(file)) } else { Ok(()) }
    }

    /// Renames the mentions in one file that are `wanted`.
    fn take(&mut self, file: &'a Reading, wanted: impl Fn(&Mention) -> bool) -> Result<(), String> {
        self.check_whole(file)?;
        let is_a_value = |it: &Mention| {
            it.name == self.name && (it.is_input() || it.space.is_definition() && it.role == Role::Declares)
        };
        let leads = matches!(self.space, Space::State | Space::Part)
            && !self
                .index
                .reach(file)
                .iter()
                .filter(|it| !it.path().starts_with(LIBRARY))
                .flat_map(|it| &it.mentions)
                .any(is_a_value);
        let is_use =
            |it: &Mention| it.is_of(self.space, self.name) || leads && it.name == self.name && it.leads_a_name();
        let uses: Vec<&Mention> = file.mentions.iter().filter(|it| is_use(it) && wanted(it)).collect();
        if !uses.is_empty() || !self.space.is_definition() || !is_shared(self.space) && file.kind == FileKind::Behaviour
        {
            self.index.lineage(file).into_iter().try_for_each(|file| self.check_free(file))?;
        }
        let is_detail = || self.index.lineage(file).iter().any(|it| it.has(Space::Detail, Role::Declares, self.name));
        if !uses.is_empty() && (self.space.is_definition() || self.space == Space::Attribute) && is_detail() {
            let (name, file) = (quoted(self.name), file_name(file.path()));
            return Err(format!("a sense in {file} has its own {name} under `with` or `from`; rename that first"));
        }
        uses.into_iter().for_each(|it| self.replace(file, &it.span, self.to));
        Ok(())
    }

    fn label(&mut self, file: &'a Reading, outer: &[Key]) -> Result<(), String> {
        self.check_whole(file)?;
        for entry in find(&file.tree.root, outer).map_or(&[][..], entries) {
            if entry.name == self.to {
                return Err(self.taken(file));
            } else if entry.name == self.name {
                self.replace(file, &entry.name_span, &crate::syntax::string_text(self.to));
            }
        }
        Ok(())
    }

    /// For what an arena or a check declares.
    fn outside_behaviours(mut self, file: &'a Reading, keys: &[Key]) -> Result<Texts, String> {
        let index = self.index;
        let declared = index.lineage(file).into_iter().find_map(|file| named_at(file, keys));
        for mention in declared.into_iter().flat_map(|it| index.references(it)) {
            let Some(file) = index.file_of(mention) else { continue };
            self.check_whole(file)?;
            self.check_free(file)?;
            self.replace(file, &mention.span, self.to);
        }
        Ok(self.texts())
    }

    /// In an arena or a check that runs one of the `family`.
    fn outside(&mut self, files: &dyn Files, file: &'a Reading, family: &BTreeSet<&str>) -> Result<(), String> {
        let strangers: Vec<&Reading> = self
            .index
            .reach(file)
            .into_iter()
            .filter(|it| it.kind == FileKind::Behaviour && !family.contains(it.path()))
            .collect();
        // If another behaviour there has the name too, only the designer knows which is meant.
        let is_ambiguous = strangers.iter().any(|it| it.has(self.space, Role::Declares, self.name));
        if self.space == Space::State && !is_ambiguous {
            let name = self.name;
            for stranger in strangers {
                let observations = stranger
                    .mentions
                    .iter()
                    .filter(|it| it.role == Role::Observes && it.name == name && !stranger.path().starts_with(LIBRARY));
                observations.for_each(|it| self.replace(stranger, &it.span, self.to));
            }
        }
        if file.kind == FileKind::Check {
            return if is_ambiguous { Ok(()) } else { self.take(file, |_| true) };
        }
        let Some(arena) = Lineage::load(files, file.path()).filter(|_| self.space == Space::Param) else {
            return Ok(());
        };
        let runs_family = |kind: &str| {
            let keys = arena.through_likes(kind, &Key::path(&["behaviour"]))?;
            Some(family.contains(resolve_path(arena.get(&keys)?.span.file().path(), arena.text(&keys)?).as_str()))
        };
        self.index.lineage(file).into_iter().try_for_each(|file| {
            self.take(file, |it| {
                it.section == "kinds" && it.space == Space::Param && runs_family(&it.entry) == Some(true)
            })
        })
    }

    fn everywhere(&mut self) -> Result<Texts, String> {
        let (index, space, name) = (self.index, self.space, self.name);
        for file in index.all() {
            self.check_unreserved(file)?;
            if file.path().starts_with(LIBRARY) {
                continue;
            }
            let reaches =
                |test: &dyn Fn(&Mention) -> bool| index.reach(file).iter().flat_map(|it| &it.mentions).any(test);
            // The same word may be a param in one behaviour and a global in another, or be built in unless it is read.
            let is_meant = |space: Space| match space {
                Space::Global => {
                    file.kind == FileKind::Arena || reaches(&|it| it.is_input() && it.space == space && it.name == name)
                }
                Space::Attribute
                    if tropism::library::details().chain(tropism_sandbox::PROPERTIES).any(|it| it == name) =>
                {
                    reaches(&|it| {
                        it.space == space
                            && it.name == name
                            && if file.kind == FileKind::Arena { it.role == Role::Declares } else { it.is_input() }
                    })
                }
                _ => true,
            };
            let is_memory = || reaches(&|it| it.space == Space::Memory && it.name == name);
            self.take(file, |it| match it.space {
                Space::Timed => !is_memory(),
                other => (other == space || other == Space::Definition) && is_meant(space),
            })?;
            match space {
                Space::Tag => self.groups(file)?,
                Space::Attribute => {
                    let ceilings = file
                        .mentions
                        .iter()
                        .filter(|it| it.space == space && it.name.strip_prefix("max_") == Some(name));
                    ceilings.for_each(|it| self.replace(file, &it.span, &format!("max_{}", self.to)));
                }
                _ => {}
            }
        }
        Ok(self.texts())
    }

    /// The sandbox's rules and the library know some names, and would not follow.
    fn check_unreserved(&self, file: &Reading) -> Result<(), String> {
        let is_of_the_game = !matches!(self.space, Space::Action | Space::Claim);
        if is_of_the_game
            && file.path().starts_with(LIBRARY)
            && file.mentions.iter().any(|it| it.is_of(self.space, self.name))
        {
            return Err(format!("the part {} knows {} by that name", file.path(), quoted(self.name)));
        }
        let is_reserved = |name: &str| match self.space {
            Space::Attribute => {
                tropism_sandbox::RULE_ATTRIBUTES.contains(&name)
                    || name == "max_hp"
                    || matches!(name, "route" | "owner")
            }
            Space::Action => file.tree.root.get("ball").is_some() && tropism_sandbox::BALL_ACTIONS.contains(&name),
            _ => false,
        };
        let is_here =
            || self.index.reach(file).iter().flat_map(|it| &it.mentions).any(|it| it.is_of(self.space, self.name));
        match [self.name, self.to]
            .into_iter()
            .find(|name| file.kind == FileKind::Arena && is_reserved(name) && is_here())
        {
            Some(name) => {
                Err(format!("the rules of {} give {} a meaning of its own", file_name(file.path()), quoted(name)))
            }
            None if self.space == Space::Attribute && tropism::library::details().any(|it| it == self.to) => {
                Err(format!("{} is built in", quoted(self.to)))
            }
            None => Ok(()),
        }
    }

    /// Where a name stands for a kind and for a tag alike.
    fn groups(&mut self, file: &'a Reading) -> Result<(), String> {
        let groups: Vec<&Mention> = file.mentions.iter().filter(|it| it.is_of(Space::Group, self.name)).collect();
        let world = if groups.is_empty() { Vec::new() } else { self.index.reach(file) };
        let name = self.name;
        let declared = |space| {
            world
                .iter()
                .flat_map(|it| &it.mentions)
                .filter(move |it| it.role == Role::Declares && it.space == space && it.name == name)
        };
        let (is_kind, holders) =
            (declared(Space::Kind).next().is_some(), Vec::from_iter(declared(Space::Tag).map(|it| it.entry.as_str())));
        if is_kind && !holders.is_empty() && !holders.contains(&self.name) {
            let (name, file) = (quoted(self.name), file_name(file.path()));
            return Err(format!("in {file}, {name} is both a kind and the tag of other kinds; rename it in the text"));
        }
        groups.into_iter().filter(|_| !holders.is_empty()).for_each(|it| self.replace(file, &it.span, self.to));
        Ok(())
    }
}
