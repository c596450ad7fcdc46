//! The local player's hands, and what they hold.

mod bare_hands;
mod held_item;

use glam::{Affine3A, FloatExt, Quat, UVec2, Vec3};
use held_item::{HIP_TANGENT, HeldItemModel};

use super::effects::{FLASH_SECONDS, flash_color, flash_sprites};
use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog};
use crate::base::{Rng, TICK_SECONDS, ViewAngles, ViewDelta, smoothstep};
use crate::camera::{ViewmodelAnimator, ViewmodelPoseInput};
use crate::profile::EffectPoolStats;
use crate::render::{EyepieceLens, Frame, MeshInstance, ViewmodelLayer};
use crate::settings::ScopeMode;
use crate::sim::{GameEvent, GestureKind};

/// How far the gun drops, in metres, to leave the screen to an overlay scope.
const OVERLAY_DROP: f32 = 0.5;
/// Past this share of the way down, what is being put away is out of sight.
const HOLSTERED_THRESHOLD: f32 = 0.9;
/// The share of a one-handed thing's turn that the forearm follows. The wrist does the rest.
const FOREARM_SHARE: f32 = 0.15;

/// A bare arm, and the sleeve that goes over it.
type ArmModels = [&'static str; 2];
const RIGHT: ArmModels = ["arm_right", "sleeve_right"];
const LEFT: ArmModels = ["arm_left", "sleeve_left"];
const LEFT_FIST: ArmModels = ["arm_left_fist", "sleeve_left_fist"];

const PARTICLE_SCALE: f32 = 0.3;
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

pub struct ViewmodelState {
    animator: ViewmodelAnimator,
    /// The numbers of the last few shots.
    shots: EffectPool<u32>,
}

impl Default for ViewmodelState {
    fn default() -> Self {
        let lifetime = PUMP_SECONDS[1] + SHELL_SECONDS;
        Self {
            animator: ViewmodelAnimator::default(),
            shots: EffectPool::new("shells", 32, lifetime),
        }
    }
}

/// 1, or −1 for the left-handed.
fn handedness(context: &FrameContext) -> f32 {
    if context.client.pawn().is_left_handed { -1.0 } else { 1.0 }
}

fn mirror(context: &FrameContext) -> Affine3A {
    Affine3A::from_scale(Vec3::ONE.with_x(handedness(context)))
}

/// From a right-hander's camera space.
fn to_world(context: &FrameContext) -> Affine3A {
    Affine3A::from_quat(context.camera.viewpoint.rotation) * mirror(context)
}

/// With how far through it is.
fn gesture(context: &FrameContext) -> Option<(GestureKind, f32)> {
    context.client.pawn().gesture.map(|gesture| (gesture.kind, gesture.progress(context.blend)))
}

impl ViewmodelState {
    pub fn on_event(&mut self, event: &GameEvent, context: &FrameContext) {
        let pawn = context.client.pawn();
        match (event, pawn.gun(&context.client.content)) {
            (GameEvent::Fired { .. }, Some(gun)) => {
                self.animator.fire(pawn, gun);
                self.shots.add(context.seconds, pawn.shots_fired);
            }
            (GameEvent::ChangedHeldItem { .. }, _) => self.animator.start_raise(),
            _ => {}
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        let pawn = context.client.pawn();
        let bob = context.settings.camera.bob;
        let gun = pawn.gun(&context.client.content);
        // A left-hander's rig is a right-hander's, who turns the other way and is seen in a mirror.
        let look = ViewAngles {
            yaw: context.camera.look.yaw * handedness(context),
            ..context.camera.look
        };
        self.animator.update(seconds, pawn, gun, look, bob);
    }

    pub fn misalignment(&self, context: &FrameContext) -> ViewDelta {
        self.animator.misalignment() * ViewDelta::new(handedness(context), 1.0)
    }

    pub fn pool_stats(&self, now: f64) -> EffectPoolStats {
        self.shots.stats(now)
    }

    /// The place in the world that the muzzle seems to be at.
    pub fn muzzle_position(&self, context: &FrameContext) -> Option<Vec3> {
        let parts = HeldItemModel::new(context, |id| context.client.content.models.get(id))?;
        let viewpoint = context.camera.viewpoint;
        let optics = context.camera.optics;
        let muzzle = self.pose(&parts, context).transform_point3(parts.model.point("muzzle"));
        let widening = (viewpoint.half_tangent(1.0) / HIP_TANGENT).lerp(1.0, optics.aim_alpha);
        Some(
            viewpoint.position
                + viewpoint.rotation
                    * (muzzle * Vec3::new(widening * handedness(context), widening, 1.0)),
        )
    }

    /// In the camera's space.
    fn pose(&self, parts: &HeldItemModel, context: &FrameContext) -> Affine3A {
        let optics = context.camera.optics;
        let aim_alpha = optics.aim_alpha;
        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        let drop = if is_overlay { smoothstep(0.6, 1.0, aim_alpha) } else { 0.0 };
        let hip_position = parts.hip_position;
        let eye = parts.aimed_eye();
        Affine3A::from_translation(Vec3::NEG_Y * drop * OVERLAY_DROP)
            * self.animator.pose(ViewmodelPoseInput {
                hip_position,
                eye,
                aim_alpha,
                gesture: gesture(context),
            })
    }

    pub fn add_to_frame(&self, context: &FrameContext, catalog: &ModelCatalog, frame: &mut Frame) {
        let view = &context.camera;
        let out = &mut frame.viewmodel;
        out.lens = None;
        out.tan_half_fov = HIP_TANGENT;
        let is_off_screen =
            view.optics.scope == Some(ScopeMode::Overlay) && view.optics.aim_alpha == 1.0;
        if is_off_screen || !view.is_first_person || context.client.pawn().ride.is_some() {
            return;
        }
        let is_stowed = context.client.pawn().motion.stance.needs_both_hands()
            && self.animator.holstered() > HOLSTERED_THRESHOLD;
        let parts = HeldItemModel::new(context, |id| catalog.model(id)).filter(|_| !is_stowed);
        if let Some(parts) = &parts {
            out.tan_half_fov = parts.half_tangent(view.optics.aim_alpha);
            self.add_held_item(parts, context, catalog, out);
        }
        self.add_bare_hands(parts.is_none(), context, catalog, &mut out.parts);
        let screen = UVec2::from(frame.size).as_vec2();
        out.tan_half_fov *= screen.y / screen.min_element();
        let shade = context.client.space.layout.sky_exposure(view.viewpoint.position);
        for part in out.parts.iter_mut() {
            part.tint *= shade.sqrt();
        }
    }

    fn add_bare_hands(
        &self,
        are_empty: bool,
        context: &FrameContext,
        catalog: &ModelCatalog,
        out: &mut Vec<MeshInstance>,
    ) {
        let view = to_world(context);
        let mut gait = context.client.pawn().motion.gait();
        gait.walked -= gait.speed * TICK_SECONDS * (1.0 - context.blend);
        let [right, left] = match (
            bare_hands::climbing_or_swimming(gait, self.animator.holstered()),
            gesture(context),
        ) {
            (Some(hands), _) => hands.map(Some),
            (None, Some((GestureKind::Apply, progress))) => {
                [None, Some(bare_hands::bandaged_arm(progress))]
            }
            (None, gesture @ Some(_)) if are_empty => {
                let hip_position = bare_hands::OUT_OF_SIGHT;
                let eye = Vec3::ZERO;
                [
                    Some(self.animator.pose(ViewmodelPoseInput {
                        hip_position,
                        eye,
                        aim_alpha: 0.0,
                        gesture,
                    })),
                    None,
                ]
            }
            (None, _) => [None; 2],
        };
        out.extend(
            right.into_iter().flat_map(|at| arm_instances(RIGHT, view * at, context, catalog)),
        );
        out.extend(
            left.into_iter().flat_map(|at| arm_instances(LEFT_FIST, view * at, context, catalog)),
        );
    }

    fn add_held_item(
        &self,
        parts: &HeldItemModel,
        context: &FrameContext,
        catalog: &ModelCatalog,
        out: &mut ViewmodelLayer,
    ) {
        let held = self.pose(parts, context);
        let costume = context.costume(context.client.id());
        let pose = to_world(context) * held;
        let optics = context.camera.optics;
        let works = self.part_offsets(parts, context.seconds);
        let motion = |joint: &str| match joint {
            "magazine" => works.magazine,
            "bolt" => Vec3::Z * works.bolt,
            "pump" => Vec3::Z * works.pump,
            _ => Vec3::ZERO,
        };
        let is_thrown = gesture(context).is_some_and(|(kind, progress)| {
            kind == GestureKind::Throw && progress > kind.effect_point()
        });
        if !is_thrown {
            out.parts.extend(catalog.item_instances(
                costume.model_of(parts.item),
                parts.attachments,
                pose,
                motion,
            ));
        }
        let own = costume.item_emitter(parts.item, pose).filter(|_| !is_thrown);
        let sleeve =
            costume.sleeve_emitter(pose * Affine3A::from_translation(parts.model.point("grip")));
        let scale = PARTICLE_SCALE * (1.0 - optics.aim_alpha);
        for aura in own.iter().chain(&sleeve).filter(|_| scale > 0.0) {
            out.sprites.extend(aura.sprites(context.seconds, scale));
        }

        add_arms(parts, held, &works, context, catalog, &mut out.parts);
        self.add_shots(parts, pose, context, catalog, out);

        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        out.lens = parts.scope().zip(parts.eyepiece()).map(|(scope, eyepiece)| EyepieceLens {
            center: pose.transform_point3(eyepiece),
            rotation: Quat::from_affine3a(&(pose * mirror(context))),
            radius: scope.lens_radius,
            clarity: if is_overlay { 0.0 } else { smoothstep(0.35, 0.95, optics.aim_alpha) },
        });
    }

    fn add_shots(
        &self,
        parts: &HeldItemModel,
        pose: Affine3A,
        context: &FrameContext,
        catalog: &ModelCatalog,
        out: &mut ViewmodelLayer,
    ) {
        let Some(gun) = parts.gun else { return };
        let delay = if parts.model.joints.contains_key("pump") { PUMP_SECONDS[1] } else { 0.0 };
        for (age, &shot) in self.shots.alive(context.seconds) {
            let rng = Rng::keyed(&[u64::from(shot)]);
            if (0.0..SHELL_SECONDS).contains(&(age - delay)) {
                let flying = shell_transform(parts.model.point("port"), age - delay, rng.clone());
                out.parts.extend(catalog.instances(&gun.casing, pose * flying));
            }
            if age < FLASH_SECONDS {
                let muzzle =
                    pose.transform_point3(parts.model.point("muzzle") + Vec3::NEG_Z * 0.04);
                out.sprites.extend(flash_sprites(muzzle, 1.0, flash_color(context), age, rng));
            }
        }
    }

    fn part_offsets(&self, parts: &HeldItemModel, now: f64) -> GunPartOffsets {
        let age = self.shots.alive(now).map(|(age, _)| age).fold(f32::MAX, f32::min);
        let [start, back, home] = PUMP_SECONDS;
        let has_pump = parts.model.joints.contains_key("pump");
        let hump = |from: [f32; 2], to: [f32; 2]| {
            smoothstep(from[0], from[1], parts.reload_progress)
                * smoothstep(to[1], to[0], parts.reload_progress)
        };
        // The hand goes to the magazine, takes it down out of sight, brings another and returns.
        let (reaching, magazine) = match parts.gun.is_some_and(|gun| gun.loads_singly) {
            true => (hump([0.0, 0.2], [0.88, 1.0]), ROUND_TRAVEL * hump([0.0, 0.3], [0.4, 0.85])),
            false => {
                (hump([0.05, 0.2], [0.8, 0.95]), MAGAZINE_TRAVEL * hump([0.22, 0.42], [0.52, 0.76]))
            }
        };
        let pump = PUMP_TRAVEL * smoothstep(start, back, age) * smoothstep(home, back, age);
        GunPartOffsets {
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
struct GunPartOffsets {
    /// From 0 to 1: how far the left hand has gone to the magazine.
    reaching: f32,
    magazine: Vec3,
    bolt: f32,
    pump: f32,
}

/// On what is `held` there, in the camera's space.
fn add_arms(
    parts: &HeldItemModel,
    held: Affine3A,
    works: &GunPartOffsets,
    context: &FrameContext,
    catalog: &ModelCatalog,
    out: &mut Vec<MeshInstance>,
) {
    let at = |point: Vec3| held * Affine3A::from_translation(point);
    let mut right = at(parts.model.point("grip"));
    if parts.model.has_point("fore") {
        let magazine = parts.model.joints.get("magazine").copied().unwrap_or_default();
        let fore = parts.model.point("fore") + Vec3::Z * works.pump;
        let left = fore.lerp(magazine + works.magazine, works.reaching);
        out.extend(arm_instances(LEFT, to_world(context) * at(left), context, catalog));
    } else {
        let forearm = Quat::IDENTITY.slerp(Quat::from_affine3a(&held), FOREARM_SHARE);
        right = Affine3A::from_rotation_translation(forearm, right.translation.into());
    }
    out.extend(arm_instances(RIGHT, to_world(context) * right, context, catalog));
}

fn arm_instances<'a>(
    models: ArmModels,
    at: Affine3A,
    context: &FrameContext,
    catalog: &'a ModelCatalog,
) -> impl Iterator<Item = MeshInstance> + use<'a> {
    let costume = context.costume(context.client.id());
    let tints = [Some(costume.skin_tint()), costume.sleeve_tint()];
    let layers = models.into_iter().zip(tints).filter_map(|(model, tint)| Some((model, tint?)));
    layers.flat_map(move |(model, tint)| {
        catalog.instances(model, at).map(move |it| MeshInstance { heat: HAND_HEAT, tint, ..it })
    })
}

/// A spent case, in the gun's space.
fn shell_transform(port: Vec3, age: f32, mut rng: Rng) -> Affine3A {
    const FALL: Vec3 = Vec3::new(0.0, -4.9, 0.0);
    const SPIN: f32 = 22.0;
    let velocity = SHELL_VELOCITY + rng.in_cube() * 0.2;
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), SPIN * age);
    Affine3A::from_rotation_translation(rotation, port + velocity * age + FALL * age * age)
}
