//! Linear blend skinning, in the vertex shader.
//!
//! All of a frame's joint matrices share one buffer, and an instance says where its own begin. So any
//! number of bodies in any poses are still one instanced draw of each mesh.
//!
//! The matrices alone place a skinned mesh's vertices, relative to its instance's position. Its bounds are
//! taken to be a cube from −1 to 1, which the instance's scale fits to the pose. Culling therefore
//! treats it as any other instance, on the CPU and on the GPU.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec4};

use super::cull::BoundingVolume;
use super::graph::{BufferDesc, FrameGraph};
use super::shader::shader_struct;
use super::{MeshId, MeshInstance};
use crate::base::{Aabb, JointWeights};

/// There is room for the joints of 600 bodies, in this frame and the last.
pub(super) const RESERVED_JOINTS: usize = 1 << 15;

/// This runs parallel to the vertices, as far as the last skinned one.
pub(super) static JOINT_WEIGHTS: BufferDesc =
    BufferDesc::new::<JointWeights>("joint weights", wgpu::BufferUsages::VERTEX);
pub(super) static JOINTS: BufferDesc =
    BufferDesc::storage::<JointMatrix>("joints").with_capacity(RESERVED_JOINTS);

pub(super) const JOINT_WEIGHTS_LAYOUT: wgpu::VertexBufferLayout<'static> =
    wgpu::VertexBufferLayout {
        array_stride: size_of::<JointWeights>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![11 => Uint8x4, 12 => Unorm8x4],
    };

pub(super) const SKINNED_VOLUME: BoundingVolume = BoundingVolume {
    bounds: Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE },
    radius: std::f32::consts::SQRT_2,
};

/// The pose that all the skinned meshes of one entity share.
#[derive(Clone, Copy)]
pub struct SkinPose<'a> {
    /// Each joint takes a vertex from its mesh to the world.
    pub joints: &'a [Affine3A],
    /// The bounds of the posed meshes, in the world.
    pub bounds: Aabb,
}

impl SkinPose<'_> {
    pub fn instance(&self, mesh: MeshId) -> MeshInstance {
        let bounds = self.bounds;
        MeshInstance::from_parts(mesh, bounds.center(), Quat::IDENTITY, bounds.half_extents())
    }

    /// Lists the joints relative to the instances' position.
    pub(super) fn relative_joints(&self) -> impl Iterator<Item = Affine3A> {
        let center = Vec3A::from(self.bounds.center());
        self.joints
            .iter()
            .map(move |joint| Affine3A { translation: joint.translation - center, ..*joint })
    }
}

shader_struct! {
    /// The three rows of an affine transform.
    pub struct JointMatrix {
        x: Vec4,
        y: Vec4,
        z: Vec4,
    }
}

/// The joint matrices of all of a frame's views.
pub struct JointStream(Vec<JointMatrix>);

impl Default for JointStream {
    fn default() -> Self {
        Self(Vec::with_capacity(RESERVED_JOINTS))
    }
}

impl JointStream {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the index of the first of `joints`.
    pub fn add(&mut self, joints: &[Affine3A]) -> u32 {
        let first = self.0.len() as u32;
        self.0.extend(joints.iter().map(|joint| {
            let rows = Mat4::from(*joint).transpose();
            JointMatrix { x: rows.x_axis, y: rows.y_axis, z: rows.z_axis }
        }));
        first
    }

    pub fn upload(&self, graph: &mut FrameGraph) {
        graph.upload(&JOINTS, 0, &self.0);
    }
}
