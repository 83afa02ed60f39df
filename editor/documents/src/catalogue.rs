//! What can be added to a behaviour, and the text that each addition becomes.

use tropism::schema::BEHAVIOUR;
use tropism_text::schema::{self, Setting, Shape, Space};
use tropism_text::{LIBRARY, quoted};

use crate::Edit;
use crate::syntax::{self, Key, Lineage, value_text};
use crate::walk::forms;

/// One thing on offer.
#[derive(Clone, Debug)]
pub struct Item {
    pub title: String,
    /// What sort of thing it is.
    pub kind: String,
    pub doc: &'static str,
    /// The section that it goes in.
    pub section: &'static str,
    /// Whether the section has named entries, rather than being this one thing.
    pub is_named: bool,
    /// The word before its brackets. `None` if it is its one setting, with no brackets.
    head: Option<&'static str>,
    pub settings: Vec<Setting>,
}

impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        (&self.title, self.section) == (&other.title, other.section)
    }
}

/// All that the schema allows in each section. Steering terms come first, as they are added most.
pub fn items() -> Vec<Item> {
    let mut items: Vec<Item> = BEHAVIOUR.settings().flat_map(items_of).collect();
    items.sort_by_key(|item| {
        ["steering", "senses", "states", "actions"].iter().position(|it| *it == item.section).unwrap_or(4)
    });
    if let Some(best) = items.iter().position(|item| item.title == "Best") {
        let examples = [("from", "Disc(radius: 200, count: 25)"), ("score", "edge_distance(it)"), ("every", "0.5")];
        let preset =
            |setting: &Setting| setting.such_as(examples.iter().find(|it| it.0 == setting.name).map_or("", |it| it.1));
        let (title, doc) =
            ("Best place".to_owned(), "The point nearby that scores highest, such as the safest in a field.");
        let place =
            Item { title, doc, settings: items[best].settings.iter().map(preset).collect(), ..items[best].clone() };
        items.insert(best + 1, place);
    }
    items
}

fn items_of(section: &'static Setting) -> Vec<Item> {
    let (space, shape) = match section.shape {
        Shape::Map(space, _, entry) => (Some(space), *entry),
        other => (None, other),
    };
    let kind = match space {
        Some(Space::Term) | None => section.name.to_owned(),
        Some(Space::Field) => "field term".to_owned(),
        Some(space) => space.noun(),
    };
    let title = kind[..1].to_uppercase() + &kind[1..];
    let bare = Item {
        title,
        kind,
        doc: section.doc,
        section: section.name,
        is_named: space.is_some(),
        head: None,
        settings: Vec::new(),
    };
    let whole =
        |name, example| vec![Item { settings: vec![schema::needed(name, shape, "").such_as(example)], ..bare.clone() }];
    let of_form = |form: &schema::Form| {
        let title = if form.name.is_empty() { &bare.title } else { form.name }.to_owned();
        Item {
            title,
            doc: form.doc,
            head: Some(form.name),
            settings: form.settings().copied().collect(),
            ..bare.clone()
        }
    };
    let of_forms = || forms(shape).into_iter().filter(|form| !form.is_positional).map(of_form).collect();
    match space {
        Some(Space::Attribute | Space::Global) => whole("default", "0"),
        Some(Space::Value | Space::Function) => whole("formula", "ramp(10)"),
        Some(Space::Curve) => [whole("points", "[(0, 1), (200, 0)]"), of_forms()].concat(),
        Some(Space::Order) => whole("values", "{ \"place\": Vector }"),
        Some(Space::Preset) => whole("params", "{}"),
        Some(Space::Need) => whole("type", "Entity"),
        Some(Space::Part) => {
            let stock = |(path, text): (&'static str, &'static str)| {
                let (title, doc) =
                    (path.trim_start_matches(LIBRARY).to_owned(), text.split('"').nth(1).unwrap_or_default());
                let file = schema::needed("file", Shape::Text, "Its path, or one of the library.").such_as(path);
                let given =
                    forms(shape)[0].settings().filter(|it| it.name == "with" && !needs_of(path).is_empty()).copied();
                Item { title, doc, head: Some(""), settings: [file].into_iter().chain(given).collect(), ..bare.clone() }
            };
            tropism::library::parts().map(stock).collect()
        }
        _ => of_forms(),
    }
}

/// The name and type of each need of one of the library's parts.
fn needs_of(path: &str) -> Vec<(String, String)> {
    let root = tropism::library::part(path).and_then(syntax::parse);
    let needs = root.iter().filter_map(|root| root.get("needs")).flat_map(|it| it.entries());
    needs.map(|it| (it.name.clone(), it.value.name().to_owned())).collect()
}

