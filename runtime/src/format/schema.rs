//! Every setting of a behaviour. Those of stock terms are in the library.

use std::sync::OnceLock;

use tropism_text::schema::Role::{Declares, Sets, Uses};
use tropism_text::schema::Shape::{Either, Formula, Many, Map, Name, Number, Switch, Whole};
use tropism_text::schema::Unit::{Any, Condition, Count, Degrees, Length, Seconds, Share, Speed};
use tropism_text::schema::{ABOVE_ZERO, Choice, Form, HEADER, Setting, Shape, Space, Unit, needed, optional, section};

use crate::library::{self, Builtin, Family, Kind};

const fn positive(unit: Unit) -> Shape {
    Number(unit, ABOVE_ZERO, f32::MAX)
}

const FORMULA: Shape = Formula(Any);
const CLAUSES: Shape = Either(&[Map(Space::Label, Declares, &Formula(Condition)), Many(&Formula(Condition))]);
const STATES: Shape = Many(&Name(Space::State, Uses));
const SET: Setting = optional("set", Map(Space::Memory, Sets, &FORMULA), "", "Memories to set.");

/// The settings of a behaviour file, and through them every other.
#[rustfmt::skip]
pub static BEHAVIOUR: Form = Form { noun: "a behaviour", ..Form::named("Behaviour", "What a bot notices, wants and does.", &[
    HEADER,
    &[
        optional("reads", Map(Space::Attribute, Uses, &INPUT), "", "Attributes of entities that the game supplies, each with a default or a type."),
        optional("globals", Map(Space::Global, Uses, &INPUT), "", "Values of the world that the game supplies, likewise."),
        PARAMS,
        section("curves", Space::Curve, &CURVE, "Each is a list of points such as `[(0, 1), (200, 0)]`, or a stock curve. Formulas call them."),
        section("functions", Space::Function, &FORMULA, "Formulas with inputs, each named like `\"menace(foe)\"`."),
        section("senses", Space::Sense, &Shape::Choice(&SENSE), "What the bot notices and picks: targets, places, aims."),
        section("values", Space::Value, &FORMULA, "Formulas with names, for use in others and in the plot."),
        section("memory", Space::Memory, &Shape::Form(&MEMORY), "What it keeps from one step to the next."),
        section("fields", Space::Field, &SCORE, "How good each place is."),
        section("layers", Space::Layer, &Shape::Choice(&LAYER), "Grids that bots mark, and that spread and fade."),
        section("claims", Space::Claim, &Shape::Form(&CLAIM), "Limited slots, for taking turns with others."),
        optional("decide", Shape::Form(&DECIDE), "", "When and how it picks a state."),
        section("states", Space::State, &A_STATE, "What it can be doing."),
    ],
    MOVEMENT,
    &[section("actions", Space::Action, &Either(&[Shape::Form(&ACTION), Shape::Choice(&GROUP)]), "What it tells the game to do.")],
    // Saves hold a digest of the sections in this order, so new ones go last.
    &[
        section("tracks", Space::Track, &A_TRACK, "Further sets of states, each decided beside the others. They act and remember, but do not steer."),
        section("uses", Space::Part, &Either(&[Shape::Form(&USE), Shape::File]),
            "Other behaviour files to mix in. Each one's names get its own in front, as in `stun.time`."),
        section("needs", Space::Need, &Shape::Choice(&NEED), "What a behaviour that uses this one as a part must give it."),
        section("orders", Space::Order, &Map(Space::Label, Declares, &Shape::Choice(&ORDER_VALUE)),
            "What it can be told to do, each with the values that come with it."),
        PRESETS,
        BODY_RADIUS,
        AVOIDING,
    ],
]) };

const BODY_RADIUS: Setting = optional(
    "body_radius",
    Number(Length, 1e-6, 1e6),
    "10",
    "The size of body that it is written for. Every stock length and speed that is left out scales with it.",
);

/// An arena has these too.
pub const PARAMS: Setting =
    section("params", Space::Param, const { &Either(&[Shape::Form(&PARAM), PARAM_VALUE]) }, "Numbers to tune.");
