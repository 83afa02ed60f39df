//! Every setting of an arena.

use tropism::schema::{PARAMS, PRESETS};
use tropism_text::schema::Role::{Declares, Sets, Uses};
use tropism_text::schema::Shape::{Either, File, Formula, Many, Map, Name, Number, Point, Switch, Text, Whole};
use tropism_text::schema::Unit::{Any, Condition, Count, Degrees, Length, Seconds, Share, Speed};
use tropism_text::schema::{Choice, Form, HEADER, Setting, Shape, Space, Unit, needed, optional, section};

use crate::space::FARTHEST;

const fn rule(name: &'static str, form: &'static Form) -> Setting {
    optional(name, Shape::Form(form), "", form.doc)
}

const fn measure(unit: Unit) -> Shape {
    Number(unit, 0.0, FARTHEST)
}

const FORMULA: Shape = Formula(Any);
const POINTS: Shape = Many(&Point);
const KIND_NAME: Shape = Name(Space::Kind, Uses);
const KINDS: Shape = Many(&Name(Space::Group, Uses));
const AMOUNTS: Shape = Map(Space::Attribute, Sets, &FORMULA);
const TEAM: Shape = Whole(0, u16::MAX as u64);

/// The settings of an arena file, and through them every other.
#[rustfmt::skip]
pub static ARENA: Form = Form { noun: "an arena", ..Form::named("Arena", "What is in the sandbox, and which rules are on.", &[HEADER, &[
    optional("seed", Whole(0, u32::MAX as u64), "1", "The seed when none is asked for."),
    optional("tick_rate", Whole(1, 1000), "60", "Steps per second."),
    optional("body_radius", Number(Length, 1e-6, FARTHEST), "that of its behaviours",
        "The size of body that it is for. The lengths and speeds that it leaves out are those given here at 10, and scale with it."),
    optional("watch", KIND_NAME, "the first bot", "The kind of bot that the editor selects on opening."),
    PARAMS,
    PRESETS,
    optional("bounds", Shape::Choice(&EDGE), "the map's, or 1200 by 800", "What everything stays inside."),
    rule("shrink", &SHRINK),
    rule("level", &LEVEL),
    section("pieces", Space::Piece, &Shape::Form(&PIECE), "Doors, pits, mud and links."),
    section("walls", Space::Label, &Shape::Form(&WALL), "Nothing passes through one at any speed."),
    section("obstacles", Space::Label, &Shape::Form(&OBSTACLE), "Round walls."),
    section("routes", Space::Route, &POINTS, "Lists of points, for spawns and scripts."),
    section("zones", Space::Zone, &Shape::Choice(&EDGE), "Named areas, which block nothing."),
    section("globals", Space::Global, &FORMULA, "Written to the runtime in every tick."),
    optional("scoreboard", Map(Space::Statistic, Declares, &FORMULA), "each team's score", "Up to 16 named scores, for the window and the statistics."),
    section("kinds", Space::Kind, &Shape::Form(&KIND), "The kinds of thing, which are drawn in this order."),
    section("spawns", Space::Spawn, &Shape::Form(&SPAWN), "What is put in, where and when."),
    rule("player", &PLAYER),
    section("effects", Space::Effect, &Shape::Form(&EFFECT), "When something happens, who does what."),
    rule("collision", &COLLISION),
    rule("eating", &EATING),
    rule("waves", &WAVES),
    rule("rounds", &ROUNDS),
    rule("ball", &BALL),
]]) };

#[rustfmt::skip]
pub(super) static EDGE: Choice = Choice { noun: "a shape for an area", forms: || const { &[
    Form { noun: "a box", ..Form::named("Box", "A rectangle.", const { &[&[
        needed("size", Point, "Its width and height."),
        optional("corner", Point, "(0, 0)", "Its top left."),
    ]] }) },
    Form { noun: "a circle", ..Form::named("Circle", "A disc.", const { &[&[
        needed("radius", Number(Length, 1.0, FARTHEST), "Its radius."),
        optional("center", Point, "(radius, radius)", "Its middle."),
    ]] }) },
] } };

