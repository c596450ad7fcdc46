//! The first-person viewmodel: the local player's arms, and what they hold.

mod arms;
mod bare_hands;
mod held_item;

use arms::{Hand, HandShape};
use glam::{Affine3A, FloatExt, Quat, UVec2, Vec3};
use held_item::{HIP_TANGENT, HeldItemModel};

use super::effects::{FLASH_SECONDS, flash_color, flash_sprites};
use super::pool::EffectPool;
use super::{FrameContext, ModelCatalog};
use crate::base::{Rng, ViewAngles, ViewDelta, ease, smoothstep};
use crate::camera::{ViewmodelAnimator, ViewmodelPoseInput};
use crate::profile::EffectPoolStats;
use crate::render::{EyepieceLens, MeshInstance, ViewmodelLayer, ViewportFrame};
use crate::settings::ScopeMode;
use crate::sim::{GameEvent, GestureKind, MovementMedium, ReloadMotion};

/// The gun drops by this many metres, to leave the screen to an overlay scope.
const OVERLAY_DROP: f32 = 0.5;
/// A holstered item is off screen past this share of the way down.
const HOLSTERED_THRESHOLD: f32 = 0.9;
/// The fists stay up for this many seconds after a punch, and rise and fall at this rate.
const GUARD_SECONDS: f32 = 1.6;
const GUARD_EASING: f32 = 14.0;
/// A bandage is wound this many times round the arm, this many metres from its middle.
const BANDAGE_TURNS: f32 = 4.0;
const BANDAGE_RADIUS: f32 = 0.085;

const PARTICLE_SCALE: f32 = 0.3;
const SHELL_SECONDS: f32 = 0.45;
const SHELL_VELOCITY: Vec3 = Vec3::new(1.3, 0.9, 0.1);
const BOLT_SECONDS: f32 = 0.09;
const BOLT_TRAVEL: f32 = 0.05;
/// After a shot, a pump starts back, is all the way back, and is home again at these times.
const PUMP_START_SECONDS: f32 = 0.2;
const PUMP_BACK_SECONDS: f32 = 0.36;
const PUMP_HOME_SECONDS: f32 = 0.52;
const PUMP_TRAVEL: f32 = 0.08;
/// A bolt that is worked by hand is lifted, pulled, pushed and locked between these times after a shot.
const HAND_BOLT_SECONDS: [[f32; 2]; 4] = [[0.2, 0.33], [0.35, 0.5], [0.61, 0.76], [0.78, 0.9]];
const HAND_BOLT_TRAVEL: f32 = 0.07;
const HAND_BOLT_RADIANS: f32 = 0.96;

pub struct ViewmodelState {
    animator: ViewmodelAnimator,
    /// The numbers of the last few shots, which seed their flashes and shells.
    shots: EffectPool<u32>,
    /// The fists are raised this far, from 0 to 1.
    guard: f32,
    seconds_since_punch: f32,
    /// The fists take turns. This is 1 if the right threw the last punch, and otherwise −1.
    punching_side: f32,
}

impl Default for ViewmodelState {
    fn default() -> Self {
        let lifetime = HAND_BOLT_SECONDS[1][1] + SHELL_SECONDS;
        Self {
            animator: ViewmodelAnimator::default(),
            shots: EffectPool::new("shells", 32, lifetime),
            guard: 0.0,
            seconds_since_punch: GUARD_SECONDS,
            punching_side: 1.0,
        }
    }
}

/// Returns 1, or −1 for a left-handed player.
fn handedness(context: &FrameContext) -> f32 {
    if context.client.pawn().is_left_handed { -1.0 } else { 1.0 }
}

fn mirror(context: &FrameContext) -> Affine3A {
    Affine3A::from_scale(Vec3::ONE.with_x(handedness(context)))
}

/// Returns the rotation and mirroring from a right-hander's camera space to the world's axes.
fn to_world(context: &FrameContext) -> Affine3A {
    Affine3A::from_quat(context.camera.viewpoint.rotation) * mirror(context)
}

