//! The words of the file formats that `tropism::library` does not list.

use tropism::library::Family;

pub const DETAILS: &str =
    "pos vel speed heading facing radius team state distance offset x y count range start end length";

pub enum Offer {
    Family(Family, &'static str),
    Words(&'static str),
}

/// The settings of the brackets at `keys` that follow the word `head`.
pub fn settings(is_arena: bool, keys: &[&str], head: &str) -> &'static str {
    match (is_arena, keys, head) {
        (false, [], _) => {
            "extends doc reads globals params curves functions senses values memory fields layers claims decide \
                           states steering combine motion facing destination actions"
        }
        (false, ["params", _], _) => "value range doc",
        (false, ["senses", _], "All") => "tag from like within cone visible when with where",
        (false, ["senses", _], "Nearest") => {
            "tag from like within cone visible when with where keep every stagger keep_while margin"
        }
        (false, ["senses", _], "Random") => {
            "tag from like within cone visible when with where score keep every stagger keep_while"
        }
        (false, ["senses", _], _) => {
            "tag from like within cone visible when with where score ties_by keep every stagger keep_while margin"
        }
        (false, ["memory", _], _) => "start set when every forget_after",
        (false, ["layers", _], "Layer") => "cell spread half_distance half_life per_team marks",
        (false, ["claims", _], _) => "on slots priority per_team",
        (false, ["decide"], _) => "every stagger pick margin min_time",
        (false, ["states", _], _) => {
            "weight when min_time lasts until then cooldown interrupts claim set without steering combine \
                                      motion facing destination"
        }
        (false, [.., "steering", _], _) => "weight curve when danger",
        (false, [.., "motion"], _) => "commit",
        (false, ["actions", _], "OneOf") => "when during chance cooldown pick actions",
        (false, ["actions", _], _) => "when during chance cooldown with set shout",
        (false, ["actions", _, "actions", _], _) => "when weight with set shout",
        (false, [.., "shout"], _) => "event range value place",
        (true, [], _) => {
            "extends doc seed tick_rate watch bounds shrink level pieces walls obstacles zones routes globals kinds spawns player effects \
                          collision eating waves rounds scoreboard ball"
        }
        (true, ["kinds", _], _) => {
            "like label tags team shape colour radius attributes behaviour params script moves_by speed pace \
                                    drift drag bounces lasts obstacle hits"
        }
        (true, ["spawns", _], _) => "kind count at clear_of facing team route attributes after every respawn when",
        (true, ["level"], _) => "file grid solid layers part scale",
        (true, ["level", "layers", _], _) => "blocks cost floor",
        (true, ["pieces", _], _) => "outline holes from to both_ways blocks cost when",
        (true, ["walls", _], _) => "through thickness",
        (true, ["obstacles", _], _) => "at radius",
        (true, ["effects", _], _) => "by on target when cost cooldown do",
        _ => "",
    }
}

/// What can be written at `keys` without quotes.
pub fn values(is_arena: bool, keys: &[&str]) -> Offer {
    Offer::Words(match (is_arena, keys) {
        (false, [.., "steering", _]) => return Offer::Family(Family::Steering, "steering"),
        (false, ["curves", _] | [.., "curve"]) => return Offer::Family(Family::Curve, "curve"),
        (false, [.., "motion"]) => return Offer::Family(Family::Motion, "motion"),
        (false, [.., "from" | "target"]) => return Offer::Family(Family::Source, "source"),
        (false, [.., "chance" | "turn"]) => return Offer::Family(Family::Rate, "rate"),
        (false, ["fields", ..] | [.., "score" | "weight"] | [.., "score" | "weight", _]) => {
            return Offer::Family(Family::Score, "score");
        }
        (false, ["senses", _]) => "Nearest All Best Random Remove",
        (false, ["reads" | "globals", _] | [.., "start"]) => "Number Bool Vector Entity Path",
        (false, [.., "combine"]) => "Sum Priority Ring",
        (false, [.., "pick"]) => "Highest Random",
        (false, ["senses", _, "every"]) => "Decision Loss",
        (false, ["actions", _]) => "OneOf Remove",
        (true, ["bounds"] | ["zones", _]) => "Box Circle",
        (true, [.., "shape"]) => "Circle Box Triangle Diamond Ring",
        (true, [.., "at"]) => "Anywhere Edge Area Near",
        (true, [.., "script"]) => "GoTo Follow Wait Do",
        (true, [.., "on"]) => "Action Combo Touch Enter Leave Hit Hurt Kill Death Spawn Every Becomes Always",
        (true, [.., "do"]) => "Damage Change Set Buff Push Dash Teleport Destroy Spawn Emit Score Flash Switch",
        (true, [.., "who" | "target"]) => "Self Target Owner Nearest Everyone",
        _ => "true false Remove",
    })
}

/// What one entry of a section is called.
pub fn singular(section: &str) -> &'static str {
    const NOUNS: [&str; 15] = [
        "param", "sense", "value", "memory", "field", "curve", "function", "layer", "global", "claim", "state",
        "action", "kind", "route", "spawn",
    ];
    let noun = NOUNS.into_iter().find(|noun| section.starts_with(noun));
    noun.unwrap_or(if section == "reads" { "attribute" } else { "term" })
}
