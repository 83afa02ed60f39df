//! A behaviour's curves as shapes with handles, and the edits that moving those makes.

use tropism_text::formula::Token as Word;
use tropism_text::{Node, NodeKind};

use super::Edit;
use super::syntax::{self, Key, Lineage, children, find, number_text, point_text};

type Point = [f32; 2];
/// What a formula gives for the selected bot.
pub type Evaluate<'a> = dyn FnMut(&str) -> Option<f32> + 'a;

/// A curve that is written out in a behaviour.
pub struct Curve<'a> {
    lineage: &'a Lineage,
    node: &'a Node,
    pub keys: Vec<Key>,
}

/// One number of a curve.
#[derive(Clone)]
struct Setting {
    value: f32,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Written(Vec<Key>),
    Param(String),
    /// It cannot be dragged.
    Formula,
}

/// A curve with its numbers worked out.
pub struct Shape {
    /// Empty for a list of points, whose settings are each x and y in turn.
    stock: String,
    settings: Vec<Setting>,
}

pub fn all(lineage: &Lineage) -> Vec<Curve<'_>> {
    let (mut curves, mut waiting) = (Vec::new(), Vec::from_iter(lineage.get(&[]).map(|root| (Vec::new(), root))));
    while let Some((keys, node)) = waiting.pop() {
        let is_here =
            keys.last() == Some(&Key::setting("curve")) || matches!(&keys[..], [first, _] if first.text() == "curves");
        if !is_here {
            waiting.extend(children(node).into_iter().rev().map(|(key, child)| (key.after(&keys), child)));
        } else if !matches!(node.kind, NodeKind::Text(_)) {
            curves.push(Curve { lineage, node, keys });
        }
    }
    curves
}