/// Returns the current gesture, and its progress from 0 to 1.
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
            (GameEvent::Gestured { kind: GestureKind::Punch, .. }, _) => {
                self.punching_side = if self.seconds_since_punch < GUARD_SECONDS {
                    -self.punching_side
                } else {
                    1.0
                };
                self.seconds_since_punch = 0.0;
            }
            (GameEvent::ChangedHeldItem { .. }, _) => self.animator.start_raise(),
            _ => {}
        }
    }

    pub fn update(&mut self, seconds: f32, context: &FrameContext) {
        let pawn = context.client.pawn();
        let bob = context.settings.camera.bob;
        let gun = pawn.gun(&context.client.content);
        // A left-hander is animated as a right-hander who turns the other way, and is then
        // mirrored.
        let look = ViewAngles {
            yaw: context.camera.look.yaw * handedness(context),
            ..context.camera.look
        };
        self.animator.update(seconds, pawn, gun, look, bob);
        self.seconds_since_punch += seconds;
        self.guard = ease(
            self.guard,
            f32::from(self.seconds_since_punch < GUARD_SECONDS),
            GUARD_EASING,
            seconds,
        );
    }

    pub fn misalignment(&self, context: &FrameContext) -> ViewDelta {
        self.animator.misalignment() * ViewDelta::new(handedness(context), 1.0)
    }

    pub fn pool_stats(&self, now: f64) -> EffectPoolStats {
        self.shots.stats(now)
    }

    /// Returns the world position at which the muzzle appears, allowing for the viewmodel's own
    /// field of view.
    pub fn muzzle_position(&self, context: &FrameContext) -> Option<Vec3> {
        let held = HeldItemModel::new(context, |id| context.client.content.models.get(id))?;
        let viewpoint = context.camera.viewpoint;
        let optics = context.camera.optics;
        let muzzle = self.pose(&held, context).transform_point3(held.model.point("muzzle"));
        let widening = (viewpoint.half_tangent(1.0) / HIP_TANGENT).lerp(1.0, optics.aim_alpha);
        Some(
            viewpoint.position
                + viewpoint.rotation
                    * (muzzle * Vec3::new(widening * handedness(context), widening, 1.0)),
        )
    }

    /// Returns the held item's transform in camera space.
    fn pose(&self, held: &HeldItemModel, context: &FrameContext) -> Affine3A {
        let optics = context.camera.optics;
        let aim_alpha = optics.aim_alpha;
        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        let drop = if is_overlay { smoothstep(0.6, 1.0, aim_alpha) } else { 0.0 };
        let hip_position = held.hip_position;
        let eye = held.aimed_eye();
        let input = ViewmodelPoseInput { hip_position, eye, aim_alpha, gesture: gesture(context) };
        let mut pose = self.animator.pose(input);
        if let Some((GestureKind::Apply, progress)) = input.gesture {
            let (sin, cos) = (progress * BANDAGE_TURNS * std::f32::consts::TAU).sin_cos();
            let wound = bare_hands::BANDAGED_FOREARM
                + Vec3::new(0.0, 0.4 + 0.6 * cos, sin) * BANDAGE_RADIUS;
            pose.translation = pose.translation.lerp(wound.into(), dressing_weight(progress));
        }
        Affine3A::from_translation(Vec3::NEG_Y * drop * OVERLAY_DROP) * pose
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        let view = &context.camera;
        let out = &mut frame.viewmodel;
        out.lens = None;
        out.tan_half_fov = HIP_TANGENT;
        let is_off_screen =
            view.optics.scope == Some(ScopeMode::Overlay) && view.optics.aim_alpha == 1.0;
        let pawn = context.client.pawn();
        if is_off_screen || !view.is_first_person || (pawn.ride.is_some() && !pawn.has_free_hands())
        {
            return;
        }
        let is_stowed = !pawn.has_free_hands() && self.animator.holstered() > HOLSTERED_THRESHOLD;
        let held = HeldItemModel::new(context, |id| catalog.model(id)).filter(|_| !is_stowed);
        if let Some(held) = &held {
            out.tan_half_fov = held.half_tangent(view.optics.aim_alpha);
            self.add_held_item(held, context, catalog, out);
        }
        self.add_bare_hands(held.is_none(), context, catalog, &mut out.parts);
        let screen = UVec2::from(frame.size).as_vec2();
        out.tan_half_fov *= screen.y / screen.min_element();
        let shade = context.client.space.layout.outdoor_sky_exposure(view.viewpoint.position);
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
        let gait = context.client.interpolated_pawn(context.blend).figure.gait;
        let costume = context.costume(context.client.id());
        let mut add = |hands: &[Hand]| {
            for hand in hands {
                hand.add_arm(to_world(context), &costume, catalog, out);
            }
        };
        match (gait.medium, gesture(context)) {
            (MovementMedium::Water, _) => {
                add(&bare_hands::swimming(gait, self.animator.holstered()))
            }
            // A climber's own body has its hands on the rungs.
            (MovementMedium::Ladder, _) => {}
            (_, Some((GestureKind::Apply, progress))) => {
                add(&[bare_hands::bandaged(dressing_weight(progress))])
            }
            (_, gesture) if are_empty && self.guard > 0.01 => {
                let punch = gesture.map(|(_, progress)| (self.punching_side, progress));
                add(&bare_hands::boxing(self.guard, punch));
            }
            _ => {}
        }
    }

    fn add_held_item(
        &self,
        held: &HeldItemModel,
        context: &FrameContext,
        catalog: &ModelCatalog,
        out: &mut ViewmodelLayer,
    ) {
        let transform = self.pose(held, context);
        let costume = context.costume(context.client.id());
        let pose = to_world(context) * transform;
        let optics = context.camera.optics;
        let offsets = self.part_offsets(held, context.seconds);
        let motion = |joint: &str| match joint {
            "magazine" => Affine3A::from_translation(offsets.magazine),
            "bolt" => Affine3A::from_rotation_translation(
                Quat::from_rotation_z(offsets.bolt_turn),
                Vec3::Z * offsets.bolt,
            ),
            "pump" => Affine3A::from_translation(Vec3::Z * offsets.pump),
            _ => Affine3A::IDENTITY,
        };
        let is_thrown = gesture(context).is_some_and(|(kind, progress)| {
            kind == GestureKind::Throw && progress > kind.effect_point()
        });
        if !is_thrown {
            out.parts.extend(catalog.item_instances(
                costume.model_of(held.item),
                held.attachments,
                pose,
                motion,
            ));
        }
        let item_emitter = costume.item_emitter(held.item, pose).filter(|_| !is_thrown);
        let sleeve =
            costume.sleeve_emitter(pose * Affine3A::from_translation(held.model.point("grip")));
        let scale = PARTICLE_SCALE * (1.0 - optics.aim_alpha);
        if scale > 0.0 {
            for emitter in [item_emitter, sleeve].into_iter().flatten() {
                out.sprites.extend(emitter.sprites(context.seconds, scale));
            }
        }

        add_arms(held, transform, &offsets, context, catalog, &mut out.parts);
        self.add_shots(held, pose, context, catalog, out);

        let is_overlay = optics.scope == Some(ScopeMode::Overlay);
        // Binoculars have two lenses in their model, and none at the point between them.
        let has_one_lens = !held.item.viewer.as_ref().is_some_and(|viewer| viewer.both_eyes);
        out.lens =
            held.scope().filter(|_| has_one_lens).zip(held.eyepiece()).map(|(scope, eyepiece)| {
                EyepieceLens {
                    center: pose.transform_point3(eyepiece),
                    rotation: Quat::from_affine3a(&(pose * mirror(context))),
                    radius: scope.lens_radius,
                    clarity: if is_overlay {
                        0.0
                    } else {
                        smoothstep(0.35, 0.95, optics.aim_alpha)
                    },
                }
            });
    }

    fn add_shots(
        &self,
        held: &HeldItemModel,
        pose: Affine3A,
        context: &FrameContext,
        catalog: &ModelCatalog,
        out: &mut ViewmodelLayer,
    ) {
        let Some(gun) = held.gun else { return };
        let delay = if gun.bolt_sound.is_some() {
            HAND_BOLT_SECONDS[1][1]
        } else if held.model.joints.contains_key("pump") {
            PUMP_BACK_SECONDS
        } else {
            0.0
        };
        for (age, &shot) in self.shots.alive(context.seconds) {
            let rng = Rng::keyed(&[u64::from(shot)]);
            if (0.0..SHELL_SECONDS).contains(&(age - delay)) {
                let flying = shell_transform(held.model.point("port"), age - delay, rng.clone());
                out.parts.extend(catalog.instances(&gun.casing, pose * flying));
            }
            if age < FLASH_SECONDS && held.attachments.suppressor.is_none() {
                let muzzle = pose.transform_point3(held.model.point("muzzle") + Vec3::NEG_Z * 0.04);
                out.sprites.extend(flash_sprites(muzzle, 1.0, flash_color(context), age, rng));
            }
        }
    }

    fn part_offsets(&self, held: &HeldItemModel, now: f64) -> GunPartOffsets {
        let age = self.shots.alive(now).map(|(age, _)| age).fold(f32::MAX, f32::min);
        let has_pump = held.model.joints.contains_key("pump");
        let loads_singly = held.gun.is_some_and(|gun| gun.loads_singly);
        let ReloadMotion { reaching, magazine } =
            ReloadMotion::at(held.reload_progress, loads_singly);
        let pump = PUMP_TRAVEL
            * smoothstep(PUMP_START_SECONDS, PUMP_BACK_SECONDS, age)
            * smoothstep(PUMP_HOME_SECONDS, PUMP_BACK_SECONDS, age);
        let is_hand_worked = held.gun.is_some_and(|gun| gun.bolt_sound.is_some());
        let [lifted, pulled, pushed, locked] =
            HAND_BOLT_SECONDS.map(|[start, end]| smoothstep(start, end, age));
        GunPartOffsets {
            reaching,
            magazine,
            bolt_turn: if is_hand_worked { HAND_BOLT_RADIANS * (lifted - locked) } else { 0.0 },
            bolt: if is_hand_worked {
                HAND_BOLT_TRAVEL * (pulled - pushed)
            } else if has_pump {
                pump.min(BOLT_TRAVEL)
            } else {
                BOLT_TRAVEL * (1.0 - age / BOLT_SECONDS).max(0.0)
            },
            pump: if has_pump { pump } else { 0.0 },
        }
    }
}

