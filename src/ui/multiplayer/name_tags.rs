//! Name tags over players' heads. A teammate's or group member's shows anywhere. Anybody else's
//! would give them away, so it shows only when they are near, in the open and under the crosshair.

use egui::{Align2, Shape, Stroke, vec2};
use glam::Vec3;

use super::team_color;
use crate::base::{PlayerId, smoothstep};
use crate::scene::FrameContext;
use crate::sim::PlayerFigure;
use crate::ui::spectator::TAG_LIFT;
use crate::ui::theme::{SHADOW, UiPen, text_font};

/// The ranges are in metres.
const STRANGER_RANGE: f32 = 18.0;
const ALLY_NAME_RANGE: f32 = 25.0;
/// A name fades in between these distances from the crosshair's ray, in metres.
const GLANCE_START: f32 = 1.4;
const GLANCE_FULL: f32 = 0.7;

pub fn draw_name_tags(pen: &UiPen, context: &FrameContext) {
    for (id, figure) in
        context.client.remote_players(context.blend).filter(|(_, figure)| figure.fallen == 0.0)
    {
        draw_name_tag(pen, id, &figure, context);
    }
}

fn draw_name_tag(pen: &UiPen, id: PlayerId, figure: &PlayerFigure, context: &FrameContext) {
    let client = context.client;
    let view = &context.camera;
    let color = team_color(figure.team);
    let offset = figure.eye() - view.viewpoint.position;
    let Some(at) = pen.project(offset + Vec3::Y * TAG_LIFT, view) else { return };
    let glance = smoothstep(
        GLANCE_START,
        GLANCE_FULL,
        offset.reject_from_normalized(view.viewpoint.forward()).length(),
    );
    let opacity = if client.is_allied_with(id)
        || (figure.team.is_some() && figure.team == client.team_of(client.id()))
    {
        let corners = [vec2(0.0, 0.0), vec2(-5.0, -7.0), vec2(5.0, -7.0)].map(|corner| at + corner);
        pen.painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, SHADOW)));
        if offset.length() < ALLY_NAME_RANGE { 1.0 } else { glance }
    } else {
        let is_near = glance > 0.0 && offset.length() < STRANGER_RANGE;
        if !is_near || !client.space.has_line_of_sight(view.viewpoint.position, figure.eye()) {
            return;
        }
        glance
    };
    if let Some(name) = client.character_name_of(id) {
        pen.faded(opacity).text(
            at - vec2(0.0, 8.0),
            Align2::CENTER_BOTTOM,
            name,
            text_font(13.0),
            color,
        );
    }
}