/// And these.
pub const PRESETS: Setting = section(
    "presets",
    Space::Preset,
    &Map(Space::Param, Sets, &PARAM_VALUE),
    "Sets of params, such as difficulties, that are switched to by name.",
);

const GIVEN: Setting = optional(
    "with",
    Map(Space::Given, Sets, &FORMULA),
    "",
    "What the part `needs`, and any of its params and values to replace. A need that is left out takes what has the same name here.",
);

pub(super) static USE: Form = Form::new(
    "a part",
    "Another behaviour file, and what it is given.",
    &[&[needed("file", Shape::File, "Its path, or one of the library, such as `\"tropism:stun\"`."), GIVEN]],
);

#[rustfmt::skip]
static TYPES: [Form; 7] = [
    Form::named("Number", "A number.", &[]),
    Form::named("Bool", "`true` or `false`.", &[]),
    Form::named("Vector", "A point or a direction.", &[]),
    Form::named("Entity", "A bot, or any other thing in the world.", &[]),
    Form::named("Path", "Points in order.", &[]),
    Form::named("List", "The name of a sense.", &[]),
    Form::named("Action", "The name of an action, for `does`.", &[]),
];
pub(super) static ORDER_VALUE: Choice = Choice { noun: "a type for an order", forms: || &TYPES[..4] };
pub(super) static TYPE: Choice = Choice { noun: "a type", forms: || &TYPES[..5] };
pub(super) static NEED: Choice = Choice { noun: "a kind of need", forms: || &TYPES };

const INPUT: Shape = Either(&[Shape::Choice(&TYPE), Number(Any, f32::MIN, f32::MAX), Switch, Shape::Point]);

const PARAM_VALUE: Shape = Either(&[Number(Any, f32::MIN, f32::MAX), Switch]);

#[rustfmt::skip]
pub(super) static PARAM: Form = Form::new("a param", "A number with a slider, which formulas use by its name.", &[&[
    needed("value", PARAM_VALUE, "What it is, unless the game overrides it.").such_as("1"),
    optional("range", Shape::Point, "", "The span of its slider, which is not a limit.").such_as("(0, 3)"),
    optional("doc", Shape::Text, "", "What it is for."),
    optional("scales", Switch, "false", "In a part: whether its value and range follow the `body_radius` of the behaviour that uses it."),
]]);

const CURVE: Shape = Either(&[Shape::Choice(&CURVES), Many(&FORMULA)]);
const SCORE_TERM: Shape = Either(&[Shape::Choice(&SCORES), FORMULA]);
const TERMS: Shape = Map(Space::Label, Declares, &SCORE_TERM);
const SCORE: Shape = Either(&[TERMS, Shape::Choice(&BLEND), SCORE_TERM]);
const BLENDED: &[&[Setting]] = &[&[needed("terms", TERMS, "")]];

#[rustfmt::skip]
pub(super) static BLEND: Choice = Choice { noun: "a way to combine terms", forms: || const { &[
    Form::positional("Sum", "Adds the terms, as plain `{ }` does.", BLENDED),
    Form::positional("Product", "Multiplies the terms.", BLENDED),
    Form::positional("Balanced", "Takes the terms' geometric mean.", BLENDED),
] } };

const LIST: Shape = Either(&[Shape::Choice(&SOURCES), FORMULA]);
static ORIGIN: Shape = Either(&[Map(Space::Detail, Declares, &ORIGIN), LIST, Many(&ORIGIN)]);

