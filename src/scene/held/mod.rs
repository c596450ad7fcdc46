//! The local player's hands, and what they hold.

mod bare;
mod parts;

use glam::{Affine3A, FloatExt, Quat, UVec2, Vec3};
use parts::{HIP_TANGENT, Parts};

use super::effects::{FLASH_SECONDS, flash, flash_color};
use super::pool::Pool;
use super::{Catalog, Moment};
use crate::base::{Look, Rng, TICK_SECONDS, Turn, smoothstep};
use crate::camera::{Grasp, WeaponRig};
use crate::profile::PoolLoad;
use crate::render::{Frame, Lens, Placed, Viewmodel};
use crate::settings::ScopeMode;
use crate::sim::{Event, Move};

/// How far the gun drops, in metres, to leave the screen to an overlay scope.
const OVERLAY_DROP: f32 = 0.5;
/// Past this share of the way down, what is being put away is out of sight.
const PUT_AWAY: f32 = 0.9;
/// The share of a one-handed thing's turn that the forearm follows. The wrist does the rest.
const FOREARM_SHARE: f32 = 0.15;

/// A bare arm, and the sleeve that goes over it.
type Arm = [&'static str; 2];
const RIGHT: Arm = ["arm_right", "sleeve_right"];
const LEFT: Arm = ["arm_left", "sleeve_left"];
const LEFT_FIST: Arm = ["arm_left_fist", "sleeve_left_fist"];

const MOTE_SCALE: f32 = 0.3;
const HAND_HEAT: f32 = 0.3;
const SHELL_SECONDS: f32 = 0.45;
const SHELL_VELOCITY: Vec3 = Vec3::new(1.3, 0.9, 0.1);
const BOLT_SECONDS: f32 = 0.09;
const BOLT_TRAVEL: f32 = 0.05;
/// After a shot, a pump starts back, is all the way back, and is home again.
const PUMP_SECONDS: [f32; 3] = [0.2, 0.36, 0.52];
const PUMP_TRAVEL: f32 = 0.08;
const MAGAZINE_TRAVEL: Vec3 = Vec3::new(-0.04, -0.34, 0.08);
const ROUND_TRAVEL: Vec3 = Vec3::new(-0.03, -0.16, 0.05);

pub struct Held {
    rig: WeaponRig,
    /// The numbers of the last few shots.
    shots: Pool<u32>,
}

impl Default for Held {
    fn default() -> Self {
        let lifetime = PUMP_SECONDS[1] + SHELL_SECONDS;
        Self { rig: WeaponRig::default(), shots: Pool::new("shells", 32, lifetime) }
    }
}

/// 1, or −1 for the left-handed.
fn side(moment: &Moment) -> f32 {
    if moment.client.pawn().is_left_handed { -1.0 } else { 1.0 }
}

fn mirror(moment: &Moment) -> Affine3A {
    Affine3A::from_scale(Vec3::ONE.with_x(side(moment)))
}

/// From a right-hander's camera space.
fn to_world(moment: &Moment) -> Affine3A {
    Affine3A::from_quat(moment.perspective.viewpoint.rotation) * mirror(moment)
}

/// With how far through it is.
fn gesture(moment: &Moment) -> Option<(Move, f32)> {
    moment.client.pawn().gesture.map(|gesture| (gesture.kind, gesture.progress(moment.blend)))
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
        let bob = moment.settings.camera.bob;
        let gun = pawn.gun(&moment.client.content);
        // A left-hander's rig is a right-hander's, who turns the other way and is seen in a mirror.
        let look =
            Look { yaw: moment.perspective.look.yaw * side(moment), ..moment.perspective.look };
        self.rig.update(seconds, pawn, gun, look, bob);
    }

    pub fn misalignment(&self, moment: &Moment) -> Turn {
        self.rig.misalignment() * Turn::new(side(moment), 1.0)
    }

    pub fn pool(&self, now: f64) -> PoolLoad {
        self.shots.load(now)
    }

    /// The place in the world that the muzzle seems to be at.
    pub fn muzzle(&self, moment: &Moment) -> Option<Vec3> {
        let parts = Parts::of(moment, |id| moment.client.content.models.get(id))?;
        let viewpoint = moment.perspective.viewpoint;
        let optics = moment.perspective.optics;
        let muzzle = self.pose(&parts, moment).transform_point3(parts.model.point("muzzle"));
        let widening = (viewpoint.half_tangent(1.0) / HIP_TANGENT).lerp(1.0, optics.aim_alpha);
        Some(
            viewpoint.position
                + viewpoint.rotation * (muzzle * Vec3::new(widening * side(moment), widening, 1.0)),
        )
    }

    /// In the camera's space.
    fn pose(&self, parts: &Parts, moment: &Moment) -> Affine3A {
        let optics = moment.perspective.optics;
        let aim_alpha = optics.aim_alpha;
        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        let drop = if is_overlay { smoothstep(0.6, 1.0, aim_alpha) } else { 0.0 };
        let hip_position = parts.hip_position;
        let eye = parts.aimed_eye();
        Affine3A::from_translation(Vec3::NEG_Y * drop * OVERLAY_DROP)
            * self.rig.pose(Grasp { hip_position, eye, aim_alpha, gesture: gesture(moment) })
    }

    pub fn build(&self, moment: &Moment, catalog: &Catalog, frame: &mut Frame) {
        let view = &moment.perspective;
        let out = &mut frame.viewmodel;
        out.lens = None;
        out.half_tangent = HIP_TANGENT;
        let is_off_screen =
            view.optics.scope == Some(ScopeMode::Overlay) && view.optics.aim_alpha == 1.0;
        if is_off_screen || !view.is_own_eyes || moment.client.pawn().ride.is_some() {
            return;
        }
        let is_stowed = moment.client.pawn().motion.stance.needs_both_hands()
            && self.rig.holstered() > PUT_AWAY;
        let parts = Parts::of(moment, |id| catalog.model(id)).filter(|_| !is_stowed);
        if let Some(parts) = &parts {
            out.half_tangent = parts.half_tangent(view.optics.aim_alpha);
            self.add_held(parts, moment, catalog, out);
        }
        self.add_bare_hands(parts.is_none(), moment, catalog, &mut out.parts);
        let screen = UVec2::from(frame.size).as_vec2();
        out.half_tangent *= screen.y / screen.min_element();
        let shade = moment.client.space.layout.exposure(view.viewpoint.position);
        for part in out.parts.iter_mut() {
            part.tint *= shade.sqrt();
        }
    }

    fn add_bare_hands(
        &self,
        are_empty: bool,
        moment: &Moment,
        catalog: &Catalog,
        out: &mut Vec<Placed>,
    ) {
        let view = to_world(moment);
        let mut gait = moment.client.pawn().motion.gait();
        gait.walked -= gait.speed * TICK_SECONDS * (1.0 - moment.blend);
        let [right, left] = match (bare::working(gait, self.rig.holstered()), gesture(moment)) {
            (Some(hands), _) => hands.map(Some),
            (None, Some((Move::Apply, progress))) => [None, Some(bare::patient(progress))],
            (None, gesture @ Some(_)) if are_empty => {
                let hip_position = bare::OUT_OF_SIGHT;
                let eye = Vec3::ZERO;
                [Some(self.rig.pose(Grasp { hip_position, eye, aim_alpha: 0.0, gesture })), None]
            }
            (None, _) => [None; 2],
        };
        out.extend(right.into_iter().flat_map(|at| arm(RIGHT, view * at, moment, catalog)));
        out.extend(left.into_iter().flat_map(|at| arm(LEFT_FIST, view * at, moment, catalog)));
    }

    fn add_held(&self, parts: &Parts, moment: &Moment, catalog: &Catalog, out: &mut Viewmodel) {
        let held = self.pose(parts, moment);
        let costume = moment.costume(moment.client.id());
        let pose = to_world(moment) * held;
        let optics = moment.perspective.optics;
        let works = self.works(parts, moment.seconds);
        let motion = |joint: &str| match joint {
            "magazine" => works.magazine,
            "bolt" => Vec3::Z * works.bolt,
            "pump" => Vec3::Z * works.pump,
            _ => Vec3::ZERO,
        };
        let is_thrown = gesture(moment)
            .is_some_and(|(kind, progress)| kind == Move::Throw && progress > kind.climax());
        if !is_thrown {
            out.parts.extend(catalog.item(
                costume.model_of(parts.item),
                parts.attachments,
                pose,
                motion,
            ));
        }
        let own = costume.aura_of(parts.item, pose).filter(|_| !is_thrown);
        let sleeve =
            costume.sleeve_aura(pose * Affine3A::from_translation(parts.model.point("grip")));
        let scale = MOTE_SCALE * (1.0 - optics.aim_alpha);
        for aura in own.iter().chain(&sleeve).filter(|_| scale > 0.0) {
            out.sprites.extend(aura.sprites(moment.seconds, scale));
        }

        add_arms(parts, held, &works, moment, catalog, &mut out.parts);
        self.add_shots(parts, pose, moment, catalog, out);

        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        out.lens = parts.scope().zip(parts.eyepiece()).map(|(scope, eyepiece)| Lens {
            center: pose.transform_point3(eyepiece),
            rotation: Quat::from_affine3a(&(pose * mirror(moment))),
            radius: scope.lens_radius,
            clarity: if is_overlay { 0.0 } else { smoothstep(0.35, 0.95, optics.aim_alpha) },
        });
    }

    fn add_shots(
        &self,
        parts: &Parts,
        pose: Affine3A,
        moment: &Moment,
        catalog: &Catalog,
        out: &mut Viewmodel,
    ) {
        let Some(gun) = parts.gun else { return };
        let delay = if parts.model.joints.contains_key("pump") { PUMP_SECONDS[1] } else { 0.0 };
        for (age, &shot) in self.shots.alive(moment.seconds) {
            let rng = Rng::keyed(&[u64::from(shot)]);
            if (0.0..SHELL_SECONDS).contains(&(age - delay)) {
                let flying = shell(parts.model.point("port"), age - delay, rng.clone());
                out.parts.extend(catalog.place(&gun.casing, pose * flying));
            }
            if age < FLASH_SECONDS {
                let muzzle =
                    pose.transform_point3(parts.model.point("muzzle") + Vec3::NEG_Z * 0.04);
                out.sprites.extend(flash(muzzle, 1.0, flash_color(moment), age, rng));
            }
        }
    }

    fn works(&self, parts: &Parts, now: f64) -> Works {
        let age = self.shots.alive(now).map(|(age, _)| age).fold(f32::MAX, f32::min);
        let [start, back, home] = PUMP_SECONDS;
        let has_pump = parts.model.joints.contains_key("pump");
        let hump = |from: [f32; 2], to: [f32; 2]| {
            smoothstep(from[0], from[1], parts.reload) * smoothstep(to[1], to[0], parts.reload)
        };
        // The hand goes to the magazine, takes it down out of sight, brings another and returns.
        let (reaching, magazine) = match parts.gun.is_some_and(|gun| gun.loads_singly) {
            true => (hump([0.0, 0.2], [0.88, 1.0]), ROUND_TRAVEL * hump([0.0, 0.3], [0.4, 0.85])),
            false => {
                (hump([0.05, 0.2], [0.8, 0.95]), MAGAZINE_TRAVEL * hump([0.22, 0.42], [0.52, 0.76]))
            }
        };
        let pump = PUMP_TRAVEL * smoothstep(start, back, age) * smoothstep(home, back, age);
        Works {
            reaching,
            magazine,
            bolt: if has_pump {
                pump.min(BOLT_TRAVEL)
            } else {
                BOLT_TRAVEL * (1.0 - age / BOLT_SECONDS).max(0.0)
            },
            pump: if has_pump { pump } else { 0.0 },
        }
    }
}

