//! The instances that can move, grouped into entities whose ids last from frame to frame. Comparing
//! an entity with its former self gives its motion vectors, and the shadows that are out of date.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use super::frame::RESERVED_PARTS;
use super::graph::BufferDesc;
use super::mesh_registry::MeshRegistry;
use super::shader::shader_struct;
use super::skinning::{JointStream, RESERVED_JOINTS};
use super::{LightVolumeId, MeshInstance, SkinPose};
use crate::base::Aabb;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntityId(u64);

impl EntityId {
    /// `kind` keeps apart the keys of different kinds of thing.
    pub fn new(kind: &'static str, key: impl Hash) -> Self {
        Self(fnv::FnvBuildHasher::default().hash_one((kind, key)))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Entity {
    id: EntityId,
    first_instance: usize,
    joints: Range<usize>,
    is_visible: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entities {
    instances: Vec<MeshInstance>,
    joints: Vec<Affine3A>,
    entities: Vec<Entity>,
}

impl Entities {
    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.instances.reserve(4 * RESERVED_PARTS);
        self.joints.clear();
        self.joints.reserve(RESERVED_JOINTS / 2);
        self.entities.clear();
        self.entities.reserve(RESERVED_PARTS);
    }

    /// Begins an entity, and returns the list to append its instances to. They must come in the same
    /// order in each frame.
    pub fn add(&mut self, id: EntityId) -> &mut Vec<MeshInstance> {
        self.begin(id, true, std::iter::empty())
    }

    /// Begins an entity whose skinned meshes take `pose`. One that is not visible only casts a shadow,
    /// as the player's own head does.
    pub fn add_skinned(
        &mut self,
        id: EntityId,
        pose: SkinPose,
        is_visible: bool,
    ) -> &mut Vec<MeshInstance> {
        self.begin(id, is_visible, pose.relative_joints())
    }

    fn begin(
        &mut self,
        id: EntityId,
        is_visible: bool,
        joints: impl Iterator<Item = Affine3A>,
    ) -> &mut Vec<MeshInstance> {
        let first_joint = self.joints.len();
        self.joints.extend(joints);
        let joints = first_joint..self.joints.len();
        self.entities.push(Entity { id, first_instance: self.instances.len(), joints, is_visible });
        &mut self.instances
    }

    /// Returns the instances and the joints of the entity that was added `index`th.
    pub(super) fn get(&self, index: usize) -> (&[MeshInstance], &[Affine3A]) {
        (&self.instances[self.range(index)], &self.joints[self.entities[index].joints.clone()])
    }

    /// Puts each entity in the light volume that `volume_at` gives for its first instance, unless it has one.
    pub fn assign_light_volumes(&mut self, volume_at: impl Fn(Vec3) -> LightVolumeId) {
        for index in 0..self.entities.len() {
            let range = self.range(index);
            let instances = &mut self.instances[range];
            let Some(first) = instances.first().filter(|it| it.light_volume.0 == 0) else {
                continue;
            };
            let volume = volume_at(first.position);
            for instance in instances {
                instance.light_volume = volume;
            }
        }
    }

    /// Moves the instances of living bodies, which are known by their heat.
    pub fn move_bodies(&mut self, offset: Vec3) {
        for instance in self.instances.iter_mut().filter(|instance| instance.heat > 0.0) {
            instance.position += offset;
        }
    }

    pub fn instances(&self) -> &[MeshInstance] {
        &self.instances
    }

    fn range(&self, index: usize) -> Range<usize> {
        let end =
            self.entities.get(index + 1).map_or(self.instances.len(), |next| next.first_instance);
        self.entities[index].first_instance..end
    }
}

shader_struct! {
    /// Where an instance was in the previous frame.
    pub struct PreviousTransform {
        position: Vec3,
        first_joint: u32,
        rotation: Vec4,
    }
}

pub static PREVIOUS_TRANSFORMS: BufferDesc =
    BufferDesc::storage::<PreviousTransform>("previous_transforms")
        .with_capacity(4 * RESERVED_PARTS);

/// The previous transforms of all that has moved in this frame. Element 0 stands for no movement.
pub struct PreviousTransforms(pub Vec<PreviousTransform>);

impl Default for PreviousTransforms {
    fn default() -> Self {
        Self(Vec::with_capacity(4 * RESERVED_PARTS))
    }
}

impl PreviousTransforms {
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.push(PreviousTransform::default());
    }

    /// Returns the index of `before`, or 0 if it is not the same instance somewhere else.
    pub fn add(&mut self, before: Option<&MeshInstance>, now: &MeshInstance) -> u32 {
        let Some(before) = before.filter(|before| before.mesh == now.mesh) else { return 0 };
        if before.position == now.position && before.rotation == now.rotation {
            return 0;
        }
        self.push(before, 0)
    }

    fn push(&mut self, before: &MeshInstance, first_joint: u32) -> u32 {
        let (position, rotation) = (before.position, before.rotation.into());
        self.0.push(PreviousTransform { position, first_joint, rotation });
        self.0.len() as u32 - 1
    }
}

/// One entity of this frame.
#[derive(Clone)]
pub struct TrackedEntity {
    pub instances: Range<usize>,
    pub is_visible: bool,
    /// The bounds of its instances that cast shadows, if any does.
    pub caster_bounds: Option<Aabb>,
    /// Where its joints begin in the frame's `JointStream`.
    pub first_joint: u32,
}

impl TrackedEntity {
    /// Points one of the entity's instances at its joints.
    pub fn with_joints(&self, instance: &MeshInstance) -> MeshInstance {
        MeshInstance { first_joint: self.first_joint, ..*instance }
    }
}

/// Compares each frame's entities with the last frame's.
#[derive(Default)]
pub struct EntityTracker {
    pub entities: Vec<TrackedEntity>,
    /// Each instance's index among the `PreviousTransforms`.
    pub previous_indices: Vec<u32>,
    /// The old and the new bounds of each caster that has changed.
    pub changed_bounds: Vec<Aabb>,
    /// The `changed_bounds` of the casters that count as walls, such as doors.
    pub changed_walls: Vec<Aabb>,
    last_frame: Entities,
    /// The last frame's entities by id, each with its index and its bounds. The bounds are taken
    /// once the entity has been found again.
    last_ids: Vec<(EntityId, usize, Option<Aabb>)>,
}

impl EntityTracker {
    pub fn update(
        &mut self,
        now: &Entities,
        meshes: &MeshRegistry,
        previous: &mut PreviousTransforms,
        joint_stream: &mut JointStream,
    ) {
        self.entities.clear();
        self.entities.reserve(now.entities.capacity());
        self.previous_indices.clear();
        self.previous_indices.reserve(now.instances.capacity());
        self.changed_bounds.clear();
        self.changed_bounds.reserve(2 * now.entities.capacity());
        self.changed_walls.clear();
        self.changed_walls.reserve(RESERVED_PARTS);
        let is_wall = |instances: &[MeshInstance]| {
            instances.first().is_some_and(|it| meshes.mesh(it.mesh).is_wall)
        };
        for (index, entity) in now.entities.iter().enumerate() {
            let (instances, joints) = now.get(index);
            let first_joint = joint_stream.add(joints);
            let ((before, joints_before), old_bounds) =
                match self.last_ids.binary_search_by_key(&entity.id, |last| last.0) {
                    Ok(found) => {
                        let (_, index, bounds) = &mut self.last_ids[found];
                        (self.last_frame.get(*index), bounds.take())
                    }
                    Err(_) => Default::default(),
                };
            let mut caster_bounds = old_bounds;
            if before == instances && joints_before == joints {
                self.previous_indices.resize(self.previous_indices.len() + instances.len(), 0);
            } else {
                caster_bounds = meshes.caster_bounds(instances);
                self.changed_bounds.extend(old_bounds.into_iter().chain(caster_bounds));
                if is_wall(instances) {
                    self.changed_walls.extend(old_bounds.into_iter().chain(caster_bounds));
                }
                let first_joint_before = joint_stream.add(joints_before);
                for (index, instance) in instances.iter().enumerate() {
                    let before = before.get(index).filter(|before| before.mesh == instance.mesh);
                    self.previous_indices.push(match before {
                        Some(before) if meshes.mesh(before.mesh).is_skinned => {
                            previous.push(before, first_joint_before)
                        }
                        _ => previous.add(before, instance),
                    });
                }
            }
            let (instances, is_visible) = (now.range(index), entity.is_visible);
            self.entities.push(TrackedEntity { instances, is_visible, caster_bounds, first_joint });
        }
        for (_, index, gone) in &self.last_ids {
            self.changed_bounds.extend(*gone);
            let was_wall = |_: &Aabb| is_wall(self.last_frame.get(*index).0);
            self.changed_walls.extend(gone.filter(was_wall));
        }
        self.remember(now);
    }