#[rustfmt::skip]
const FINDING: &[Setting] = &[
    optional("tag", Many(&Name(Space::Tag, Uses)), "", "Other entities with this tag, or with any of a list of tags."),
    optional("from", ORIGIN, "",
        "Instead of `tag`: another sense, a source, or a formula. `[a, b]` joins several. `{ \"a\": …, \"b\": … }` takes every `b` for each `a`, and `it` is the last."),
    optional("like", Name(Space::Sense, Uses), "",
        "Starts from a sense of the same kind that is written above it. Settings merge as with `extends`, except that `tag` and `from` are replaced whole."),
    optional("within", Formula(Length), "any distance", "Only what is nearer than this."),
    optional("cone", Formula(Degrees), "all round", "Only what is inside this cone about the bot's facing."),
    optional("visible", Switch, "false", "Only what is not behind something that blocks sight."),
    optional("when", CLAUSES, "always", "Conditions on the bot. If one fails, the sense finds nothing and skips its search."),
    section("with", Space::Detail, &FORMULA, "Named formulas of the candidate `it`, for `where` and `score`, and for later as `sense.name`."),
    optional("where", CLAUSES, "all of them", "Conditions on `it`."),
];

const STAGGER: Setting = optional(
    "stagger",
    Switch,
    "true, unless `every` uses `random`",
    "Whether the first period is cut short at random, to spread bots out.",
);

#[rustfmt::skip]
const HOLDING: &[Setting] = &[
    optional("keep", Whole(1, 64), "one, not as a list", "Holds the best so many, as a list."),
    optional("every", const { Either(&[Shape::Choice(&HOLD), Formula(Seconds)]) }, "each step",
        "Holds its choice for this long. It chooses again at once if what it holds is despawned."),
    STAGGER,
    optional("keep_while", CLAUSES, "", "Holds its choice while these conditions on `it` last."),
];

const MARGIN: Setting = optional("margin", FORMULA, "0", "A rival must beat the present choice by more than this.");

#[rustfmt::skip]
pub(super) static SENSE: Choice = Choice { noun: "a kind of sense", forms: || const { &[
    Form::named("All", "Every candidate that passes, such as the neighbours to keep apart from: a list.", &[FINDING]),
    Form::named("Nearest", "The closest candidate.", &[FINDING, HOLDING, &[MARGIN]]),
    Form::named("Best", "The candidate that scores highest.", &[FINDING, HOLDING, const { &[
        needed("score", SCORE, "A score of `it`.").such_as("-it.distance"),
        optional("ties_by", FORMULA, "", "Ties go to the lowest of this, then to the lowest id."),
        MARGIN,
    ] }]),
    Form::named("Random", "Any one candidate.", &[FINDING, HOLDING, const { &[
        optional("score", SCORE, "all alike", "Each is picked in proportion to this score of `it`."),
    ] }]),
] } };

#[rustfmt::skip]
pub(super) static HOLD: Choice = Choice { noun: "a time to choose again", forms: || const { &[
    Form::named("Decision", "At the bot's next decision.", &[]),
    Form::named("Loss", "When what it holds is lost.", &[]),
] } };

#[rustfmt::skip]
pub(super) static MEMORY: Form = Form::new("a memory", "Something that a bot keeps from one step to the next, such as where it last saw a foe.", &[&[
    optional("start", Either(&[Shape::Choice(&TYPE), FORMULA]), "nothing", "Its first value, or only its type."),
    optional("set", FORMULA, "", "Its rule. If that gives nothing, the memory keeps what it has. Here its own name means what it held before.").such_as("self.pos"),
    optional("when", CLAUSES, "always", "The rule runs only while this holds."),
    optional("every", Formula(Seconds), "each step", "The rule runs on this clock, which waits while `when` is false."),
    optional("forget_after", Formula(Seconds), "never", "From when it was last set until it goes back to `start`."),
]]);

#[rustfmt::skip]
pub(super) static LAYER: Choice = Choice { noun: "a kind of layer", forms: || const { &[
    Form { noun: "a layer", ..Form::named("Layer", "A grid over the bounds that bots mark, and that spreads and fades.", const { &[&[
        needed("cell", positive(Length), "The side of a cell. It grows if the grid would be over 256 cells across.").such_as("20"),
        optional("spread", positive(Speed), "not at all", "How fast it spreads: the same in any direction to within a tenth and one cell. What blocks walking stops it."),
        optional("half_distance", positive(Length), "4 cells", "How far it spreads before it has halved. Spreading never raises a peak."),
        optional("half_life", positive(Seconds), "for ever", "How long it takes to fade to half."),
        optional("per_team", Switch, "false", "Whether each team has its own."),
        section("marks", Space::Label, const { &Shape::Choice(&MARK) }, "What each bot does to it. Nothing is marked behind what blocks sight."),
    ]] }) },
    Form::named("Supplied", "A grid that the game fills in.", &[]),
] } };

