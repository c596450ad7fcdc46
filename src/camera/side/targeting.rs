//! Chooses the point that the side-scrolling camera moves toward.

use glam::Vec2;

use super::SideCameraInput;
use crate::base::{TICK_SECONDS, ease, move_toward};
use crate::content::map::{CameraFocusZone, CourseDef};

const ANCHOR_EASING: f32 = 235.0;
/// The camera eases out of an auto-scroll, or it would whip round to its lead.
const SLACK_EASING: f32 = 1.5;
/// The camera changes sides after the player has held the other direction for this long.
const TURN_SECONDS: f32 = 1.67;
/// A rise above the first speed is a jump, and a fall above the second is a long fall, in metres a
/// second.
const JUMP_SPEED: f32 = 15.0;
const PLUMMET_SPEED: f32 = 24.0;
/// The camera stays this many metres above the level's bottom.
const ABOVE_BOTTOM: f32 = 10.0;
/// The camera aims this many metres below a player in a long fall.
const BELOW_FALL: f32 = 4.0;
/// The camera leads a climber by this many metres.
const CLIMB_LEAD: f32 = 4.5;
/// The camera stays this many metres above water.
const ABOVE_WATER: f32 = 1.5;
/// Holding down lowers the camera at this many metres a second, up to the limit in metres.
const LOWERING_SPEED: f32 = 5.0;
const MAX_LOWERING: f32 = 7.5;
/// An enemy is a threat within this many metres past the view's edge.
const THREAT_RANGE: f32 = 8.0;
/// A threat pulls the camera toward it by this many metres.
const THREAT_PULL: f32 = 3.0;
const THREAT_SECONDS: f32 = 1.5;
/// Threats are judged for a view of this aspect ratio.
const THREAT_ASPECT: f32 = 16.0 / 9.0;
/// The player stays in view down to this aspect ratio, which leaves a margin on a 4:3 screen.
const MIN_ASPECT: f32 = 1.15;

#[derive(Debug, Default)]
pub struct SideCameraTargeting {
    anchor: Vec2,
    /// The side that the camera leads toward: 1 or −1.
    facing: f32,
    /// The player has held the other direction for this many seconds.
    turn_timer: f32,
    /// The camera keeps this height through a jump.
    held_height: Option<f32>,
    lowered: f32,
    /// The direction that was held at the last tick: −1, 0 or 1.
    last_direction: f32,
    threat_direction: f32,
    threat_seconds_left: f32,
    /// The target's X at the last tick, if that tick auto-scrolled.
    last_scroll_x: Option<f32>,
    /// The metres that the target has yet to make up since an auto-scroll ended.
    slack: f32,
}

impl SideCameraTargeting {
    pub fn new(input: &SideCameraInput) -> Self {
        Self { anchor: input.feet, facing: 1.0, ..Self::default() }
    }

    /// Steps by one tick, and returns the target. `camera` is the camera's position, and
    /// `half_height` is half of the height that it sees, in metres.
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
            // The camera eases after the scroll, so it aims ahead by that lag.
            let ahead = chase.speed / (super::EASING.x * course.camera.speed);
            self.last_scroll_x = Some(x + ahead);
            return Vec2::new(x + ahead, chase.y);
        }
        let max_lead = half_height * MIN_ASPECT;
        let lead = self.lead(input, course, camera, half_height);
        let following = Vec2::new(self.anchor.x + lead, self.height(input, course, camera.y));
        let Vec2 { x, y } = focus.and_then(|zone| zone.position).unwrap_or(following);
        let slack = ease(self.slack, 0.0, SLACK_EASING, TICK_SECONDS);
        self.slack = self.last_scroll_x.take().map_or(slack, |scroll_x| scroll_x - x);
        let x = (x + self.slack).clamp(self.anchor.x - max_lead, self.anchor.x + max_lead);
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
        let direction = if input.movement.x == 0.0 { 0.0 } else { input.movement.x.signum() };
        self.turn_timer = (self.turn_timer - direction * self.facing * TICK_SECONDS).max(0.0);
        if self.turn_timer >= TURN_SECONDS {
            self.facing = -self.facing;
            self.turn_timer = 0.0;
        }
        let is_threat = |enemy: &Vec2| {
            let past_the_edge = (enemy.x - camera.x) * direction - half_height * THREAT_ASPECT;
            (0.0..THREAT_RANGE).contains(&past_the_edge) && (enemy.y - camera.y).abs() < half_height
        };
        let is_new_press = self.last_direction != direction;
        self.last_direction = direction;
        self.threat_seconds_left = (self.threat_seconds_left - TICK_SECONDS).max(0.0);
        if is_new_press && input.enemies.iter().any(is_threat) {
            self.threat_direction = direction;
            self.threat_seconds_left = THREAT_SECONDS;
        }
        let pull =
            if self.threat_seconds_left > 0.0 { self.threat_direction * THREAT_PULL } else { 0.0 };
        let running = input.velocity.x - input.auto_speed;
        (3.0 * running + input.auto_speed) / 3.0 + self.facing * course.camera.offset.x + pull
    }

    fn height(&mut self, input: &SideCameraInput, course: &CourseDef, camera: f32) -> f32 {
        let rise = input.velocity.y;
        let looks_down = input.movement.y < -0.45 && input.movement.x == 0.0 && input.is_supported;
        let lowering = if looks_down { MAX_LOWERING } else { 0.0 };
        self.lowered = move_toward(self.lowered, lowering, LOWERING_SPEED * TICK_SECONDS);
        if input.is_supported || input.is_falling() {
            self.held_height = None;
        } else if rise > JUMP_SPEED {
            self.held_height.get_or_insert(camera);
        }
        let offset = if input.is_climbing && rise.abs() > 0.5 {
            CLIMB_LEAD * rise.signum()
        } else if !input.is_climbing && rise < -PLUMMET_SPEED {
            -BELOW_FALL
        } else {
            course.camera.offset.y - self.lowered
        };
        self.held_height.unwrap_or((self.anchor.y + offset).min(input.ceiling.unwrap_or(f32::MAX)))
    }
}
