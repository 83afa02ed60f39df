//! New behaviours, personalities and arenas.

use tropism_text::quoted;

use super::Edit;
use crate::documents::syntax::{self, Key, number_text, string_text};
use crate::documents::{Documents, FileKind, file_name, file_stem};

/// The `body_radius` of a file that gives none.
const STOCK_RADIUS: f32 = 10.0;

fn wanderer(body_radius: f32) -> String {
    let [radius, speed, limit] =
        [1.0, 10.0, 30.0].map(|times| number_text((body_radius * times * 1000.0).round() / 1000.0));
    let size = if body_radius == STOCK_RADIUS { String::new() } else { format!("\n    body_radius: {radius},") };
    format!(
        r#"Behaviour(
    format: 1,{size}
    params: {{
        "speed": (value: {speed}, range: (0, {limit}), doc: "How fast it moves"),
    }},
    steering: {{
        "wander": Meander(weight: 0.3),
        "edge": KeepInside(weight: 2),
    }},
    motion: Heading(speed: "speed", turn: PerFrame(0.15)),
)
"#
    )
}

const ARENA: &str = "Arena(\n    format: 1,\n    bounds: Box(size: (1200, 800)),\n)\n";

impl Documents {
    /// A personality if it has a `parent`. The open arena, if it is a file, gets a bot that runs it.
    ///
    /// It goes beside its parent, or else beside the `selected` behaviour.
    pub fn new_behaviour(&self, name: &str, parent: Option<&str>, selected: Option<&str>) -> Result<Edit, String> {
        let file = self.path_for(name, parent.or(selected), FileKind::Behaviour, "behaviours")?;
        let arena = self.arena_path().and_then(|path| self.library.arena(path));
        let text = parent.map_or(wanderer(arena.map_or(STOCK_RADIUS, |arena| arena.body_radius())), |parent| {
            let text = format!("Behaviour(\n    format: 1,\n    extends: {},\n)\n", string_text(file_name(parent)));
            syntax::with_line_ends_of(self.text(parent).unwrap_or_default(), &text)
        });
        let mut edits = vec![Edit::NewFile { file: file.clone(), text }];
        if let Some(level) = self.level() {
            let mut kinds = self.library.arena(level.path()).into_iter().flat_map(|arena| arena.bot_kinds());
            let like = kinds.find(|kind| Some(kind.behaviour.path()) == parent).map(|kind| kind.name);
            let (kind, new_kind) = level.new_bot_kind(&file, like);
            let spawn = Key::path(&["spawns", &level.free_name("spawns", &kind)]);
            let value = format!("(kind: {}, respawn: 3)", string_text(&kind));
            edits.extend([new_kind, Edit::Set { file: level.path().to_owned(), keys: spawn, value }]);
        }
        Ok(Edit::Several(format!("create {}", file_stem(&file)), edits))
    }

    pub fn new_arena(&self, name: &str) -> Result<Edit, String> {
        Ok(Edit::NewFile { file: self.path_for(name, None, FileKind::Arena, "arenas")?, text: ARENA.to_owned() })
    }

    /// Beside `neighbour`, or else beside the others of its kind, or else in `folder`.
    fn path_for(&self, name: &str, neighbour: Option<&str>, kind: FileKind, folder: &str) -> Result<String, String> {
        let name = name.strip_suffix(".ron").unwrap_or(name);
        let is_allowed = |c: char| !c.is_control() && !"/\\:*?\"<>|".contains(c);
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed) {
            return Err(format!("{} cannot be a file's name; use letters, digits and `_`", quoted(name)));
        }
        let neighbour = neighbour.or_else(|| self.library().files(kind).next().map(|(path, _)| path));
        Ok(neighbour.map_or(format!("{folder}/{name}.ron"), |it| {
            format!("{}{name}.ron", &it[..it.len() - file_name(it).len()])
        }))
    }
}