#[rustfmt::skip]
pub(super) static LEVEL: Form = Form::new("a level", "A map from Tiled, LDtk or Moving AI, or a grid typed as text.", &[&[
    optional("file", File, "", "The map."),
    optional("grid", Many(&Text), "", "In place of `file`: rows of characters."),
    optional("solid", Many(&Text), "those with a usual name", "What blocks walking, sight and shots. With `[]`, only `layers` and properties block anything."),
    optional("layers", Map(Space::Label, Uses, &Shape::Form(&MAP_LAYER)), "", "A rule for each layer, class or character that is named."),
    optional("part", Text, "", "One LDtk level or world."),
    optional("scale", Number(Any, 1e-4, 1e4), "as in the map", "Multiplies the map's units: pixels in Tiled and LDtk, and cells in the others."),
]]);

#[rustfmt::skip]
const PASSAGE: &[Setting] = &[
    optional("blocks", Many(&Text), "all, or nothing if it has a `cost`", "Any of `\"walking\"`, `\"sight\"` and `\"shots\"`."),
    optional("cost", measure(Any), "as open ground", "How many times its length a way across it counts as. It changes routes, and slows nobody. Give a link that is a teleporter 0."),
];

#[rustfmt::skip]
pub(super) static MAP_LAYER: Form = Form::new("a layer", "What a layer of the map means.", &[PASSAGE, &[
    optional("floor", Switch, "false", "Once there are floors, nowhere else can be walked on."),
]]);

#[rustfmt::skip]
pub(super) static PIECE: Form = Form::new("a piece", "A part of the level, or a change to the map's piece of that name.", &[
    &[
        optional("outline", POINTS, "", "A polygon."),
        optional("holes", Many(&POINTS), "", "Polygons that are cut out of it."),
        optional("from", Point, "", "With `to`, a link instead: a ladder, a jump or a teleporter."),
        optional("to", Point, "", "Where the link leads."),
        optional("both_ways", Switch, "false", "Whether the link also leads back."),
    ],
    PASSAGE,
    &[optional("when", Formula(Condition), "always", "It is on only while this holds. An effect can also `Switch` it.")],
]);

#[rustfmt::skip]
pub(super) static WALL: Form = Form::new("a wall", "Straight stretches from point to point.", &[&[
    needed("through", POINTS, "Its corners."),
    optional("thickness", measure(Length), "8", "From face to face."),
]]);

#[rustfmt::skip]
pub(super) static OBSTACLE: Form = Form::new("an obstacle", "Behaviours see it as a wall.", &[&[
    needed("at", Point, "Its middle."),
    needed("radius", measure(Length), "Its radius."),
]]);

#[rustfmt::skip]
pub(super) static KIND: Form = Form::new("a kind", "What a bot, a pickup or a projectile is like.", &[&[
    optional("like", KIND_NAME, "", "Another kind to start from. Tags, attributes and params add up, and `label` is not inherited."),
    optional("label", Text, "a bot's kind", "Written beside it."),
    optional("tags", Many(&Name(Space::Tag, Declares)), "", "What behaviours sense it by. The kind's own name is not a tag."),
    optional("team", TEAM, "no team", "0 is no team, and so everyone's foe."),
    optional("shape", Shape::Choice(&LOOK), "Circle", "How it is drawn."),
    optional("colour", Text, "its team's", "As `\"#rrggbb\"`."),
    optional("radius", Formula(Length), "12", "Follows its attributes. One that uses `random` is drawn once. Left out, it is its behaviour's `body_radius`, if that is written."),
    section("attributes", Space::Attribute, &FORMULA,
        "Starting values, in order, so a later one can use an earlier one. Behaviours read them after buffs, and may read a 0 or 1 as `false` or `true`."),
    optional("behaviour", Either(&[Shape::Choice(&NO_BEHAVIOUR), File]), "None", "What it runs."),
    optional("params", Map(Space::Param, Sets, &Either(&[Number(Any, f32::MIN, f32::MAX), Switch])), "", "Overrides the behaviour's params for this kind."),
    optional("script", Many(&Shape::Choice(&CUE)), "", "In place of a behaviour: lines to follow over and over. It walks in straight lines."),
    optional("speed", Formula(Speed), "150", "For a person, a script, and `moves_by: Heading` or `Pedals`."),
    optional("pace", FORMULA, "1", "Multiplies its own movement, however that is decided."),
    optional("moves_by", Shape::Choice(&GAIT), "Velocity", "What it takes from its behaviour."),
    optional("drift", FORMULA, "", "The speed at which something with no behaviour or script sets off, the way it faces."),
    optional("drag", measure(Any), "0", "How fast it then slows, or a car does: speed falls by e^(-drag × time)."),
    optional("bounces", Switch, "false", "Whether it then bounces off walls and bounds."),
    optional("lasts", Formula(Seconds), "for ever", "It dies after this long."),
    optional("obstacle", Switch, "false", "It stays put and blocks movement and sight, like an obstacle that has tags and can be destroyed."),
    optional("hits", KINDS, "",
        "Makes it a projectile. It dies at the first wall (unless it `bounces`) or foe of these kinds on its path, and its `Touch` effects fire for that foe alone. Its damage counts as its shooter's."),
]]);

