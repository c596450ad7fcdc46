//! Heat has a history: barrels and engines warm with use and cool after it, and the land lags behind the sun.

use fnv::FnvHashMap;
use glam::{Vec3, Vec4};

use super::FrameContext;
use super::bodies::BodyVisuals;
use crate::base::{PlayerId, TimeOfDay, ease, smoothstep};
use crate::net::PLAYER_SLOTS;
use crate::render::{EffectSprite, SpriteShape, ViewportFrame};
use crate::sim::{GameEvent, MAX_VEHICLES, VehicleId, Weather};

/// A shot adds this much to a barrel's heat, which is at most 1.
const SHOT_HEAT: f32 = 0.12;
/// A barrel cools, and an engine warms and cools, at these exponential rates, per second.
const BARREL_COOLING: f32 = 0.03;
const ENGINE_WARMING: f32 = 0.15;
const ENGINE_COOLING: f32 = 0.012;
/// Anything with less heat than this is forgotten.
const COLD: f32 = 0.01;
const BARREL_LENGTH: f32 = 0.5;
const BARREL_RADIUS: f32 = 0.03;

pub struct HeatHistory {
    barrels: FnvHashMap<PlayerId, f32>,
    engines: FnvHashMap<VehicleId, f32>,
}

impl Default for HeatHistory {
    /// The maps have room for everybody, so that firing allocates nothing.
    fn default() -> Self {
        Self {
            barrels: FnvHashMap::with_capacity_and_hasher(PLAYER_SLOTS, Default::default()),
            engines: FnvHashMap::with_capacity_and_hasher(MAX_VEHICLES.into(), Default::default()),
        }
    }
}

impl HeatHistory {
    pub fn on_event(&mut self, event: &GameEvent) {
        if let GameEvent::Fired { by, .. } = *event {
            let heat = self.barrels.entry(by).or_default();
            *heat = (*heat + SHOT_HEAT).min(1.0);
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        self.barrels.retain(|_, heat| cool(heat, BARREL_COOLING, seconds));
        self.engines.retain(|_, heat| cool(heat, ENGINE_COOLING, seconds));
        for (id, _) in context.client.vehicles(context.blend).filter(|(_, it)| it.is_running) {
            let heat = self.engines.entry(id).or_insert(2.0 * COLD);
            *heat = ease(*heat, 1.0, ENGINE_WARMING, seconds);
        }
    }

    /// Returns the heat of a vehicle's engine, from 0 to 1.
    pub fn engine(&self, id: VehicleId) -> f32 {
        self.engines.get(&id).copied().unwrap_or(0.0)
    }

    /// A hot barrel is a streak with no colour, so only a thermal sight shows it.
    pub fn add_barrels(
        &self,
        bodies: &BodyVisuals,
        context: &FrameContext,
        frame: &mut ViewportFrame,
    ) {
        let optics = context.camera.optics;
        if optics.view_vision.is_none() && optics.lens_vision.is_none() {
            return;
        }
        let armed = context.client.remote_players(context.blend).filter(|(_, it)| it.is_armed);
        for (id, figure) in armed {
            if let Some(&heat) = self.barrels.get(&id)
                && let Some(muzzle) = bodies.muzzle_position(id, context)
            {
                let tail = muzzle + figure.facing() * Vec3::Z * BARREL_LENGTH;
                frame.sprites.push(EffectSprite {
                    shape: SpriteShape::Streak { tail },
                    position: muzzle,
                    radius: BARREL_RADIUS,
                    color: Vec4::ZERO,
                    heat,
                });
            }
        }
    }
}

/// Returns whether any heat is left.
fn cool(heat: &mut f32, rate: f32, seconds: f32) -> bool {
    *heat = ease(*heat, 0.0, rate, seconds);
    *heat > COLD
}

/// Cloud and wet ground leave this share of the sun's warmth.
fn sunniness(weather: &Weather) -> f32 {
    (1.0 - weather.conditions.overcast) * (1.0 - weather.wetness)
}

/// Open ground is hottest in the early afternoon. The result is from 0 to 1.
pub fn ground_warmth(time: TimeOfDay, weather: &Weather) -> f32 {
    smoothstep(12.0, 13.5, time.hours()) * smoothstep(18.0, 15.5, time.hours()) * sunniness(weather)
}

/// Stone is warmest at sunset, and has cooled by four in the morning. The result is from 0 to 1.
pub fn stone_warmth(time: TimeOfDay, weather: &Weather) -> f32 {
    let since_noon = (time.hours() - 12.0).rem_euclid(24.0);
    smoothstep(0.0, 6.0, since_noon) * smoothstep(16.0, 7.0, since_noon) * sunniness(weather)
}
