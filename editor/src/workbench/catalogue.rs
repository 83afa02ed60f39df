//! What can be added to a behaviour, and the text that each addition becomes.

use tropism::library::{self, Family};
use tropism_text::quoted;

use super::Edit;
use super::syntax::{self, Key, Lineage, value_text};

/// One thing on offer.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub title: &'static str,
    /// What sort of thing it is.
    pub kind: &'static str,
    pub doc: &'static str,
    /// The section that it goes in.
    pub section: &'static str,
    /// The word before its brackets. `None` if it is its one setting, with no brackets.
    head: Option<&'static str>,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub name: &'static str,
    /// What it is if it is left out. `None` if it is needed.
    pub default: Option<&'static str>,
    /// What a form starts with.
    example: &'static str,
}

const fn needed(name: &'static str, example: &'static str) -> Setting {
    Setting { name, default: None, example }
}

const fn optional(name: &'static str, default: &'static str) -> Setting {
    Setting { name, default: Some(default), example: "" }
}

const FINDING: [Setting; 5] = [
    needed("tag", ""),
    optional("within", "any distance"),
    optional("cone", "all round"),
    optional("visible", "false"),
    optional("where", "all of them"),
];
const FALLING: &str = "[(0, 1), (200, 0)]";

/// Steering terms first, as they are added most.
pub fn items() -> Vec<Item> {
    let stock = |family, kind, section, extra: &[Setting]| {
        let item = |builtin: &'static library::Builtin| {
            let setting =
                |param: &library::Param| Setting { name: param.name, default: param.default, example: example(param) };
            let settings = builtin.params().iter().map(setting).chain(extra.iter().copied()).collect();
            Item { title: builtin.name(), kind, doc: builtin.doc(), section, head: Some(builtin.name()), settings }
        };
        library::all().filter(|it| it.family() == family && !it.doc().is_empty()).map(item).collect::<Vec<_>>()
    };
    let own = |title, kind, section, head, settings: &[Setting], doc| Item {
        title,
        kind,
        doc,
        section,
        head,
        settings: settings.to_vec(),
    };
    let best = [&FINDING[..], &[needed("score", "-it.distance")]].concat();
    let place = [
        needed("from", "Disc(radius: 200, count: 25)"),
        needed("score", "edge_distance(it)"),
        Setting { example: "0.5", ..optional("every", "each step") },
    ];
    let state = [
        needed("weight", "1"),
        optional("when", "always"),
        optional("lasts", "until outweighed"),
        optional("cooldown", "none"),
    ];
    let action = [
        optional("when", "always"),
        optional("during", "any state"),
        optional("chance", "certain"),
        Setting { example: "1", ..optional("cooldown", "none") },
    ];
    let param =
        [needed("value", "1"), Setting { example: "(0, 3)", ..optional("range", "none") }, optional("doc", "none")];
    let memory = [
        needed("set", "self.pos"),
        optional("when", "always"),
        optional("every", "each step"),
        optional("forget_after", "never"),
    ];
    let others = [
        own("Nearest", "sense", "senses", Some("Nearest"), &FINDING, "The closest thing with a tag."),
        own(
            "All",
            "sense",
            "senses",
            Some("All"),
            &FINDING,
            "Everything with a tag, such as the neighbours to keep apart from.",
        ),
        own(
            "Best",
            "sense",
            "senses",
            Some("Best"),
            &best,
            "The thing with a tag that scores highest. The score calls each one `it`.",
        ),
        own("Random", "sense", "senses", Some("Random"), &FINDING, "Any one thing with a tag."),
        own(
            "Best place",
            "sense",
            "senses",
            Some("Best"),
            &place,
            "The point nearby that scores highest, such as the safest in a field.",
        ),
        own(
            "State",
            "state",
            "states",
            Some(""),
            &state,
            "A mood with its own steering. The heaviest state whose `when` holds is taken.",
        ),
        own(
            "Action",
            "action",
            "actions",
            Some(""),
            &action,
            "Something that it tells the game to do, such as shoot or heal.",
        ),
        own("Param", "param", "params", Some(""), &param, "A number with a slider, which formulas use by its name."),
        own(
            "Value",
            "value",
            "values",
            None,
            &[needed("formula", "ramp(10)")],
            "A formula with a name, for use in others and in the plot.",
        ),
        own(
            "Memory",
            "memory",
            "memory",
            Some(""),
            &memory,
            "Something that it keeps from one step to the next, such as where it last saw a foe.",
        ),
        own(
            "Curve",
            "curve",
            "curves",
            None,
            &[needed("points", FALLING)],
            "A line through points, which formulas call like a function.",
        ),
    ];
    let steering =
        stock(Family::Steering, "steering", "steering", &[optional("weight", "1"), optional("when", "always")]);
    [
        steering,
        others.into(),
        stock(Family::Score, "field term", "fields", &[]),
        stock(Family::Motion, "motion", "motion", &[]),
    ]
    .concat()
}