static NO_BEHAVIOUR: Choice = Choice {
    noun: "no behaviour",
    forms: || const { &[Form::named("None", "It runs none, even if the kind that it is `like` does.", &[])] },
};

#[rustfmt::skip]
static LOOK: Choice = Choice { noun: "a shape", forms: || const { &[
    Form::named("Circle", "", &[]), Form::named("Box", "", &[]), Form::named("Triangle", "", &[]),
    Form::named("Diamond", "", &[]), Form::named("Ring", "", &[]),
] } };

#[rustfmt::skip]
pub(super) static GAIT: Choice = Choice { noun: "a way to move", forms: || const { &[
    Form::named("Velocity", "The behaviour's velocity.", &[]),
    Form::named("Heading", "Only its direction, at `speed`.", &[]),
    Form::named("Pedals", "The throttle and steering of its `Drive`, or of a person's keys. It is a car, up to `speed`, and slides if it is turned.", const { &[&[
        needed("acceleration", Formula(Speed), "Speed gained in a second, at full throttle."),
        needed("braking", Formula(Speed), "Speed lost in a second."),
        needed("turning_radius", Formula(Length), "At full lock."),
        needed("grip", Formula(Speed), "The most sideways acceleration."),
    ]] }),
] } };

#[rustfmt::skip]
pub(super) static CUE: Choice = Choice { noun: "a line of a script", forms: || const { &[
    Form::positional("GoTo", "Walks to a point.", const { &[&[needed("x", Number(Any, -FARTHEST, FARTHEST), ""), needed("y", Number(Any, -FARTHEST, FARTHEST), "")]] }),
    Form::positional("Follow", "Walks through the points of a route.", const { &[&[needed("route", Name(Space::Route, Uses), "").such_as("\"route\"")]] }),
    Form::positional("Wait", "Stands still.", const { &[&[needed("seconds", measure(Seconds), "").such_as("1.5")]] }),
    Form::positional("Do", "Fires an action.", const { &[&[needed("action", Name(Space::Action, Declares), "").such_as("\"action\"")]] }),
] } };

#[rustfmt::skip]
pub(super) static SPAWN: Form = Form::new("a spawn", "Members of some kinds, and where and when they come.", &[&[
    needed("kind", Many(&KIND_NAME), "One kind, or a list that members take in turn."),
    optional("count", Formula(Count), "one for each kind or point listed", "How many members."),
    optional("at", Either(&[Shape::Choice(&SPAWN_PLACE), Text, POINTS]), "the route's start, or `Anywhere`",
        "A point, a list of points taken in turn, the name or class of the map's objects, or a random place, which avoids walls."),
    rule("clear_of", &CLEARANCE),
    optional("facing", Point, "at random", "A direction."),
    optional("team", TEAM, "the kind's", "Their team."),
    optional("route", Name(Space::Route, Uses), "", "Given to each member as its `route`."),
    optional("attributes", AMOUNTS, "the kind's", "Their starting values."),
    optional("after", measure(Seconds), "0", "The wait before the first member."),
    optional("every", measure(Seconds), "0", "The wait between members."),
    optional("respawn", Formula(Seconds), "never", "The wait before a dead member comes back, with a new id."),
    optional("when", Formula(Condition), "always", "Members wait while this is false."),
]]);

#[rustfmt::skip]
pub(super) static CLEARANCE: Form = Form::new("`clear_of`", "A random place is drawn again, up to 24 times, while it is too near.", &[&[
    needed("any", KINDS, "What to keep from."),
    needed("by", measure(Length), "How far."),
]]);

