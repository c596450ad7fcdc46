//! How a skinned vertex follows its joints.

use glam::{Affine3A, Vec3};

/// Up to four joints, heaviest first. The weights add up to 255.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "client", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct JointWeights {
    joints: [u8; 4],
    weights: [u8; 4],
}

impl JointWeights {
    pub fn rigid(joint: u8) -> Self {
        Self { joints: [joint, 0, 0, 0], weights: [u8::MAX, 0, 0, 0] }
    }

    /// Keeps the four heaviest of `influences`, and normalises them. Returns `None` if none has weight.
    pub fn heaviest(influences: &mut [(u8, f32)]) -> Option<Self> {
        influences.sort_by(|a, b| b.1.total_cmp(&a.1));
        let kept = influences.iter().filter(|(_, weight)| *weight > 0.0).take(4);
        let total: f32 = kept.clone().map(|(_, weight)| weight).sum();
        let mut packed = Self::default();
        for (slot, &(joint, weight)) in kept.enumerate() {
            packed.joints[slot] = joint;
            packed.weights[slot] = (weight / total * 255.0) as u8;
        }
        // The heaviest joint takes what rounding down has left over.
        packed.weights[0] = u8::MAX - packed.weights[1..].iter().sum::<u8>();
        total.is_normal().then_some(packed)
    }

    /// Lists each joint that has weight, with its share from 0 to 1.
    pub fn influences(self) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.joints.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0);
        pairs.map(|(joint, weight)| (usize::from(joint), f32::from(weight) / 255.0))
    }

    /// Does linear blend skinning on the CPU, as `shaders/lib/skinning.wgsl` does on the GPU.
    pub fn skin_point(self, point: Vec3, joints: &[Affine3A]) -> Vec3 {
        self.influences().map(|(joint, share)| joints[joint].transform_point3(point) * share).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_heaviest_joints_are_kept_and_their_weights_add_up_to_one() {
        let mut influences = [(1, 0.1), (2, 3.0), (3, 1.0), (4, 0.0), (5, 1.0), (6, 1.0)];
        let packed = JointWeights::heaviest(&mut influences).unwrap();
        assert_eq!((packed.joints, packed.weights), ([2, 3, 5, 6], [129, 42, 42, 42]));
        assert_eq!(JointWeights::heaviest(&mut [(1, 0.0), (2, -1.0), (3, f32::NAN)]), None);
    }
}
