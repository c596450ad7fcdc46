//! Divides the screen between local players.

use crate::render::Size;

/// The black gap between two viewports, in pixels.
const GAP: u32 = 2;

/// Returns the origin and the size of each player's viewport. Two stand side by side, since the field
/// of view is vertical and a strip would stretch it. Of three players, the first has half the screen.
pub fn viewports(screen: Size, players: usize) -> impl Iterator<Item = ([u32; 2], Size)> {
    /// Returns a start and a length along one axis: all of it, or else half number 0 or 1.
    fn span(length: u32, half: Option<u32>) -> (u32, u32) {
        let share = (length.saturating_sub(GAP) / 2).max(1);
        half.map_or((0, length), |half| (half * (length - share), share))
    }
    let halves: &[[Option<u32>; 2]] = match players {
        0 | 1 => &[[None, None]],
        2 => &[[Some(0), None], [Some(1), None]],
        3 => &[[Some(0), None], [Some(1), Some(0)], [Some(1), Some(1)]],
        _ => &[[Some(0), Some(0)], [Some(1), Some(0)], [Some(0), Some(1)], [Some(1), Some(1)]],
    };
    halves.iter().map(move |&[across, down]| {
        let [across, down] = if screen[0] < screen[1] { [down, across] } else { [across, down] };
        let (x, width) = span(screen[0], across);
        let (y, height) = span(screen[1], down);
        ([x, y], [width, height])
    })
}
