//! Names that players choose. None may pass for another, an id, a selector or the server.

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::text;

/// The limit applies to the names of both players and characters.
pub const MAX_NAME_CHARS: usize = 20;
pub const DEFAULT_NAME: &str = "Player";
/// More digits than this could be taken for an id.
const MAX_DIGITS: usize = 9;
/// No name may hold these signs, which frame a name in the chat and the log, or start a selector.
const RESERVED_SIGNS: [char; 4] = ['<', '>', ':', '@'];
/// This character draws nothing, though Unicode does not count it as invisible.
const BRAILLE_BLANK: char = '\u{2800}';

/// Maps texts that look alike to the same string, by Unicode's table of confusables.
fn confusable_skeleton(text: &str) -> String {
    skeleton(&text.nfkc().collect::<String>()).collect()
}

/// How a name looks, whatever its letter case. A capital and its small letter look like different
/// things, so case is folded both before and after.
#[derive(Clone, Debug, Default)]
pub struct NameSkeleton([String; 2]);

impl NameSkeleton {
    pub fn new(name: &str) -> Self {
        Self([confusable_skeleton(name).to_lowercase(), confusable_skeleton(&name.to_lowercase())])
    }

    pub fn is_confusable_with(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] || self.0[1] == other.0[1]
    }
}

fn are_confusable(one: &str, other: &str) -> bool {
    NameSkeleton::new(one).is_confusable_with(&NameSkeleton::new(other))
}

/// Returns the allowed name that is nearest to `wanted`. The result is empty if nothing is left.
pub fn sanitize(wanted: &str) -> String {
    let is_allowed = |letter: &char| {
        let shape = confusable_skeleton(letter.encode_utf8(&mut [0; 4]));
        let is_a_sign = !letter.is_alphanumeric() || shape.chars().count() == 1;
        !(shape.is_empty()
            || *letter == BRAILLE_BLANK
            || is_a_sign && shape.contains(RESERVED_SIGNS))
    };
    let visible: String =
        text::sanitize_line(wanted, usize::MAX).chars().filter(is_allowed).collect();
    let name = text::sanitize_line(&visible, MAX_NAME_CHARS);
    let digits = name.chars().filter(|letter| letter.is_numeric()).count();
    let first_word =
        name.split(|letter: char| !letter.is_alphanumeric()).find(|word| !word.is_empty());
    if digits > MAX_DIGITS || first_word.is_some_and(|word| are_confusable(word, "server")) {
        String::new()
    } else if digits > 0 && !name.chars().any(char::is_alphabetic) {
        text::sanitize_line(&format!("{DEFAULT_NAME} {name}"), MAX_NAME_CHARS)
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
            assert_eq!(sanitize(name), name);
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
            assert_eq!(sanitize(wanted), given, "{wanted:?}");
        }
    }

    #[test]
    fn lookalikes_are_alike_in_any_letter_case() {
        for other in
            ["IVAN", "lvan", "1van", "Iv\u{430}n", "IV\u{410}N", "\u{ff29}van", "Iv\u{ad}an"]
        {
            assert!(are_confusable("Ivan", other), "{other}");
        }
        assert!(
            are_confusable("Sam", "Sarn")
                && !are_confusable("Ivan", "Evan")
                && !are_confusable("Ann", "Anna")
        );
    }
}
