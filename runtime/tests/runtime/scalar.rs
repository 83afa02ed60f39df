//! Holds the tapes to a plain evaluator that shares no code with them. Random formulas are built as
//! text together with a closure that works them out one number at a time, and every bit must agree.

use std::rc::Rc;

use fastrand::Rng;
use glam::Vec2;
use tropism::{Spawn, Value};

use crate::support::{DT, Game, scattered};

struct Thing {
    id: u64,
    tag: &'static str,
    position: Vec2,
    hp: Option<f32>,
    boldness: f32,
}

#[derive(Clone)]
struct Scope<'a> {
    things: &'a [Thing],
    /// The bot, then the variable of each enclosing aggregate.
    entities: Vec<&'a Thing>,
    numbers: Vec<Option<f32>>,
}

type Evaluate<T> = Rc<dyn Fn(&Scope) -> Option<T>>;

type Fold = Box<dyn Fn(&[f32]) -> Option<f32>>;

struct Formula<T> {
    text: String,
    evaluate: Evaluate<T>,
}

fn formula<T: 'static>(text: impl Into<String>, evaluate: impl Fn(&Scope) -> Option<T> + 'static) -> Formula<T> {
    let is_finite = |value: &T| {
        let value: &dyn std::any::Any = value;
        value.downcast_ref::<f32>().is_none_or(|it| it.is_finite())
            && value.downcast_ref::<Vec2>().is_none_or(|it| it.is_finite())
    };
    Formula { text: text.into(), evaluate: Rc::new(move |scope| evaluate(scope).filter(is_finite)) }
}

fn map<A: 'static, T: 'static>(pattern: &str, a: Formula<A>, apply: impl Fn(A) -> T + 'static) -> Formula<T> {
    formula(pattern.replace("$1", &a.text), move |scope| (a.evaluate)(scope).map(&apply))
}

fn zip<A: 'static, B: 'static, T: 'static>(
    pattern: &str,
    (a, b): (Formula<A>, Formula<B>),
    apply: impl Fn(Option<A>, Option<B>) -> Option<T> + 'static,
) -> Formula<T> {
    let text = pattern.replace("$1", &a.text).replace("$2", &b.text);
    formula(text, move |scope| apply((a.evaluate)(scope), (b.evaluate)(scope)))
}

fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Those within range of a point, by cell and then by id, as the language reference says.
fn near<'a>(scope: &Scope<'a>, tag: &str, center: Vec2, range: f32) -> Vec<&'a Thing> {
    let is_near = |thing: &&Thing| thing.position.distance_squared(center) < range * range;
    let others = scope.things.iter().filter(|thing| thing.tag == tag && thing.id != scope.entities[0].id);
    let mut found: Vec<&Thing> = others.filter(is_near).collect();
    let side = libm::exp2f(libm::log2f(range).floor());
    let cell = |along: f32| if range.is_finite() { (along / side).floor() as i32 } else { 0 };
    found.sort_by_key(|thing| (cell(thing.position.y), cell(thing.position.x), thing.id));
    found
}

struct Builder {
    random: Rng,
    entities: usize,
    numbers: usize,
}

impl Builder {
    fn entity(&mut self) -> (String, usize) {
        let index = self.random.usize(..=self.entities);
        (if index == 0 { "self".to_owned() } else { format!("e{index}") }, index)
    }

    fn leaf(&mut self) -> Formula<f32> {
        let (entity, index) = self.entity();
        match self.random.u8(..6) {
            0 => formula(format!("{entity}.hp"), move |scope| scope.entities[index].hp.or(Some(7.0))),
            1 => formula(format!("{entity}.pos.x"), move |scope| Some(scope.entities[index].position.x)),
            2 => formula("boldness", |scope| Some(scope.entities[0].boldness)),
            3 if self.numbers > 0 => {
                let index = self.random.usize(..self.numbers);
                formula(format!("n{index}"), move |scope| scope.numbers[index])
            }
            4 => formula(format!("{entity}.distance"), move |scope| {
                Some(scope.entities[index].position.distance(scope.entities[0].position))
            }),
            _ => {
                let number = f32::from(self.random.i8(-8..=8)) / 4.0;
                formula(format!("({number})"), move |_| Some(number))
            }
        }
    }

    fn numbers(&mut self, depth: u8) -> (Formula<f32>, Formula<f32>) {
        (self.number(depth), self.number(depth))
    }