/// The offsets of a gun's moving parts from rest, in metres.
struct GunPartOffsets {
    /// The left hand's progress toward the magazine, from 0 to 1.
    reaching: f32,
    magazine: Vec3,
    bolt: f32,
    /// The bolt's handle is lifted by this many radians.
    bolt_turn: f32,
    pump: f32,
}

/// Adds the arms that grip the item. `transform` is the item's, in camera space.
fn add_arms(
    held: &HeldItemModel,
    transform: Affine3A,
    offsets: &GunPartOffsets,
    context: &FrameContext,
    catalog: &ModelCatalog,
    out: &mut Vec<MeshInstance>,
) {
    let costume = context.costume(context.client.id());
    let mut add = |side: f32, shape: HandShape, point: Vec3| {
        let hand = Hand { side, shape, transform: transform * Affine3A::from_translation(point) };
        hand.add_arm(to_world(context), &costume, catalog, out);
    };
    if held.model.has_point("fore") {
        let magazine = held.model.joints.get("magazine").copied().unwrap_or_default();
        let fore = held.model.point("fore") + Vec3::Z * offsets.pump;
        add(-1.0, HandShape::Cup, fore.lerp(magazine + offsets.magazine, offsets.reaching));
    }
    add(1.0, HandShape::Grip, held.model.point("grip"));
}

/// The hands come together at the start of a dressing, and part at its end.
fn dressing_weight(progress: f32) -> f32 {
    smoothstep(0.0, 0.15, progress) * smoothstep(1.0, 0.88, progress)
}

/// Returns a spent case's transform in the gun's space.
fn shell_transform(port: Vec3, age: f32, mut rng: Rng) -> Affine3A {
    const FALL: Vec3 = Vec3::new(0.0, -4.9, 0.0);
    const SPIN: f32 = 22.0;
    let velocity = SHELL_VELOCITY + rng.in_cube() * 0.2;
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.8, 0.0), SPIN * age);
    Affine3A::from_rotation_translation(rotation, port + velocity * age + FALL * age * age)
}
