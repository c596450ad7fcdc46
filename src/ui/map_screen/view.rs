//! The part of the map that is shown, and the cursor that pins places on it.

use egui::{Pos2, Rect};
use glam::Vec2;

use crate::input::MenuInput;
use crate::settings::InputKey;

const ZOOMS: [f32; 3] = [1.0, 2.5, 7.0];
/// A key or a stick moves the cursor by this share of what is shown.
const CURSOR_STEP: f32 = 0.02;

#[derive(Default)]
pub struct MapView {
    /// This is an index into `ZOOMS`.
    zoom: usize,
    /// Both are places on the ground. They start at the player, as the map is first drawn.
    cursor: Option<Vec2>,
    center: Option<Vec2>,
    /// The map was last drawn like this.
    projection: Option<MapProjection>,
}

/// Takes places on the ground to points on the screen.
#[derive(Clone, Copy)]
pub struct MapProjection {
    pub rect: Rect,
    /// The north-west corner of what is shown, and its side in metres.
    pub corner: Vec2,
    pub metres: f32,
}

impl MapProjection {
    pub fn point(&self, at: Vec2) -> Pos2 {
        self.rect.min + egui::Vec2::from(((at - self.corner) * self.scale()).to_array())
    }

    /// A place that is not shown is pinned to the edge.
    pub fn clamped_point(&self, at: Vec2) -> Pos2 {
        self.rect.shrink(4.0).clamp(self.point(at))
    }

    /// Returns the points to a metre.
    pub fn scale(&self) -> f32 {
        self.rect.width() / self.metres
    }
}

impl MapView {
    /// Returns what a mouse button, the wheel or a key of the map's own stands for.
    pub fn input_of(key: InputKey) -> Option<MenuInput> {
        match key {
            InputKey::MouseLeft => Some(MenuInput::Accept),
            InputKey::WheelUp => Some(MenuInput::NextTab),
            InputKey::WheelDown => Some(MenuInput::PreviousTab),
            _ => None,
        }
    }

    pub fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    pub fn is_zoomed(&self) -> bool {
        self.zoom > 0
    }

    /// `whole` is the north-west corner of the whole map, and its side.
    pub fn project(
        &mut self,
        rect: Rect,
        (corner, side): (Vec2, f32),
        player: Vec2,
    ) -> MapProjection {
        let metres = side / ZOOMS[self.zoom];
        let cursor = self.cursor.unwrap_or(player).clamp(corner, corner + side);
        // The view follows a cursor that comes near its edge.
        let center =
            self.center.unwrap_or(cursor).clamp(cursor - metres / 2.0, cursor + metres / 2.0);
        let center = center.max(corner + metres / 2.0).min(corner + side - metres / 2.0);
        self.cursor = Some(cursor);
        self.center = Some(center);
        *self.projection.insert(MapProjection { rect, corner: center - metres / 2.0, metres })
    }

    pub fn point_at(&mut self, at: Pos2) {
        if let Some(projection) = self.projection {
            let offset = projection.rect.clamp(at) - projection.rect.min;
            self.cursor =
                Some(projection.corner + Vec2::new(offset.x, offset.y) / projection.scale());
        }
    }

    /// Returns a place to pin.
    pub fn navigate(&mut self, input: MenuInput) -> Option<Vec2> {
        let cursor = self.cursor?;
        let step = self.projection?.metres * CURSOR_STEP;
        match input {
            MenuInput::Accept => return Some(cursor),
            MenuInput::Up => self.cursor = Some(cursor - Vec2::Y * step),
            MenuInput::Down => self.cursor = Some(cursor + Vec2::Y * step),
            MenuInput::Left => self.cursor = Some(cursor - Vec2::X * step),
            MenuInput::Right => self.cursor = Some(cursor + Vec2::X * step),
            MenuInput::NextTab => self.zoom_to((self.zoom + 1).min(ZOOMS.len() - 1), cursor),
            MenuInput::PreviousTab => self.zoom_to(self.zoom.saturating_sub(1), cursor),
            MenuInput::Back | MenuInput::Clear => {}
        }
        None
    }

    /// The place under the cursor stays where it is on the screen.
    fn zoom_to(&mut self, zoom: usize, cursor: Vec2) {
        let factor = ZOOMS[self.zoom] / ZOOMS[zoom];
        self.center = self.center.map(|center| cursor + (center - cursor) * factor);
        self.zoom = zoom;
    }
}
