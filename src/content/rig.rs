//! A skeleton from a file, and the clips that move it.

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};

use super::model::ModelFace;
use crate::base::{JointWeights, fold_name, text};

#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// A parent comes before its children.
    pub nodes: Vec<RigNode>,
    /// Vertices' weights index this list.
    pub joints: Vec<RigJoint>,
}

#[derive(Clone, Debug)]
pub struct RigNode {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: NodePose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigJoint {
    pub node: usize,
    /// This takes a vertex from its mesh into the node's own space.
    pub inverse_bind: Affine3A,
}

/// A node's transform within its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl NodePose {
    pub fn transform(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    #[cfg(feature = "client")]
    #[must_use]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

impl Rig {
    /// A face from a glTF file brings its own weights. Any other is rigid on its joint's bone.
    pub fn weights(&self, face: &ModelFace, vertex: usize) -> JointWeights {
        if let Some(triangle) = &face.textured {
            return triangle.vertices[vertex].weights;
        }
        let bone = self.nodes.iter().position(|node| face.joint.as_ref() == Some(&node.name));
        JointWeights::rigid(bone.unwrap_or(0) as u8)
    }

    pub fn node_named(&self, name: &str) -> Result<usize> {
        let folded = fold_name(name);
        let found = self.nodes.iter().position(|node| node.name == folded);
        found.ok_or_else(|| text::unknown("node", name, self.nodes.iter().map(|node| &node.name)))
    }

    /// Whether `node` is `ancestor`, or lies anywhere below it.
    pub fn is_within(&self, node: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(node), |&at| self.nodes[at].parent).any(|at| at == ancestor)
    }

    /// Poses every node, `share` of the way through `clip`.
    pub fn sample(&self, clip: &AnimationClip, share: f32) -> Vec<NodePose> {
        let mut poses: Vec<NodePose> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in &clip.channels {
            channel.apply(clip.start + share * clip.seconds, &mut poses[channel.node]);
        }
        poses
    }

    /// Returns each node's transform in the space that `root` leads to.
    pub fn node_transforms(&self, poses: &[NodePose], root: Affine3A) -> Vec<Affine3A> {
        let mut transforms: Vec<Affine3A> = Vec::with_capacity(poses.len());
        for (node, pose) in self.nodes.iter().zip(poses) {
            transforms
                .push(node.parent.map_or(root, |parent| transforms[parent]) * pose.transform());
        }
        transforms
    }

    pub fn joint_matrices(&self, node_transforms: &[Affine3A]) -> Vec<Affine3A> {
        self.joints.iter().map(|joint| node_transforms[joint.node] * joint.inverse_bind).collect()
    }
}

#[derive(Clone, Debug)]
pub struct AnimationClip {
    channels: Vec<AnimationChannel>,
    /// The first key comes this many seconds in.
    start: f32,
    pub seconds: f32,
}

impl AnimationClip {
    /// Returns `None` if there are no keys.
    pub fn new(channels: Vec<AnimationChannel>) -> Option<Self> {
        let times = channels.iter().flat_map(|channel| channel.times.iter().copied());
        let start = times.clone().reduce(f32::min)?;
        let seconds = times.fold(start, f32::max) - start;
        Some(Self { channels, start, seconds })
    }

    /// Takes out of the clip's translations whatever they gain from its start to its end, so that it loops on the spot.
    pub fn remove_root_motion(&mut self) {
        let translations = self
            .channels
            .iter_mut()
            .filter(|channel| channel.property == ChannelProperty::Translation);
        for channel in translations.filter(|_| self.seconds > 0.0) {
            let velocity = (channel.sample(self.start + self.seconds) - channel.sample(self.start))
                / self.seconds;
            let values_per_key = channel.values.len() / channel.times.len();
            for (key, time) in channel.values.chunks_mut(values_per_key).zip(&channel.times) {
                let travelled = velocity * (time - self.start);
                if let [arriving, value, leaving] = key {
                    *arriving -= velocity;
                    *value -= travelled;
                    *leaving -= velocity;
                } else {
                    key[0] -= travelled;
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelProperty {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyInterpolation {
    Step,
    Linear,
    /// Each key has three values: the tangent that arrives, the value, and the tangent that leaves.
    CubicSpline,
}

#[derive(Clone, Debug)]
pub struct AnimationChannel {
    pub node: usize,
    pub property: ChannelProperty,
    pub interpolation: KeyInterpolation,
    /// There is at least one key. The times are in seconds, and in order.
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl AnimationChannel {
    fn apply(&self, seconds: f32, pose: &mut NodePose) {
        let value = self.sample(seconds);
        match self.property {
            ChannelProperty::Translation => pose.translation = value.xyz(),
            ChannelProperty::Rotation => pose.rotation = rotation_of(value),
            ChannelProperty::Scale => pose.scale = value.xyz(),
        }
    }

    fn sample(&self, seconds: f32) -> Vec4 {
        let after = self.times.partition_point(|time| *time <= seconds);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        let share = if span > 0.0 { (seconds - self.times[from]) / span } else { 0.0 };
        let values = &self.values;
        match self.interpolation {
            KeyInterpolation::Step => values[from],
            KeyInterpolation::Linear if self.property == ChannelProperty::Rotation => {
                rotation_of(values[from]).slerp(rotation_of(values[to]), share).into()
            }
            KeyInterpolation::Linear => values[from].lerp(values[to], share),
            KeyInterpolation::CubicSpline => {
                let rest = 1.0 - share;
                let tangents = values[3 * from + 2] * rest - values[3 * to] * share;
                values[3 * from + 1].lerp(values[3 * to + 1], share * share * (3.0 - 2.0 * share))
                    + tangents * (span * share * rest)
            }
        }
    }
}

fn rotation_of(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn channel(interpolation: KeyInterpolation, values: &[f32]) -> AnimationChannel {
        let values = values.iter().map(|x| Vec4::X * x).collect();
        let property = ChannelProperty::Translation;
        AnimationChannel { node: 0, property, interpolation, times: vec![1.0, 3.0], values }
    }

    #[test]
    fn a_channel_interpolates_as_gltf_says_and_holds_its_ends() {
        let at = |channel: &AnimationChannel| {
            [0.0, 1.5, 2.0, 9.0].map(|seconds| channel.sample(seconds).x)
        };
        assert_eq!(at(&channel(KeyInterpolation::Step, &[2.0, 6.0])), [2.0, 2.0, 2.0, 6.0]);
        assert_eq!(at(&channel(KeyInterpolation::Linear, &[2.0, 6.0])), [2.0, 3.0, 4.0, 6.0]);
        // A cubic spline reproduces t³ from its values and slopes.
        let cube = channel(KeyInterpolation::CubicSpline, &[3.0, 1.0, 3.0, 27.0, 27.0, 27.0]);
        assert_eq!(at(&cube), [1.0, 3.375, 8.0, 27.0]);
    }

    #[test]
    fn a_clip_without_its_root_motion_ends_where_it_began() {
        let mut clip =
            AnimationClip::new(vec![channel(KeyInterpolation::Linear, &[2.0, 6.0])]).unwrap();
        clip.remove_root_motion();
        assert_eq!([1.0, 2.0, 3.0].map(|seconds| clip.channels[0].sample(seconds).x), [2.0; 3]);
    }
}