#[rustfmt::skip]
const MARKING: &[Setting] = &[
    optional("at", FORMULA, "the bot", "Its middle."),
    optional("value", FORMULA, "1 to paint, 0 to erase", "What the cells come to."),
    optional("radius", Formula(Length), "one cell", "How far it reaches."),
    optional("cone", Formula(Degrees), "all round", "Only inside this cone about the bot's facing."),
    optional("when", CLAUSES, "always", "It marks only while this holds."),
];

#[rustfmt::skip]
pub(super) static MARK: Choice = Choice { noun: "a kind of mark", forms: || const { &[
    Form { noun: "a mark", ..Form::named("Paint", "Raises cells to `value`.", &[MARKING]) },
    Form { noun: "a mark", ..Form::named("Erase", "Lowers cells to `value`.", &[MARKING]) },
] } };

#[rustfmt::skip]
pub(super) static CLAIM: Form = Form::new("a claim", "A limited slot that bots take turns at, such as the right to attack.", &[&[
    optional("on", FORMULA, "simply shared", "The entity or point that has the slots."),
    optional("slots", Formula(Count), "1", "How many can hold it at once."),
    optional("priority", FORMULA, "0", "Slots go to the highest, then to whoever has gone longest without, then to the lowest id."),
    optional("per_team", Switch, "false", "Whether each team has its own."),
]]);

const PICK: Setting = optional("pick", Shape::Choice(&PICKING), "Highest", "Which is taken.");

#[rustfmt::skip]
static PICKING: Choice = Choice { noun: "a way to pick", forms: || const { &[
    Form::named("Highest", "The heaviest. A tie goes to the one written first.", &[]),
    Form::named("Random", "One in proportion to its weight.", &[]),
] } };

#[rustfmt::skip]
pub(super) static DECIDE: Form = Form::new("`decide`", "When and how a bot picks a state.", &[&[
    optional("every", Formula(Seconds), "each step", "The time between decisions."),
    STAGGER,
    PICK,
    MARGIN,
    optional("min_time", Formula(Seconds), "0", "The default for each state."),
]]);