impl Curve<'_> {
    /// The names on the way to it. The last is its term's.
    pub fn names(&self) -> Vec<&str> {
        self.keys.iter().filter(|key| matches!(key, Key::Name(_))).map(Key::text).collect()
    }

    pub fn place(&self) -> tropism::Place {
        self.node.span.place()
    }

    /// `None` if one of its numbers has no value now.
    pub fn shape(&self, evaluate: &mut Evaluate<'_>) -> Option<Shape> {
        let mut setting = |way: &[Key], default: Option<&str>| {
            let written = Source::Written([&self.keys, way].concat());
            Some(match find(self.node, way).map(|node| &node.kind) {
                None => Setting { value: default?.parse().ok()?, source: written },
                Some(NodeKind::Number(number)) => Setting { value: *number as f32, source: written },
                Some(NodeKind::Text(formula)) => {
                    let is_param = self.lineage.get(&Key::path(&["params", formula])).is_some();
                    let source = if is_param { Source::Param(formula.clone()) } else { Source::Formula };
                    Setting { value: evaluate(formula)?, source }
                }
                Some(_) => return None,
            })
        };
        let settings: Option<Vec<_>> = match &self.node.kind {
            NodeKind::List(points) => {
                (0..points.len() * 2).map(|at| setting(&[Key::Index(at / 2), Key::Index(at % 2)], None)).collect()
            }
            kind => {
                let is_it = |it: &&tropism::library::Builtin| {
                    it.family() == tropism::library::Family::Curve && it.name() == self.node.name()
                };
                let key =
                    |at, name| if matches!(kind, NodeKind::Tuple(..)) { Key::Index(at) } else { Key::setting(name) };
                let params = tropism::library::all().find(is_it)?.params().iter().enumerate();
                params.map(|(at, param)| setting(&[key(at, param.name)], param.default)).collect()
            }
        };
        Some(Shape { stock: self.node.name().to_owned(), settings: settings.filter(|it| !it.is_empty())? })
    }

    /// A formula for what goes into it for the bot now, and what that is in words. In a field that
    /// is where the bot stands, and in a sense, at its choice.
    pub fn input(&self) -> Option<(String, String)> {
        let (section, name) = (self.keys[0].text(), self.keys.get(1)?.text());
        if section == "curves" {
            return first_argument(self.lineage.get(&[])?, name).map(|argument| (argument.clone(), argument));
        }
        let term = self.lineage.get(&self.keys[..self.keys.len() - 1])?;
        let setting = |name| formula_of(find(term, &[Key::setting(name)])?);
        let at =
            setting("at").unwrap_or(if section == "fields" || section == "senses" { "it" } else { "self" }.to_owned());
        let (formula, words) = match term.name() {
            "Response" => (setting("value")?, setting("value")?),
            "FromEdge" => (format!("edge_distance({at})"), "distance inside the edge".to_owned()),
            "FromWalls" => (format!("min(wall in walls(nothing, {at}): wall.gap)"), "distance to a wall".to_owned()),
            "Along" => {
                let (from, to) = (setting("from")?, setting("to")?);
                let progress = format!("dot(({at}) - ({from}), ({to}) - ({from})) / distance({from}, {to}) ^ 2");
                (progress, format!("progress from {from} to {to}"))
            }
            _ => (
                format!("min(thing in {}: distance({at}, thing))", setting("target")?),
                format!("distance to {}", setting("target")?),
            ),
        };
        let it = if section == "senses" { name } else { "self.pos" };
        let mut splices = Vec::new();
        for (_, bytes) in
            tropism_text::formula::tolerant_tokens(&formula).into_iter().filter(|(word, _)| *word == Word::Name("it"))
        {
            splices.push(syntax::Splice::new(bytes, it));
        }
        Some((syntax::Splice::apply_all(&splices, &formula), words))
    }

    /// Moves a handle, as far as the curve's kind lets it. `file_for` chooses the file to write,
    /// given the one that sets the value now.
    pub fn moved(&self, shape: &Shape, handle: usize, to: Point, file_for: impl Fn(&str) -> String) -> Edit {
        let edit = |(setting, value): (usize, f32)| match shape.settings[setting].clone() {
            Setting { source: Source::Written(keys), .. } => {
                Some(Edit::Set { file: file_for(self.node.span.file().path()), keys, value: number_text(value) })
            }
            Setting { source: Source::Param(name), .. } => {
                let file = file_for(self.lineage.get(&Key::path(&["params", &name]))?.span.file().path());
                Some(Edit::SetParam { file, name, value })
            }
            _ => None,
        };
        let edits = shape.settings_for(handle, to).into_iter().filter_map(edit).collect();
        Edit::Several(format!("shape the curve of {}", self.names().last().unwrap_or(&"")), edits)
    }

    /// `None` unless it is a list of points.
    pub fn with_point(&self, shape: &Shape, point: Point, file: String) -> Option<Edit> {
        let NodeKind::List(points) = &self.node.kind else { return None };
        let at = shape.handles().partition_point(|handle| handle[0] <= point[0]);
        // It takes the place of the next point, which is written again after it.
        let next = points.get(at).map_or(String::new(), |next| format!(", {}", next.span.text()));
        Some(Edit::Set { file, keys: Key::Index(at).after(&self.keys), value: point_text(point) + &next })
    }

    pub fn without_point(&self, handle: usize, file: String) -> Option<Edit> {
        let has_enough = matches!(&self.node.kind, NodeKind::List(points) if points.len() > 2);
        has_enough.then(|| Edit::Remove { file, keys: Key::Index(handle).after(&self.keys) })
    }
}

/// A setting of a term, as a formula would spell it.
fn formula_of(node: &Node) -> Option<String> {
    match &node.kind {
        NodeKind::Text(formula) => Some(formula.clone()),
        _ if node.name() == "Near" => {
            let NodeKind::Text(tag) = &find(node, &[Key::setting("tag")])?.kind else { return None };
            Some(format!("near('{tag}')"))
        }
        _ => node.name().is_empty().then(|| node.span.text().to_owned()),
    }
}

