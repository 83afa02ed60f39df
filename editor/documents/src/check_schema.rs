//! Every setting of a check.

use tropism_text::schema::Role::{Declares, Sets, Uses};
use tropism_text::schema::Shape::{Either, File, Formula, Many, Map, Name, Number, Switch, Whole};
use tropism_text::schema::Unit::{Any, Condition, Seconds, Share};
use tropism_text::schema::{ABOVE_ZERO, Choice, Form, HEADER, Setting, Shape, Space, needed, optional};

/// Beyond this, a number in a file is not exact.
pub const LARGEST_WHOLE: u64 = 1 << 53;

const ANY_NUMBER: Shape = Number(Any, f32::MIN, f32::MAX);
const WHOLE: Shape = Whole(0, LARGEST_WHOLE);
const DURATION: Shape = Number(Seconds, ABOVE_ZERO, f32::MAX);

#[rustfmt::skip]
pub static CHECK: Form = Form { noun: "a check", ..Form::named("Check", "Where to start, and what is expected of the bots from there.", &[HEADER, &[
    optional("arena", File, "",
        "Where it is played. From a sandbox `moment`, the game plays on with these files as they are now, and with no person at the controls."),
    optional("moment", File, "", "A recording to start from."),
    optional("tick", WHOLE, "its first", "The tick of the `moment`."),
    optional("behaviours", Many(&File), "", "For another game's recording: the files to run in place of the recorded ones of the same name."),
    optional("things", Map(Space::Label, Declares, &Either(&[WHOLE, Name(Space::Label, Declares)])), "",
        "Names for entities of the `moment`, by id, so that a formula can say `target == meant`."),
    optional("use", Map(Space::Kind, Uses, &File), "", "Gives kinds other behaviours."),
    optional("preset", Name(Space::Preset, Uses), "", "The preset to play on."),
    optional("set", Map(Space::Param, Sets, &Either(&[ANY_NUMBER, Switch])), "", "Overrides params, each named as `\"param\"` or `\"behaviour.param\"`."),
    optional("seeds", Many(&WHOLE), "the arena's seed", "How many, at least 1 and counting from seed 1, or a list such as `[3, 17]`."),
    optional("seconds", DURATION, "60", "How long each run lasts."),
    optional("measures", Map(Space::Measure, Declares, &Formula(Any)), "", "Statistics of your own, each written like `\"max(who: formula)\"`."),
    needed("expect", Map(Space::Label, Declares, &Shape::Choice(&EXPECTATION)), "What must hold."),
]]) };

const IN_SEEDS: Setting =
    optional("in_seeds", Number(Share, ABOVE_ZERO, 1.0), "1", "The share of seeds that must pass.");

#[rustfmt::skip]
const WATCHING: &[Setting] = &[
    needed("that", Formula(Condition), "A formula of each bot's behaviour."),
    optional("who", Either(&[Name(Space::Group, Uses), WHOLE]), "every bot", "A kind, a behaviour, a tag, or one bot's id."),
    optional("when", Formula(Condition), "always",
        "Only while this is true. For `Within`, the clock starts each time it turns true, and a bot is let off if it turns false or the bot dies."),
    optional("after", Number(Seconds, f32::MIN, f32::MAX), "0", "How long to wait before looking."),
    IN_SEEDS,
];

#[rustfmt::skip]
pub static EXPECTATION: Choice = Choice { noun: "a kind of expectation", forms: || const { &[
    Form::named("Always", "It is true for each bot after every step.", &[WATCHING]),
    Form::named("Never", "It is true for none.", &[WATCHING]),
    Form::named("Within", "Each bot makes it true within some time of appearing, and before it dies.", &[WATCHING, const { &[
        needed("seconds", DURATION, "That time."),
        optional("any", Switch, "false", "Whether one bot will do."),
    ] }]),
    Form::named("Statistic", "A statistic ends within bounds. One of them may be left out.", const { &[&[
        needed("name", Name(Space::Statistic, Uses), "Which."),
        optional("at_least", ANY_NUMBER, "", "The lower bound."),
        optional("at_most", ANY_NUMBER, "", "The upper bound."),
        IN_SEEDS,
    ]] }),
] } };