#[rustfmt::skip]
static PLACES: [Form; 8] = [
    Form::named("Anywhere", "At random on the floor.", &[]),
    Form::named("Edge", "At random on the edge of the bounds.", &[]),
    Form { noun: "an area", ..Form::named("Area", "At random in a rectangle.", &[&[needed("from", Point, "One corner."), needed("to", Point, "The opposite one.")]]) },
    Form::named("Near", "At random in a disc.", &[&[needed("point", Point, "Its middle."), needed("within", measure(Length), "Its radius.")]]),
    Form::named("Here", "Where `self` is.", &[]),
    Form::named("Target", "Where the target is: a body, the point that an action has as its `target`, or a click.", &[]),
    Form::positional("Carried", "The point that the action carries under this name, or else where `self` is.", &[&[needed("name", Name(Space::Payload, Uses), "").such_as("\"spot\"")]]),
    Form::positional("Ahead", "In the effect's direction. It stops at walls.", &[&[needed("distance", Number(Any, -FARTHEST, FARTHEST), "").such_as("100")]]),
];
pub(super) static SPAWN_PLACE: Choice = Choice { noun: "a place", forms: || &PLACES[..4] };
pub(super) static EFFECT_PLACE: Choice = Choice { noun: "a place for an effect", forms: || &PLACES };
const PLACE: Shape = Either(&[Shape::Choice(&EFFECT_PLACE), Text, POINTS]);

#[rustfmt::skip]
pub(super) static PLAYER: Form = Form::new("the player", "Lets a person take over a body at any time.", &[&[
    needed("kind", KIND_NAME, "The oldest of this kind is taken over. Until then its behaviour or script plays."),
    section("controls", Space::Label, &Shape::Form(&CONTROL), "Its keys."),
    optional("aims", Switch, "false", "Whether it faces the pointer."),
    optional("selects", KINDS, "", "A click or a drag with the left button sets the attribute `selected` of its friends of these kinds. Keys are then directed at the pointer too."),
]]);

#[rustfmt::skip]
pub(super) static CONTROL: Form = Form::new("a control", "A key that fires an action.", &[&[
    needed("key", Text, "`J`, `K`, `L`, `U`, `I`, `O`, `Q`, `E`, `Shift`, `MouseLeft` or `MouseRight`."),
    needed("action", Name(Space::Action, Declares), "On a mouse button it is directed at the pointer, and on a key the way that the player is walking."),
    optional("repeats", Switch, "false", "Whether it fires for as long as the key is held."),
]]);

#[rustfmt::skip]
pub(super) static EFFECT: Form = Form::new("an effect", "When something happens, who does what.", &[&[
    needed("by", KINDS, "The kinds that have the effect. The one that sets it off is `self`."),
    needed("on", Shape::Choice(&TRIGGER), "What sets it off."),
    optional("target", Shape::Choice(&TARGET), "the trigger's",
        "Picks the target. With nobody there, the effect does not happen. A target that the trigger gave is kept if it qualifies."),
    optional("when", Formula(Condition), "always", "It only happens if this holds."),
    optional("cost", AMOUNTS, "", "Attributes that `self` must have enough of, and pays."),
    optional("cooldown", Formula(Seconds), "0", "The wait before it can happen again for the same body."),
    optional("takes", Formula(Seconds), "no time",
        "The wait before its steps. It fails if meanwhile `self` is stunned, either body dies, or the bot cancels its action."),
    optional("fails_when", Formula(Condition), "never", "It fails as soon as this holds, with its cost paid and no step taken."),
    optional("do", Many(&Shape::Choice(&STEP)), "", "Steps, in order."),
]]);

const AWAITED: Shape = Name(Space::Action, Uses);
const ZONE: &[&[Setting]] = &[&[needed("zone", Name(Space::Zone, Uses), "").such_as("\"pen\"")]];

#[rustfmt::skip]
pub(super) static TRIGGER: Choice = Choice { noun: "something that sets off an effect", forms: || const { &[
    Form::positional("Action", "A bot, a script or a person fires the action. The target is the action's `target`, if it has one.", const { &[&[needed("action", AWAITED, "").such_as("\"slam\"")]] }),
    Form { noun: "a combo", ..Form::named("Combo", "Actions are carried out in a row. The target is the last one's.", const { &[&[
        needed("actions", Many(&AWAITED), "In order."),
        needed("within", measure(Seconds), "From the first to the last."),
    ]] }) },
    Form::positional("Touch", "In every tick, for each one that it overlaps, with or without `collision`. That one is the target.", const { &[&[needed("kinds", KINDS, "").such_as("\"player\"")]] }),
    Form::positional("Enter", "Its centre crosses into the zone, or starts inside.", ZONE),
    Form::positional("Leave", "Its centre crosses out of the zone.", ZONE),
    Form::named("Hit", "It deals damage to the target.", &[]),
    Form::named("Hurt", "It takes damage from the target.", &[]),
    Form::named("Kill", "It kills or eats the target.", &[]),
    Form::named("Death", "It dies. The target is its killer.", &[]),
    Form::named("Spawn", "On its first tick.", &[]),
    Form::positional("Every", "Each time that this long has passed.", const { &[&[needed("seconds", Formula(Seconds), "").such_as("2")]] }),
    Form::positional("Becomes", "A condition turns true, or is true from the start.", const { &[&[needed("condition", Formula(Condition), "").such_as("\"self.hp < 20\"")]] }),
    Form::named("Always", "In every tick that its cooldown allows.", &[]),
] } };