    fn number(&mut self, depth: u8) -> Formula<f32> {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf() };
        type Operation = (&'static str, fn(f32, f32) -> f32);
        const BINARY: [Operation; 6] = [
            ("($1 + $2)", |a, b| a + b),
            ("($1 - $2)", |a, b| a - b),
            ("($1 * $2)", |a, b| a * b),
            ("($1 / $2)", |a, b| a / b),
            ("min($1, $2)", lesser),
            ("max($1, $2)", greater),
        ];
        match self.random.u8(..16) {
            0..=4 => {
                let (pattern, apply) = BINARY[self.random.usize(..BINARY.len())];
                zip(pattern, self.numbers(depth), move |a, b| Some(apply(a?, b?)))
            }
            5 => map("sqrt(abs($1))", self.number(depth), |a| a.abs().sqrt()),
            6 => map("floor(4 * sin($1))", self.number(depth), |a| (4.0 * libm::sinf(a)).floor()),
            7 => zip("($1 ?? $2)", self.numbers(depth), Option::or),
            8 => map("length($1)", self.vector(depth), Vec2::length),
            9 => zip("dot($1, $2)", (self.vector(depth), self.vector(depth)), |a, b| Some(a?.dot(b?))),
            10 => {
                let (condition, (yes, no)) = (self.condition(depth), self.numbers(depth));
                let text = format!("(if {} then {} else {})", condition.text, yes.text, no.text);
                formula(text, move |scope| (if (condition.evaluate)(scope)? { &yes } else { &no }.evaluate)(scope))
            }
            11 => {
                let value = self.number(depth);
                self.numbers += 1;
                let body = self.number(depth);
                self.numbers -= 1;
                formula(format!("(let n{} = {}; {})", self.numbers, value.text, body.text), move |scope| {
                    let numbers = [&scope.numbers[..], &[(value.evaluate)(scope)]].concat();
                    (body.evaluate)(&Scope { numbers, ..scope.clone() })
                })
            }
            _ if self.entities == 3 => self.leaf(),
            _ => {
                let items = self.items(depth, Self::number);
                let sum = |items: &[f32]| items.iter().fold(0.0, |sum, item| sum + item);
                let (name, fold): (_, Fold) = match self.random.u8(..4) {
                    0 => ("sum", Box::new(move |items| Some(sum(items)))),
                    1 => ("mean", Box::new(move |items| items.first().map(|_| sum(items) / items.len() as f32))),
                    2 => (
                        "min",
                        Box::new(|items| items.first().map(|_| items.iter().copied().fold(f32::INFINITY, lesser))),
                    ),
                    _ => (
                        "max",
                        Box::new(|items| items.first().map(|_| items.iter().copied().fold(f32::NEG_INFINITY, greater))),
                    ),
                };
                formula(format!("{name}({})", items.text), move |scope| fold(&(items.evaluate)(scope)?))
            }
        }
    }

    fn vector(&mut self, depth: u8) -> Formula<Vec2> {
        let (entity, index) = self.entity();
        let position = formula(format!("{entity}.pos"), move |scope| Some(scope.entities[index].position));
        let Some(depth) = depth.checked_sub(1) else { return position };
        match self.random.u8(..5) {
            0 => zip("($1, $2)", self.numbers(depth), |x, y| Some(Vec2::new(x?, y?))),
            1 => zip("($1 - $2)", (position, self.vector(depth)), |a, b| Some(a? - b?)),
            2 => zip("($1 * $2)", (self.vector(depth), self.number(depth)), |a, b| Some(a? * b?)),
            3 if self.entities < 3 => map("sum($1)", self.items(depth, Self::vector), |items| {
                items.into_iter().fold(Vec2::ZERO, |a, b| a + b)
            }),
            _ => map("normalize($1)", self.vector(depth), |a| if a.length() == 0.0 { a } else { a / a.length() }),
        }
    }