/// How far a gun's moving parts are from rest, in metres.
struct Works {
    /// From 0 to 1: how far the left hand has gone to the magazine.
    reaching: f32,
    magazine: Vec3,
    bolt: f32,
    pump: f32,
}

/// On what is `held` there, in the camera's space.
fn add_arms(
    parts: &Parts,
    held: Affine3A,
    works: &Works,
    moment: &Moment,
    catalog: &Catalog,
    out: &mut Vec<Placed>,
) {
    let at = |point: Vec3| held * Affine3A::from_translation(point);
    let mut right = at(parts.model.point("grip"));
    if parts.model.has_point("fore") {
        let magazine = parts.model.joints.get("magazine").copied().unwrap_or_default();
        let fore = parts.model.point("fore") + Vec3::Z * works.pump;
        let left = fore.lerp(magazine + works.magazine, works.reaching);
        out.extend(arm(LEFT, to_world(moment) * at(left), moment, catalog));
    } else {
        let forearm = Quat::IDENTITY.slerp(Quat::from_affine3a(&held), FOREARM_SHARE);
        right = Affine3A::from_rotation_translation(forearm, right.translation.into());
    }
    out.extend(arm(RIGHT, to_world(moment) * right, moment, catalog));
}

fn arm<'a>(
    models: Arm,
    at: Affine3A,
    moment: &Moment,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Placed> + use<'a> {
    let costume = moment.costume(moment.client.id());
    let tints = [Some(costume.skin_tint()), costume.sleeve_tint()];
    let layers = models.into_iter().zip(tints).filter_map(|(model, tint)| Some((model, tint?)));
    layers.flat_map(move |(model, tint)| {
        catalog.place(model, at).map(move |it| Placed { heat: HAND_HEAT, tint, ..it })
    })
}

/// A spent case, in the gun's space.
fn shell(port: Vec3, age: f32, mut rng: Rng) -> Affine3A {
    const FALL: Vec3 = Vec3::new(0.0, -4.9, 0.0);
    const SPIN: f32 = 22.0;
    let velocity = SHELL_VELOCITY + rng.in_cube() * 0.2;
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), SPIN * age);
    Affine3A::from_rotation_translation(rotation, port + velocity * age + FALL * age * age)
}
