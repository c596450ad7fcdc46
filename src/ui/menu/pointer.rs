//! The mouse in the menu. It works on the places that the last drawing left.

use egui::{Pos2, Rect};

use super::rows::{MenuAction, MenuWidget};
use super::{Menu, MenuContext, SettingsTab};
use crate::input::MenuInput;

const SCROLLED_ROWS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct MenuHitBox {
    pub rect: Rect,
    pub target: MenuClickTarget,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuClickTarget {
    Tab(SettingsTab),
    Row(usize, MenuRowPart),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuRowPart {
    /// A click is the same as this.
    Button(MenuInput),
    SliderTrack,
    BindingSlot(usize),
}

impl Menu {
    /// Later ones lie over earlier ones.
    fn hovered(&self) -> Option<MenuHitBox> {
        self.hit_boxes
            .iter()
            .rfind(|spot| self.pointer.is_some_and(|at| spot.rect.contains(at)))
            .copied()
    }

    /// `at` is in points.
    pub fn move_pointer(&mut self, at: Pos2, facts: &MenuContext) {
        self.pointer = Some(at);
        match self.dragged {
            Some(track) => self.slide(track.rect, at, facts),
            None => self.hovered().into_iter().for_each(|spot| self.focus_on(spot.target)),
        }
    }

    /// Leaves the focus where it is.
    pub fn set_pointer(&mut self, at: Pos2) {
        self.pointer = Some(at);
    }

    pub(super) fn end_drag(&mut self) {
        self.dragged = None;
    }

    fn focus_on(&mut self, target: MenuClickTarget) {
        if let (MenuClickTarget::Row(row, part), Some(open)) = (target, self.stack.last_mut()) {
            open.focus = row;
            if let MenuRowPart::BindingSlot(slot) = part {
                self.binding_slot = slot;
            }
        }
    }

    pub(super) fn click(&mut self, facts: &MenuContext) {
        let Some((spot, at)) = self.hovered().zip(self.pointer) else { return };
        self.focus_on(spot.target);
        match spot.target {
            MenuClickTarget::Tab(tab) => self.apply(MenuAction::SwitchTab(tab), facts),
            MenuClickTarget::Row(_, MenuRowPart::Button(nav)) => self.navigate(nav, facts),
            MenuClickTarget::Row(_, MenuRowPart::BindingSlot(_)) => {
                self.navigate(MenuInput::Accept, facts)
            }
            MenuClickTarget::Row(_, MenuRowPart::SliderTrack) => {
                self.dragged = Some(spot);
                self.slide(spot.rect, at, facts);
            }
        }
    }

    fn slide(&mut self, track: Rect, at: Pos2, facts: &MenuContext) {
        if let Some(MenuWidget::Choices(options)) = self.focused_row(facts).map(|row| row.widget) {
            let share = ((at.x - track.left()) / track.width()).clamp(0.0, 1.0);
            let index = (share * (options.all.len() - 1) as f32).round() as usize;
            self.requests.extend(options.pick(index));
        }
    }

    /// The focus goes along, because drawing keeps it in view.
    pub(super) fn scroll(&mut self, down: bool, facts: &MenuContext) {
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
