//! The inventory screen. The mouse, the keys and a gamepad all move one cursor, which picks things up
//! and puts them down. It changes nothing itself, and only returns requests for the server.

mod deeds;
mod draw;
mod layout;
mod tooltip;

use deeds::Landing;
use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2};
use layout::{Kind, Layout, Source, Tile, extent};

use super::pictures::{Icons, Preview};
use crate::client::Client;
use crate::input::Nav;
use crate::net::Request;
use crate::settings::Key;
use crate::sim::Page;

/// From a cell's corner to its middle.
const HALF: Vec2 = Vec2::splat(0.5);

#[derive(Clone, Copy)]
struct Carried {
    source: Source,
    is_turned: bool,
    /// From its top left corner to the cursor.
    grip: Vec2,
}

#[derive(Default)]
pub struct Inventory {
    is_open: bool,
    /// In cells.
    cursor: Pos2,
    /// Where it was when the screen opened. No tooltip hides anything until it has moved.
    first_cursor: Pos2,
    carried: Option<Carried>,
    /// Of the ground.
    sheet: usize,
    /// From cells to points, as it was last drawn.
    to_screen: TSTransform,
    icons: Icons,
    preview: Preview,
}

impl Inventory {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The cursor starts in the hands. The dead have no inventory.
    pub fn set_open(&mut self, is_open: bool, client: &Client) {
        self.is_open = is_open && client.pawn().vitals.is_alive();
        self.carried = None;
        let hands = Layout::of(client, self.sheet)
            .panels
            .into_iter()
            .find(|it| it.kind == Kind::Page(Page::HANDS));
        self.cursor = hands.map_or(Pos2::ZERO, |it| it.rect.min + HALF);
        self.first_cursor = self.cursor;
    }

    /// `at` is in points.
    pub fn point(&mut self, at: Pos2) {
        self.cursor = self.to_screen.inverse() * at;
    }

    /// Any key, mouse button or gamepad button going down.
    pub fn press(&mut self, key: Key, is_shifted: bool, client: &Client) -> Option<Request> {
        let layout = Layout::of(client, self.sheet);
        let tile = layout.tile_at(self.cursor).filter(|_| self.carried.is_none());
        match (key, Nav::of(key)) {
            (Key::MouseLeft, _) if is_shifted => Some(deeds::quick_move(tile?, client)?.0),
            (Key::KeyG | Key::Delete | Key::PadY, _) => Some(deeds::quick_move(tile?, client)?.0),
            (Key::MouseRight | Key::KeyF | Key::PadX, _) => Some(deeds::usage(tile?, client)?.0),
            (Key::Tab | Key::WheelDown | Key::WheelUp | Key::PadRT, _) => {
                self.sheet = layout.ground_sheets[0];
                None
            }
            (Key::KeyR | Key::PadRB, _) => self.turn(&layout, client),
            (Key::MouseLeft, _) | (_, Some(Nav::Accept)) if self.carried.is_some() => {
                self.put_down(client)
            }
            (Key::MouseLeft, _) | (_, Some(Nav::Accept)) => {
                self.pick_up(&layout, key == Key::MouseLeft, client)
            }
            (_, nav) => {
                self.navigate(nav?, client);
                None
            }
        }
    }

    pub fn release(&mut self, key: Key, client: &Client) -> Option<Request> {
        (key == Key::MouseLeft).then(|| self.put_down(client))?
    }

    pub fn navigate(&mut self, nav: Nav, client: &Client) {
        let way = match nav {
            Nav::Up => Vec2::UP,
            Nav::Down => Vec2::DOWN,
            Nav::Left => Vec2::LEFT,
            Nav::Right => Vec2::RIGHT,
            Nav::Back => return self.is_open = self.carried.take().is_some(),
            _ => return,
        };
        let layout = Layout::of(client, self.sheet);
        let skipped = layout
            .tile_at(self.cursor)
            .filter(|_| self.carried.is_none())
            .map_or(Rect::NOTHING, |it| it.rect);
        self.cursor = layout.step(self.cursor, way, skipped).unwrap_or(self.cursor);
    }

    /// The mouse holds an item where it took hold, and a cursor that steps holds it by its first cell.
    fn pick_up(&mut self, layout: &Layout, is_by_mouse: bool, client: &Client) -> Option<Request> {
        if let Kind::Toggle(toggle) = layout.panel_at(self.cursor)?.kind {
            return Some(Request::Toggle(toggle, !client.kit.wardrobe.toggles.is_on(toggle)));
        }
        let Tile { source, def, rect, is_turned, .. } = *layout.tile_at(self.cursor)?;
        let grip = (self.cursor - rect.min) / rect.size() * extent(def.size.turned(is_turned));
        self.cursor = if is_by_mouse { self.cursor } else { rect.min + HALF };
        self.carried =
            Some(Carried { source, is_turned, grip: if is_by_mouse { grip } else { HALF } });
        None
    }

    fn put_down(&mut self, client: &Client) -> Option<Request> {
        let landing = self.landing(&Layout::of(client, self.sheet), client);
        self.carried = None;
        landing?.request
    }

    /// With nothing carried, it turns what is under the cursor where it lies.
    fn turn(&mut self, layout: &Layout, client: &Client) -> Option<Request> {
        if let Some(carried) = &mut self.carried {
            *carried =
                Carried { is_turned: !carried.is_turned, grip: carried.grip.yx(), ..*carried };
            return None;
        }
        let Tile { source: Source::Stowed(_), rect, is_turned, .. } =
            layout.tile_at(self.cursor)?
        else {
            return None;
        };
        deeds::landing(
            layout.tile_at(self.cursor)?,
            !is_turned,
            [rect.min, self.cursor],
            layout,
            client,
        )?
        .request
    }

    /// `None` too if it has gone meanwhile.
    fn carried_tile<'a>(&self, layout: &Layout<'a>) -> Option<(Tile<'a>, Carried)> {
        let carried = self.carried?;
        Some((*layout.tiles.iter().find(|tile| tile.source == carried.source)?, carried))
    }

    fn landing(&self, layout: &Layout, client: &Client) -> Option<Landing> {
        let (tile, Carried { is_turned, grip, .. }) = self.carried_tile(layout)?;
        deeds::landing(&tile, is_turned, [self.cursor - grip, self.cursor], layout, client)
    }
}
