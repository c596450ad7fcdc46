//! What the map shows of the land: its grid, roads, buildings, safezones and named places.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::labels::LabelPlacer;
use super::map_area;
use super::view::MapProjection;
use crate::base::Aabb;
use crate::content::Content;
use crate::content::map::{MapLayout, SiteZombieCounts};
use crate::ui::theme::{ALARM, GOOD, SHADOW, TEXT, UiPen, mono_font, text_font};

/// A square of the grid is this many metres wide, or a multiple of that on a map that would need too many letters.
const SQUARE: f32 = 100.0;
const MAX_SQUARES: f32 = 26.0;
const ROAD: Color32 = Color32::from_rgb(226, 214, 184);
const BUILDING: Color32 = Color32::from_rgb(58, 48, 44);

fn square_size(layout: &MapLayout) -> f32 {
    SQUARE * (map_area(layout).1 / SQUARE / MAX_SQUARES).ceil()
}

/// Returns the name of the grid's square at a place, such as "H9".
pub fn grid_reference(layout: &MapLayout, at: Vec2) -> String {
    let square = ((at - map_area(layout).0) / square_size(layout))
        .clamp(Vec2::ZERO, Vec2::splat(MAX_SQUARES - 1.0));
    format!("{}{}", char::from(b'A' + square.x as u8), square.y as u8 + 1)
}

pub fn draw_grid(pen: &UiPen, layout: &MapLayout, view: &MapProjection) {
    let (corner, side) = map_area(layout);
    let size = square_size(layout);
    let stroke = Stroke::new(1.0, Color32::from_black_alpha(46));
    for index in 0..(side / size).ceil() as u8 {
        let start = view.point(corner + size * f32::from(index));
        let middle = view.point(corner + size * (f32::from(index) + 0.5));
        pen.painter.vline(start.x, view.rect.y_range(), stroke);
        pen.painter.hline(view.rect.x_range(), start.y, stroke);
        let letter = char::from(b'A' + index).to_string();
        pen.text(
            Pos2::new(middle.x, view.rect.top() + 3.0),
            Align2::CENTER_TOP,
            &letter,
            mono_font(11.0),
            TEXT,
        );
        pen.text(
            Pos2::new(view.rect.left() + 4.0, middle.y),
            Align2::LEFT_CENTER,
            &(index + 1).to_string(),
            mono_font(11.0),
            TEXT,
        );
    }
}

pub fn draw_ground(
    pen: &UiPen,
    layout: &MapLayout,
    content: &Content,
    view: &MapProjection,
    labels: &mut LabelPlacer,
) {
    for road in &layout.map.roads {
        let points = road.centerline().into_iter().map(|point| view.point(point));
        pen.painter.line(points.collect(), Stroke::new(road.width * view.scale().max(0.4), ROAD));
    }
    for zone in &layout.map.safezones {
        let rect = Rect::from_min_max(view.point(zone.min.xz()), view.point(zone.max.xz()));
        pen.painter.rect(rect, 2, GOOD.gamma_multiply(0.4), (1.5, GOOD), StrokeKind::Outside);
        let label = pen.text(
            rect.center_bottom() + vec2(0.0, 3.0),
            Align2::CENTER_TOP,
            pen.translate("hud.safezone_label"),
            text_font(12.0),
            GOOD,
        );
        labels.keep_clear(rect.union(label));
    }
    for (id, props) in &layout.props {
        // A cellar is left for the player to find.
        let rooms = content.models.get(id).into_iter().flat_map(|model| &model.rooms);
        let Some(Aabb { min, max }) =
            rooms.copied().filter(|room| room.max.y > 0.0).reduce(Aabb::union)
        else {
            continue;
        };
        for prop in props {
            let place = |corner: Vec3| view.point(prop.transform().transform_point3(corner).xz());
            let corners = [min, min.with_x(max.x), max, max.with_x(min.x)].map(place);
            pen.painter.add(Shape::convex_polygon(corners.into(), BUILDING, Stroke::NONE));
        }
    }
}

struct PlaceName<'a> {
    at: Pos2,
    name: &'a str,
    size: f32,
    danger: u32,
}

/// A place within a site is named only in a closer view, where the names do not run together.
pub fn draw_names(
    pen: &UiPen,
    layout: &MapLayout,
    view: &MapProjection,
    is_zoomed: bool,
    labels: &mut LabelPlacer,
) {
    let mut names: SmallVec<[PlaceName; 32]> = SmallVec::new();
    let mut add = |at: Vec2, name, size, danger| {
        names.push(PlaceName { at: view.point(at), name, size, danger });
    };
    let places = || layout.map.places.iter().zip(&layout.place_centers);
    for site in &layout.map.sites {
        let within = places().filter(|(_, center)| site.distance(**center) < 0.0);
        let added: u32 = within.map(|(place, _)| danger(place.zombies, place.raiders.len())).sum();
        add(site.at, &site.name, 14.0, danger(site.zombies, 0) + added);
    }
    for (place, center) in places() {
        let Some(name) = &place.name else { continue };
        let is_crowded = layout.map.sites.iter().any(|site| site.distance(*center) < 0.0);
        if !is_crowded {
            add(*center, name, 13.0, danger(place.zombies, place.raiders.len()));
        } else if is_zoomed {
            add(*center, name, 12.0, 0);
        }
    }
    for mark in layout.map.chart.iter().flat_map(|chart| &chart.marks) {
        add(mark.at, &mark.name, 13.0, 0);
    }
    names.retain(|name| view.rect.contains(name.at));
    for name in &names {
        labels.keep_clear(Rect::from_center_size(name.at, egui::Vec2::splat(8.0)));
    }
    for name in names {
        draw_place(pen, name, labels);
    }
}

/// The danger of a place is counted in walkers.
fn danger(zombies: SiteZombieCounts, raiders: usize) -> u32 {
    let SiteZombieCounts { walkers, runners, brutes, screamers, spitters, climbers } = zombies;
    let special: u32 = [runners, screamers, spitters, climbers].into_iter().map(u32::from).sum();
    u32::from(walkers) + 2 * special + 5 * u32::from(brutes) + 8 * raiders as u32
}

fn draw_place(
    pen: &UiPen,
    PlaceName { at, name, size, danger }: PlaceName,
    labels: &mut LabelPlacer,
) {
    /// Each mark stands for this much danger, and takes this many points.
    const DANGER_PER_MARK: u32 = 11;
    const MARK_WIDTH: f32 = 8.0;
    let marks = danger.div_ceil(DANGER_PER_MARK).min(5);
    let text_size = vec2(pen.text_width(name, text_font(size)), size + 2.0);
    let label = labels.place(at, text_size + vec2(MARK_WIDTH * marks as f32 + 3.0, 0.0));
    pen.painter.circle(at, 3.0, TEXT, (1.0, SHADOW));
    let name = pen.text(label.left_center(), Align2::LEFT_CENTER, name, text_font(size), TEXT);
    for mark in 1..=marks {
        let center = name.right_center() + vec2(MARK_WIDTH * mark as f32, 1.0);
        pen.painter.circle(center, 3.0, ALARM, (1.0, SHADOW));
    }
}
