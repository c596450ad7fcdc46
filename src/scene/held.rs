//! The local player's gun, sight and hands.

use glam::{Affine3A, FloatExt, Quat, UVec2, Vec3};

use super::catalog::IRONS;
use super::effects::{FLASH_SECONDS, flash_color};
use super::pool::Pool;
use super::{Catalog, Moment};
use crate::base::{Rng, Turn, smoothstep, ticks_in};
use crate::camera::{LENS_SHARE, WeaponRig};
use crate::content::model::Model;
use crate::content::{Content, Gun, ItemDef, Sight};
use crate::render::{Frame, Lens, Placed, Sprite, SpriteShape};
use crate::settings::ScopeMode;
use crate::sim::Event;

// Tangents of half the gun's own field of view, across the screen's shorter side. It ignores the
// player's setting, and narrows behind a scope so that the eye can stay a hand's breadth away.
const HIP_TANGENT: f32 = 0.52;
const SCOPED_TANGENT: f32 = 0.27;
/// How far behind a sight that does not magnify the eye is, in metres.
const OPEN_SIGHT_RELIEF: f32 = 0.125;
/// How far the gun drops, in metres, to leave the screen to an overlay scope.
const OVERLAY_DROP: f32 = 0.5;

const HAND_HEAT: f32 = 0.3;
const SHELL_SECONDS: f32 = 0.45;
const SHELL_VELOCITY: Vec3 = Vec3::new(1.3, 0.9, 0.1);
const BOLT_SECONDS: f32 = 0.09;
const BOLT_TRAVEL: f32 = 0.05;
const MAGAZINE_TRAVEL: Vec3 = Vec3::new(-0.04, -0.34, 0.08);

#[derive(Default)]
pub struct Held {
    rig: WeaponRig,
    /// The numbers of the last few shots.
    shots: Pool<u32, 8>,
}

/// What is in hand, looked up.
struct Parts<'a> {
    item: &'a ItemDef,
    gun: &'a Gun,
    model: &'a Model,
    sight: Option<(&'a ItemDef, &'a Sight, &'a Model)>,
    /// From 0 to 1.
    reload: f32,
}

impl<'a> Parts<'a> {
    fn of(moment: &Moment<'a>, models: impl Fn(&str) -> Option<&'a Model>) -> Option<Self> {
        let (content, weapon): (&Content, _) =
            (&moment.client.content, moment.client.pawn().weapon?);
        let item = content.item(weapon.gun)?;
        let gun = item.gun.as_ref()?;
        let sight = weapon.sight.and_then(|guid| content.item(guid));
        let left = weapon.reload_ticks as f32 + 1.0 - moment.blend;
        Some(Self {
            item,
            gun,
            model: models(&item.model)?,
            sight: sight.and_then(|item| Some((item, item.sight.as_ref()?, models(&item.model)?))),
            reload: if weapon.is_reloading() {
                1.0 - left / ticks_in(gun.reload_seconds) as f32
            } else {
                0.0
            },
        })
    }

    fn scope(&self) -> Option<&Sight> {
        self.sight.map(|(_, sight, _)| sight).filter(|sight| sight.is_scope())
    }

    fn eyepiece(&self) -> Option<Vec3> {
        self.sight.map(|(_, _, model)| self.model.point("rail") + model.point("eyepiece"))
    }

    /// Where the eye is, in the gun's model, with the sight up. A scope's lens is then just the right size.
    fn aimed_eye(&self) -> Vec3 {
        let relief = self
            .scope()
            .map_or(OPEN_SIGHT_RELIEF, |scope| scope.lens_radius / (LENS_SHARE * SCOPED_TANGENT));
        self.eyepiece().map_or(self.gun.aim_position, |eyepiece| eyepiece + Vec3::Z * relief)
    }

    fn half_tangent(&self, aim_alpha: f32) -> f32 {
        let aimed = if self.scope().is_some() { SCOPED_TANGENT } else { HIP_TANGENT };
        HIP_TANGENT.lerp(aimed, aim_alpha * aim_alpha)
    }
}

impl Held {
    pub fn witness(&mut self, event: &Event, moment: &Moment) {
        let pawn = moment.client.pawn();
        match (event, pawn.gun(&moment.client.content)) {
            (Event::Fired { .. }, Some(gun)) => {
                self.rig.fire(pawn, gun);
                self.shots.add(moment.seconds, pawn.shots_fired);
            }
            (Event::Handled { .. }, _) => self.rig.draw(),
            _ => {}
        }
    }

    pub fn advance(&mut self, seconds: f32, moment: &Moment) {
        let pawn = moment.client.pawn();
        if let Some(gun) = pawn.gun(&moment.client.content) {
            self.rig.update(
                seconds,
                pawn,
                gun,
                moment.perspective.look,
                moment.settings.camera.bob,
            );
        }
    }

    pub fn misalignment(&self) -> Turn {
        self.rig.misalignment()
    }

    /// The place in the world that the muzzle seems to be at.
    pub fn muzzle(&self, moment: &Moment) -> Option<Vec3> {
        let parts = Parts::of(moment, |id| moment.client.content.models.get(id))?;
        let (viewpoint, optics) = (moment.perspective.viewpoint, moment.perspective.optics);
        let muzzle = self.pose(&parts, moment).transform_point3(parts.model.point("muzzle"));
        let widening = (viewpoint.half_tangent(1.0) / HIP_TANGENT).lerp(1.0, optics.aim_alpha);
        Some(
            viewpoint.position + viewpoint.rotation * (muzzle * Vec3::new(widening, widening, 1.0)),
        )
    }

