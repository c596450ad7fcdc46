//! The map screen: the land in relief, its places, and where the player, their group and their base are.

use egui::{
    Align2, Color32, ColorImage, Pos2, Rect, Shape, Stroke, TextureHandle, TextureOptions, pos2,
    vec2,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hud::remains;
use super::theme::{
    ACCENT, ALARM, COOL, GOOD, MARGIN, Pen, QUIET, SHADOW, SHEET, TEXT, figures, words,
};
use crate::base::{heading, smoothstep};
use crate::client::Client;
use crate::content::Role;
use crate::content::map::{Den, Layout, Terrain};
use crate::settings::Key;
use crate::sim::Arena;
use crate::sim::Remains;

/// Metres. A pile this near to a death is taken to be what it left, and they share a mark.
const PILE_REACH: f32 = 30.0;
const PIXELS: usize = 640;
const FOOT: f32 = 34.0;
/// Metres between contours.
const CONTOUR: f32 = 10.0;
const LIGHT: Vec3 = Vec3::new(-0.6, 0.55, -0.6);

#[derive(Default)]
pub struct Chart(Option<((Arena, u64), TextureHandle)>);

/// The north-west corner of what is shown, and its side in metres.
fn square(Layout { map, terrain, .. }: &Layout) -> (Vec2, f32) {
    let whole = (terrain.origin, terrain.size());
    map.chart.as_ref().map_or(whole, |it| (it.center - it.size / 2.0, it.size))
}

/// `step` is a pixel's width in metres.
fn paint(terrain: &Terrain, at: Vec2, step: f32) -> Vec3 {
    let (height, normal) = terrain.surface(at);
    if let Some(depth) = terrain.water_level(at).map(|level| level - height).filter(|it| *it > 0.0)
    {
        return Vec3::new(96.0, 150.0, 164.0)
            .lerp(Vec3::new(38.0, 72.0, 98.0), smoothstep(0.0, 9.0, depth));
    }
    let green = Vec3::new(142.0, 160.0, 96.0)
        .lerp(Vec3::new(78.0, 112.0, 72.0), smoothstep(-0.05, 0.15, terrain.woodedness(at)));
    let land = Vec3::new(214.0, 200.0, 152.0)
        .lerp(green, smoothstep(1.0, 3.0, terrain.above_shore(at, height)));
    let land = land.lerp(Vec3::splat(140.0), smoothstep(0.85, 0.72, normal.y));
    let is_on_a_contour =
        (height / CONTOUR).floor() != (terrain.height(at + step) / CONTOUR).floor();
    land * (0.68 + 0.6 * normal.dot(LIGHT)) * if is_on_a_contour { 0.88 } else { 1.0 }
}

fn picture(layout: &Layout) -> ColorImage {
    let (corner, metres) = square(layout);
    let step = metres / PIXELS as f32;
    let pixel = |index: usize| {
        let at = corner + Vec2::new((index % PIXELS) as f32, (index / PIXELS) as f32) * step;
        let [red, green, blue] = paint(&layout.terrain, at, step).to_array().map(|it| it as u8);
        Color32::from_rgb(red, green, blue)
    };
    ColorImage::new([PIXELS; 2], (0..PIXELS * PIXELS).map(pixel).collect())
}

impl Chart {
    pub fn draw(&mut self, pen: &Pen, client: &Client) {
        let layout = &client.space.layout;
        let room = pen.screen.shrink(MARGIN + 6.0);
        let side = room.width().min(room.height() - FOOT);
        let rect =
            Rect::from_center_size(room.center() - vec2(0.0, FOOT / 2.0), egui::Vec2::splat(side));
        let key = (client.arena.clone(), client.seed);
        self.0.take_if(|(of, _)| *of != key);
        let (_, texture) = self.0.get_or_insert_with(|| {
            (key, pen.painter.ctx().load_texture("chart", picture(layout), TextureOptions::LINEAR))
        });
        pen.painter.rect_filled(rect.with_max_y(rect.bottom() + FOOT).expand(6.0), 8, SHEET);
        pen.painter.image(
            texture.id(),
            rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let (corner, metres) = square(layout);
        // What lies outside is shown at the edge.
        let place = |at: Vec2| {
            rect.clamp(rect.min + egui::Vec2::from(((at - corner) / metres * side).to_array()))
        };
        features(pen, layout, &place);
        let Remains { last_death, piles } = &client.remains;
        for pile in piles {
            let text = pen.voice.language.fill("hud.pile", &[("time", &remains::time_left(pile))]);
            mark(pen, place(pile.at.xz()), &text, COOL);
        }
        let is_bare = |at: &Vec3| piles.iter().all(|pile| pile.at.distance(*at) > PILE_REACH);
        if let Some(at) = last_death.filter(is_bare) {
            mark(pen, place(at.xz()), pen.say("hud.your_death"), COOL);
        }
        people(pen, client, &place);
        draw_foot(pen, client, rect);
    }
}

fn draw_foot(pen: &Pen, client: &Client, chart: Rect) {
    let side = chart.width();
    let foot = chart.left_bottom() + vec2(8.0, FOOT / 2.0 + 3.0);
    pen.hints(foot, [(pen.voice.either(Key::Escape, Key::PadB), "menu.back")].into_iter(), 12.5);
    pen.text(
        foot.lerp(foot + vec2(side, 0.0), 0.5),
        Align2::CENTER_CENTER,
        pen.say("hud.legend"),
        words(12.5),
        QUIET,
    );
    pen.text(
        foot + vec2(side - 16.0, 0.0),
        Align2::RIGHT_CENTER,
        &client.time().to_string(),
        figures(13.0),
        TEXT,
    );
}

fn mark(pen: &Pen, at: Pos2, name: &str, color: Color32) {
    pen.painter.circle(at, 3.5, color, (1.0, SHADOW));
    pen.text(at + vec2(0.0, 8.0), Align2::CENTER_TOP, name, words(13.0), TEXT);
}

fn features(pen: &Pen, layout: &Layout, place: &impl Fn(Vec2) -> Pos2) {
    for road in &layout.map.roads {
        pen.painter.line(
            road.points.iter().map(|it| place(*it)).collect(),
            Stroke::new(road.width * 0.4, Color32::from_rgb(226, 214, 184)),
        );
    }
    for zone in &layout.map.safezones {
        pen.painter.rect_filled(
            Rect::from_min_max(place(zone.min.xz()), place(zone.max.xz())),
            2,
            GOOD.gamma_multiply(0.55),
        );
    }
    for it in layout.map.chart.iter().flat_map(|it| &it.marks) {
        mark(pen, place(it.at), &it.name, TEXT);
    }
    for site in &layout.map.sites {
        let at = place(site.at);
        let Den { walkers, runners, brutes } = site.zombies;
        pen.painter.circle(at, 3.5, TEXT, (1.0, SHADOW));
        let name =
            pen.text(at - vec2(0.0, 7.0), Align2::CENTER_BOTTOM, &site.name, words(14.0), TEXT);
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

fn people(pen: &Pen, client: &Client, place: &impl Fn(Vec2) -> Pos2) {
    for (_, piece) in client
        .space
        .built()
        .iter()
        .filter(|(_, it)| it.role == Role::Floor && client.is_allied_with(it.owner))
    {
        pen.painter.rect_filled(
            Rect::from_center_size(place(piece.site.position().xz()), vec2(5.0, 5.0)),
            0,
            COOL,
        );
    }
    let arrow = |feet: Vec3, yaw: f32, color: Color32| {
        let corners = [Vec3::NEG_Z * 9.0, Vec3::new(5.5, 0.0, 6.0), Vec3::new(-5.5, 0.0, 6.0)]
            .map(|it| heading(yaw) * it);
        pen.painter.add(Shape::convex_polygon(
            corners.map(|it| place(feet.xz()) + vec2(it.x, it.z)).into(),
            color,
            Stroke::new(1.2, Color32::BLACK),
        ));
    };
    for (id, mate) in client.bystanders(1.0).filter(|(id, _)| client.is_allied_with(*id)) {
        arrow(mate.position, mate.look.yaw, COOL);
        let name = client.character_name_of(id).unwrap_or_default();
        pen.text(
            place(mate.position.xz()) + vec2(0.0, 10.0),
            Align2::CENTER_TOP,
            name,
            words(12.5),
            TEXT,
        );
    }
    arrow(client.pawn().motion.position, client.pawn().look().yaw, ACCENT);
}
