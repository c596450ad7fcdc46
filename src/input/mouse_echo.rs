//! Works round X servers that report raw mouse motion twice.

use glam::Vec2;

/// While the pointer is grabbed, an X server may send each raw motion twice in a row: once for
/// the grab and once for the root window. This drops the echoes, and stands aside for good at
/// the first motion that has none.
#[derive(Debug, Default)]
pub enum MouseEchoFilter {
    #[default]
    Off,
    Listening,
    Expecting(Vec2),
}

impl MouseEchoFilter {
    /// Returns `counts`, or zero if they are an echo.
    pub fn filter(&mut self, counts: Vec2) -> Vec2 {
        let (next, passed) = match *self {
            Self::Listening => (Self::Expecting(counts), counts),
            Self::Expecting(echo) if echo == counts => (Self::Listening, Vec2::ZERO),
            Self::Expecting(_) | Self::Off => (Self::Off, counts),
        };
        *self = next;
        passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(motions: &[f32]) -> f32 {
        let mut filter = MouseEchoFilter::Listening;
        motions.iter().map(|&x| filter.filter(Vec2::X * x).x).sum()
    }

    #[test]
    fn echoed_motions_count_once_even_when_they_repeat() {
        assert_eq!(total(&[3.0, 3.0, 3.0, 3.0, 1.0, 1.0]), 7.0);
    }

    #[test]
    fn a_server_that_sends_no_echoes_keeps_its_repeated_motions() {
        assert_eq!(total(&[1.0, 2.0, 2.0, 2.0, 2.0]), 9.0);
    }
}
