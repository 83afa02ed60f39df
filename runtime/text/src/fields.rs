use std::ops::RangeInclusive;

use crate::schema::{Choice, Form, Shape};
use crate::{Entry, Node, NodeKind, Report, closest, did_you_mean, quoted, quoted_list};

/// The settings of one struct, checked against its form.
pub struct Fields<'a> {
    form: &'static Form,
    found: Vec<(&'static str, &'a Node)>,
    report: &'a Report,
}

impl Node {
    /// Reads `(name: value, …)`, or `(value, …)` if the form says so, and reports each setting that is unknown or missing.
    ///
    /// A misspelt setting is read as the one that was meant, so that one slip is one problem.
    pub fn fields<'a>(&'a self, form: &'static Form, report: &'a Report) -> Fields<'a> {
        let (mut fields, known) = (Fields { form, found: Vec::new(), report }, form.settings().map(|it| it.name));
        if form.is_positional {
            match &self.kind {
                NodeKind::Tuple(_, items) if items.len() == known.clone().count() => {
                    fields.found.extend(known.zip(items))
                }
                NodeKind::Tuple(_, items) if items.len() > 1 => {
                    self.miscounted(items, known.clone().count()..=known.count(), form, report)
                }
                _ => {
                    let example = Vec::from_iter(
                        form.settings().map(|it| if it.example.is_empty() { it.name } else { it.example }),
                    );
                    let wanted = if example.len() == 1 { "one value" } else { "its values" };
                    let hint = format!("write it like {}({})", form.name, example.join(", "));
                    report.error(&self.span, format!("{} takes {wanted} in brackets", form.title()), hint);
                }
            }
            return fields;
        }
        let NodeKind::Struct(_, entries) = &self.kind else {
            let example = known.clone().next().map_or(String::new(), |first| format!("{first}: …"));
            self.mismatch::<()>(&format!("the settings of {}, like {}({example})", form.title(), self.name()), report);
            return fields;
        };
        for entry in entries {
            if let Some(setting) = form.setting(&entry.name) {
                fields.found.insert(0, (setting.name, &entry.value));
            } else if !report.is_full() {
                let hint =
                    if form.groups.is_empty() { "remove it".into() } else { did_you_mean(&entry.name, known.clone()) };
                report.error(
                    &entry.name_span,
                    format!("{} has nothing called {}", form.title(), quoted(&entry.name)),
                    hint,
                );
                fields.found.extend(closest(&entry.name, known.clone()).map(|meant| (meant, &entry.value)));
            }
        }
        for missing in form.settings().filter(|setting| setting.default.is_none() && fields.get(setting.name).is_none())
        {
            let hint = format!("add `{}: …` inside its brackets", missing.name);
            report.error(&self.name_span(), format!("{} needs `{}`", form.title(), missing.name), hint);
        }
        fields
    }

    /// Reports that these items, which are given without names, are not as many as `form` takes.
    pub fn miscounted(&self, items: &[Node], wanted: RangeInclusive<usize>, form: &Form, report: &Report) {
        let is_digits =
            |item: &Node| item.span.text().trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let is_split =
            |pair: &&[Node]| pair.iter().all(is_digits) && pair[0].span.bytes().end + 1 == pair[1].span.bytes().start;
        let hint = match items.windows(2).find(is_split).filter(|_| items.len() > *wanted.end()) {
            Some(pair) => format!(
                "if this is a decimal comma, write a point instead: {}.{}",
                pair[0].span.text(),
                pair[1].span.text()
            ),
            None if form.is_positional => format!("it takes {}", quoted_list(form.settings().map(|it| it.name))),
            None => format!("give them by name, from {}", quoted_list(form.settings().map(|it| it.name))),
        };
        let wanted = match wanted.into_inner() {
            (1, 1) => "1 value".to_owned(),
            (least, most) if least == most => format!("{most} values"),
            (least, most) => format!("{least} to {most} values"),
        };
        report.error(&self.span, format!("{} takes {wanted}, but has {}", form.title(), items.len()), hint);
    }

    /// Which of the forms this value's name is.
    pub fn variant(&self, choice: &Choice, report: &Report) -> Option<&'static Form> {
        let (name, known) = (self.name(), choice.forms().iter().map(|form| form.name));
        if name.is_empty() {
            return self.mismatch(&format!("{} ({})", choice.noun, quoted_list(known)), report);
        }
        let found = choice.form(name);
        if found.is_none() {
            report.error(
                &self.name_span(),
                format!("{} is not {}", quoted(name), choice.noun),
                report.suggest(name, known),
            );
        }
        found
    }
}

/// Numbers are held to the range that the form gives, and one that is absent or wrong is its default there.
impl<'a> Fields<'a> {
    /// For a value whose mistake is reported already.
    pub fn none(report: &'a Report) -> Self {
        Self { form: const { &Form::new("", "", &[]) }, found: Vec::new(), report }
    }

    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.found.iter().find(|(found, _)| *found == name).map(|&(_, node)| node)
    }

    pub fn shape(&self, name: &str) -> Option<Shape> {
        Some(self.form.setting(name)?.shape)
    }

    /// Its default, if that is a number. A condition that always holds is 1.
    pub fn default(&self, name: &str) -> Option<f32> {
        let default = self.form.setting(name)?.default?;
        if default == "always" { Some(1.0) } else { default.parse().ok() }
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        let Shape::Number(_, low, high) = self.form.setting(name)?.shape else { return None };
        self.get(name).and_then(|node| node.number_in(low..=high, self.report)).or_else(|| self.default(name))
    }

    /// For a number that has a default, or whose absence is reported already.
    pub fn measure(&self, name: &str) -> f32 {
        self.number(name).unwrap_or_default()
    }

    pub fn whole_number(&self, name: &str) -> Option<u64> {
        let Shape::Whole(low, high) = self.form.setting(name)?.shape else { return None };
        let written = self.get(name).and_then(|node| node.whole_number(low..=high, self.report));
        written.or_else(|| Some(self.default(name)? as u64))
    }

    /// The name of the form that it chooses, or else its default.
    pub fn word(&self, name: &str) -> Option<&'static str> {
        let Shape::Choice(choice) = self.form.setting(name)?.shape else { return None };
        let written = self.get(name).and_then(|node| node.variant(choice, self.report));
        written.map(|form| form.name).or(self.form.setting(name)?.default)
    }

    pub fn boolean(&self, name: &str) -> Option<bool> {
        self.get(name)?.boolean(self.report)
    }

    /// False unless it is written as true.
    pub fn is_on(&self, name: &str) -> bool {
        self.boolean(name).unwrap_or(false)
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.text(self.report)
    }

    pub fn point(&self, name: &str) -> Option<[f32; 2]> {
        self.get(name)?.point(self.report)
    }

    /// Empty if the setting is absent.
    pub fn list(&self, name: &str) -> &'a [Node] {
        self.get(name).map_or(&[], |node| node.list(self.report))
    }

    /// Empty if the setting is absent.
    pub fn map(&self, name: &str) -> &'a [Entry] {
        self.get(name).map_or(&[], |node| node.map(self.report))
    }
}