#[rustfmt::skip]
pub(super) static STATE: Form = Form::new("a state", "A mood with its own steering. The heaviest state whose `when` holds is taken.", &[
    &[
        optional("weight", SCORE, "1",
            "A formula, or named terms that add up. A state with neither this nor `when`, and that is another's `then`, only follows.").such_as("1"),
        optional("when", CLAUSES, "always", "Conditions for choosing it. They are tested at decisions, so one that fails does not end the state sooner."),
        optional("min_time", Formula(Seconds), "that of `decide`", "How long before the bot may decide again."),
        optional("lasts", Formula(Seconds), "until outweighed", "It runs for this long, with no decisions in between."),
        optional("until", CLAUSES, "", "It runs until this holds, with no decisions in between."),
        optional("fails_when", CLAUSES, "", "It ends as soon as this holds, and has failed."),
        optional("does", Many(&Name(Space::Action, Uses)), "",
            "Actions that fire once on entering, and no longer by themselves. If one `takes_time`, the state runs until its outcome, with `lasts` as a timeout."),
        optional("obeys", Name(Space::Order, Uses), "", "It is allowed only while this is the bot's order. Its end is reported as the order's outcome."),
        optional("repeat", Formula(Count), "1", "How many times in a row it runs, unless it fails."),
        optional("then", Either(&[Name(Space::State, Uses), Map(Space::State, Uses, &Formula(Condition))]), "",
            "The state beside it that follows when it ends, if that one's `when` and `cooldown` allow. Otherwise the bot decides. Of `{ \"state\": condition }`, the first that holds."),
        optional("cooldown", Formula(Seconds), "0", "From leaving it until it is allowed again."),
        optional("interrupts", Either(&[Switch, STATES]), "false",
            "As soon as its `when` holds it takes over from these states, or from all, however they are held or weighted. They cannot be chosen while it holds."),
        optional("claim", Name(Space::Claim, Uses), "", "A claim that it needs."),
        Setting { doc: "Memories to set on entering.", ..SET },
        Setting { name: "set_on_exit", doc: "Memories to set on leaving, for whatever reason.", ..SET },
        optional("without", Many(&Name(Space::Term, Uses)), "", "Steering terms of the behaviour or of an outer state to leave out."),
    ],
    MOVEMENT,
    &[
        section("states", Space::State, &A_STATE, "States inside it, among which the bot decides while it is in this one."),
        optional("decide", Shape::Form(&DECIDE), "", "When and how it picks among those."),
        section("steps", Space::State, &A_STATE,
            "In place of `states`: a sequence. Each step is a state, and is skipped if its `when` fails. This state ends after the last, or fails with a step that has no `then`."),
        optional("resume", Switch, "false", "Whether, when it is taken again after an interruption, it goes back to the state or step that it was in."),
        section("tracks", Space::Track, &A_TRACK, "Tracks that run while the bot is in this state."),
        optional("is", Shape::File, "", "A part with one state, which this one starts from. Its own `when` adds to the part's."),
        GIVEN,
        AVOIDING,
    ],
]);

static A_STATE: Shape = Shape::Form(&STATE);
static A_TRACK: Shape = Shape::Form(&TRACK);

pub(super) static TRACK: Form = Form::new(
    "a track",
    "States that a bot is in at the same time as its others.",
    &[&[
        needed("states", Map(Space::State, Declares, &A_STATE), "Those to pick among.").such_as("{ \"idle\": () }"),
        optional("decide", Shape::Form(&DECIDE), "", "When and how it picks."),
    ]],
);

#[rustfmt::skip]
const MOVEMENT: &[Setting] = &[
    section("steering", Space::Term, const { &Either(&[Shape::Choice(&STEERING), FORMULA]) },
        "Which way it wants to go. A state's terms add to the shared ones, or replace those of the same name."),
    optional("combine", Shape::Choice(&COMBINE), "Sum", "How the terms come to one vector. A state without its own has the behaviour's, as with the next three."),
    optional("motion", Shape::Choice(&MOTIONS), "Velocity()", "How that becomes movement."),
    optional("facing", FORMULA, "the way it travels", "An entity to look at, or a direction."),
    optional("destination", FORMULA, "from the strongest term", "A point, for a game that has its own navigation."),
];

const AVOIDING: Setting = optional(
    "avoidance",
    Shape::Form(&AVOIDANCE),
    "",
    "After `motion`, keeps it clear of other bodies and of walls. A state without its own has the behaviour's.",
);

#[rustfmt::skip]
pub(super) static AVOIDANCE: Form = Form::new("`avoidance`", "Changes the velocity as little as it can, so that the bot keeps clear.", &[&[
    optional("of", LIST, "only walls", "The entities to keep clear of: usually a sense."),
    optional("when", CLAUSES, "always", "While this fails, it walks through things, and others treat it as one that does not yield."),
    optional("look_ahead", Formula(Seconds), "the time to go 7 radii, from 0.5 to 2", "How early it starts to go round something."),
    optional("margin", Formula(Length), "a fifth of its radius", "The gap that it tries to pass with."),
    optional("priority", FORMULA, "1", "Multiplies its claim to the right of way, which also grows with its size and while it is busy."),
]]);

