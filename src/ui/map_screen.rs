//! The map screen: the terrain in relief, its sites, and the positions of the player, their group
//! and their base.

use egui::{
    Align2, Color32, ColorImage, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, vec2,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hud::death_piles;
use super::theme::{
    ACCENT, ALARM, COOL, FULL_UV, GOOD, MARGIN, MENU_PANEL, MUTED, SHADOW, TEXT, UiPen, mono_font,
    text_font,
};
use crate::base::{smoothstep, yaw_rotation};
use crate::client::Client;
use crate::content::PieceRole;
use crate::content::map::{MapLayout, SiteZombieCounts, Terrain};
use crate::settings::InputKey;
use crate::sim::{Arena, DeathMarkers};

/// A pile within this many metres of a death is taken to be what it left, and they share a marker.
const PILE_MERGE_DISTANCE: f32 = 30.0;
const IMAGE_SIZE: usize = 640;
const FOOTER_HEIGHT: f32 = 34.0;
/// Contours are this many metres apart.
const CONTOUR_INTERVAL: f32 = 10.0;
const LIGHT_DIRECTION: Vec3 = Vec3::new(-0.6, 0.55, -0.6);

#[derive(Default)]
pub struct MapScreen {
    /// The relief image, with the arena and the seed that it was rendered for.
    relief: Option<((Arena, u64), TextureHandle)>,
}

/// Returns the north-west corner of the area that is shown, and its side in metres.
fn map_area(MapLayout { map, terrain, .. }: &MapLayout) -> (Vec2, f32) {
    let whole = (terrain.origin, terrain.size());
    map.chart.as_ref().map_or(whole, |chart| (chart.center - chart.size / 2.0, chart.size))
}

/// `step` is a pixel's width in metres.
fn terrain_color(terrain: &Terrain, at: Vec2, step: f32) -> Vec3 {
    let (height, normal) = terrain.height_and_normal(at);
    if let Some(depth) =
        terrain.water_level(at).map(|level| level - height).filter(|depth| *depth > 0.0)
    {
        return Vec3::new(96.0, 150.0, 164.0)
            .lerp(Vec3::new(38.0, 72.0, 98.0), smoothstep(0.0, 9.0, depth));
    }
    let green = Vec3::new(142.0, 160.0, 96.0)
        .lerp(Vec3::new(78.0, 112.0, 72.0), smoothstep(-0.05, 0.15, terrain.forest_density(at)));
    let land = Vec3::new(214.0, 200.0, 152.0)
        .lerp(green, smoothstep(1.0, 3.0, terrain.height_above_shore(at, height)));
    let land = land.lerp(Vec3::splat(140.0), smoothstep(0.85, 0.72, normal.y));
    let is_on_a_contour = (height / CONTOUR_INTERVAL).floor()
        != (terrain.height(at + step) / CONTOUR_INTERVAL).floor();
    land * (0.68 + 0.6 * normal.dot(LIGHT_DIRECTION)) * if is_on_a_contour { 0.88 } else { 1.0 }
}

fn render_relief(layout: &MapLayout) -> ColorImage {
    let (corner, metres) = map_area(layout);
    let step = metres / IMAGE_SIZE as f32;
    let pixel = |index: usize| {
        let at =
            corner + Vec2::new((index % IMAGE_SIZE) as f32, (index / IMAGE_SIZE) as f32) * step;
        let [red, green, blue] =
            terrain_color(&layout.terrain, at, step).to_array().map(|channel| channel as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new([IMAGE_SIZE; 2], (0..IMAGE_SIZE * IMAGE_SIZE).map(pixel).collect())
}

impl MapScreen {
    pub fn draw(&mut self, pen: &UiPen, client: &Client) {
        let layout = &client.space.layout;
        let area = pen.screen.shrink(MARGIN + 6.0);
        let side = area.width().min(area.height() - FOOTER_HEIGHT);
        let rect = Rect::from_center_size(
            area.center() - vec2(0.0, FOOTER_HEIGHT / 2.0),
            egui::Vec2::splat(side),
        );
        let key = (client.arena.clone(), client.seed);
        self.relief.take_if(|(cached, _)| *cached != key);
        let (_, texture) = self.relief.get_or_insert_with(|| {
            let image = render_relief(layout);
            (key, pen.painter.ctx().load_texture("chart", image, TextureOptions::LINEAR))
        });
        pen.painter.rect_filled(
            rect.with_max_y(rect.bottom() + FOOTER_HEIGHT).expand(6.0),
            8,
            MENU_PANEL,
        );
        pen.painter.image(texture.id(), rect, FULL_UV, Color32::WHITE);
        let (corner, metres) = map_area(layout);
        // A position outside the area is pinned to its edge.
        let to_screen = |at: Vec2| {
            rect.clamp(rect.min + egui::Vec2::from(((at - corner) / metres * side).to_array()))
        };
        draw_features(pen, layout, &to_screen);
        let DeathMarkers { last_death, piles } = &client.death_markers;
        for pile in piles {
            let text = pen.format("hud.pile", &[("time", &death_piles::time_left(pile))]);
            draw_marker(pen, to_screen(pile.at.xz()), &text, COOL);
        }
        let has_no_pile =
            |at: &Vec3| piles.iter().all(|pile| pile.at.distance(*at) > PILE_MERGE_DISTANCE);
        if let Some(at) = last_death.filter(has_no_pile) {
            draw_marker(pen, to_screen(at.xz()), pen.translate("hud.your_death"), COOL);
        }
        draw_group(pen, client, &to_screen);
        draw_footer(pen, client, rect);
    }
}

fn draw_footer(pen: &UiPen, client: &Client, chart: Rect) {
    let side = chart.width();
    let footer = chart.left_bottom() + vec2(8.0, FOOTER_HEIGHT / 2.0 + 3.0);
    pen.key_hints(
        footer,
        [(pen.localizer.fixed_key_name(InputKey::Escape, InputKey::PadB), "menu.back")].into_iter(),
        12.5,
    );
    pen.text(
        footer.lerp(footer + vec2(side, 0.0), 0.5),
        Align2::CENTER_CENTER,
        pen.translate("hud.legend"),
        text_font(12.5),
        MUTED,
    );
    pen.text(
        footer + vec2(side - 16.0, 0.0),
        Align2::RIGHT_CENTER,
        &client.time().to_string(),
        mono_font(13.0),
        TEXT,
    );
}

fn draw_marker(pen: &UiPen, at: Pos2, name: &str, color: Color32) {
    pen.painter.circle(at, 3.5, color, (1.0, SHADOW));
    pen.text(at + vec2(0.0, 8.0), Align2::CENTER_TOP, name, text_font(13.0), TEXT);
}

fn draw_features(pen: &UiPen, layout: &MapLayout, to_screen: &impl Fn(Vec2) -> Pos2) {
    for road in &layout.map.roads {
        pen.painter.line(
            road.points.iter().map(|point| to_screen(*point)).collect(),
            Stroke::new(road.width * 0.4, Color32::from_rgb(226, 214, 184)),
        );
    }
    for zone in &layout.map.safezones {
        pen.painter.rect_filled(
            Rect::from_min_max(to_screen(zone.min.xz()), to_screen(zone.max.xz())),
            2,
            GOOD.gamma_multiply(0.55),
        );
    }
    for mark in layout.map.chart.iter().flat_map(|chart| &chart.marks) {
        draw_marker(pen, to_screen(mark.at), &mark.name, TEXT);
    }
    for site in &layout.map.sites {
        let at = to_screen(site.at);
        let SiteZombieCounts { walkers, runners, brutes, .. } = site.zombies;
        pen.painter.circle(at, 3.5, TEXT, (1.0, SHADOW));
        let name =
            pen.text(at - vec2(0.0, 7.0), Align2::CENTER_BOTTOM, &site.name, text_font(14.0), TEXT);
        let danger = (u32::from(walkers) + 2 * u32::from(runners) + 5 * u32::from(brutes))
            .div_ceil(11)
            .min(5);
        for mark in 0..danger {
            pen.painter.circle(
                name.right_center() + vec2(8.0 + 8.0 * mark as f32, 1.0),
                3.0,
                ALARM,
                (1.0, SHADOW),
            );
        }
    }
}

fn draw_group(pen: &UiPen, client: &Client, to_screen: &impl Fn(Vec2) -> Pos2) {
    for (_, piece) in
        client.space.pieces().iter().filter(|(_, piece)| {
            piece.role == PieceRole::Floor && client.is_allied_with(piece.owner)
        })
    {
        pen.painter.rect_filled(
            Rect::from_center_size(to_screen(piece.site.position().xz()), vec2(5.0, 5.0)),
            0,
            COOL,
        );
    }
    let arrow = |feet: Vec3, yaw: f32, color: Color32| {
        let corners = [Vec3::NEG_Z * 9.0, Vec3::new(5.5, 0.0, 6.0), Vec3::new(-5.5, 0.0, 6.0)]
            .map(|corner| yaw_rotation(yaw) * corner);
        pen.painter.add(Shape::convex_polygon(
            corners.map(|corner| to_screen(feet.xz()) + vec2(corner.x, corner.z)).into(),
            color,
            Stroke::new(1.2, Color32::BLACK),
        ));
    };
    for (id, mate) in client.remote_players(1.0).filter(|(id, _)| client.is_allied_with(*id)) {
        arrow(mate.position, mate.look.yaw, COOL);
        let name = client.character_name_of(id).unwrap_or_default();
        pen.text(
            to_screen(mate.position.xz()) + vec2(0.0, 10.0),
            Align2::CENTER_TOP,
            name,
            text_font(12.5),
            TEXT,
        );
    }
    arrow(client.pawn().motion.position, client.pawn().look().yaw, ACCENT);
}
