const MAX_QUOTED: usize = 60;
const MAX_LISTED: usize = 24;
const MAX_LINE: usize = 2000;
/// A slip is looked for among this many known words.
const MAX_COMPARED: usize = 2000;

/// A message, without the middle of any line that has grown huge.
pub fn clipped(message: &str) -> String {
    let clip = |line: &str| match line.len() {
        ..=MAX_LINE => line.to_owned(),
        end => format!("{}…{}", &line[..line.floor_char_boundary(200)], &line[line.ceil_char_boundary(end - 200)..]),
    };
    message.split_inclusive('\n').map(clip).collect()
}

/// A user's word in backticks, cut short if it is huge.
pub fn quoted(word: &str) -> String {
    let shown: String = word.chars().take(MAX_QUOTED).flat_map(escape_control).collect();
    let ellipsis = if word.chars().nth(MAX_QUOTED).is_some() { "…" } else { "" };
    format!("`{shown}{ellipsis}`")
}

fn escape_control(character: char) -> Vec<char> {
    if character.is_control() { character.escape_default().collect() } else { vec![character] }
}

pub fn quoted_list<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut words = words.into_iter();
    let mut shown: Vec<String> = words.by_ref().take(MAX_LISTED).map(quoted).collect();
    if words.next().is_some() {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}

/// The known word that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > MAX_QUOTED {
        return None;
    }
    // Unicode's tables of case would add 9 KB to every game.
    let lower = word.to_ascii_lowercase();
    let allowed = if length < 3 { 0 } else { length.div_ceil(4) };
    known
        .into_iter()
        .take(MAX_COMPARED)
        .filter(|candidate| candidate.len() <= 4 * MAX_QUOTED && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Whether `word` can hardly be anything but a slip for `meant`. Unlike [`closest`], it is for words that would be
/// valid as they stand, so `min_speed` is none for `max_speed`, nor `gun2` for `gun1`, nor `hurt` for `hunt`.
pub fn is_slip_for(word: &str, meant: &str) -> bool {
    if word == meant || word.len().max(meant.len()) > MAX_QUOTED || word.len().abs_diff(meant.len()) > 3 {
        return false;
    }
    let plain = |text: &str| text.to_ascii_lowercase().chars().filter(|c| c.is_alphanumeric()).collect::<Vec<char>>();
    let has_initial = |text: &str| text.split(['_', ' ', '-']).any(|part| part.chars().count() == 1);
    let (one, other) = (plain(word), plain(meant));
    if one == other {
        return true;
    }
    let digits = |text: &[char]| text.iter().copied().filter(|c| c.is_numeric()).collect::<String>();
    let (shorter, longer) = (one.len().min(other.len()), one.len().max(other.len()));
    if digits(&one) != digits(&other) || has_initial(word) || has_initial(meant) || shorter < 3 {
        return false;
    }
    let has_same_letters = one.iter().all(|c| other.contains(c)) && other.iter().all(|c| one.contains(c));
    match strsim::osa_distance(&String::from_iter(&one), &String::from_iter(&other)) {
        1 if has_same_letters || longer > 5 => true,
        // Short words that differ by one letter are often both words.
        1 if shorter == longer => {
            one.iter().zip(&other).any(|(&a, &b)| are_neighbouring_keys(a, b) || sound_alike(a, b))
        }
        1 => one[0] == other[0] && longer > 3,
        2 => has_same_letters && shorter >= 7,
        _ => false,
    }
}

fn sound_alike(one: char, other: char) -> bool {
    one != other && ["cs", "ck", "sz"].iter().any(|pair| pair.contains(one) && pair.contains(other))
}

fn are_neighbouring_keys(one: char, other: char) -> bool {
    let keys = "qwertyuiop asdfghjkl zxcvbnm";
    keys.find(one).zip(keys.find(other)).is_some_and(|(one, other)| one.abs_diff(other) == 1)
}

/// A hint for an unknown word: the likely one, or else the choices. Empty if there are none.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match closest(word, known.iter().copied()) {
        Some(right) if right.eq_ignore_ascii_case(word) => {
            format!("did you mean {}? Capital and small letters count as different", quoted(right))
        }
        Some(right) => format!("did you mean {}?", quoted(right)),
        None if known.is_empty() => String::new(),
        None => format!("choose from {}", quoted_list(known)),
    }
}

/// The word that a hint from [`did_you_mean`] offers.
pub fn suggested_by(hint: &str) -> Option<&str> {
    Some(hint.split_once("did you mean `")?.1.split_once("`?")?.0)
}

/// Both on one line. The hint may be empty.
pub fn with_hint(message: &str, hint: &str) -> String {
    if hint.is_empty() { message.to_owned() } else { format!("{message}; {hint}") }
}
