//! Where everything is on the inventory screen, measured in cells. It is made afresh for each use.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::client::Client;
use crate::content::{Cells, ItemDef, Slot};
use crate::sim::{Attachments, Cell, Grid, Item, LooseId, Page, Place, Stowed, Toggle, page_size};

/// Above each page, for its name.
pub const HEADING: f32 = 0.58;
const GAP: f32 = 0.6;
/// The screen is never smaller, so that it holds still as clothes change.
const LEAST_HEIGHT: f32 = 13.9;
const WEAPON: Vec2 = vec2(5.0, 2.0);
const GROUND: Cells = Cells(7, 11);
const LEAST_GROUND_ROWS: u8 = 4;
const FIGURE_WIDTH: f32 = 7.2;
const SLOT: f32 = 1.45;
/// Each with its side of the figure and its row.
const SLOTS: [(Slot, u8, u8); 7] = [
    (Slot::Hat, 0, 0),
    (Slot::Mask, 0, 1),
    (Slot::Shirt, 0, 2),
    (Slot::Pants, 0, 3),
    (Slot::Glasses, 1, 0),
    (Slot::Backpack, 1, 1),
    (Slot::Vest, 1, 2),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Page(Page),
    Ground,
    Worn(Slot),
    Toggle(Toggle),
}

pub struct Panel {
    pub kind: Kind,
    pub rect: Rect,
}

impl Panel {
    pub fn is_a_grid(&self) -> bool {
        matches!(self.kind, Kind::Ground)
            || matches!(self.kind, Kind::Page(page) if !page.is_a_weapons())
    }

    /// Each of a grid's, or else the whole of it.
    pub fn cells(&self) -> impl Iterator<Item = Rect> {
        let min = self.rect.min;
        let size = if self.is_a_grid() { Vec2::ONE } else { self.rect.size() };
        let count = (self.rect.size() / size).round();
        let cell = move |x: u8, y: u8| Rect::from_min_size(min + vec2(x.into(), y.into()), size);
        (0..count.y as u8).flat_map(move |y| (0..count.x as u8).map(move |x| cell(x, y)))
    }

    /// Of an item of `size` at `place`.
    pub fn rect_of(&self, place: Place, size: Cells) -> Rect {
        let min = self.rect.min + vec2(place.corner.x.into(), place.corner.y.into());
        if self.is_a_grid() {
            Rect::from_min_size(min, extent(place.span(size)))
        } else {
            self.rect
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Stowed(Place),
    Worn(Slot),
    Ground(LooseId),
}

/// One item on the screen.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub source: Source,
    pub def: &'a ItemDef,
    pub rect: Rect,
    pub is_turned: bool,
    pub count: u16,
    pub quality: u8,
    pub attachments: Attachments,
    /// Not known of what is on the ground.
    pub item: Option<&'a Item>,
    pub is_held: bool,
    pub is_death_drop: bool,
}

impl<'a> Tile<'a> {
    fn owned(source: Source, item: &'a Item, def: &'a ItemDef, rect: Rect) -> Self {
        Self {
            source,
            def,
            rect,
            is_turned: matches!(source, Source::Stowed(Place { is_turned: true, .. })),
            count: item.count,
            quality: item.quality,
            attachments: def.gun.as_ref().map(|_| item.gun_state().attachments).unwrap_or_default(),
            item: Some(item),
            is_held: false,
            is_death_drop: false,
        }
    }
}

pub struct Layout<'a> {
    pub panels: Vec<Panel>,
    pub tiles: Vec<Tile<'a>>,
    pub portrait: Rect,
    pub stats: Rect,
    pub whole: Rect,
    /// Which is shown, from 1, and how many there are.
    pub ground_sheets: [usize; 2],
}

pub fn extent(Cells(width, height): Cells) -> Vec2 {
    vec2(width.into(), height.into())
}