#[rustfmt::skip]
pub(super) static COMBINE: Choice = Choice { noun: "a way to combine steering", forms: || const { &[
    Form::named("Sum", "Their sum.", &[]),
    Form::named("Priority", "Each in written order takes its length out of the budget, until none is left.", const { &[&[
        optional("budget", Formula(Length), "1", "The length to share out."),
    ]] }),
    Form::named("Ring", "The direction with the most interest that danger leaves open. A push of length 1 rules a direction out. Unlike a sum, this escapes a corner.", const { &[&[
        optional("slots", Whole(4, 64), "16", "How many directions it weighs."),
        optional("momentum", Formula(Share), "0.95", "The share of interest lost by turning right round."),
    ]] }),
] } };

#[rustfmt::skip]
const GATE: &[Setting] = &[
    optional("when", CLAUSES, "always", "Conditions for firing."),
    optional("during", STATES, "any state", "The states that it can fire in. An inner one is named in full, as `\"fight.circle\"`."),
    optional("on_enter", STATES, "", "It fires only as one of these states is entered: once for each visit."),
    optional("on_exit", STATES, "", "Likewise as one is left."),
    optional("takes_time", Switch, "false",
        "It runs until the game reports its outcome, and does not fire meanwhile. Leaving the state that it belongs to cancels it."),
    optional("chance", Formula(Share), "certain", "The chance in each step that its conditions hold. Write `PerSecond(0.2)` or `PerFrame(0.01)` for one that suits any step."),
    optional("cooldown", Formula(Seconds), "0",
        "Until it can fire again, counted from when it was ready if it fired at once. If the game refuses the action before the next step, there is none; a later refusal only gets a notice.").such_as("1"),
];

const EFFECTS: &[Setting] = &[
    section("with", Space::Payload, &FORMULA, "Values that it carries to the game."),
    SET,
    optional("shout", Shape::Form(&SHOUT), "", "An event that other bots hear in the next step."),
    optional(
        "order",
        Shape::Form(&ORDER),
        "",
        "An order for other bots, with the values under `with`. If the action `takes_time`, it ends when they report back.",
    ),
];

pub(super) static ACTION: Form =
    Form::new("an action", "Something that a bot tells the game to do, such as shoot or heal.", &[GATE, EFFECTS]);

#[rustfmt::skip]
pub(super) static GROUP: Choice = Choice { noun: "a kind of action", forms: || const { &[
    Form::named("OneOf", "Actions of which at most one fires at a time.", &[GATE, const { &[
        PICK,
        needed("actions", Map(Space::Action, Declares, const { &Shape::Form(&MEMBER) }), "Those to pick from.").such_as("{ \"feint\": (), \"taunt\": () }"),
    ] }]),
] } };

#[rustfmt::skip]
pub(super) static MEMBER: Form = Form::new("an action in `OneOf`", "One of a group of actions.", &[
    &[optional("when", CLAUSES, "always", "Conditions for picking it."), optional("weight", FORMULA, "1", "How much it is wanted.")],
    EFFECTS,
]);

#[rustfmt::skip]
pub(super) static SHOUT: Form = Form::new("a shout", "An event from a bot.", &[&[
    needed("event", Name(Space::Event, Declares), "Its name."),
    needed("range", Formula(Length), "How far it is heard."),
    optional("value", FORMULA, "0", "A number that it carries."),
    optional("place", FORMULA, "nothing", "A point that it tells of."),
]]);

#[rustfmt::skip]
pub(super) static ORDER: Form = Form::new("an order to give", "Bots whose behaviours lack it are passed over.", &[&[
    needed("name", Name(Space::Order, Uses), "Which."),
    optional("to", FORMULA, "", "The bot that gets it."),
    optional("tag", Many(&Name(Space::Tag, Uses)), "", "In place of `to`: every other bot of its team with this tag."),
    optional("within", Formula(Length), "any distance", "Only those that are nearer than this."),
    optional("queue", Switch, "false", "Whether it waits behind their other orders, and does not replace them."),
]]);

#[rustfmt::skip]
const WEIGHING: &[Setting] = &[
    optional("weight", FORMULA, "1", "Multiplies it. It may use `it`, to weigh each thing in the target."),
    optional("curve", CURVE, "", "Multiplies each thing's pull by a curve of its distance."),
    optional("when", CLAUSES, "always", "It counts only while this holds."),
    optional("danger", Switch, "false", "In a ring, it marks the directions that it pushes away from."),
];

