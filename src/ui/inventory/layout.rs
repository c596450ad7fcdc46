//! The layout of the inventory screen, measured in cells. It is rebuilt for each use.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::client::Client;
use crate::content::{ClothingSlot, GridSize, ItemDef};
use crate::sim::{
    CosmeticToggle, DroppedItemId, GunAttachments, InventoryCell, InventoryEntry, InventoryPage,
    ItemPlacement, ItemStack, OccupancyGrid, page_size,
};

/// Each page has this much room above it for its name.
pub const HEADING_HEIGHT: f32 = 0.58;
const GAP: f32 = 0.6;
/// The screen is never smaller, so that it holds still as clothes change.
const MIN_HEIGHT: f32 = 13.9;
const WEAPON_SLOT_SIZE: Vec2 = vec2(5.0, 2.0);
const MAX_GROUND_SIZE: GridSize = GridSize(7, 11);
const MIN_GROUND_ROWS: u8 = 4;
const FIGURE_WIDTH: f32 = 7.2;
const SLOT_SIZE: f32 = 1.45;
/// Each clothing slot, with its side of the figure and its row.
const SLOTS: [(ClothingSlot, u8, u8); 7] = [
    (ClothingSlot::Hat, 0, 0),
    (ClothingSlot::Mask, 0, 1),
    (ClothingSlot::Shirt, 0, 2),
    (ClothingSlot::Pants, 0, 3),
    (ClothingSlot::Glasses, 1, 0),
    (ClothingSlot::Backpack, 1, 1),
    (ClothingSlot::Vest, 1, 2),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InventoryPanelKind {
    Page(InventoryPage),
    Ground,
    Worn(ClothingSlot),
    Toggle(CosmeticToggle),
}

pub struct InventoryPanel {
    pub kind: InventoryPanelKind,
    pub rect: Rect,
}

impl InventoryPanel {
    pub fn is_grid(&self) -> bool {
        matches!(self.kind, InventoryPanelKind::Ground)
            || matches!(self.kind, InventoryPanelKind::Page(page) if !page.is_weapon_slot())
    }

    /// Yields each cell of a grid, or else the whole panel.
    pub fn cells(&self) -> impl Iterator<Item = Rect> {
        let min = self.rect.min;
        let size = if self.is_grid() { Vec2::ONE } else { self.rect.size() };
        let count = (self.rect.size() / size).round();
        let cell = move |x: u8, y: u8| Rect::from_min_size(min + vec2(x.into(), y.into()), size);
        (0..count.y as u8).flat_map(move |y| (0..count.x as u8).map(move |x| cell(x, y)))
    }

    /// Returns the rectangle of an item of `size` at `place`.
    pub fn rect_of(&self, place: ItemPlacement, size: GridSize) -> Rect {
        let min = self.rect.min + vec2(place.corner.x.into(), place.corner.y.into());
        if self.is_grid() {
            Rect::from_min_size(min, size_in_cells(place.span(size)))
        } else {
            self.rect
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InventoryTileSource {
    Stowed(ItemPlacement),
    Worn(ClothingSlot),
    Ground(DroppedItemId),
}

/// One item on the screen.
#[derive(Clone, Copy)]
pub struct InventoryTile<'a> {
    pub source: InventoryTileSource,
    pub def: &'a ItemDef,
    pub rect: Rect,
    pub is_turned: bool,
    pub count: u16,
    pub quality: u8,
    pub attachments: GunAttachments,
    /// The client does not have the full stack of an item on the ground.
    pub item: Option<&'a ItemStack>,
    pub is_held: bool,
    pub is_death_drop: bool,
}

impl<'a> InventoryTile<'a> {
    fn owned(
        source: InventoryTileSource,
        item: &'a ItemStack,
        def: &'a ItemDef,
        rect: Rect,
    ) -> Self {
        Self {
            source,
            def,
            rect,
            is_turned: matches!(
                source,
                InventoryTileSource::Stowed(ItemPlacement { is_turned: true, .. })
            ),
            count: item.count,
            quality: item.quality,
            attachments: if def.gun.is_some() {
                item.gun_state().attachments
            } else {
                GunAttachments::default()
            },
            item: Some(item),
            is_held: false,
            is_death_drop: false,
        }
    }
}

pub struct InventoryScreenLayout<'a> {
    pub panels: Vec<InventoryPanel>,
    pub tiles: Vec<InventoryTile<'a>>,
    pub portrait: Rect,
    pub stats: Rect,
    pub bounds: Rect,
    /// The index of the page of ground items that is shown.
    pub ground_page: usize,
    pub ground_page_count: usize,
}

pub fn size_in_cells(GridSize(width, height): GridSize) -> Vec2 {
    vec2(width.into(), height.into())
}

impl<'a> InventoryScreenLayout<'a> {
    /// `ground_page` picks a page of the items on the ground, and wraps round.
    pub fn new(client: &'a Client, ground_page: usize) -> Self {
        let portrait = Rect::from_min_size(pos2(0.0, HEADING_HEIGHT), vec2(FIGURE_WIDTH, 8.4));
        let stats =
            Rect::from_min_size(portrait.left_bottom() + vec2(0.0, 1.5), vec2(FIGURE_WIDTH, 3.2));
        let bounds = Rect::from_min_size(Pos2::ZERO, vec2(FIGURE_WIDTH, MIN_HEIGHT));
        let mut layout = Self {
            panels: Vec::new(),
            tiles: Vec::new(),
            portrait,
            stats,
            bounds,
            ground_page: 0,
            ground_page_count: 1,
        };
        layout.add_figure(client);
        let pockets = [
            ClothingSlot::Shirt,
            ClothingSlot::Pants,
            ClothingSlot::Hat,
            ClothingSlot::Mask,
            ClothingSlot::Glasses,
        ]
        .map(InventoryPage::of);
        layout.add_column(
            InventoryPage::WEAPONS.into_iter().chain([InventoryPage::HANDS]).chain(pockets),
            client,
        );
        let below = layout.add_column(
            [ClothingSlot::Backpack, ClothingSlot::Vest].map(InventoryPage::of).into_iter(),
            client,
        );
        layout.add_ground(below, ground_page, client);
        layout.add_column([InventoryPage::CONTAINER].into_iter(), client);
        layout
    }

    fn add_panel(&mut self, kind: InventoryPanelKind, rect: Rect) -> InventoryPanel {
        self.bounds = self.bounds.union(rect);
        self.panels.push(InventoryPanel { kind, rect });
        InventoryPanel { kind, rect }
    }

    fn add_figure(&mut self, client: &'a Client) {
        for (slot, side, row) in SLOTS {
            let corner = vec2(
                f32::from(side) * (FIGURE_WIDTH - SLOT_SIZE),
                f32::from(row) * (SLOT_SIZE + HEADING_HEIGHT + 0.1),
            );
            let rect = Rect::from_min_size(self.portrait.min + corner, Vec2::splat(SLOT_SIZE));
            self.add_panel(InventoryPanelKind::Worn(slot), rect);
            if let Some(item) = client.gear.wardrobe.worn(slot)
                && let Some(def) = client.content.item(item.guid)
            {
                self.tiles.push(InventoryTile::owned(
                    InventoryTileSource::Worn(slot),
                    item,
                    def,
                    rect,
                ));
            }
        }
        let step = (FIGURE_WIDTH + 0.15) / CosmeticToggle::ALL.len() as f32;
        for toggle in CosmeticToggle::ALL {
            let corner = self.portrait.left_bottom() + vec2(f32::from(toggle as u8) * step, 0.3);
            self.add_panel(
                InventoryPanelKind::Toggle(toggle),
                Rect::from_min_size(corner, vec2(step - 0.15, 0.8)),
            );
        }
    }

    /// Returns the corner at which a further panel would go.
    fn add_column(
        &mut self,
        pages: impl Iterator<Item = InventoryPage>,
        client: &'a Client,
    ) -> Pos2 {
        let mut corner = pos2(self.bounds.right() + GAP, HEADING_HEIGHT);
        for page in pages {
            let (cells, stowed) = match &client.open_container {
                Some(container) if page == InventoryPage::CONTAINER => {
                    (container.size, &container.items[..])
                }
                _ => (
                    page_size(page, &client.gear, &client.content),
                    client.gear.inventory.entries(),
                ),
            };
            if cells.area() == 0 {
                continue;
            }
            let size = if page.is_weapon_slot() { WEAPON_SLOT_SIZE } else { size_in_cells(cells) };
            let panel =
                self.add_panel(InventoryPanelKind::Page(page), Rect::from_min_size(corner, size));
            for InventoryEntry { item, place, is_held } in stowed {
                let Some(place) = place.filter(|place| place.corner.page == page) else { continue };
                let Some(def) = client.content.item(item.guid) else { continue };
                let rect = panel.rect_of(place, def.size);
                let tile =
                    InventoryTile::owned(InventoryTileSource::Stowed(place), item, def, rect);
                self.tiles.push(InventoryTile { is_held: *is_held, ..tile });
            }
            corner.y += size.y + HEADING_HEIGHT;
        }
        corner
    }

    fn add_ground(&mut self, corner: Pos2, ground_page: usize, client: &'a Client) {
        let size = GridSize(
            MAX_GROUND_SIZE.0,
            ((MIN_HEIGHT - corner.y) as u8).clamp(MIN_GROUND_ROWS, MAX_GROUND_SIZE.1),
        );
        let panel = self.add_panel(
            InventoryPanelKind::Ground,
            Rect::from_min_size(corner, size_in_cells(size)),
        );
        let blank = OccupancyGrid::new(InventoryCell::NOTHING.page, size);
        let mut grid = blank;
        let mut last_page = 0;
        let mut tiles = Vec::new();
        for (id, dropped) in client.nearby_items() {
            let Some(def) = client.content.item(dropped.guid) else { continue };
            let mut place = grid.claim_any(def.size);
            if place.is_none() {
                grid = blank;
                last_page += 1;
                place = grid.claim_any(def.size);
            }
            let Some(place) = place else { continue };
            let tile = InventoryTile {
                source: InventoryTileSource::Ground(id),
                def,
                rect: panel.rect_of(place, def.size),
                is_turned: place.is_turned,
                count: dropped.count,
                quality: dropped.quality,
                attachments: dropped.attachments,
                item: None,
                is_held: false,
                is_death_drop: dropped.is_death_drop,
            };
            tiles.push((last_page, tile));
        }
        self.ground_page_count = last_page + 1;
        self.ground_page = ground_page % self.ground_page_count;
        for (page, tile) in tiles {
            if page == self.ground_page {
                self.tiles.push(tile);
            }
        }
    }

    pub fn tile_at(&self, at: Pos2) -> Option<&InventoryTile<'a>> {
        self.tiles.iter().find(|tile| tile.rect.contains(at))
    }

    pub fn panel_at(&self, at: Pos2) -> Option<&InventoryPanel> {
        self.panels.iter().find(|panel| panel.rect.contains(at))
    }

    /// Returns the centre of the nearest cell in `direction` from `at` that is not within
    /// `skipped`.
    pub fn next_cell(&self, at: Pos2, direction: Vec2, skipped: Rect) -> Option<Pos2> {
        /// A cell to the side costs this many times as much as one ahead.
        const SIDEWAYS_COST: f32 = 2.5;
        /// A step may go this many cells further to the side than it goes ahead.
        const SIDEWAYS_SLACK: f32 = 2.0;
        let candidates = self
            .panels
            .iter()
            .flat_map(InventoryPanel::cells)
            .filter(|cell| !cell.contains(at) && !skipped.contains(cell.center()));
        let costs = candidates.filter_map(|cell| {
            let offset = cell.clamp(at) - at;
            let ahead = offset.dot(direction);
            let aside = offset.dot(direction.rot90()).abs();
            (ahead > 0.0 && aside < ahead + SIDEWAYS_SLACK)
                .then_some((cell.center(), ahead + SIDEWAYS_COST * aside))
        });
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(center, _)| center)
    }
}
