//! The damage vignette, the damage direction indicators, and the death screen.

use egui::{Align2, Color32, Mesh, Rect, vec2};
use glam::Vec3;

use super::theme::{ALARM, MUTED, TEXT, UiPen, text_font};
use crate::base::{TICKS_PER_SECOND, ViewAngles, smoothstep, yaw_rotation};
use crate::scene::FrameContext;
use crate::settings::BindableAction;
use crate::sim::{DamageCause, DamageInfo, FULL_HEALTH, GameEvent};

const VIGNETTE_SECONDS: f32 = 0.7;
const ARC_SECONDS: f32 = 1.8;
const ARC_RADIUS: f32 = 96.0;
const ARC_DEGREES: f32 = 40.0;
const BLOOD: Color32 = Color32::from_rgb(150, 16, 12);
/// The vignette stays red below this share of the player's health.
const LOW_HEALTH_SHARE: f32 = 0.3;
const MAX_HITS: usize = 6;

#[derive(Default)]
pub struct DamageOverlay {
    /// Each hit with its time in seconds, newest first.
    recent_hits: Vec<(f64, DamageInfo)>,
    death_cause: Option<DamageCause>,
}

impl DamageOverlay {
    /// Takes only the local player's own events.
    pub fn on_event(&mut self, event: &GameEvent, now: f64) {
        match *event {
            GameEvent::Hurt { damage, .. } => {
                self.recent_hits.truncate(MAX_HITS - 1);
                self.recent_hits.insert(0, (now, damage));
            }
            GameEvent::Died { cause, .. } => self.death_cause = Some(cause),
            GameEvent::Respawned { .. } => *self = Self::default(),
            _ => {}
        }
    }

    pub fn draw(&self, pen: &UiPen, context: &FrameContext) {
        let vitals = context.client.pawn().vitals;
        let mut redness = 0.5 * smoothstep(LOW_HEALTH_SHARE, 0.0, vitals.health / FULL_HEALTH);
        for (time, damage) in &self.recent_hits {
            let age = (context.seconds - time) as f32;
            if !context.settings.camera.reduced_flashes {
                redness +=
                    (0.25 + damage.amount / FULL_HEALTH) * smoothstep(VIGNETTE_SECONDS, 0.0, age);
            }
            draw_damage_direction(
                &pen.faded(smoothstep(ARC_SECONDS, ARC_SECONDS / 2.0, age)),
                damage,
                context,
            );
        }
        draw_vignette(pen, BLOOD.gamma_multiply(redness.min(0.7)));
    }

    pub fn draw_death(&self, pen: &UiPen, context: &FrameContext) {
        let ticks = context.client.pawn().vitals.ticks_dead;
        draw_vignette(pen, Color32::from_rgba_unmultiplied(24, 4, 4, 190));
        let at = pen.screen.center_bottom() - vec2(0.0, 115.0);
        pen.panel(Rect::from_center_size(at, vec2(320.0, 84.0)));
        pen.text(
            at - vec2(0.0, 14.0),
            Align2::CENTER_CENTER,
            pen.translate("hud.died"),
            text_font(30.0),
            TEXT,
        );
        let cause_text = match self.death_cause {
            Some(DamageCause::Shot(_)) => "hud.by_shot",
            Some(DamageCause::Melee(_)) => "hud.by_blow",
            Some(DamageCause::Explosion(_)) => "hud.by_blast",
            Some(DamageCause::Fall) => "hud.by_fall",
            Some(DamageCause::Crash) => "hud.by_crash",
            Some(DamageCause::Drowning) => "hud.by_drowning",
            Some(DamageCause::Zombie) => "hud.by_zombie",
            Some(DamageCause::Spikes) => "hud.by_spikes",
            Some(DamageCause::Starvation) => "hud.by_want",
            Some(DamageCause::Command) | None => "hud.by_wounds",
        };
        let killer = self
            .death_cause
            .and_then(DamageCause::attacker)
            .filter(|id| *id != context.client.id());
        let cause_text = match killer.and_then(|id| context.client.name_of(id)) {
            Some(name) => pen.format("hud.killed_by", &[("name", &name)]),
            None => pen.translate(cause_text).into(),
        };
        pen.text(at + vec2(0.0, 20.0), Align2::CENTER_CENTER, &cause_text, text_font(15.0), MUTED);
        let at = at + vec2(0.0, 66.0);
        let wait = context.client.mode_rules.min_respawn_ticks.saturating_sub(ticks);
        if wait == 0 {
            pen.prompt(
                at,
                Align2::CENTER_CENTER,
                BindableAction::Jump,
                pen.translate("hud.respawn"),
            );
        } else {
            let seconds = wait.div_ceil(TICKS_PER_SECOND);
            let text = pen.format("hud.respawn_in", &[("seconds", &seconds)]);
            pen.label(at, Align2::CENTER_CENTER, &text);
        }
    }
}

/// Draws an arc round the crosshair, with ahead at the top. Damage from straight above or below has
/// none.
fn draw_damage_direction(pen: &UiPen, damage: &DamageInfo, context: &FrameContext) {
    let from = yaw_rotation(context.camera.look.yaw).inverse() * -damage.direction.with_y(0.0);
    if from != Vec3::ZERO && pen.painter.opacity() > 0.0 {
        let bearing = ViewAngles::from_direction(from).yaw;
        let span = bearing - ARC_DEGREES / 2.0..bearing + ARC_DEGREES / 2.0;
        pen.arc(pen.screen.center(), ARC_RADIUS, span, 5.0, ALARM);
    }
}

/// The vignette has `color` at the screen's corners, and fades to nothing well inside.
fn draw_vignette(pen: &UiPen, color: Color32) {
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
        let inner = 2 * u32::from(side);
        let next = 2 * u32::from((side + 1) % SIDES);
        mesh.indices.extend([inner, inner + 1, next + 1, inner, next + 1, next]);
    }
    pen.painter.add(mesh);
}