/// A `with` that meets those needs from what the behaviour has.
fn offered_to(path: &str, lineage: &Lineage) -> String {
    let given = |(need, kind): &(String, String)| {
        let names = lineage.names(&Key::path(&[if kind == "Action" { "actions" } else { "senses" }]));
        Some(format!("{need:?}: {:?}", names.iter().find(|it| *it == need).or(names.first())?))
    };
    format!("{{ {} }}", Vec::from_iter(needs_of(path).iter().filter_map(given)).join(", "))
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
        let has_source = item.settings.iter().any(|setting| setting.name == "from" && !setting.example.is_empty());
        let value = |setting: &Setting| match setting.example {
            "" if item.section == "uses" => offered_to(item.settings[0].example, lineage),
            "" if setting.default.is_none() || setting.name == "tag" && !has_source => choices(setting, lineage, tags)
                .into_iter()
                .next()
                .unwrap_or(if item.section == "curves" { "1" } else { "" }.to_owned()),
            example => example.to_owned(),
        };
        let inputs = if item.section == "functions" { "(x)" } else { "" };
        let field = lineage.names(&Key::path(&["fields"])).into_iter().next().unwrap_or("comfort".to_owned());
        let spelled = |(at, c): (usize, char)| {
            let gap = if at > 0 && c.is_uppercase() { "_" } else { "" };
            format!("{gap}{}", if c == ' ' { '_' } else { c.to_ascii_lowercase() })
        };
        // Formulas have their own `state`, `all` and `random`.
        let start = if matches!(item.section, "steering" | "fields") { "" } else { "new_" };
        Self {
            item: item.clone(),
            name: start.to_owned() + &item.title.char_indices().map(spelled).collect::<String>() + inputs,
            parent: if item.section == "fields" { field } else { String::new() },
            values: item.settings.iter().map(value).collect(),
        }
    }

    /// What will be written.
    pub fn text(&self) -> String {
        let given = self.item.settings.iter().zip(&self.values).filter(|(_, value)| !value.trim().is_empty());
        let written = |(setting, value): (&Setting, &String)| match (self.item.head, setting.name) {
            (None, _) => value_text(value),
            (_, name) if is_text(setting.shape) && !value.starts_with(['[', '"']) => {
                format!("{name}: {}", syntax::string_text(value.trim()))
            }
            (_, name) => format!("{name}: {}", value_text(value)),
        };
        let settings = given.map(written).collect::<Vec<_>>().join(", ");
        match self.item.head {
            None => settings,
            Some(word) if self.item.settings.is_empty() => word.to_owned(),
            Some(head) => format!("{head}({settings})"),
        }
    }

    pub fn edit(&self, lineage: &Lineage) -> Result<Edit, String> {
        let (section, name, parent) = (self.item.section, self.name.trim(), self.parent.trim());
        let keys = match section {
            _ if !self.item.is_named => Key::path(&[section]),
            "fields" => Key::name(name).after(&Key::path(&[section, parent])),
            "steering" if !parent.is_empty() => [lineage.state(parent), Key::path(&[section, name])].concat(),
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
        if self.item.is_named && lineage.get(&keys).is_some() {
            return Err(format!("there is already one called {}", quoted(name)));
        }
        let description = format!("add {}", if self.item.is_named { name } else { &self.item.title });
        Ok(Edit::Several(description, vec![Edit::Set { file: lineage.path().to_owned(), keys, value: self.text() }]))
    }
}

fn is_text(shape: Shape) -> bool {
    matches!(shape, Shape::Text | Shape::Name(..) | Shape::Many(Shape::Name(..)))
}

/// The names and words that suit a setting.
pub fn choices(setting: &Setting, lineage: &Lineage, tags: &[String]) -> Vec<String> {
    let under = |space| {
        let section = BEHAVIOUR.settings().find(|it| matches!(it.shape, Shape::Map(found, ..) if found == space));
        section.map_or(Vec::new(), |section| lineage.names(&Key::path(&[section.name])))
    };
    match (setting.name, setting.shape) {
        ("tag", _) => tags.to_vec(),
        (_, Shape::Name(space, _) | Shape::Many(&Shape::Name(space, _))) => under(space),
        (_, Shape::Switch) => vec!["true".to_owned(), "false".to_owned()],
        (_, Shape::Choice(choice)) => choice.forms().iter().map(|form| form.name.to_owned()).collect(),
        ("target" | "behind" | "protect" | "from" | "to" | "on", _) => under(Space::Sense),
        ("field", _) => under(Space::Field),
        ("weight" | "within" | "speed" | "max_speed", _) => under(Space::Param),
        _ => Vec::new(),
    }
}