fn example(param: &library::Param) -> &'static str {
    match param.name {
        _ if param.default.is_some() => "",
        "curve" => FALLING,
        "radius" => "100",
        "vector" => "(1, 0)",
        "value" => "age",
        "path" => "path((100, 100), (400, 300))",
        _ => "",
    }
}

/// Those that have every word of `search`, with matches in the title first.
pub fn search<'a>(items: &'a [Item], search: &str) -> Vec<&'a Item> {
    let search = search.trim().to_lowercase();
    let has_all = |item: &&Item| {
        let text = format!("{} {} {}", item.title, item.kind, item.doc).to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<&Item> = items.iter().filter(has_all).collect();
    found.sort_by_key(|item| {
        (
            !item.title.eq_ignore_ascii_case(&search),
            !item.title.to_lowercase().contains(&search),
            !item.kind.contains(&search),
        )
    });
    found
}

/// An item, filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub item: Item,
    pub name: String,
    /// The state of a steering term, or empty for every state. The field of a field term.
    pub parent: String,
    /// As typed, one for each setting.
    pub values: Vec<String>,
}

impl Form {
    /// With values that load, as far as the behaviour has things to refer to.
    pub fn new(item: &Item, lineage: &Lineage, tags: &[String]) -> Self {
        let value = |setting: &Setting| match (setting.default, setting.example) {
            (None, "") => choices(setting, lineage, tags).into_iter().next().unwrap_or_default(),
            (_, example) => example.to_owned(),
        };
        let field = lineage.names(&Key::path(&["fields"])).into_iter().next().unwrap_or("comfort".to_owned());
        let spelled = |(at, c): (usize, char)| {
            let gap = if at > 0 && c.is_uppercase() { "_" } else { "" };
            format!("{gap}{}", if c == ' ' { '_' } else { c.to_ascii_lowercase() })
        };
        // Formulas have their own `state`, `all` and `random`.
        let start = if matches!(item.section, "steering" | "fields") { "" } else { "new_" };
        Self {
            item: item.clone(),
            name: start.to_owned() + &item.title.char_indices().map(spelled).collect::<String>(),
            parent: if item.section == "fields" { field } else { String::new() },
            values: item.settings.iter().map(value).collect(),
        }
    }

    /// What will be written.
    pub fn text(&self) -> String {
        let given = self.item.settings.iter().zip(&self.values).filter(|(_, value)| !value.trim().is_empty());
        let written = |(setting, value): (&Setting, &String)| match (self.item.head, setting.name) {
            (None, _) => value_text(value),
            (_, name @ ("doc" | "tag" | "during")) if !value.starts_with('[') => {
                format!("{name}: {}", syntax::string_text(value.trim()))
            }
            (_, name) => format!("{name}: {}", value_text(value)),
        };
        let settings = given.map(written).collect::<Vec<_>>().join(", ");
        self.item.head.map_or(settings.clone(), |head| format!("{head}({settings})"))
    }

    pub fn edit(&self, lineage: &Lineage) -> Result<Edit, String> {
        let (section, name, parent) = (self.item.section, self.name.trim(), self.parent.trim());
        let keys = match section {
            "motion" => Key::path(&[section]),
            "fields" => Key::name(name).after(&Key::path(&[section, parent])),
            "steering" if !parent.is_empty() => Key::path(&["states", parent, section, name]),
            _ => Key::path(&[section, name]),
        };
        let mut settings = self.item.settings.iter().zip(&self.values);
        if let Some((setting, _)) =
            settings.find(|(setting, value)| setting.default.is_none() && value.trim().is_empty())
        {
            let advice = if setting.name == "target" { "; add a sense to find one" } else { "" };
            return Err(format!("it needs a value for {}{advice}", quoted(setting.name)));
        }
        if name.is_empty() {
            return Err("it needs a name".to_owned());
        }
        if section != "motion" && lineage.get(&keys).is_some() {
            return Err(format!("there is already one called {}", quoted(name)));
        }
        let description = format!("add {}", if section == "motion" { self.item.title } else { name });
        Ok(Edit::Several(description, vec![Edit::Set { file: lineage.path().to_owned(), keys, value: self.text() }]))
    }
}

/// The names that suit a setting.
pub fn choices(setting: &Setting, lineage: &Lineage, tags: &[String]) -> Vec<String> {
    match setting.name {
        "tag" => tags.to_vec(),
        "target" | "behind" | "protect" | "from" | "to" => lineage.names(&Key::path(&["senses"])),
        "field" => lineage.names(&Key::path(&["fields"])),
        "during" => lineage.names(&Key::path(&["states"])),
        "weight" | "within" | "speed" | "max_speed" => lineage.names(&Key::path(&["params"])),
        _ => Vec::new(),
    }
}