    fn remember(&mut self, now: &Entities) {
        self.last_frame.clear();
        self.last_frame.instances.extend_from_slice(&now.instances);
        self.last_frame.joints.extend_from_slice(&now.joints);
        self.last_frame.entities.extend_from_slice(&now.entities);
        self.last_ids.clear();
        self.last_ids.reserve(now.entities.capacity());
        for (index, (entity, tracked)) in now.entities.iter().zip(&self.entities).enumerate() {
            self.last_ids.push((entity.id, index, tracked.caster_bounds));
        }
        self.last_ids.sort_unstable_by_key(|last| last.0);
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::render::MeshId;
    use crate::render::passes::placeholder_scene;

    #[test]
    fn an_entity_is_matched_with_itself_whatever_comes_and_goes_before_it() {
        let (meshes, _) = MeshRegistry::new(&placeholder_scene([1, 1]).0);
        let mut tracker = EntityTracker::default();
        // Returns each instance's previous X if it has moved, and the Xs whose shadows are out of date.
        let mut frame = |bodies: &[(u8, f32)]| {
            let (mut entities, mut previous) = (Entities::default(), PreviousTransforms::default());
            previous.clear();
            for &(id, x) in bodies {
                let instance =
                    MeshInstance::new(MeshId(0), Affine3A::from_translation(Vec3::X * x));
                entities.add(EntityId::new("body", id)).push(instance);
            }
            tracker.update(&entities, &meshes, &mut previous, &mut JointStream::default());
            let moved_from =
                |&index: &u32| (index > 0).then(|| previous.0[index as usize].position.x);
            let changed = tracker.changed_bounds.iter().map(|bounds| bounds.center().x);
            (
                tracker.previous_indices.iter().map(moved_from).collect::<Vec<_>>(),
                changed.collect::<Vec<_>>(),
            )
        };
        assert_eq!(frame(&[(1, 10.0), (2, 20.0)]), (vec![None, None], vec![10.0, 20.0]));
        assert_eq!(frame(&[(1, 10.0), (2, 20.0)]), (vec![None, None], vec![]));
        assert_eq!(frame(&[(2, 21.0)]), (vec![Some(20.0)], vec![20.0, 21.0, 10.0]));
    }
}
