//! Where the sun's shadow maps lie, and how much of each must be drawn again.
//!
//! Each cascade is a cube about the eye, aligned with the light, with a margin. It keeps its map
//! until the eye leaves that margin or the light turns, and meanwhile redraws only the tiles where a
//! body has moved. Only the nearest shows the wind, and so is drawn whole in every frame.
//!
//! A cube only ever moves by whole texels, so a point keeps its texel and shadow edges hold still.
//! As the sun moves, each grid turns about its own centre, and so does not sweep across the ground.

mod tiles;

use std::sync::Arc;

use glam::{Affine3A, Mat3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};
pub use tiles::Tiles;

use super::stock::Stock;
use super::{Fixture, Frame, Placed, View};
use crate::base::Bounds;
use crate::settings::Shadows;

/// Those about the eye.
pub const MOST_CASCADES: usize = 4;
/// The index of the one more that covers a scope's focus.
pub const FOCUS_CASCADE: usize = MOST_CASCADES;
/// How far what a cascade follows may stray from its centre, as a share of its reach.
const MARGIN: f32 = 0.08;
/// The same for the focus, which sways.
const FOCUS_MARGIN: f32 = 0.25;
/// More again, for the filter.
const BORDER: f32 = 0.015;
/// The focus cascade's reach is a power of two between these, so that it seldom changes.
const FOCUS_REACHES: [f32; 2] = [16.0, 128.0];
/// Things this far toward the light from the centre still cast.
const CASTER_REACH: f32 = 500.0;
/// The metres along the light that every map's depth spans. `shadows.wgsl` has the same number.
const DEPTH_SPAN: f32 = 4096.0;
/// The middle of that span follows the eye in steps of this many metres.
const DEPTH_STEP: f32 = 512.0;
/// Radians. The maps follow the light in steps of this, which move a roof's shadow by 3 mm.
const LIGHT_STEP: f32 = 6e-4;
/// Radians. A light that turns further at once has been set, and the grids start afresh.
const LIGHT_JUMP: f32 = 0.02;

/// What of a map no longer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate each frame")]
pub enum Stale {
    All,
    Only(Tiles),
}

#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    center: Vec3,
    half_size: f32,
    /// It is used this far from what it follows, along each of the light's axes.
    reach: f32,
    /// When it was last drawn whole. Casters keep the shapes that they had then.
    pub view: View,
    pub seconds: f32,
    pub stale: Stale,
}

#[derive(Default)]
pub struct Cascades {
    toward_light: Vec3,
    /// X and Y run along the maps' texture coordinates, and Z points at the light.
    pub light_from_world: Mat3,
    /// The Z at which a map holds a depth of a half.
    middle: f32,
    pub all: [Option<Cascade>; MOST_CASCADES + 1],
    pub pixels: u32,
    eye: Vec3,
    /// The bodies that the maps show.
    casters: Vec<Placed>,
    /// In the order of their addresses.
    fixtures: Vec<Arc<Fixture>>,
}

impl Cascades {
    /// The next frame draws every map whole.
    pub fn forget(&mut self) {
        self.all = Default::default();
    }

    /// Once for each frame that is drawn.
    pub fn follow(&mut self, frame: &Frame, shadows: Shadows, stock: &Stock) {
        self.eye = frame.view.position;
        let has_turned = self.follow_light(frame.view.lighting.key_direction, shadows.pixels());
        let unzoomed = View { magnification: 1.0, focus: None, ..frame.view };
        for (index, &reach) in shadows.reaches().iter().enumerate() {
            let is_outdated = has_turned || index == 0 && stock.sways;
            self.place(index, self.eye, (reach, MARGIN), is_outdated, (unzoomed, frame.seconds));
        }
        match frame.focused().filter(|_| shadows != Shadows::Blobs) {
            Some((view, point)) => {
                let radius = point.distance(view.position) * view.half_tangent;
                let reach = radius.clamp(FOCUS_REACHES[0], FOCUS_REACHES[1]).log2().ceil().exp2();
                self.place(
                    FOCUS_CASCADE,
                    point,
                    (reach, FOCUS_MARGIN),
                    has_turned,
                    (*view, frame.seconds),
                );
            }
            None => self.all[FOCUS_CASCADE] = None,
        }
        self.follow_bodies(frame, stock);
        self.follow_fixtures(frame, stock);
    }

