use std::ops::Range;

/// The replacement of one stretch of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { bytes, text: text.into() }
    }

    /// The shortest that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        }
        let start = shared(old.chars().zip(new.chars()));
        let end = shared(old[start..].chars().rev().zip(new[start..].chars().rev()));
        Self::new(start..old.len() - end, &new[start..new.len() - end])
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.bytes.start], &self.text, &text[self.bytes.end..]].concat()
    }

    /// They must be in order, and must not overlap.
    pub fn apply_all(splices: &[Self], text: &str) -> String {
        let mut text = text.to_owned();
        splices.iter().rev().for_each(|splice| text.replace_range(splice.bytes.clone(), &splice.text));
        text
    }
}