    /// Never nothing.
    fn condition(&mut self, depth: u8) -> Formula<bool> {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 2 } else { 5 }) {
            0 => zip("($1 < $2)", self.numbers(inner), |a, b| Some(a.zip(b).is_some_and(|(a, b)| a < b))),
            1 => zip("($1 >= $2)", self.numbers(inner), |a, b| Some(a.zip(b).is_some_and(|(a, b)| a >= b))),
            2 => zip("($1 and $2)", (self.condition(inner), self.condition(inner)), |a, b| Some(a? && b?)),
            3 => zip("($1 or $2)", (self.condition(inner), self.condition(inner)), |a, b| Some(a? || b?)),
            _ => map("(not $1)", self.condition(inner), |a| !a),
        }
    }

    /// The inside of an aggregate, which gives the body's value for each item that counts.
    fn items<T: 'static>(&mut self, depth: u8, body: fn(&mut Self, u8) -> Formula<T>) -> Formula<Vec<T>> {
        let (around, center) = self.entity();
        let (tag, range) =
            [("bot", 12.0), ("bot", 20.0), ("rock", 33.0), ("tree", f32::INFINITY)][self.random.usize(..4)];
        let list =
            if range.is_finite() { format!("near('{tag}', {range}, {around})") } else { format!("near('{tag}')") };
        self.entities += 1;
        let variable = format!("e{}", self.entities);
        let filter = if self.random.bool() { self.condition(1) } else { formula("true", |_| Some(true)) };
        let body = body(self, depth);
        self.entities -= 1;
        formula(format!("{variable} in {list} where {}: {}", filter.text, body.text), move |scope| {
            let of_item = |thing| {
                let scope = Scope { entities: [&scope.entities[..], &[thing]].concat(), ..scope.clone() };
                (filter.evaluate)(&scope)?.then(|| (body.evaluate)(&scope))?
            };
            Some(near(scope, tag, scope.entities[center].position, range).into_iter().filter_map(of_item).collect())
        })
    }
}

fn populate(game: &mut Game, random: &mut Rng, bots: u64) -> Vec<Thing> {
    let (mut things, side) = (Vec::new(), 14.0 * (bots as f32).sqrt());
    let mut ids: Vec<u64> = (0..bots + 15).collect();
    random.shuffle(&mut ids);
    for (id, index) in ids.into_iter().zip(0..) {
        let tag = if index < 5 {
            "tree"
        } else if index < 15 {
            "rock"
        } else {
            "bot"
        };
        let (position, hp, boldness) =
            (scattered(random, side), random.bool().then(|| random.f32() * 9.0), random.f32());
        let behaviour = (tag == "bot").then_some(game.behaviour);
        game.spawn(id, Spawn { tags: &[tag], position, behaviour, ..Spawn::default() }).unwrap();
        game.set(id, "hp", hp.map_or(Value::Nothing, Value::Number));
        behaviour.inspect(|_| game.set_bot_param(id, "boldness", boldness).unwrap());
        things.push(Thing { id, tag, position: position.into(), hp, boldness });
    }
    things
}

#[test]
fn tapes_give_the_same_bits_as_a_plain_evaluator() {
    let (mut numbers, mut nothings, mut nested) = (0, 0, 0);
    for seed in 0..120 {
        let mut builder = Builder { random: Rng::with_seed(seed), entities: 0, numbers: 0 };
        let formulas: Vec<Formula<f32>> = (0..4).map(|_| builder.number(4)).collect();
        let payload: String =
            formulas.iter().zip(0..).map(|(formula, index)| format!("\"{index}\": \"{}\",", formula.text)).collect();
        let mut game = Game::empty(&format!(
            r#"reads: {{ "hp": 7 }}, params: {{ "boldness": 0 }}, actions: {{ "report": (with: {{ {payload} }}) }}"#
        ));
        // Now and then, more bots than one batch holds.
        let things = populate(&mut game, &mut builder.random, if seed % 20 == 0 { 300 } else { 30 });
        game.step(DT).unwrap();
        nested += formulas.iter().filter(|formula| formula.text.contains("e2 in")).count();
        for bot in things.iter().filter(|thing| thing.tag == "bot") {
            let report = game.intent(bot.id).unwrap().actions().next().unwrap();
            for (formula, (_, found)) in formulas.iter().zip(report.payload()) {
                let scope = Scope { things: &things, entities: vec![bot], numbers: Vec::new() };
                let expected = (formula.evaluate)(&scope).filter(|number| number.is_finite());
                assert_eq!(
                    found.number().map(f32::to_bits),
                    expected.map(f32::to_bits),
                    "seed {seed}, bot {}: {}",
                    bot.id,
                    formula.text
                );
                *if expected.is_some() { &mut numbers } else { &mut nothings } += 1;
            }
        }
    }
    assert!(
        numbers > 10_000 && nothings > 1000 && nested > 100,
        "{numbers} numbers, {nothings} nothings, {nested} nested"
    );
}