    /// Returns whether every map has gone out of date.
    fn follow_light(&mut self, toward_light: Vec3, pixels: u32) -> bool {
        let turn = toward_light.distance(self.toward_light);
        if std::mem::replace(&mut self.pixels, pixels) != pixels || turn > LIGHT_JUMP {
            self.forget();
        }
        let has_turned =
            turn > LIGHT_STEP || (self.toward_light.dot(self.eye) - self.middle).abs() > DEPTH_STEP;
        if has_turned {
            let rotation = Mat3::from_quat(Quat::from_rotation_arc(toward_light, Vec3::Z));
            self.light_from_world = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * rotation;
            self.toward_light = toward_light;
            self.middle = toward_light.dot(self.eye);
        }
        has_turned
    }

    /// Keeps a cascade where it is if it still holds all within `reach` of `followed`.
    fn place(
        &mut self,
        index: usize,
        followed: Vec3,
        (reach, margin): (f32, f32),
        is_outdated: bool,
        (view, seconds): (View, f32),
    ) {
        let old = self.all[index].filter(|old| old.reach == reach);
        let from = old.map_or(Vec3::ZERO, |old| old.center);
        let strayed = self.light_from_world * (followed - from);
        let holds = !is_outdated && strayed.abs().max_element() < reach * margin;
        let kept =
            old.filter(|_| holds).map(|old| Cascade { stale: Stale::Only(Tiles::NONE), ..old });
        let half_size = reach * (1.0 + margin + BORDER);
        let texel = 2.0 * half_size / self.pixels as f32;
        let center = from + self.light_from_world.transpose() * (strayed / texel).round() * texel;
        self.all[index] =
            kept.or(Some(Cascade { center, half_size, reach, view, seconds, stale: Stale::All }));
    }

    /// Marks where each body that has changed was, and where it is.
    fn follow_bodies(&mut self, frame: &Frame, stock: &Stock) {
        let casters =
            frame.bodies.iter().chain(&frame.casters).filter(|it| stock.mesh(it.mesh).casts_shadow);
        let mut known = std::mem::take(&mut self.casters);
        let mut before = known.iter();
        let mut now = casters.clone();
        while let pair @ ([Some(_), _] | [_, Some(_)]) = [before.next(), now.next()] {
            let changed = pair.into_iter().flatten().filter(|_| pair[0] != pair[1]);
            for body in changed {
                self.mark(stock.prop(body).hull.bounds);
            }
        }
        known.clear();
        known.extend(casters);
        self.casters = known;
    }

    /// Marks those that have come and those that have gone.
    fn follow_fixtures(&mut self, frame: &Frame, stock: &Stock) {
        let is_in = |all: &[Arc<Fixture>], it: &Arc<Fixture>| {
            all.binary_search_by_key(&Arc::as_ptr(it), Arc::as_ptr).is_ok()
        };
        if frame.fixtures.len() == self.fixtures.len()
            && frame.fixtures.iter().all(|it| is_in(&self.fixtures, it))
        {
            return;
        }
        let before = std::mem::take(&mut self.fixtures);
        let mut now = frame.fixtures.clone();
        now.sort_unstable_by_key(Arc::as_ptr);
        let changed = before
            .iter()
            .filter(|it| !is_in(&now, it))
            .chain(now.iter().filter(|it| !is_in(&before, it)));
        for it in changed {
            self.mark(it.hull(stock).bounds);
        }
        self.fixtures = now;
    }

