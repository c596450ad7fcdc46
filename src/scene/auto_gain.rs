//! A tube's automatic gain control. It goes by the lights in view and not by the picture, so it is the same on
//! every tier. It lags, so a new light first overdrives the tube, and then dims all the rest.

use glam::Vec3;

use super::FrameContext;
use super::pool::EffectPool;
use crate::base::{ease, luminance, smoothstep};
use crate::render::{LightMobility, PunctualLight};
use crate::sim::GameEvent;

/// The tube closes down and opens again at these rates, per second.
const CLOSING_RATE: f32 = 4.0;
const OPENING_RATE: f32 = 1.3;
/// This share of a light's intensity over its distance squared counts as glare.
const GLARE_SHARE: f32 = 0.4;
/// A near light is judged by what it lights, which is taken to be this many metres off.
const LIT_DISTANCE: f32 = 16.0;
/// Less glare than this is not worth a ray.
const MIN_GLARE: f32 = 0.001;
/// A flash is too brief to be seen in every frame, so it is counted from its event, with these intensities.
const SHOT_INTENSITY: f32 = 90.0;
const BLAST_INTENSITY: f32 = 3000.0;
const DAZZLE_DELAY: f32 = 0.06;
const DAZZLE_SECONDS: f32 = 2.5;

pub struct AutoGain {
    lamp_glare: f32,
    /// The glare was last measured at this time.
    measured_at: f64,
    flashes: EffectPool<f32>,
}

impl Default for AutoGain {
    fn default() -> Self {
        let flashes = EffectPool::new("dazzles", 8, DAZZLE_SECONDS);
        Self { lamp_glare: 0.0, measured_at: f64::MIN, flashes }
    }
}

impl AutoGain {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        let (at, intensity) = match *event {
            GameEvent::Fired { from, suppressor: None, .. } => (from, SHOT_INTENSITY),
            GameEvent::Exploded { at, .. } => (at + Vec3::Y, BLAST_INTENSITY),
            _ => return,
        };
        if context.camera.optics.has_tube() {
            let glare = glare_of(at, intensity, context);
            if glare > 0.0 {
                self.flashes.add(context.seconds, glare);
            }
        }
    }

    /// Adapts to a frame's `lights`, and returns the glare that the tube has closed down against.
    pub fn adapt(&mut self, lights: &[PunctualLight], context: &FrameContext) -> f32 {
        if !context.camera.optics.has_tube() {
            return 0.0;
        }
        let steady = lights.iter().filter(|light| light.mobility != LightMobility::Flash);
        let wanted =
            steady.map(|it| glare_of(it.position, intensity_of(it, context), context)).sum();
        let seconds = (context.seconds - self.measured_at).abs().min(60.0) as f32;
        let rate = if wanted > self.lamp_glare { CLOSING_RATE } else { OPENING_RATE };
        self.lamp_glare = ease(self.lamp_glare, wanted, rate, seconds);
        self.measured_at = context.seconds;
        let dazzles = self.flashes.alive(context.seconds).map(|(age, glare)| {
            let fade = (1.0 - age / DAZZLE_SECONDS).powi(4);
            glare * smoothstep(DAZZLE_DELAY, 2.0 * DAZZLE_DELAY, age) * fade
        });
        self.lamp_glare + dazzles.sum::<f32>()
    }
}

/// A narrow beam fills little of the picture, unless it is shone in the viewer's eyes.
fn intensity_of(light: &PunctualLight, context: &FrameContext) -> f32 {
    /// A cone whose half angle has this cosine lights all of the picture.
    const FILLING_COSINE: f32 = 0.7;
    let to_eye = (context.camera.viewpoint.position - light.position).normalize_or_zero();
    let is_in_beam = light.direction.dot(to_eye) > light.cos_half_angle;
    let share =
        if is_in_beam { 1.0 } else { (1.0 - light.cos_half_angle) / (1.0 - FILLING_COSINE) };
    luminance(light.color) * share.min(1.0)
}

fn glare_of(position: Vec3, intensity: f32, context: &FrameContext) -> f32 {
    /// A light within this many metres is the player's own, and counts whichever way it lies.
    const CARRIED: f32 = 1.5;
    let viewpoint = context.camera.viewpoint;
    let (direction, distance) = (position - viewpoint.position).normalize_and_length();
    let in_view = if distance < CARRIED {
        1.0
    } else {
        smoothstep(0.3, 0.8, direction.dot(viewpoint.forward()))
    };
    let glare = GLARE_SHARE * in_view * intensity / (distance.powi(2) + LIT_DISTANCE.powi(2));
    if glare > MIN_GLARE && super::lamps::is_in_sight(position, context) { glare } else { 0.0 }
}
