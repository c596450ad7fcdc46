//! Where the side camera wants to be.

use glam::Vec2;

use super::SideCameraInput;
use crate::base::{TICK_SECONDS, ease, move_toward};
use crate::content::map::{CameraFocusZone, CourseDef};

const ANCHOR_EASING: f32 = 235.0;
/// After a scroll, or it would whip round to its lead.
const SLACK_EASING: f32 = 1.5;
/// Seconds that the other way must be held.
const TURN_SECONDS: f32 = 1.67;
/// Metres a second: a jump, and a long fall.
const JUMP_SPEED: f32 = 15.0;
const PLUMMET_SPEED: f32 = 24.0;
/// Metres: over the level's bottom, under a plummeting player, over or under a climber, and over water.
const ABOVE_BOTTOM: f32 = 10.0;
const BELOW_FALL: f32 = 4.0;
const CLIMB_LEAD: f32 = 4.5;
const ABOVE_WATER: f32 = 1.5;
/// Holding down lowers it by these metres a second, up to these metres.
const LOWERING: [f32; 2] = [5.0, 7.5];
/// An enemy within the first of these metres past the view's edge pulls it by the second.
const THREAT: [f32; 2] = [8.0, 3.0];
const THREAT_SECONDS: f32 = 1.5;
/// The view's width over its height: as threats are judged, and at the narrowest that keeps the player in.
const ASPECTS: [f32; 2] = [16.0 / 9.0, 1.15];

#[derive(Debug, Default)]
pub struct SideCameraTargeting {
    anchor: Vec2,
    /// 1 or −1.
    facing: f32,
    /// Seconds toward changing it.
    turn_timer: f32,
    /// Through a jump.
    held_height: Option<f32>,
    lowered: f32,
    /// What was held a tick ago: −1, 0 or 1.
    last_direction: f32,
    /// Its side, and the seconds that are left of it.
    threat: (f32, f32),
    /// Where a scroll had it a tick ago, and the metres that it has yet to make up since one ended.
    last_scroll_x: Option<f32>,
    slack: f32,
}

impl SideCameraTargeting {
    pub fn new(input: &SideCameraInput) -> Self {
        Self { anchor: input.feet, facing: 1.0, ..Self::default() }
    }

    /// Once a tick, with where the `camera` is and half of the height that it sees.
    pub fn update_target(
        &mut self,
        input: &SideCameraInput,
        course: &CourseDef,
        focus: Option<&CameraFocusZone>,
        camera: Vec2,
        half_height: f32,
    ) -> Vec2 {
        self.anchor = ease(self.anchor, input.feet, ANCHOR_EASING, TICK_SECONDS);
        if let Some((x, chase)) = input.scroll.zip(course.chase.as_ref()) {
            // It eases after the scroll, so it aims ahead by what that lags.
            let ahead = chase.speed / (super::EASING.x * course.camera.speed);
            return Vec2::new(*self.last_scroll_x.insert(x + ahead), chase.y);
        }
        let widest = half_height * ASPECTS[1];
        let lead = self.lead(input, course, camera, half_height);
        let own = Vec2::new(self.anchor.x + lead, self.height(input, course, camera.y));
        let Vec2 { x, y } = focus.and_then(|it| it.position).unwrap_or(own);
        let slack = ease(self.slack, 0.0, SLACK_EASING, TICK_SECONDS);
        self.slack = self.last_scroll_x.take().map_or(slack, |it| it - x);
        let x = (x + self.slack).clamp(self.anchor.x - widest, self.anchor.x + widest);
        let y = input.water.map_or(y, |level| y.max(level + ABOVE_WATER));
        Vec2::new(x, course.camera.lock_y.unwrap_or(y.max(course.camera.bottom + ABOVE_BOTTOM)))
    }

    fn lead(
        &mut self,
        input: &SideCameraInput,
        course: &CourseDef,
        camera: Vec2,
        half_height: f32,
    ) -> f32 {
        let way = if input.movement.x == 0.0 { 0.0 } else { input.movement.x.signum() };
        self.turn_timer = (self.turn_timer - way * self.facing * TICK_SECONDS).max(0.0);
        if self.turn_timer >= TURN_SECONDS {
            self.facing = -self.facing;
            self.turn_timer = 0.0;
        }
        let is_lurking = |it: &Vec2| {
            let past_the_edge = (it.x - camera.x) * way - half_height * ASPECTS[0];
            (0.0..THREAT[0]).contains(&past_the_edge) && (it.y - camera.y).abs() < half_height
        };
        let is_pressed = std::mem::replace(&mut self.last_direction, way) != way;
        self.threat.1 = (self.threat.1 - TICK_SECONDS).max(0.0);
        if is_pressed && input.enemies.iter().any(is_lurking) {
            self.threat = (way, THREAT_SECONDS);
        }
        let pull = self.threat.0 * THREAT[1] * f32::from(self.threat.1 > 0.0);
        let running = input.velocity.x - input.auto_speed;
        (3.0 * running + input.auto_speed) / 3.0 + self.facing * course.camera.offset.x + pull
    }

    fn height(&mut self, input: &SideCameraInput, course: &CourseDef, camera: f32) -> f32 {
        let rise = input.velocity.y;
        let looks_down = input.movement.y < -0.45 && input.movement.x == 0.0 && input.is_supported;
        self.lowered = move_toward(
            self.lowered,
            LOWERING[1] * f32::from(looks_down),
            LOWERING[0] * TICK_SECONDS,
        );
        let is_held = !input.is_supported && !input.is_falling();
        self.held_height =
            self.held_height.or((rise > JUMP_SPEED).then_some(camera)).filter(|_| is_held);
        let offset = match input.is_climbing {
            true if rise.abs() > 0.5 => CLIMB_LEAD * rise.signum(),
            false if rise < -PLUMMET_SPEED => -BELOW_FALL,
            _ => course.camera.offset.y - self.lowered,
        };
        self.held_height.unwrap_or((self.anchor.y + offset).min(input.ceiling.unwrap_or(f32::MAX)))
    }
}