const ON_SELF: Setting = optional("who", Shape::Choice(&WHO), "Self", "Whom it acts on.");
const ON_TARGET: Setting = Setting { default: Some("Target"), ..ON_SELF };
const ATTRIBUTE: Setting = needed("attribute", Name(Space::Attribute, Sets), "A body that lacks it is passed over.");
const SHOVE: &[Setting] =
    &[needed("distance", FORMULA, "How far."), optional("over", measure(Seconds), "0.15", "How long it takes.")];

#[rustfmt::skip]
pub(super) static STEP: Choice = Choice { noun: "a step of an effect", forms: || const { &[
    Form::named("Damage", "Takes `hp`, and sets off `Hit` and `Hurt`.", const { &[&[needed("amount", FORMULA, "How much."), ON_TARGET]] }),
    Form::named("Change", "Adds to an attribute for good.", const { &[&[ATTRIBUTE, needed("by", FORMULA, "How much."), ON_SELF]] }),
    Form::named("Set", "Sets an attribute for good.", const { &[&[ATTRIBUTE, needed("to", FORMULA, "Its new value."), ON_SELF]] }),
    Form::named("Buff", "Changes attributes for a time.", const { &[&[
        needed("name", Text, "It replaces a buff of the same name."),
        needed("lasts", Formula(Seconds), "For how long."),
        optional("add", AMOUNTS, "", "Amounts to add."),
        optional("times", AMOUNTS, "", "Factors."),
        optional("set", AMOUNTS, "", "Values."),
        ON_SELF,
    ]] }),
    Form::named("Push", "Shoves away from `self`, or along a projectile's flight. A negative distance pulls.", &[SHOVE, &[ON_TARGET]]),
    Form::named("Dash", "Shoves in the effect's direction.", &[SHOVE, &[ON_SELF]]),
    Form::named("Teleport", "Moves at once.", const { &[&[needed("to", PLACE, "Where."), ON_SELF]] }),
    Form::named("Turn", "Changes the way that it faces, as when a car spins.", const { &[&[needed("by", FORMULA, "Degrees, clockwise."), ON_SELF]] }),
    Form::named("Destroy", "Kills outright.", &[&[ON_SELF]]),
    Form::named("Spawn", "Makes bodies on `self`'s side, moving in the effect's direction.", const { &[&[
        needed("kind", KIND_NAME, "Their kind."),
        optional("count", Formula(Count), "1", "How many."),
        optional("at", PLACE, "Here", "Where."),
        optional("speed", FORMULA, "0", "How fast they set off."),
        optional("spread", Number(Degrees, 0.0, 360.0), "0", "Several fan out across this, and one strays within it."),
    ]] }),
    Form::named("Emit", "An event that bots hear in the next step. Its `place` is the target's.", const { &[&[
        needed("event", Name(Space::Event, Declares), "Its name."),
        needed("range", Formula(Length), "How far it is heard."),
        optional("value", FORMULA, "1", "A number that it carries."),
        ON_SELF,
    ]] }),
    Form::named("Score", "Adds to the score of the body's team.", const { &[&[optional("points", FORMULA, "1", "How many."), ON_SELF]] }),
    Form::named("Flash", "Draws a ring.", const { &[&[needed("radius", Formula(Length), "Its radius."), ON_SELF]] }),
    Form::named("Order", "Gives an order to each bot that takes it. Any entity among its values is the effect's target.", const { &[&[
        needed("name", Name(Space::Order, Uses), "Which."),
        optional("at", PLACE, "Target", "Any point among its values."),
        section("with", Space::Label, &FORMULA, "Its numbers."),
        optional("queue", Switch, "false", "Whether it waits behind their other orders, and does not replace them."),
        ON_SELF,
    ]] }),
    Form::named("Switch", "Turns a piece on, as when a door shuts, or off.", const { &[&[
        needed("piece", Name(Space::Piece, Uses), "Its name."),
        needed("on", Formula(Condition), "Which way."),
    ]] }),
] } };