    /// In the camera's space.
    fn pose(&self, parts: &Parts, moment: &Moment) -> Affine3A {
        let optics = moment.perspective.optics;
        let drop = if optics.scope == Some(ScopeMode::Overlay) {
            smoothstep(0.6, 1.0, optics.aim_alpha)
        } else {
            0.0
        };
        Affine3A::from_translation(Vec3::NEG_Y * drop * OVERLAY_DROP)
            * self.rig.pose(parts.gun, parts.aimed_eye(), optics.aim_alpha, parts.reload)
    }

    pub fn build(&self, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
        let (optics, out) = (moment.perspective.optics, &mut frame.viewmodel);
        out.parts.clear();
        out.sprites.clear();
        (out.lens, out.half_tangent) = (None, HIP_TANGENT);
        let is_off_screen = optics.scope == Some(ScopeMode::Overlay) && optics.aim_alpha == 1.0;
        let Some(parts) = Parts::of(moment, |id| catalog.model(id))
            .filter(|_| !is_off_screen && moment.perspective.is_own_eyes)
        else {
            return;
        };

        let screen = UVec2::from(frame.size).as_vec2();
        out.half_tangent = parts.half_tangent(optics.aim_alpha) * screen.y / screen.min_element();
        let pose =
            Affine3A::from_quat(moment.perspective.viewpoint.rotation) * self.pose(&parts, moment);
        self.add_gun_and_hands(&parts, pose, moment.seconds, catalog, &mut out.parts);
        for (age, &shot) in self.shots.alive(moment.seconds, SHELL_SECONDS) {
            out.parts
                .extend(catalog.place("shell", pose * shell(parts.model.point("port"), age, shot)));
            if age < FLASH_SECONDS {
                out.sprites.extend(flash(
                    pose,
                    parts.model.point("muzzle"),
                    flash_color(moment),
                    age,
                    shot,
                ));
            }
        }
        let shade = moment.client.space.layout.exposure(moment.perspective.viewpoint.position);
        out.parts.iter_mut().for_each(|part| part.tint = Vec3::splat(shade.sqrt()));
        let clarity = if optics.scope == Some(ScopeMode::Overlay) {
            0.0
        } else {
            smoothstep(0.35, 0.95, optics.aim_alpha)
        };
        out.lens = parts.scope().zip(parts.eyepiece()).map(|(scope, eyepiece)| Lens {
            center: pose.transform_point3(eyepiece),
            rotation: Quat::from_affine3a(&pose),
            radius: scope.lens_radius,
            clarity,
        });
    }

    fn add_gun_and_hands(
        &self,
        parts: &Parts,
        pose: Affine3A,
        now: f64,
        catalog: &Catalog,
        out: &mut Vec<Placed>,
    ) {
        let at = |point: Vec3| pose * Affine3A::from_translation(point);
        // The hand goes to the magazine, takes it down out of sight, brings another and returns.
        let reaching = smoothstep(0.05, 0.2, parts.reload) * smoothstep(0.95, 0.8, parts.reload);
        let pulled = MAGAZINE_TRAVEL
            * smoothstep(0.22, 0.42, parts.reload)
            * smoothstep(0.76, 0.52, parts.reload);
        let cycling = self
            .shots
            .alive(now, BOLT_SECONDS)
            .map(|(age, _)| 1.0 - age / BOLT_SECONDS)
            .fold(0.0, f32::max);
        let motion = |joint: &str| match joint {
            "magazine" => Some(Affine3A::from_translation(pulled)),
            "bolt" => Some(Affine3A::from_translation(Vec3::Z * BOLT_TRAVEL * cycling)),
            IRONS if parts.sight.is_some() => None,
            _ => Some(Affine3A::IDENTITY),
        };
        out.extend(catalog.pose(&parts.item.model, pose, motion));
        if let Some((sight, ..)) = parts.sight {
            out.extend(catalog.place(&sight.model, at(parts.model.point("rail"))));
        }
        let magazine = parts.model.joints.get("magazine").copied().unwrap_or_default() + pulled;
        let left_hand = parts.model.point("fore").lerp(magazine, reaching);
        let hands = catalog
            .place("arm_right", at(parts.model.point("grip")))
            .chain(catalog.place("arm_left", at(left_hand)));
        out.extend(hands.map(|placed| Placed { heat: HAND_HEAT, ..placed }));
    }
}

/// A spent case, in the gun's space.
fn shell(port: Vec3, age: f32, shot: u32) -> Affine3A {
    const FALL: Vec3 = Vec3::new(0.0, -4.9, 0.0);
    const SPIN: f32 = 22.0;
    let velocity = SHELL_VELOCITY + Rng::keyed(&[u64::from(shot)]).in_cube() * 0.2;
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), SPIN * age);
    Affine3A::from_rotation_translation(rotation, port + velocity * age + FALL * age * age)
}

fn flash(pose: Affine3A, muzzle: Vec3, color: Vec3, age: f32, shot: u32) -> [Sprite; 2] {
    let mut rng = Rng::keyed(&[u64::from(shot)]);
    let (position, left) =
        (pose.transform_point3(muzzle + Vec3::NEG_Z * 0.04), 1.0 - age / FLASH_SECONDS);
    let sprite = |shape: SpriteShape, radius: f32, brightness: f32| Sprite {
        shape,
        position,
        radius,
        color: (color * brightness * left).extend(0.0),
        heat: left,
    };
    let star = SpriteShape::Flash { angle: rng.unit() * std::f32::consts::TAU };
    [sprite(star, rng.between(0.11, 0.16), 9.0), sprite(SpriteShape::Glow, 0.2, 1.2)]
}
