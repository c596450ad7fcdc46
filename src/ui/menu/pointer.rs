//! The mouse in the menu. It works on the places that the last drawing left.

use egui::{Pos2, Rect};

use super::rows::{Effect, Widget};
use super::{Facts, Menu, Tab};
use crate::input::Nav;

const SCROLLED_ROWS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Hotspot {
    pub rect: Rect,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Tab(Tab),
    Row(usize, Part),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// A click is the same as this.
    Acts(Nav),
    Track,
    Slot(usize),
}

impl Menu {
    /// Later ones lie over earlier ones.
    fn hovered(&self) -> Option<Hotspot> {
        self.hotspots
            .iter()
            .rfind(|spot| self.pointer.is_some_and(|at| spot.rect.contains(at)))
            .copied()
    }

    /// `at` is in points.
    pub fn point(&mut self, at: Pos2, facts: &Facts) {
        self.pointer = Some(at);
        match self.dragged {
            Some(track) => self.slide(track.rect, at, facts),
            None => self.hovered().into_iter().for_each(|spot| self.focus_on(spot.target)),
        }
    }

    /// Leaves the focus where it is.
    pub fn rest_pointer(&mut self, at: Pos2) {
        self.pointer = Some(at);
    }

    pub(super) fn let_go(&mut self) {
        self.dragged = None;
    }

    fn focus_on(&mut self, target: Target) {
        if let (Target::Row(row, part), Some(open)) = (target, self.stack.last_mut()) {
            open.focus = row;
            if let Part::Slot(slot) = part {
                self.slot = slot;
            }
        }
    }

    pub(super) fn click(&mut self, facts: &Facts) {
        let Some((spot, at)) = self.hovered().zip(self.pointer) else { return };
        self.focus_on(spot.target);
        match spot.target {
            Target::Tab(tab) => self.apply(Effect::Turn(tab), facts),
            Target::Row(_, Part::Acts(nav)) => self.navigate(nav, facts),
            Target::Row(_, Part::Slot(_)) => self.navigate(Nav::Accept, facts),
            Target::Row(_, Part::Track) => {
                self.dragged = Some(spot);
                self.slide(spot.rect, at, facts);
            }
        }
    }

    fn slide(&mut self, track: Rect, at: Pos2, facts: &Facts) {
        if let Some(Widget::Options(options)) = self.focused(facts).map(|row| row.widget) {
            let share = ((at.x - track.left()) / track.width()).clamp(0.0, 1.0);
            let index = (share * (options.all.len() - 1) as f32).round() as usize;
            self.requests.extend(options.pick(index));
        }
    }

    /// The focus goes along, because drawing keeps it in view.
    pub(super) fn scroll(&mut self, down: bool, facts: &Facts) {
        let Some(open) = self.stack.last_mut() else { return };
        let last = open.page.rows(facts).len().saturating_sub(1);
        for index in [&mut open.scroll, &mut open.focus] {
            *index = if down {
                (*index + SCROLLED_ROWS).min(last)
            } else {
                index.saturating_sub(SCROLLED_ROWS)
            };
        }
    }
}
