//! The map screen: the land, the story, and the positions of the player, their group and their base.

mod features;
mod journal;
mod labels;
mod relief;
mod view;

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use labels::LabelPlacer;
use view::MapProjection;
pub use view::MapView;

use super::hud::death_piles;
use super::theme::{
    ACCENT, ALARM, COOL, MARGIN, MENU_PANEL, MUTED, PADDING, PIN, SHADOW, TEXT, UiPen, mono_font,
    text_font,
};
use crate::base::yaw_rotation;
use crate::client::Client;
use crate::content::PieceRole;
use crate::content::map::MapLayout;
use crate::settings::InputKey;
use crate::sim::{Arena, DeathMarkers};

/// A pile within this many metres of a death is taken to be what it left, and they share a marker.
const PILE_MERGE_DISTANCE: f32 = 30.0;
const FOOTER_HEIGHT: f32 = 52.0;

#[derive(Default)]
pub struct MapScreen {
    /// The relief image, with the arena and the seed that it was rendered for.
    relief: Option<((Arena, u64), TextureHandle)>,
}

/// Returns the north-west corner of the whole map, and its side in metres.
fn map_area(MapLayout { map, terrain, .. }: &MapLayout) -> (Vec2, f32) {
    let whole = (terrain.origin, terrain.size());
    map.chart.as_ref().map_or(whole, |chart| (chart.center - chart.size / 2.0, chart.size))
}

impl MapScreen {
    pub fn draw(&mut self, pen: &UiPen, client: &Client, map_view: &mut MapView) {
        let layout = &client.space.layout;
        let story = client.story_def();
        let area = pen.screen.shrink(MARGIN + 6.0);
        let journal_width = if story.is_some() { journal::WIDTH + 2.0 * PADDING } else { 0.0 };
        let side = (area.width() - journal_width).min(area.height() - FOOTER_HEIGHT);
        let whole =
            Rect::from_center_size(area.center(), vec2(side + journal_width, side + FOOTER_HEIGHT));
        let rect =
            Rect::from_min_size(whole.min + vec2(journal_width, 0.0), egui::Vec2::splat(side));
        pen.painter.rect_filled(whole.expand(6.0), 8, MENU_PANEL);

        let view = map_view.project(rect, map_area(layout), client.pawn().motion.position.xz());
        let chart = &pen.within(rect);
        self.draw_relief(chart, client, &view);
        features::draw_grid(chart, layout, &view);
        let mut labels = LabelPlacer::new(rect);
        for (_, ring) in story.into_iter().flat_map(|story| journal::rings(story, client, &view)) {
            labels.keep_clear(ring);
        }
        features::draw_ground(chart, layout, &client.content, &view, &mut labels);
        features::draw_names(chart, layout, &view, map_view.is_zoomed(), &mut labels);
        draw_deaths(chart, client, &view, &mut labels);
        if let Some(airdrop) = client.story.airdrop {
            let name = pen.translate("hud.airdrop_label");
            draw_marker(chart, view.clamped_point(airdrop.at.xz()), name, ALARM, &mut labels);
        }
        draw_pins(chart, client, &view);
        if let Some(story) = story {
            journal::draw_marks(chart, story, client, &view);
            let corner = whole.min + egui::Vec2::splat(PADDING);
            journal::draw(
                pen,
                story,
                client,
                Rect::from_min_size(corner, vec2(journal::WIDTH, whole.height() - PADDING)),
            );
        }
        draw_group(chart, client, &|at| view.clamped_point(at));
        if let Some(cursor) = map_view.cursor() {
            draw_cursor(chart, view.point(cursor));
            draw_footer(pen, client, rect, cursor);
        }
    }

    fn draw_relief(&mut self, pen: &UiPen, client: &Client, view: &MapProjection) {
        let layout = &client.space.layout;
        let key = (client.arena.clone(), client.seed);
        self.relief.take_if(|(cached, _)| *cached != key);
        let (_, texture) = self.relief.get_or_insert_with(|| {
            (
                key,
                pen.painter.ctx().load_texture(
                    "chart",
                    relief::render(layout),
                    TextureOptions::LINEAR,
                ),
            )
        });
        let (corner, side) = map_area(layout);
        let uv = |at: Vec2| Pos2::from(((at - corner) / side).to_array());
        let uvs = Rect::from_min_max(uv(view.corner), uv(view.corner + view.metres));
        pen.painter.image(texture.id(), view.rect, uvs, Color32::WHITE);
    }
}

fn draw_deaths(pen: &UiPen, client: &Client, view: &MapProjection, labels: &mut LabelPlacer) {
    let DeathMarkers { last_death, piles } = &client.death_markers;
    for pile in piles {
        let text = pen.format("hud.pile", &[("time", &death_piles::time_left(pile))]);
        draw_marker(pen, view.clamped_point(pile.at.xz()), &text, COOL, labels);
    }
    let has_no_pile =
        |at: &Vec3| piles.iter().all(|pile| pile.at.distance(*at) > PILE_MERGE_DISTANCE);
    if let Some(at) = last_death.filter(has_no_pile) {
        draw_marker(
            pen,
            view.clamped_point(at.xz()),
            pen.translate("hud.your_death"),
            COOL,
            labels,
        );
    }
}

fn draw_pins(pen: &UiPen, client: &Client, view: &MapProjection) {
    for at in client.pins.iter().map(|pin| view.point(*pin)) {
        let head = at - vec2(0.0, 11.0);
        pen.line([at, head], 1.5, TEXT);
        pen.painter.circle(head, 4.5, PIN, (1.0, Color32::BLACK));
    }
}

fn draw_cursor(pen: &UiPen, at: Pos2) {
    for arm in [egui::Vec2::LEFT, egui::Vec2::RIGHT, egui::Vec2::UP, egui::Vec2::DOWN] {
        pen.line([at + arm * 11.0, at + arm * 17.0], 1.2, TEXT);
    }
}

/// The footer gives the cursor's square and its distance from the player.
fn draw_footer(pen: &UiPen, client: &Client, chart: Rect, cursor: Vec2) {
    let first = chart.left_bottom() + vec2(8.0, 18.0);
    let key_name =
        |keyboard: InputKey, gamepad: InputKey| pen.localizer.fixed_key_name(keyboard, gamepad);
    let hints = [
        (key_name(InputKey::MouseLeft, InputKey::PadA), "hud.pin"),
        (key_name(InputKey::WheelUp, InputKey::PadRB), "hud.zoom_in"),
        (key_name(InputKey::Escape, InputKey::PadB), "menu.back"),
    ];
    pen.key_hints(first, hints.into_iter(), 12.5);
    let metres = cursor.distance(client.pawn().motion.position.xz());
    let status = format!(
        "{} · {metres:.0} m · {}",
        features::grid_reference(&client.space.layout, cursor),
        client.time()
    );
    pen.text(
        first + vec2(chart.width() - 16.0, 0.0),
        Align2::RIGHT_CENTER,
        &status,
        mono_font(13.0),
        TEXT,
    );
    pen.text(
        first + vec2(0.0, 24.0),
        Align2::LEFT_CENTER,
        pen.translate("hud.legend"),
        text_font(12.5),
        MUTED,
    );
}

fn draw_marker(pen: &UiPen, at: Pos2, name: &str, color: Color32, labels: &mut LabelPlacer) {
    pen.painter.circle(at, 3.5, color, (1.0, SHADOW));
    let text = pen.layout(name, text_font(13.0), TEXT);
    pen.shadowed(labels.place(at, text.size()).min, Align2::LEFT_TOP, text);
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
