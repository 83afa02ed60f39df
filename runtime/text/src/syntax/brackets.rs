//! Which brackets a file has too many or too few of. Only those are ever supplied or passed over, so a
//! valid file is read the same however it is laid out.

use super::{Token, TokenKind};

const PAIRS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

/// For each pair, how many more are opened than closed.
pub(super) struct Balance([isize; 3]);

impl Balance {
    pub fn of(tokens: &[&Token]) -> Self {
        let count = |mark| tokens.iter().filter(|token| token.kind == TokenKind::Mark(mark)).count() as isize;
        Self(PAIRS.map(|(opener, closer)| count(opener) - count(closer)))
    }

    fn of_pair(&mut self, bracket: char) -> &mut isize {
        &mut self.0[PAIRS.iter().position(|pair| pair.0 == bracket || pair.1 == bracket).unwrap_or(0)]
    }

    /// Whether a closer of this kind is missing. It then counts as supplied.
    pub fn supply(&mut self, bracket: char) -> bool {
        let unclosed = self.of_pair(bracket);
        let is_missing = *unclosed > 0;
        *unclosed -= isize::from(is_missing);
        is_missing
    }

    /// Whether a closer of this kind is spare. It then counts as dropped.
    pub fn drop_spare(&mut self, bracket: char) -> bool {
        let unclosed = self.of_pair(bracket);
        let is_spare = *unclosed < 0;
        *unclosed += isize::from(is_spare);
        is_spare
    }
}

pub(super) fn closer(opener: char) -> char {
    PAIRS.iter().find(|pair| pair.0 == opener).map_or(')', |pair| pair.1)
}