/// What the first formula that calls `name` passes to it.
fn first_argument(node: &Node, name: &str) -> Option<String> {
    let NodeKind::Text(formula) = &node.kind else {
        return children(node).into_iter().find_map(|(_, child)| first_argument(child, name));
    };
    let words = tropism_text::formula::tolerant_tokens(formula);
    let call = words.windows(2).position(|pair| pair[0].0 == Word::Name(name) && pair[1].0 == Word::Symbol("("))?;
    let mut depth = 0;
    let close = words[call + 1..].iter().find(|(word, _)| {
        depth += i32::from(*word == Word::Symbol("(")) - i32::from(*word == Word::Symbol(")"));
        depth == 0
    })?;
    Some(formula[words[call + 1].1.end..close.1.start].to_owned())
}

impl Shape {
    fn numbers(&self) -> Vec<f32> {
        self.settings.iter().map(|setting| setting.value).collect()
    }

    /// Its value for an input. A test holds this to the runtime's.
    pub fn at(&self, x: f32) -> f32 {
        let progress = |from: f32, to: f32| {
            if from == to { f32::from(x >= to) } else { ((x - from) / (to - from)).clamp(0.0, 1.0) }
        };
        match (self.stock.as_str(), &self.numbers()[..]) {
            ("Linear", &[from, to]) => progress(from, to),
            ("Power", &[exponent, from, to]) => progress(from, to).powf(exponent),
            ("Logistic", &[middle, width]) => 1.0 / (1.0 + ((middle - x) * 6.0 / width).exp()),
            ("Bell", &[middle, width]) => 0.5f32.powf(((x - middle) / width).powi(2)),
            ("Step", &[at, below, above]) => {
                if x < at {
                    below
                } else {
                    above
                }
            }
            _ => {
                let points = self.handles();
                let rise = |pair: &[Point]| (pair[1][1] - pair[0][1]) * progress(pair[0][0], pair[1][0]);
                points[0][1] + points.windows(2).map(rise).sum::<f32>()
            }
        }
    }

    pub fn handles(&self) -> Vec<Point> {
        let on_curve = |inputs: &[f32]| inputs.iter().map(|&x| [x, self.at(x)]).collect();
        match (self.stock.as_str(), &self.numbers()[..]) {
            ("Linear", &[from, to]) => vec![[from, 0.0], [to, 1.0]],
            ("Power", &[_, from, to]) => on_curve(&[from, to, from.midpoint(to)]),
            ("Logistic", &[middle, width]) => on_curve(&[middle, middle + width / 2.0]),
            ("Bell", &[middle, width]) => on_curve(&[middle, middle + width]),
            ("Step", &[at, below, above]) => vec![[at, below], [at, above]],
            (_, numbers) => numbers.as_chunks().0.to_vec(),
        }
    }

    /// Whether it goes on changing beyond its handles.
    pub fn has_tails(&self) -> bool {
        matches!(self.stock.as_str(), "Logistic" | "Bell" | "Step")
    }

    /// Each setting that a handle governs, with its value once the handle is at `[x, y]`.
    fn settings_for(&self, handle: usize, [x, y]: Point) -> Vec<(usize, f32)> {
        let tidy = |number: f32| format!("{number:.2e}").parse().unwrap_or(number);
        match (self.stock.as_str(), handle, &self.numbers()[..]) {
            ("Linear", ..) | ("Logistic" | "Bell", 0, _) => vec![(handle, x)],
            ("Power", 2, _) => vec![(0, tidy(y.clamp(0.01, 0.99).log(0.5)))],
            ("Power", ..) => vec![(handle + 1, x)],
            ("Logistic" | "Bell", _, &[middle, _]) if x == middle => Vec::new(),
            ("Logistic", _, &[middle, _]) => vec![(1, tidy(2.0 * (x - middle)))],
            ("Bell", _, &[middle, _]) => vec![(1, tidy(x - middle))],
            ("Step", ..) => vec![(0, x), (handle + 1, y)],
            _ => {
                let input = |at: usize| self.handles().get(at).map(|point| point[0]);
                let x = x.max(input(handle.wrapping_sub(1)).unwrap_or(x)).min(input(handle + 1).unwrap_or(f32::MAX));
                vec![(2 * handle, x), (2 * handle + 1, y)]
            }
        }
    }
}