impl<'a> Layout<'a> {
    /// `sheet` picks among the panelfuls that lie on the ground, going round.
    pub fn of(client: &'a Client, sheet: usize) -> Self {
        let portrait = Rect::from_min_size(pos2(0.0, HEADING), vec2(FIGURE_WIDTH, 8.4));
        let stats =
            Rect::from_min_size(portrait.left_bottom() + vec2(0.0, 1.5), vec2(FIGURE_WIDTH, 3.2));
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(FIGURE_WIDTH, LEAST_HEIGHT));
        let mut layout = Self {
            panels: Vec::new(),
            tiles: Vec::new(),
            portrait,
            stats,
            whole,
            ground_sheets: [1; 2],
        };
        layout.add_figure(client);
        let pockets =
            [Slot::Shirt, Slot::Pants, Slot::Hat, Slot::Mask, Slot::Glasses].map(Page::of);
        layout.add_column(Page::WEAPONS.into_iter().chain([Page::HANDS]).chain(pockets), client);
        let below =
            layout.add_column([Slot::Backpack, Slot::Vest].map(Page::of).into_iter(), client);
        layout.add_ground(below, sheet, client);
        layout.add_column([Page::STORE].into_iter(), client);
        layout
    }

    fn add_panel(&mut self, kind: Kind, rect: Rect) -> Panel {
        self.whole = self.whole.union(rect);
        self.panels.push(Panel { kind, rect });
        Panel { kind, rect }
    }

    fn add_figure(&mut self, client: &'a Client) {
        for (slot, side, row) in SLOTS {
            let corner = vec2(
                f32::from(side) * (FIGURE_WIDTH - SLOT),
                f32::from(row) * (SLOT + HEADING + 0.1),
            );
            let rect = self
                .add_panel(
                    Kind::Worn(slot),
                    Rect::from_min_size(self.portrait.min + corner, Vec2::splat(SLOT)),
                )
                .rect;
            let worn = client
                .kit
                .wardrobe
                .worn(slot)
                .and_then(|item| Some((item, client.content.item(item.guid)?)));
            self.tiles
                .extend(worn.map(|(item, def)| Tile::owned(Source::Worn(slot), item, def, rect)));
        }
        let step = (FIGURE_WIDTH + 0.15) / Toggle::ALL.len() as f32;
        for toggle in Toggle::ALL {
            let corner = self.portrait.left_bottom() + vec2(f32::from(toggle as u8) * step, 0.3);
            self.add_panel(
                Kind::Toggle(toggle),
                Rect::from_min_size(corner, vec2(step - 0.15, 0.8)),
            );
        }
    }

    /// Returns where a further panel would go.
    fn add_column(&mut self, pages: impl Iterator<Item = Page>, client: &'a Client) -> Pos2 {
        let mut corner = pos2(self.whole.right() + GAP, HEADING);
        for page in pages {
            let (cells, stowed) = match client.store.as_ref().filter(|_| page == Page::STORE) {
                Some(store) => (store.size, &store.items[..]),
                None => {
                    (page_size(page, &client.kit, &client.content), client.kit.inventory.stowed())
                }
            };
            if cells.area() == 0 {
                continue;
            }
            let size = if page.is_a_weapons() { WEAPON } else { extent(cells) };
            let panel = self.add_panel(Kind::Page(page), Rect::from_min_size(corner, size));
            let tile = |Stowed { item, place, is_held }: &'a Stowed| {
                let place = place.filter(|it| it.corner.page == page)?;
                let def = client.content.item(item.guid)?;
                Some(Tile {
                    is_held: *is_held,
                    ..Tile::owned(Source::Stowed(place), item, def, panel.rect_of(place, def.size))
                })
            };
            self.tiles.extend(stowed.iter().filter_map(tile));
            corner.y += size.y + HEADING;
        }
        corner
    }

    fn add_ground(&mut self, corner: Pos2, sheet: usize, client: &'a Client) {
        let size =
            Cells(GROUND.0, ((LEAST_HEIGHT - corner.y) as u8).clamp(LEAST_GROUND_ROWS, GROUND.1));
        let panel = self.add_panel(Kind::Ground, Rect::from_min_size(corner, extent(size)));
        let blank = Grid::new(Cell::NOTHING.page, size);
        let mut grids = vec![blank];
        let mut placed = Vec::new();
        for (id, it) in client.nearby() {
            let Some(def) = client.content.item(it.guid) else { continue };
            let last = grids.last().copied().filter(|last| { *last }.claim_any(def.size).is_none());
            grids.extend(last.map(|_| blank));
            placed.extend(
                grids
                    .last_mut()
                    .and_then(|grid| grid.claim_any(def.size))
                    .map(|place| (grids.len(), id, it, def, place)),
            );
        }
        self.ground_sheets = [sheet % grids.len() + 1, grids.len()];
        self.tiles.extend(placed.into_iter().filter(|it| it.0 == self.ground_sheets[0]).map(
            |(_, id, it, def, place)| Tile {
                source: Source::Ground(id),
                def,
                rect: panel.rect_of(place, def.size),
                is_turned: place.is_turned,
                count: it.count,
                quality: it.quality,
                attachments: it.attachments,
                item: None,
                is_held: false,
                is_death_drop: it.is_death_drop,
            },
        ));
    }

    pub fn tile_at(&self, at: Pos2) -> Option<&Tile<'a>> {
        self.tiles.iter().find(|tile| tile.rect.contains(at))
    }

    pub fn panel_at(&self, at: Pos2) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.rect.contains(at))
    }

    /// The middle of the nearest cell that lies `way` from `at`, and is not within `skipped`.
    pub fn step(&self, at: Pos2, way: Vec2, skipped: Rect) -> Option<Pos2> {
        /// A step aside counts for this many ahead.
        const STRAYING: f32 = 2.5;
        /// It goes no further aside than ahead, but for this many cells.
        const LEEWAY: f32 = 2.0;
        let stops = self
            .panels
            .iter()
            .flat_map(Panel::cells)
            .filter(|it| !it.contains(at) && !skipped.contains(it.center()));
        let costs = stops.filter_map(|it| {
            let offset = it.clamp(at) - at;
            let ahead = offset.dot(way);
            let aside = offset.dot(way.rot90()).abs();
            (ahead > 0.0 && aside < ahead + LEEWAY)
                .then_some((it.center(), ahead + STRAYING * aside))
        });
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(center, _)| center)
    }
}
