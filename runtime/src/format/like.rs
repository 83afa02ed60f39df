//! `like`: a sense that starts from another and gives only the settings that differ.

use tropism_text::{Entry, MAX_FILE_BYTES, Node, NodeKind, Report, did_you_mean, quoted};

/// These say where candidates come from, and a mixture of two answers would mean nothing.
const ORIGINS: [&str; 2] = ["tag", "from"];

/// The `senses` section with every `like` written out in full.
pub(super) fn expand(section: &Node, report: &Report) -> Node {
    let NodeKind::Map(senses) = &section.kind else { return section.clone() };
    let mut expander = Expander { report, done: Vec::new(), sizes: Vec::new(), copied: 0 };
    for (index, sense) in senses.iter().enumerate() {
        let (mut value, mut size) = (sense.value.clone(), sense.value.span.bytes().len());
        if let Some(like) = take_like(&mut value) {
            match expander.model(&like, &value, &senses[index..]) {
                Some(model) => {
                    value = inherit(&expander.done[model].value, value, report);
                    size += expander.sizes[model];
                }
                None => value.kind = NodeKind::Invalid,
            }
        }
        expander.done.push(Entry { name: sense.name.clone(), name_span: sense.name_span.clone(), value });
        expander.sizes.push(size);
    }
    Node { span: section.span.clone(), kind: NodeKind::Map(expander.done) }
}

struct Expander<'a> {
    report: &'a Report,
    done: Vec<Entry>,
    /// The length of each of `done` as text, so that copies cannot multiply a file without limit.
    sizes: Vec<usize>,
    copied: usize,
}

impl Expander<'_> {
    /// Which of `done` a sense is like. `rest` is that sense and those below it.
    fn model(&mut self, like: &Node, sense: &Node, rest: &[Entry]) -> Option<usize> {
        let name = like.text(self.report)?;
        let refuse = |message: String, hint: String| {
            self.report.error(&like.span, message, hint);
            None
        };
        let Some(index) = self.done.iter().position(|entry| entry.name == name) else {
            if rest.iter().any(|entry| entry.name == name) {
                let message = "a sense can only be `like` one that is written above it";
                return refuse(message.to_owned(), format!("move {} up, or name another", quoted(name)));
            }
            let hint = did_you_mean(name, self.done.iter().map(|entry| entry.name.as_str()));
            let hint = if hint.is_empty() { "name a sense that is written above this one".to_owned() } else { hint };
            return refuse(format!("there is no sense called {}", quoted(name)), hint);
        };
        let kind = self.done[index].value.name();
        if kind.is_empty() {
            // Its own mistake is reported where it is written.
            return None;
        }
        if kind != sense.name() {
            let hint = format!("write `{kind}(like: …)`, or choose among what it finds with `from`");
            return refuse(format!("{} is another kind of sense", quoted(name)), hint);
        }
        self.copied += self.sizes[index];
        if self.copied > MAX_FILE_BYTES {
            let message = "the senses are too long once every `like` is written out";
            return refuse(message.to_owned(), "move their long formulas to `functions`".to_owned());
        }
        Some(index)
    }
}

fn take_like(sense: &mut Node) -> Option<Node> {
    let NodeKind::Struct(_, settings) = &mut sense.kind else { return None };
    let index = settings.iter().position(|setting| setting.name == "like")?;
    Some(settings.remove(index).value)
}

fn inherit(model: &Node, sense: Node, report: &Report) -> Node {
    let is_origin = |setting: &Entry| ORIGINS.contains(&setting.name.as_str());
    let mut model = model.clone();
    if let (NodeKind::Struct(_, inherited), NodeKind::Struct(_, own)) = (&mut model.kind, &sense.kind)
        && own.iter().any(is_origin)
    {
        inherited.retain(|setting| !is_origin(setting));
    }
    sense.merged_over(model, report)
}