#[rustfmt::skip]
const SEARCH: &[Setting] = &[
    needed("of", KINDS, "Which kinds."),
    needed("within", Formula(Length), "From the centre of `self` to the edge of the other."),
    optional("side", Shape::Choice(&SIDE), "Foes", "Friends share a team, or one spawned the other."),
    optional("arc", Number(Degrees, 0.0, 360.0), "all round", "The width of a cone around the effect's direction."),
    optional("through_walls", Switch, "false", "Whether walls are ignored."),
    optional("where", Formula(Condition), "all of them", "A condition, in which `target` is the one that is found."),
];
const NEAREST: Form = Form::named("Nearest", "The nearest other body that qualifies.", &[SEARCH]);
pub(super) static TARGET: Choice = Choice { noun: "a target", forms: || &[NEAREST] };

#[rustfmt::skip]
pub(super) static WHO: Choice = Choice { noun: "someone to act on", forms: || const { &[
    Form::named("Self", "The one that set the effect off.", &[]),
    Form::named("Target", "The effect's target.", &[]),
    Form::named("Owner", "The one whose effect spawned `self`.", &[]),
    NEAREST,
    Form::named("Everyone", "Every other body that qualifies.", &[SEARCH]),
] } };

#[rustfmt::skip]
static SIDE: Choice = Choice { noun: "a side", forms: || const { &[
    Form::named("Foes", "", &[]), Form::named("Friends", "", &[]), Form::named("Any", "", &[]),
] } };

#[rustfmt::skip]
pub(super) static SHRINK: Form = Form::new("`shrink`", "In each round, the bounds close in on their centre.", &[&[
    optional("after", measure(Seconds), "0", "When they start."),
    needed("over", Number(Seconds, 0.001, FARTHEST), "How long it takes."),
    needed("to", Number(Share, 0.01, 1.0), "The share of their size that is left."),
]]);

#[rustfmt::skip]
pub(super) static COLLISION: Form = Form::new("`collision`", "Pushes bodies apart: two `Box` shapes as boxes, and the rest as circles.", &[&[
    needed("among", KINDS, "Which. Pairs come from a uniform grid with cells as wide as the biggest body."),
]]);

#[rustfmt::skip]
pub(super) static EATING: Form = Form::new("`eating`", "An eater swallows a lighter foe whose centre it covers.", &[&[
    needed("eaters", KINDS, "Those that eat."),
    needed("food", KINDS, "Those that can be eaten."),
    optional("ratio", Number(Any, 1.0, 1000.0), "1.25", "How many times the meal's `mass` the eater needs."),
    optional("gain", measure(Any), "1", "The share of the meal's unbuffed mass that it gains."),
]]);

const PAUSE: Setting = optional("pause", measure(Seconds), "2", "The wait before the next.");

#[rustfmt::skip]
pub(super) static WAVES: Form = Form::new("`waves`", "When all members of some spawns are gone, `wave` rises and they come again.", &[&[
    needed("of", Many(&Name(Space::Spawn, Uses)), "Those spawns."),
    PAUSE,
]]);

#[rustfmt::skip]
pub(super) static ROUNDS: Form = Form::new("`rounds`", "The arena is cleared and set up again from wave 1. Scores carry on.", &[&[
    needed("until", Formula(Condition), "What ends a round."),
    PAUSE,
]]);

#[rustfmt::skip]
pub(super) static BALL: Form = Form::new("`ball`", "A ball game, with passes, shots, tackles and goals.", &[&[
    needed("kind", KIND_NAME, "The ball."),
    needed("players", KINDS, "Those that play."),
    needed("goals", KINDS, "Each belongs to the team that defends it."),
    optional("pass_speed", measure(Speed), "600", "The ball's speed as a pass leaves the thrower's centre."),
    optional("shot_speed", measure(Speed), "800", "Likewise for a shot."),
    optional("reach", measure(Length), "6", "How far beyond touching a loose ball is caught."),
    optional("tackle_range", measure(Length), "50", "From centre to centre."),
    optional("tackle_cooldown", measure(Seconds), "2", "`can_tackle` is 0 for this long."),
    optional("tackle_stun", measure(Seconds), "0.8", "The victim is `stunned` for this long."),
    optional("safe_for", measure(Seconds), "0.4", "How long a new holder cannot be tackled."),
    optional("kick_off", measure(Seconds), "1", "The pause before play."),
    optional("stuck_after", measure(Seconds), "6", "A ball that stays on one spot this long is knocked loose if held, and put back at its start if not."),
]]);
