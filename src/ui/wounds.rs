//! Being hurt and being dead: red edges, the way that harm came from, and the way back.

use egui::{Align2, Color32, Mesh, Rect, vec2};
use glam::Vec3;

use super::theme::{ALARM, Pen, QUIET, TEXT, words};
use crate::base::{Look, TICKS_PER_SECOND, heading, smoothstep};
use crate::scene::Moment;
use crate::settings::Control;
use crate::sim::{Cause, Event, FULL_HEALTH, Harm, RESPAWN_TICKS};

const EDGE_SECONDS: f32 = 0.7;
const ARC_SECONDS: f32 = 1.8;
const ARC_RADIUS: f32 = 96.0;
const ARC_DEGREES: f32 = 40.0;
const BLOOD: Color32 = Color32::from_rgb(150, 16, 12);
/// Below this share of their health, a player's edges stay red.
const GRAVE: f32 = 0.3;
const MOST_WOUNDS: usize = 6;

#[derive(Default)]
pub struct Wounds {
    /// Each with the time when it happened.
    recent: Vec<(f64, Harm)>,
    death: Option<Cause>,
}

impl Wounds {
    /// For the local player's own events.
    pub fn witness(&mut self, event: &Event, now: f64) {
        match *event {
            Event::Hurt { harm, .. } => {
                self.recent.truncate(MOST_WOUNDS - 1);
                self.recent.insert(0, (now, harm));
            }
            Event::Died { cause, .. } => self.death = Some(cause),
            Event::Respawned { .. } => *self = Self::default(),
            _ => {}
        }
    }

    pub fn draw(&self, pen: &Pen, moment: &Moment) {
        let vitals = moment.client.pawn().vitals;
        let mut redness = 0.5 * smoothstep(GRAVE, 0.0, vitals.health / FULL_HEALTH);
        for (since, harm) in &self.recent {
            let age = (moment.seconds - since) as f32;
            if !moment.settings.camera.reduced_flashes {
                redness += (0.25 + harm.amount / FULL_HEALTH) * smoothstep(EDGE_SECONDS, 0.0, age);
            }
            arc(&pen.faded(smoothstep(ARC_SECONDS, ARC_SECONDS / 2.0, age)), harm, moment);
        }
        edges(pen, BLOOD.gamma_multiply(redness.min(0.7)));
    }

    pub fn draw_death(&self, pen: &Pen, moment: &Moment) {
        let ticks = moment.client.pawn().vitals.ticks_dead;
        edges(pen, Color32::from_rgba_unmultiplied(24, 4, 4, 190));
        let at = pen.screen.center_bottom() - vec2(0.0, 115.0);
        pen.panel(Rect::from_center_size(at, vec2(320.0, 84.0)));
        pen.text(
            at - vec2(0.0, 14.0),
            Align2::CENTER_CENTER,
            pen.say("hud.died"),
            words(30.0),
            TEXT,
        );
        let why = match self.death {
            Some(Cause::Shot(_)) => "hud.by_shot",
            Some(Cause::Blow(_)) => "hud.by_blow",
            Some(Cause::Blast(_)) => "hud.by_blast",
            Some(Cause::Fall) => "hud.by_fall",
            Some(Cause::Crash) => "hud.by_crash",
            Some(Cause::Drowning) => "hud.by_drowning",
            Some(Cause::Zombie) => "hud.by_zombie",
            Some(Cause::Want) => "hud.by_want",
            Some(Cause::Decree) | None => "hud.by_wounds",
        };
        let killer = self.death.and_then(Cause::dealer).filter(|id| *id != moment.client.id());
        let why = match killer.and_then(|id| moment.client.name_of(id)) {
            Some(name) => pen.voice.language.fill("hud.killed_by", &[("name", &name)]),
            None => pen.say(why).to_owned(),
        };
        pen.text(at + vec2(0.0, 20.0), Align2::CENTER_CENTER, &why, words(15.0), QUIET);
        let at = at + vec2(0.0, 66.0);
        let wait = RESPAWN_TICKS[0].saturating_sub(ticks);
        if wait == 0 {
            pen.prompt(at, Align2::CENTER_CENTER, Control::Jump, pen.say("hud.respawn"));
        } else {
            let seconds = wait.div_ceil(TICKS_PER_SECOND);
            let text = pen.voice.language.fill("hud.respawn_in", &[("seconds", &seconds)]);
            pen.label(at, Align2::CENTER_CENTER, &text);
        }
    }
}

/// Round the crosshair, with ahead at the top. Harm from straight above or below has none.
fn arc(pen: &Pen, harm: &Harm, moment: &Moment) {
    let from = heading(moment.perspective.look.yaw).inverse() * -harm.direction.with_y(0.0);
    if from != Vec3::ZERO && pen.painter.opacity() > 0.0 {
        let bearing = Look::along(from).yaw;
        let span = bearing - ARC_DEGREES / 2.0..bearing + ARC_DEGREES / 2.0;
        pen.arc(pen.screen.center(), ARC_RADIUS, span, 5.0, ALARM);
    }
}

/// `color` at the screen's corners, fading to nothing well inside.
fn edges(pen: &Pen, color: Color32) {
    const SIDES: u16 = 24;
    if color.a() == 0 {
        return;
    }
    let mut mesh = Mesh::default();
    for side in 0..SIDES {
        let spoke = egui::Vec2::angled(f32::from(side) / f32::from(SIDES) * std::f32::consts::TAU);
        for (reach, color) in [(0.34, Color32::TRANSPARENT), (0.72, color)] {
            mesh.colored_vertex(pen.screen.center() + spoke * pen.screen.size() * reach, color);
        }
        let [inner, next] = [side, (side + 1) % SIDES].map(|it| 2 * u32::from(it));
        mesh.indices.extend([inner, inner + 1, next + 1, inner, next + 1, next]);
    }
    pen.painter.add(mesh);
}