const COMMITTING: &[Setting] = &[optional(
    "commit",
    Formula(Seconds),
    "0",
    "The terms are looked at only this often, and their result is held in between.",
)];

static SOURCES: Choice = Choice { noun: Family::Source.noun(), forms: || stock(Family::Source) };
static STEERING: Choice = Choice { noun: Family::Steering.noun(), forms: || stock(Family::Steering) };
static SCORES: Choice = Choice { noun: Family::Score.noun(), forms: || stock(Family::Score) };
static CURVES: Choice = Choice { noun: Family::Curve.noun(), forms: || stock(Family::Curve) };
static MOTIONS: Choice = Choice { noun: Family::Motion.noun(), forms: || stock(Family::Motion) };
static SHAPES: Choice = Choice { noun: Family::Shape.noun(), forms: || stock(Family::Shape) };
/// These can stand for any formula.
pub static RATES: Choice = Choice { noun: Family::Rate.noun(), forms: || stock(Family::Rate) };

pub(super) fn choice_of(family: Family) -> &'static Choice {
    match family {
        Family::Source => &SOURCES,
        Family::Steering => &STEERING,
        Family::Score => &SCORES,
        Family::Curve => &CURVES,
        Family::Motion => &MOTIONS,
        Family::Shape => &SHAPES,
        Family::Rate | Family::Constant | Family::Function => &RATES,
    }
}

/// Each has its own settings first, in the library's order.
fn stock(family: Family) -> &'static [Form] {
    static FORMS: [OnceLock<Vec<Form>>; 9] = [const { OnceLock::new() }; 9];
    let shared = match family {
        Family::Steering => WEIGHING,
        Family::Motion => COMMITTING,
        _ => &[],
    };
    let form = |builtin: &'static Builtin| {
        let own = Vec::from_iter(builtin.params().iter().map(|param| setting(family, param))).leak();
        Form::named(builtin.name(), builtin.doc(), vec![&*own, shared].leak())
    };
    FORMS[family as usize].get_or_init(|| library::family(family).map(form).collect())
}

/// The library uses a name for one kind of thing throughout.
fn setting(family: Family, param: &library::Param) -> Setting {
    let (shape, example) = match (param.kind, param.name) {
        (Kind::Curve, "curve") => (CURVE, "[(0, 1), (200, 0)]"),
        (Kind::Curve, _) => (CURVE, ""),
        (Kind::Shape, _) => (const { Either(&[Shape::Choice(&SHAPES), Many(&FORMULA)]) }, "Wedge"),
        (Kind::List, _) => (LIST, ""),
        (Kind::Name, "tag") => (Name(Space::Tag, Uses), ""),
        (Kind::Name, "event") => (Name(Space::Event, Uses), ""),
        (Kind::Name, _) => (Name(Space::List, Uses), ""),
        (Kind::Vector, _) => (FORMULA, "(1, 0)"),
        (Kind::Path, _) => (FORMULA, "path((100, 100), (400, 300))"),
        (_, "value") => (FORMULA, "age"),
        (_, "radius" | "within" | "spacing" | "slow_within" | "stop_within" | "range" | "clearance" | "reach") => {
            (Formula(Length), "100")
        }
        (_, "look_ahead" | "every" | "turn_time" | "replan_every") => (Formula(Seconds), ""),
        (_, "turning_radius") => (Formula(Length), ""),
        (_, "max_speed" | "min_speed" | "reverse_speed" | "acceleration" | "braking" | "grip") => (Formula(Speed), ""),
        (_, "count" | "size" | "abreast") => (Formula(Count), "8"),
        (_, "spread") => (Formula(Degrees), ""),
        (_, name) if name == "turn" || family == Family::Rate => (Formula(Share), ""),
        _ => (FORMULA, ""),
    };
    let example = if param.default.is_some() { "" } else { example };
    Setting { name: param.name, shape, default: param.default, doc: "", example }
}