    fn mark(&mut self, bounds: Bounds) {
        for cascade in self.all.iter_mut().flatten() {
            let area = cascade.area(self.light_from_world, bounds);
            if let Stale::Only(tiles) = &mut cascade.stale {
                tiles.mark(area);
            }
        }
    }

    /// Whether a caster within `bounds` must be drawn into `cascade`.
    pub fn is_stale(&self, cascade: &Cascade, bounds: Bounds) -> bool {
        match &cascade.stale {
            Stale::All => true,
            Stale::Only(tiles) => tiles.overlap(cascade.area(self.light_from_world, bounds)),
        }
    }

    pub fn about_eye(&self) -> impl Iterator<Item = &Cascade> {
        self.all[..MOST_CASCADES].iter().flatten()
    }

    /// Whether any about the eye reaches into `bounds`.
    pub fn hold(&self, bounds: Bounds) -> bool {
        self.about_eye().last().is_some_and(|last| self.gap(self.eye, bounds) < last.reach)
    }

    /// Whether the focus cascade may be the best for some of `bounds`.
    pub fn focus_holds(&self, bounds: Bounds) -> bool {
        self.all[FOCUS_CASCADE].is_some_and(|it| self.gap(it.center, bounds) < it.half_size)
    }

    /// The most that `bounds` lies from `point` along any of the light's axes.
    fn gap(&self, point: Vec3, bounds: Bounds) -> f32 {
        let axes = self.light_from_world;
        ((axes * (bounds.center() - point)).abs() - axes.abs() * bounds.extent()).max_element()
    }

    /// For the shaders, from `eye`. Each has the texture coordinates of the eye, those of a metre,
    /// and the reach.
    pub fn mappings(&self, eye: Vec3) -> [Vec4; MOST_CASCADES + 1] {
        self.all.map(|cascade| {
            cascade.map_or(Vec4::ZERO, |it| {
                let [place, _] = it.area(self.light_from_world, Bounds { min: eye, max: eye });
                place.extend(0.5 / it.half_size).extend(it.reach)
            })
        })
    }

    /// The focus cascade's centre from `eye` along the light's axes, and then its half size.
    pub fn focus_cube(&self, eye: Vec3) -> Vec4 {
        let cube = |it: Cascade| (self.light_from_world * (it.center - eye)).extend(it.half_size);
        self.all[FOCUS_CASCADE].map_or(Vec4::ZERO, cube)
    }

    /// In metres.
    pub fn texel(&self, cascade: &Cascade) -> f32 {
        2.0 * cascade.half_size / self.pixels as f32
    }

    /// What a map holds at `point`.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        0.5 + (self.toward_light.dot(point) - self.middle) / DEPTH_SPAN
    }

    /// From the eye of the cascade's own view: one to draw with, and a shorter one to cull with.
    pub fn projections(&self, cascade: &Cascade) -> [Mat4; 2] {
        let half = cascade.half_size;
        let eye = cascade.view.position;
        let centered = Affine3A::from_mat3(self.light_from_world)
            * Affine3A::from_translation(eye - cascade.center);
        let spans = [
            (DEPTH_SPAN, self.depth_of(cascade.center)),
            (half + CASTER_REACH, half / (half + CASTER_REACH)),
        ];
        spans.map(|(span, middle)| {
            Mat4::from_translation(Vec3::Z * middle)
                * Mat4::from_scale(Vec3::new(half, -half, span).recip())
                * centered
        })
    }
}

impl Cascade {
    /// The least and the greatest texture coordinates of `bounds`.
    fn area(&self, axes: Mat3, bounds: Bounds) -> [Vec2; 2] {
        let center = axes * (bounds.center() - self.center);
        let extent = axes.abs() * bounds.extent();
        [center - extent, center + extent].map(|corner| corner.xy() * 0.5 / self.half_size + 0.5)
    }
}

#[cfg(test)]
mod tests;
