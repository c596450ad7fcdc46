//! Lists what the player can hold, for a moment after the held item changes.

use egui::{Align2, Rect, pos2, vec2};

use super::held_item::{self, name_with_count};
use crate::base::smoothstep;
use crate::content::HeldItemCategory;
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::ui::theme::{ACCENT, MARGIN, PADDING, TEXT, UiPen, text_font};

const SHOW_SECONDS: f32 = 2.2;
const WIDTH: f32 = 174.0;
const ROW_HEIGHT: f32 = 20.0;
const MIN_ROWS: f32 = 3.0;
/// While building, the list moves up by this much, past the key hints.
const ABOVE_KEYS: f32 = 66.0;

#[derive(Default)]
pub struct HudHotbar {
    /// The held item last changed at this time, in seconds.
    pub shown_at: Option<f64>,
}

fn action_for(category: HeldItemCategory) -> BindableAction {
    match category {
        HeldItemCategory::Guns => BindableAction::Guns,
        HeldItemCategory::Melee => BindableAction::MeleeWeapons,
        HeldItemCategory::Grenades => BindableAction::Grenades,
        HeldItemCategory::Pieces => BindableAction::Pieces,
        HeldItemCategory::Supplies => BindableAction::Supplies,
    }
}

impl HudHotbar {
    pub fn draw(&self, pen: &UiPen, context: &FrameContext) {
        let Some(shown_at) = self.shown_at else { return };
        let age = (context.seconds - shown_at) as f32;
        if age >= SHOW_SECONDS {
            return;
        }
        let gear = &context.client.gear;
        let hotbar = gear.holdable_items(&context.client.content);
        if hotbar.len() <= 1 {
            return;
        }
        let pen = pen.faded(smoothstep(SHOW_SECONDS, SHOW_SECONDS * 0.8, age));
        let has_hints = context.ghost().is_some() || super::building::has_hammer(context.client);
        let bottom = held_item::HEIGHT + if has_hints { ABOVE_KEYS } else { PADDING / 2.0 };
        let corner = pen.screen.right_bottom() - vec2(MARGIN, bottom);
        // Notices have the upper half of this edge, so a long list shows only the rows round the held item.
        let room = ((corner.y - pen.screen.center().y - 1.5 * PADDING) / ROW_HEIGHT).max(MIN_ROWS)
            as usize;
        let held =
            gear.held().and_then(|held| hotbar.iter().position(|(_, it)| it.guid == held.guid));
        let first =
            held.unwrap_or(0).saturating_sub(room / 2).min(hotbar.len().saturating_sub(room));
        let hotbar = &hotbar[first..hotbar.len().min(first + room)];
        let panel = Rect::from_min_max(
            corner - vec2(WIDTH, hotbar.len() as f32 * ROW_HEIGHT + PADDING),
            corner,
        );
        pen.faded(0.8).panel(panel);
        for (row, (category, item)) in hotbar.iter().enumerate() {
            let y = panel.top() + PADDING / 2.0 + (row as f32 + 0.5) * ROW_HEIGHT;
            // A category's key is no way to an item while its slot holds another.
            let is_free = |action: &BindableAction| {
                action
                    .hotbar_slot()
                    .and_then(|slot| gear.hotbar.0[slot])
                    .is_none_or(|other| gear.inventory.find(other).is_none())
            };
            let assigned = gear.hotbar.slot_of(item.guid).map(|slot| BindableAction::HOTBAR[slot]);
            let action = assigned.or(Some(action_for(*category)).filter(is_free));
            if let Some(key) = action.and_then(|action| pen.localizer.binding_name(action)) {
                pen.key_cap(pos2(panel.left() + PADDING / 2.0, y), Align2::LEFT_CENTER, &key);
            }
            let is_held = gear.held().is_some_and(|held| held.guid == item.guid);
            let name = name_with_count(&item.name, gear.inventory.count(item.guid));
            let color = if is_held { ACCENT } else { TEXT };
            pen.plain_text(
                pos2(panel.right() - PADDING, y),
                Align2::RIGHT_CENTER,
                &name,
                text_font(13.0),
                color,
            );
        }
    }
}
