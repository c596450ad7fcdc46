//! Handles the mouse in the menu, with the hit boxes that the last frame recorded.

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
    /// A click here is the same as this input.
    Button(MenuInput),
    SliderTrack,
    BindingSlot(usize),
}

impl Menu {
    /// Later hit boxes lie over earlier ones.
    fn hovered(&self) -> Option<MenuHitBox> {
        let pointer = self.pointer?;
        self.hit_boxes.iter().rfind(|hit_box| hit_box.rect.contains(pointer)).copied()
    }

    /// `at` is in points.
    pub fn move_pointer(&mut self, at: Pos2, context: &MenuContext) {
        self.pointer = Some(at);
        if self.is_on_map() {
            self.map_view.point_at(at);
        } else if let Some(track) = self.dragged {
            self.slide(track.rect, at, context);
        } else if let Some(hit_box) = self.hovered() {
            self.focus_on(hit_box.target);
        }
    }

    /// Records the pointer's position, and leaves the focus where it is.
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

    pub(super) fn click(&mut self, context: &MenuContext) {
        let Some((hit_box, at)) = self.hovered().zip(self.pointer) else { return };
        self.focus_on(hit_box.target);
        match hit_box.target {
            MenuClickTarget::Tab(tab) => self.apply(MenuAction::SwitchTab(tab), context),
            MenuClickTarget::Row(_, MenuRowPart::Button(input)) => self.navigate(input, context),
            MenuClickTarget::Row(_, MenuRowPart::BindingSlot(_)) => {
                self.navigate(MenuInput::Accept, context)
            }
            MenuClickTarget::Row(_, MenuRowPart::SliderTrack) => {
                self.dragged = Some(hit_box);
                self.slide(hit_box.rect, at, context);
            }
        }
    }

    fn slide(&mut self, track: Rect, at: Pos2, context: &MenuContext) {
        if let Some(MenuWidget::Choices(choices)) = self.focused_row(context).map(|row| row.widget)
        {
            let share = ((at.x - track.left()) / track.width()).clamp(0.0, 1.0);
            let index = (share * (choices.all.len() - 1) as f32).round() as usize;
            self.requests.extend(choices.pick(index));
        }
    }

    /// The focus goes along, because drawing keeps it in view.
    pub(super) fn scroll(&mut self, down: bool, context: &MenuContext) {
        let Some(open) = self.stack.last_mut() else { return };
        let last = open.page.rows(context).len().saturating_sub(1);
        for index in [&mut open.scroll, &mut open.focus] {
            *index = if down {
                (*index + SCROLLED_ROWS).min(last)
            } else {
                index.saturating_sub(SCROLLED_ROWS)
            };
        }
    }
}
