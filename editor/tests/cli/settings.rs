//! Generates the reference to every setting from the schemas.

use std::fmt::Write;

use tropism::library;
use tropism_documents::FileKind;
use tropism_text::schema::{Choice, Form, Setting, Shape, Unit, range_in_words};

use crate::support::*;

const INTRODUCTION: &str = "# Settings

Every setting of a [behaviour](language.md), an [arena](arenas.md) and a [check](checks.md). A formula is a number, or
text in double quotes. Stock terms have [their own page](builtins.md).

<!-- Generated from the schemas: run the tests with `UPDATE_DOCS=1` to rewrite it. -->
";

/// A form or a choice that has a section.
#[derive(Clone, Copy)]
enum Subject {
    Form(&'static Form),
    Choice(&'static Choice),
}

#[derive(Default)]
struct Page {
    text: String,
    /// With their headings, in the order that they were first linked to.
    subjects: Vec<(String, Subject)>,
    kind: &'static str,
}

fn is_stock(choice: &Choice) -> bool {
    choice.forms().iter().all(|form| library::all().any(|it| it.name() == form.name && it.doc() == form.doc))
}

impl Page {
    fn link(&mut self, noun: &str, subject: Subject) -> String {
        let heading = format!("{}: {noun}", self.kind);
        let anchor = heading.to_lowercase().replace([':', '`'], "").replace(' ', "-");
        if self.subjects.iter().all(|(known, _)| *known != heading) {
            self.subjects.push((heading, subject));
        }
        format!("[{noun}](#{anchor})")
    }

    fn words(&mut self, shape: Shape, depth: usize) -> String {
        let unit = |unit| match unit {
            Unit::Any | Unit::Count => "a number",
            Unit::Condition => "a condition",
            Unit::Seconds => "seconds",
            Unit::Length => "a length",
            Unit::Speed => "a speed",
            Unit::Degrees => "degrees",
            Unit::Share => "a share",
        };
        match shape {
            Shape::Text => "text".to_owned(),
            Shape::File => "a path".to_owned(),
            Shape::Switch => "`true` or `false`".to_owned(),
            Shape::Point => "`(x, y)`".to_owned(),
            Shape::Number(of, low, high) => format!("{} {}", unit(of), range_in_words(low, high)).trim_end().to_owned(),
            Shape::Whole(low, high) if high > 100_000 => format!("a whole number from {low}"),
            Shape::Whole(low, high) => format!("a whole number from {low} to {high}"),
            Shape::Formula(Unit::Any | Unit::Count) => "a formula".to_owned(),
            Shape::Formula(Unit::Condition) => "a condition".to_owned(),
            Shape::Formula(of) => format!("a formula, as {}", unit(of)),
            Shape::Name(..) => "a name".to_owned(),
            Shape::Many(Shape::Point) => "a list of points".to_owned(),
            Shape::Many(Shape::Many(_)) => "a list of such lists".to_owned(),
            Shape::Many(Shape::Formula(Unit::Any)) => "a list of points".to_owned(),
            Shape::Many(Shape::Either(_)) => "a list of those".to_owned(),
            Shape::Many(inner) => format!("{}, or a list", self.words(*inner, depth)),
            Shape::Map(..) if depth > 0 => "named ones in `{ }`".to_owned(),
            Shape::Map(_, _, inner) => format!("named entries, each {}", self.words(*inner, depth + 1)),
            Shape::Form(form) => self.link(&form.title(), Subject::Form(form)),
            Shape::Choice(choice) if is_stock(choice) => self.link(choice.noun, Subject::Choice(choice)),
            Shape::Choice(choice) if choice.forms().iter().all(|form| form.doc.is_empty()) => {
                Vec::from_iter(choice.forms().iter().map(|form| format!("`{}`", form.name))).join(", ")
            }
            Shape::Choice(choice) => self.link(choice.noun, Subject::Choice(choice)),
            Shape::Either(options) => Vec::from_iter(options.iter().map(|it| self.words(*it, depth + 1))).join("; or "),
        }
    }

    fn table<'a>(&mut self, settings: impl Iterator<Item = (&'a Setting, String)>) {
        let mut head = "\n| Setting | Is | Without it | Meaning |\n|---|---|---|---|\n";
        for (setting, of) in settings {
            let (is, default) = (self.words(setting.shape, 0), setting.default.unwrap_or("It is needed"));
            writeln!(
                self.text,
                "{}| `{}`{of} | {is} | {default} | {} |",
                std::mem::take(&mut head),
                setting.name,
                setting.doc
            )
            .unwrap();
        }
    }

    fn form(&mut self, form: &Form) {
        writeln!(self.text, "\n{}", form.doc).unwrap();
        self.table(form.settings().map(|setting| (setting, String::new())));
    }

    /// A setting that several forms share comes once.
    fn choice(&mut self, choice: &Choice) {
        let forms = choice.forms();
        if is_stock(choice) {
            self.text += "\nOne of the [stock ones](builtins.md), with its own settings.\n";
            return self.table(forms[0].groups[1].iter().map(|setting| (setting, String::new())));
        }
        self.text += "\n| Written | Meaning |\n|---|---|\n";
        for form in forms {
            let values = Vec::from_iter(form.settings().map(|it| it.name)).join(", ");
            let values = if form.is_positional { format!("({values})") } else { String::new() };
            writeln!(self.text, "| `{}{values}` | {} |", form.name, form.doc).unwrap();
        }
        let mut rows: Vec<(&Setting, Vec<&str>)> = Vec::new();
        for (form, setting) in
            forms.iter().filter(|form| !form.is_positional).flat_map(|form| form.settings().map(move |it| (form, it)))
        {
            match rows
                .iter_mut()
                .find(|(it, _)| (it.name, it.default, it.doc) == (setting.name, setting.default, setting.doc))
            {
                Some((_, of)) => of.push(form.name),
                None => rows.push((setting, vec![form.name])),
            }
        }
        let of = |names: &[&str]| {
            if names.len() == forms.len() { String::new() } else { format!(" of {}", names.join(", ")) }
        };
        self.table(rows.iter().map(|(setting, names)| (*setting, of(names))));
    }
}

#[test]
fn the_reference_has_every_setting() {
    let mut page = Page { text: INTRODUCTION.to_owned(), ..Page::default() };
    for form in FileKind::ALL.map(FileKind::form) {
        let mut done = page.subjects.len();
        page.kind = form.name;
        writeln!(page.text, "\n## {}", form.name).unwrap();
        page.form(form);
        while let Some((heading, subject)) = page.subjects.get(done).cloned() {
            writeln!(page.text, "\n### {heading}").unwrap();
            match subject {
                Subject::Form(form) => page.form(form),
                Subject::Choice(choice) => page.choice(choice),
            }
            done += 1;
        }
    }
    let path = format!("{ROOT}/docs/settings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page.text).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page.text, "docs/settings.md is out of date: run this test with UPDATE_DOCS=1");
}
