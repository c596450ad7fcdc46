//! Names that players choose. None may pass for another, an id, a selector or the server.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::text;

/// In letters, of a player or a character.
pub const LONGEST_NAME: usize = 20;
pub const NAMELESS: &str = "Player";
/// More digits than this could be taken for an id.
const MAX_DIGITS: usize = 9;
/// No name may hold these signs, which frame a name in the chat and the log, or start a selector.
const RESERVED_SIGNS: [char; 4] = ['<', '>', ':', '@'];
/// It draws nothing, though Unicode does not count it as invisible.
const BRAILLE_BLANK: char = '\u{2800}';

/// What a text looks like, by Unicode's table of confusables.
fn shape(text: &str) -> String {
    skeleton(&text.nfkc().collect::<String>()).collect()
}

/// How a name looks, whatever its letter case. A capital and its small letter look like different
/// things, so case is folded both before and after.
#[derive(Clone, Debug, Default)]
pub struct Likeness([String; 2]);

impl Likeness {
    pub fn of(name: &str) -> Self {
        Self([shape(name).to_lowercase(), shape(&name.to_lowercase())])
    }

    /// Whether a reader could take one for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] || self.0[1] == other.0[1]
    }
}

fn are_alike(one: &str, other: &str) -> bool {
    Likeness::of(one).is_like(&Likeness::of(other))
}

/// The nearest to `wanted` that may be a name. It is empty if nothing is left.
pub fn acceptable(wanted: &str) -> String {
    let is_allowed = |letter: &char| {
        let shape = shape(letter.encode_utf8(&mut [0; 4]));
        let is_a_sign = !letter.is_alphanumeric() || shape.chars().count() == 1;
        !(shape.is_empty()
            || *letter == BRAILLE_BLANK
            || is_a_sign && shape.contains(RESERVED_SIGNS))
    };
    let visible: String = text::tidy(wanted, usize::MAX).chars().filter(is_allowed).collect();
    let name = text::tidy(&visible, LONGEST_NAME);
    let digits = name.chars().filter(|it| it.is_numeric()).count();
    let first_word = name.split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty());
    if digits > MAX_DIGITS || first_word.is_some_and(|it| are_alike(it, "server")) {
        String::new()
    } else if digits > 0 && !name.chars().any(char::is_alphabetic) {
        text::tidy(&format!("{NAMELESS} {name}"), LONGEST_NAME)
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_names_are_kept_as_they_are() {
        for name in
            ["Ash", "José", "O'Neil 2", "李雷", "Мария", "محمد", "[BB] x_1", "Observer", "R2-D2"]
        {
            assert_eq!(acceptable(name), name);
        }
    }

    #[test]
    fn no_name_is_an_id_a_selector_or_the_server() {
        for (wanted, given) in [
            ("1337", "Player 1337"),
            ("+7", "Player +7"),
            ("4010346209040190915", ""),
            ("@all", "all"),
            ("\u{ff20}all", "all"),
            ("s\u{435}rver", ""),
            ("SER\u{200d}VER", ""),
            ("[server]", ""),
            ("server> Restart!", ""),
            ("Ash> hi <Bob", "Ash hi Bob"),
            ("Ash\u{a789} hi", "Ash hi"),
            ("\u{3164}", ""),
            ("Ash\u{200c} \u{2800}", "Ash"),
        ] {
            assert_eq!(acceptable(wanted), given, "{wanted:?}");
        }
    }

    #[test]
    fn lookalikes_are_alike_in_any_letter_case() {
        for other in
            ["IVAN", "lvan", "1van", "Iv\u{430}n", "IV\u{410}N", "\u{ff29}van", "Iv\u{ad}an"]
        {
            assert!(are_alike("Ivan", other), "{other}");
        }
        assert!(
            are_alike("Sam", "Sarn") && !are_alike("Ivan", "Evan") && !are_alike("Ann", "Anna")
        );
    }
}
