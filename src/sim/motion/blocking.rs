//! Other people's bodies, as obstacles to a walk.
//!
//! A player collides with the bodies that they were shown, and the server rewinds to the same ones,
//! from the same rounded positions. So prediction agrees with it. What is shown is a moment old, and
//! two people who run at each other would meet too late, so each body also claims the ground that it
//! has covered since.

use glam::{Vec3, Vec3Swizzles};

use crate::sim::space::{BODY_RADIUS, Ray, SolidContact};
use crate::sim::{Actor, PlayerFigure, Stance};

/// Positions cross the wire in this many steps to the metre. Both are powers of two, and so exact.
pub const PLAYER_STEPS: f32 = 128.0;
pub const ZOMBIE_STEPS: f32 = 32.0;
/// Interpolated positions are rounded to this, which hides the last bits of the arithmetic.
const INTERPOLATED_STEPS: f32 = 1024.0;
/// Metres between the middles of a player and a zombie. It keeps the zombie's face out of the camera.
const ZOMBIE_CLEARANCE: f32 = 1.0;
/// A body claims at most this many metres ahead of itself.
const MAX_LEAD: f32 = 2.5;
/// Metres. No player covers more in a tick.
const MAX_STEP: f32 = 0.4;
/// Players who are closer than this many metres, as after a fall, slide apart.
const OVERLAP: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct BlockingBody {
    pub feet: Vec3,
    pub height: f32,
    /// Nobody's middle comes within this many metres of its own.
    pub clearance: f32,
    /// How far it has probably moved since it was at `feet`.
    pub lead: Vec3,
    /// A zombie steps back from a player, and so never pushes one.
    pub pushes: bool,
}

fn rounded(point: Vec3, steps: f32) -> Vec3 {
    (point * steps).round() / steps
}

impl BlockingBody {
    /// No body further off than this many metres can affect a step.
    pub const RANGE: f32 = 4.5;

    /// The dead and the seated block nobody.
    pub fn of_player(figure: &PlayerFigure) -> Option<Self> {
        (figure.fallen == 0.0 && figure.seat.is_none()).then(|| Self {
            feet: rounded(figure.position, PLAYER_STEPS),
            height: figure.stance.capsule_height(),
            clearance: 2.0 * BODY_RADIUS,
            lead: Vec3::ZERO,
            pushes: true,
        })
    }

    pub fn of_actor(actor: &Actor) -> Option<Self> {
        (actor.breed().is_some() && !actor.is_down()).then(|| Self {
            feet: rounded(actor.position, ZOMBIE_STEPS),
            height: Stance::Stand.capsule_height(),
            clearance: ZOMBIE_CLEARANCE,
            lead: Vec3::ZERO,
            pushes: false,
        })
    }

    /// This body `share` of the way through the `ticks` in which it came here from `earlier`, as
    /// somebody meets it whose picture is `lag` ticks old.
    #[must_use]
    pub fn rewound(self, earlier: Vec3, ticks: u32, share: f32, lag: u8) -> Self {
        let lead = (self.feet - earlier) * f32::from(lag) / ticks.max(1) as f32;
        Self {
            feet: rounded(earlier.lerp(self.feet, share), INTERPOLATED_STEPS),
            lead: lead.clamp_length_max(MAX_LEAD),
            ..self
        }
    }

    /// Whether it could stop a step from `feet`. Most of a crowd cannot, and need not be swept against.
    pub fn can_block_step_from(&self, feet: Vec3) -> bool {
        let way = (self.feet - feet).xz();
        let reach = self.clearance + MAX_STEP + self.lead.xz().length();
        way.length_squared() < reach * reach
    }

    fn is_level_with(&self, feet: Vec3, height: f32) -> bool {
        feet.y < self.feet.y + self.height && self.feet.y < feet.y + height
    }

    /// Where it stops a capsule whose feet move along `path`. Moving away is always free.
    pub(super) fn contact(&self, height: f32, path: Ray, range: f32) -> Option<SolidContact> {
        let way = (self.feet - path.origin).with_y(0.0);
        let toward = way.try_normalize().filter(|_| self.is_level_with(path.origin, height))?;
        let oncoming = (-self.lead.dot(toward)).max(0.0);
        let gap = (way.length() - self.clearance - oncoming).max(0.0);
        let closing = path.direction.dot(toward);
        (closing * range > gap).then(|| SolidContact {
            distance: gap / closing,
            point: path.origin + toward * BODY_RADIUS,
            normal: -toward,
            surface: Default::default(),
            piece: None,
            prop: None,
        })
    }

    /// The way out of the nearest of `bodies` that a capsule is inside.
    pub(super) fn separation_direction(bodies: &[Self], feet: Vec3, height: f32) -> Option<Vec3> {
        let gap = |body: &Self| body.feet.xz().distance(feet.xz());
        let inside = bodies
            .iter()
            .filter(|body| body.pushes && gap(body) < OVERLAP && body.is_level_with(feet, height));
        let nearest = inside.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        rounded(feet - nearest.feet, ZOMBIE_STEPS).with_y(0.0).try_normalize()
    }
}
