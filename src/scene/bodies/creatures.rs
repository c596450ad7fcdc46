//! Draws the zombies and animals that have rigs of their own, and fades between their clips.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec3};
use slotmap::SecondaryMap;

use super::pose_culling::PoseCuller;
use super::skins::joint_bounds;
use super::{BODY_HEAT, ZOMBIE_HEAT, blob_shadow, contains_camera};
use crate::base::Aabb;
use crate::content::model::ModelFace;
use crate::content::{CreatureDef, CreatureMotion, NodePose};
use crate::profile::GeometryCategory;
use crate::render::{EntityId, MeshId, MeshInstance, SkinPose, StaticScene, ViewportFrame};
use crate::scene::meshes::{self, MeshFaceFilter};
use crate::scene::{FrameContext, ModelCatalog};
use crate::sim::{Actor, ActorId, Stance};

const FADE_SECONDS: f64 = 0.18;
/// A creature with no clip for its death rolls over in this many seconds.
const TOPPLE_SECONDS: f32 = 0.45;
/// On its side it lies about this share of its height above the ground.
const TOPPLED_LIFT: f32 = 0.12;
const BLOB_SCALE_PER_METRE: f32 = 0.6;

pub struct CreatureMeshes {
    meshes: Vec<MeshId>,
    joint_bounds: Vec<(usize, Aabb)>,
}

impl CreatureMeshes {
    pub fn new(def: &CreatureDef, scenery: &mut StaticScene) -> Self {
        let kind = GeometryCategory::People;
        let mut meshes = Vec::new();
        for (material, mesh_material) in meshes::mesh_materials(&def.model, kind, scenery) {
            let weights = &|face: &ModelFace, vertex: usize| def.rig.weights(face, vertex);
            let filter = MeshFaceFilter {
                accepts: &|_| true,
                material,
                mesh_material,
                weights: Some(weights),
            };
            meshes.extend(
                meshes::build_mesh(&def.id, &def.model, filter, kind)
                    .map(|mesh| scenery.add_mesh(mesh)),
            );
        }
        Self {
            meshes,
            joint_bounds: joint_bounds(&def.model, |face, vertex| def.rig.weights(face, vertex)),
        }
    }
}

/// The motion that a creature was last drawn in.
struct Playback {
    motion: CreatureMotion,
    share: f32,
    started_at: f64,
    /// The motion before this one stopped here, and is faded out.
    previous: (CreatureMotion, f32),
}

#[derive(Default)]
pub struct CreatureVisuals {
    playbacks: SecondaryMap<ActorId, Playback>,
}

impl CreatureVisuals {
    pub fn update(&mut self, context: &FrameContext) {
        let now = context.seconds;
        for (id, actor) in context.client.actors(context.blend) {
            let Some(def) = actor.creature_def(&context.client.content) else { continue };
            let (motion, share) = if actor.is_down() {
                (CreatureMotion::Death, 0.0)
            } else {
                actor.creature_motion(def)
            };
            let Some(entry) = self.playbacks.entry(id) else { continue };
            // Whatever is first seen dead has been so for long.
            let playback = entry.or_insert(Playback {
                motion,
                share,
                started_at: f64::MIN,
                previous: (motion, share),
            });
            if playback.motion != motion {
                *playback = Playback {
                    motion,
                    share,
                    started_at: now,
                    previous: (playback.motion, playback.share),
                };
            }
            playback.share = if motion == CreatureMotion::Death {
                let seconds = def.death.as_ref().map_or(TOPPLE_SECONDS, |clip| clip.seconds);
                ((now - playback.started_at) / f64::from(seconds)).min(1.0) as f32
            } else {
                share
            };
        }
    }

    pub fn add_to_frame(
        &self,
        context: &FrameContext,
        catalog: &ModelCatalog,
        frame: &mut ViewportFrame,
    ) {
        if self.playbacks.is_empty() {
            return;
        }
        let culler = PoseCuller::new(&frame.view, frame.size);
        for (id, actor) in context.client.actors(context.blend) {
            let Some((creature, playback)) = actor.creature.zip(self.playbacks.get(id)) else {
                continue;
            };
            let Some(def) = context.client.content.creature(creature.def) else { continue };
            if !culler.may_show(actor.position, def.reach) {
                continue;
            }
            let skin = &catalog.creatures[usize::from(creature.def.0)];
            let root = placement(&actor, def, playback, context) * def.root;
            let joints = def.rig.joint_matrices(
                &def.rig.node_transforms(&playback.poses(def, context.seconds), root),
            );
            let posed =
                skin.joint_bounds.iter().map(|(joint, bounds)| bounds.transformed(joints[*joint]));
            let pose =
                SkinPose { joints: &joints, bounds: posed.reduce(Aabb::union).unwrap_or_default() };

            let is_zombie = actor.zombie_kind().is_some();
            let is_in_the_way = is_zombie
                && !actor.is_down()
                && contains_camera(actor.position, Stance::Stand, context);
            let tint = context.baked_shade(actor.position);
            let heat = if is_zombie { ZOMBIE_HEAT } else { BODY_HEAT };
            frame.entities.add_skinned(EntityId::new("actor", id), pose, !is_in_the_way).extend(
                skin.meshes.iter().map(|&mesh| MeshInstance { tint, heat, ..pose.instance(mesh) }),
            );
            frame.sprites.extend(blob_shadow(
                actor.position,
                def.settings.height * BLOB_SCALE_PER_METRE,
                context,
            ));
        }
    }
}

impl Playback {
    fn poses(&self, def: &CreatureDef, now: f64) -> Vec<NodePose> {
        let mut poses = def.sample(self.motion, self.share);
        let faded_in = (now - self.started_at) / FADE_SECONDS;
        if faded_in < 1.0 {
            for (pose, old) in poses.iter_mut().zip(def.sample(self.previous.0, self.previous.1)) {
                *pose = old.lerp(*pose, faded_in.max(0.0) as f32);
            }
        }
        poses
    }
}

fn placement(
    actor: &Actor,
    def: &CreatureDef,
    playback: &Playback,
    context: &FrameContext,
) -> Affine3A {
    let transform = actor.transform_on(&context.client.space);
    if playback.motion != CreatureMotion::Death || def.death.is_some() {
        return transform;
    }
    let fallen = playback.share * playback.share;
    transform
        * Affine3A::from_translation(Vec3::Y * fallen * TOPPLED_LIFT * def.settings.height)
        * Affine3A::from_rotation_z(fallen * FRAC_PI_2)
}
