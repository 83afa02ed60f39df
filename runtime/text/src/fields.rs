use crate::{Entry, Node, NodeKind, Report, closest, did_you_mean, quoted};

/// The settings of one struct, checked against those that it may have.
pub struct Fields<'a> {
    owner: &'a Node,
    what: String,
    found: Vec<(String, &'a Node)>,
    is_struct: bool,
    report: &'a Report,
}

impl Node {
    /// Reads `(name: value, …)` and reports each name outside `known`. `what` is the thing
    /// being read, as in "a state".
    ///
    /// A misspelt setting is read as the one that was meant, so that one slip is one problem.
    pub fn fields<'a>(&'a self, what: &str, known: &[&str], report: &'a Report) -> Fields<'a> {
        let entries: Option<&[Entry]> = match &self.kind {
            NodeKind::Struct(_, entries) => Some(entries),
            _ => {
                let example = known.first().map_or(String::new(), |first| format!("{first}: …"));
                self.mismatch(&format!("the settings of {what}, like {}({example})", self.name()), report)
            }
        };
        let mut found = Vec::new();
        for entry in entries.unwrap_or(&[]) {
            if known.contains(&entry.name.as_str()) {
                found.insert(0, (entry.name.clone(), &entry.value));
                continue;
            }
            if report.is_full() {
                continue;
            }
            let message = format!("{what} has nothing called {}", quoted(&entry.name));
            let hint =
                if known.is_empty() { "remove it".into() } else { did_you_mean(&entry.name, known.iter().copied()) };
            report.error(&entry.name_span, message, hint);
            if let Some(meant) = closest(&entry.name, known.iter().copied()) {
                found.push((meant.to_owned(), &entry.value));
            }
        }
        Fields { owner: self, what: what.to_owned(), found, is_struct: entries.is_some(), report }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&'a Node> {
        self.found.iter().find(|(found, _)| found == name).map(|&(_, node)| node)
    }

    /// Like [`Fields::get`], but reports a missing setting.
    pub fn require(&self, name: &str) -> Option<&'a Node> {
        let node = self.get(name);
        if node.is_none() && self.is_struct {
            let hint = format!("add `{name}: …` inside its brackets");
            self.report.error(&self.owner.name_span(), format!("{} needs `{name}`", self.what), hint);
        }
        node
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        self.get(name)?.number(self.report)
    }

    pub fn boolean(&self, name: &str) -> Option<bool> {
        self.get(name)?.boolean(self.report)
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
