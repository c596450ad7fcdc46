//! Where everything is on the inventory screen, measured in cells. It is made afresh for each use.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::client::Client;
use crate::content::{ClothingSlot, GridSize, ItemDef};
use crate::sim::{
    CosmeticToggle, DroppedItemId, GunAttachments, InventoryCell, InventoryEntry, InventoryPage,
    ItemPlacement, ItemStack, OccupancyGrid, page_size,
};

/// Above each page, for its name.
pub const HEADING_HEIGHT: f32 = 0.58;
const GAP: f32 = 0.6;
/// The screen is never smaller, so that it holds still as clothes change.
const MIN_HEIGHT: f32 = 13.9;
const WEAPON_SLOT_SIZE: Vec2 = vec2(5.0, 2.0);
const MAX_GROUND_SIZE: GridSize = GridSize(7, 11);
const MIN_GROUND_ROWS: u8 = 4;
const FIGURE_WIDTH: f32 = 7.2;
const SLOT_SIZE: f32 = 1.45;
/// Each with its side of the figure and its row.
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

    /// Each of a grid's, or else the whole of it.
    pub fn cells(&self) -> impl Iterator<Item = Rect> {
        let min = self.rect.min;
        let size = if self.is_grid() { Vec2::ONE } else { self.rect.size() };
        let count = (self.rect.size() / size).round();
        let cell = move |x: u8, y: u8| Rect::from_min_size(min + vec2(x.into(), y.into()), size);
        (0..count.y as u8).flat_map(move |y| (0..count.x as u8).map(move |x| cell(x, y)))
    }

    /// Of an item of `size` at `place`.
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
    /// Not known of what is on the ground.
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
            attachments: def.gun.as_ref().map(|_| item.gun_state().attachments).unwrap_or_default(),
            item: Some(item),
            is_held: false,
            is_death_drop: false,
        }
    }
}

pub struct InventoryLayout<'a> {
    pub panels: Vec<InventoryPanel>,
    pub tiles: Vec<InventoryTile<'a>>,
    pub portrait: Rect,
    pub stats: Rect,
    pub bounds: Rect,
    /// Which is shown, from 1, and how many there are.
    pub ground_pages: [usize; 2],
}

pub fn size_in_cells(GridSize(width, height): GridSize) -> Vec2 {
    vec2(width.into(), height.into())
}

impl<'a> InventoryLayout<'a> {
    /// `sheet` picks among the panelfuls that lie on the ground, going round.
    pub fn new(client: &'a Client, sheet: usize) -> Self {
        let portrait = Rect::from_min_size(pos2(0.0, HEADING_HEIGHT), vec2(FIGURE_WIDTH, 8.4));
        let stats =
            Rect::from_min_size(portrait.left_bottom() + vec2(0.0, 1.5), vec2(FIGURE_WIDTH, 3.2));
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(FIGURE_WIDTH, MIN_HEIGHT));
        let mut layout = Self {
            panels: Vec::new(),
            tiles: Vec::new(),
            portrait,
            stats,
            bounds: whole,
            ground_pages: [1; 2],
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
        layout.add_ground(below, sheet, client);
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
            let rect = self
                .add_panel(
                    InventoryPanelKind::Worn(slot),
                    Rect::from_min_size(self.portrait.min + corner, Vec2::splat(SLOT_SIZE)),
                )
                .rect;
            let worn = client
                .kit
                .wardrobe
                .worn(slot)
                .and_then(|item| Some((item, client.content.item(item.guid)?)));
            self.tiles.extend(worn.map(|(item, def)| {
                InventoryTile::owned(InventoryTileSource::Worn(slot), item, def, rect)
            }));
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

    /// Returns where a further panel would go.
    fn add_column(
        &mut self,
        pages: impl Iterator<Item = InventoryPage>,
        client: &'a Client,
    ) -> Pos2 {
        let mut corner = pos2(self.bounds.right() + GAP, HEADING_HEIGHT);
        for page in pages {
            let (cells, stowed) =
                match client.open_container.as_ref().filter(|_| page == InventoryPage::CONTAINER) {
                    Some(store) => (store.size, &store.items[..]),
                    None => (
                        page_size(page, &client.kit, &client.content),
                        client.kit.inventory.entries(),
                    ),
                };
            if cells.area() == 0 {
                continue;
            }
            let size = if page.is_weapon_slot() { WEAPON_SLOT_SIZE } else { size_in_cells(cells) };
            let panel =
                self.add_panel(InventoryPanelKind::Page(page), Rect::from_min_size(corner, size));
            let tile = |InventoryEntry { item, place, is_held }: &'a InventoryEntry| {
                let place = place.filter(|it| it.corner.page == page)?;
                let def = client.content.item(item.guid)?;
                Some(InventoryTile {
                    is_held: *is_held,
                    ..InventoryTile::owned(
                        InventoryTileSource::Stowed(place),
                        item,
                        def,
                        panel.rect_of(place, def.size),
                    )
                })
            };
            self.tiles.extend(stowed.iter().filter_map(tile));
            corner.y += size.y + HEADING_HEIGHT;
        }
        corner
    }

    fn add_ground(&mut self, corner: Pos2, sheet: usize, client: &'a Client) {
        let size = GridSize(
            MAX_GROUND_SIZE.0,
            ((MIN_HEIGHT - corner.y) as u8).clamp(MIN_GROUND_ROWS, MAX_GROUND_SIZE.1),
        );
        let panel = self.add_panel(
            InventoryPanelKind::Ground,
            Rect::from_min_size(corner, size_in_cells(size)),
        );
        let blank = OccupancyGrid::new(InventoryCell::NOTHING.page, size);
        let mut grids = vec![blank];
        let mut placed = Vec::new();
        for (id, it) in client.nearby_items() {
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
        self.ground_pages = [sheet % grids.len() + 1, grids.len()];
        self.tiles.extend(placed.into_iter().filter(|it| it.0 == self.ground_pages[0]).map(
            |(_, id, it, def, place)| InventoryTile {
                source: InventoryTileSource::Ground(id),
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

    pub fn tile_at(&self, at: Pos2) -> Option<&InventoryTile<'a>> {
        self.tiles.iter().find(|tile| tile.rect.contains(at))
    }

    pub fn panel_at(&self, at: Pos2) -> Option<&InventoryPanel> {
        self.panels.iter().find(|panel| panel.rect.contains(at))
    }

    /// The middle of the nearest cell that lies `way` from `at`, and is not within `skipped`.
    pub fn next_cell(&self, at: Pos2, way: Vec2, skipped: Rect) -> Option<Pos2> {
        /// A step aside counts for this many ahead.
        const STRAYING: f32 = 2.5;
        /// It goes no further aside than ahead, but for this many cells.
        const LEEWAY: f32 = 2.0;
        let stops = self
            .panels
            .iter()
            .flat_map(InventoryPanel::cells)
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
