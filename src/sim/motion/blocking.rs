//! Collision with other players and zombies.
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
/// Interpolated positions are quantized to this, which hides the last bits of the arithmetic.
const INTERPOLATED_STEPS: f32 = 1024.0;
/// A player keeps this many metres from a zombie's middle, so that its face stays out of the camera.
const ZOMBIE_CLEARANCE: f32 = 1.0;
/// A body claims at most this many metres ahead of itself.
const MAX_LEAD: f32 = 2.5;
/// No player covers more metres than this in a tick.
const MAX_STEP: f32 = 0.4;
/// Players who are closer than this many metres, as after a fall, slide apart.
const OVERLAP: f32 = 0.6;

/// Another person, as an upright cylinder that stops a move.
#[derive(Clone, Copy, Debug)]
pub struct BlockingBody {
    pub feet: Vec3,
    pub height: f32,
    /// Nobody's middle comes within this many metres of its own.
    pub clearance: f32,
    /// The body has probably moved this far since it was at `feet`.
    pub lead: Vec3,
    /// A zombie steps back from a player, and so never pushes one.
    pub pushes: bool,
}

fn quantize(point: Vec3, steps: f32) -> Vec3 {
    (point * steps).round() / steps
}

impl BlockingBody {
    /// No body further off than this many metres can affect a step.
    pub const RANGE: f32 = 4.5;

    /// The dead and the seated block nobody.
    pub fn of_player(figure: &PlayerFigure) -> Option<Self> {
        (figure.fallen == 0.0 && figure.seat.is_none()).then(|| Self {
            feet: quantize(figure.position, PLAYER_STEPS),
            height: figure.stance.capsule_height(),
            clearance: 2.0 * BODY_RADIUS,
            lead: Vec3::ZERO,
            pushes: true,
        })
    }

    pub fn of_actor(actor: &Actor) -> Option<Self> {
        (actor.zombie_kind().is_some() && !actor.is_down()).then(|| Self {
            feet: quantize(actor.position, ZOMBIE_STEPS),
            height: Stance::Stand.capsule_height(),
            clearance: ZOMBIE_CLEARANCE,
            lead: Vec3::ZERO,
            pushes: false,
        })
    }

    /// Interpolates `share` of the way from `earlier`, which the body left `ticks` ago, and gives it
    /// the lead of a client whose view is `lag` ticks old.
    #[must_use]
    pub fn rewound(self, earlier: Vec3, ticks: u32, share: f32, lag: u8) -> Self {
        let lead = (self.feet - earlier) * f32::from(lag) / ticks.max(1) as f32;
        Self {
            feet: quantize(earlier.lerp(self.feet, share), INTERPOLATED_STEPS),
            lead: lead.clamp_length_max(MAX_LEAD),
            ..self
        }
    }

    /// Whether the body could stop a step from `feet`. Most of a crowd cannot, and need not be swept against.
    pub fn can_block_step_from(&self, feet: Vec3) -> bool {
        let offset = (self.feet - feet).xz();
        let reach = self.clearance + MAX_STEP + self.lead.xz().length();
        offset.length_squared() < reach * reach
    }

    fn is_level_with(&self, feet: Vec3, height: f32) -> bool {
        feet.y < self.feet.y + self.height && self.feet.y < feet.y + height
    }

    /// Finds where this stops a capsule whose feet move along `path`. Moving away is always free.
    pub(super) fn contact(&self, height: f32, path: Ray, range: f32) -> Option<SolidContact> {
        let offset = (self.feet - path.origin).with_y(0.0);
        if !self.is_level_with(path.origin, height) {
            return None;
        }
        let toward = offset.try_normalize()?;
        let oncoming = (-self.lead.dot(toward)).max(0.0);
        let gap = (offset.length() - self.clearance - oncoming).max(0.0);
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

    /// Returns the direction out of the nearest of `bodies` that a capsule is inside.
    pub(super) fn separation_direction(bodies: &[Self], feet: Vec3, height: f32) -> Option<Vec3> {
        let gap = |body: &Self| body.feet.xz().distance(feet.xz());
        let inside = bodies
            .iter()
            .filter(|body| body.pushes && gap(body) < OVERLAP && body.is_level_with(feet, height));
        let nearest = inside.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        quantize(feet - nearest.feet, ZOMBIE_STEPS).with_y(0.0).try_normalize()
    }
}
