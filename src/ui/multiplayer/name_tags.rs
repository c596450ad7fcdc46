//! Names over heads. That of a mate, in a team or a group, shows anywhere. Anybody else's would give them away, and so
//! shows only from near by, in the open and under the crosshair.

use egui::{Align2, Shape, Stroke, vec2};
use glam::Vec3;

use super::team_color;
use crate::base::{PlayerId, smoothstep};
use crate::scene::FrameContext;
use crate::sim::PlayerFigure;
use crate::ui::spectator::TAG_LIFT;
use crate::ui::theme::{SHADOW, UiPen, text_font};

/// Metres.
const STRANGER_RANGE: f32 = 18.0;
const ALLY_NAME_RANGE: f32 = 25.0;
/// Metres from the crosshair's line, within which a stranger's name fades in.
const GLANCE: [f32; 2] = [1.4, 0.7];

pub fn draw_name_tags(pen: &UiPen, context: &FrameContext) {
    for (id, figure) in
        context.client.remote_players(context.blend).filter(|(_, it)| it.fallen == 0.0)
    {
        draw_name_tag(pen, id, &figure, context);
    }
}

fn draw_name_tag(
    pen: &UiPen,
    id: PlayerId,
    figure: &PlayerFigure,
    context: &FrameContext,
) -> Option<()> {
    let client = context.client;
    let view = &context.camera;
    let color = team_color(figure.team);
    let way = figure.eye() - view.viewpoint.position;
    let at = pen.project(way + Vec3::Y * TAG_LIFT, view)?;
    let glance = smoothstep(
        GLANCE[0],
        GLANCE[1],
        way.reject_from_normalized(view.viewpoint.forward()).length(),
    );
    let opacity = if client.is_allied_with(id)
        || (figure.team.is_some() && figure.team == client.team_of(client.id()))
    {
        let corners = [vec2(0.0, 0.0), vec2(-5.0, -7.0), vec2(5.0, -7.0)].map(|corner| at + corner);
        pen.painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, SHADOW)));
        if way.length() < ALLY_NAME_RANGE { 1.0 } else { glance }
    } else {
        let is_near = glance > 0.0 && way.length() < STRANGER_RANGE;
        (is_near && client.space.has_line_of_sight(view.viewpoint.position, figure.eye()))
            .then_some(glance)?
    };
    pen.faded(opacity).text(
        at - vec2(0.0, 8.0),
        Align2::CENTER_BOTTOM,
        client.character_name_of(id)?,
        text_font(13.0),
        color,
    );
    Some(())
}
