//! Rigs and clips for a creature that is made of a model's own joints, and not of a glTF file.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, EulerRot, Quat, Vec3, Vec4};
use serde::Deserialize;

use super::model::Model;
use super::{
    AnimationChannel, AnimationClip, ChannelProperty, KeyInterpolation, NodePose, Rig, RigJoint,
    RigNode,
};
use crate::base::text;

/// A skin names its joints with one byte.
const MAX_BONES: usize = 256;

/// One of the model's joints, which turns with its parent.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoneDef {
    joint: String,
    parent: Option<String>,
}

/// A clip whose keys are evenly spaced from its start to its end.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationDef {
    seconds: f32,
    /// Each joint turns about its pivot by these degrees: about Z, then X, then Y.
    #[serde(default)]
    turn: BTreeMap<String, Vec<Vec3>>,
    /// Each joint moves by these metres.
    #[serde(default)]
    shift: BTreeMap<String, Vec<Vec3>>,
}

/// A part that is on no bone follows the first.
pub fn build_rig(bones: &[BoneDef], model: &Model) -> Result<Rig> {
    ensure!((1..=MAX_BONES).contains(&bones.len()), "it needs from 1 to {MAX_BONES} `bones`");
    let pivot_of = |joint: &String| {
        let pivot = model.joints.get(joint).copied();
        pivot.ok_or_else(|| text::unknown("joint", joint, model.joints.keys()))
    };
    let mut rig = Rig::default();
    for (node, bone) in bones.iter().enumerate() {
        let pivot = pivot_of(&bone.joint)?;
        let parent = bone.parent.as_ref().map(|name| rig.node_named(name)).transpose();
        let parent = parent.context("a bone must come after its parent")?;
        let parent_pivot = bone.parent.as_ref().map(pivot_of).transpose()?.unwrap_or_default();
        let rest = NodePose {
            translation: pivot - parent_pivot,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        };
        rig.nodes.push(RigNode { name: bone.joint.clone(), parent, rest });
        rig.joints.push(RigJoint { node, inverse_bind: Affine3A::from_translation(-pivot) });
    }
    Ok(rig)
}

impl AnimationDef {
    pub fn clip(&self, rig: &Rig) -> Result<AnimationClip> {
        ensure!((0.05..=60.0).contains(&self.seconds), "its `seconds` must be from 0.05 to 60");
        let mut channels = Vec::new();
        for (joint, keys) in &self.turn {
            let rotations = keys.iter().map(|degrees| {
                let turn = degrees.map(f32::to_radians);
                Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z).into()
            });
            let node = rig.node_named(joint)?;
            channels.push(self.channel(node, ChannelProperty::Rotation, rotations.collect())?);
        }
        for (joint, keys) in &self.shift {
            let node = rig.node_named(joint)?;
            let rest = rig.nodes[node].rest.translation;
            let translations = keys.iter().map(|offset| (rest + *offset).extend(0.0));
            channels.push(self.channel(
                node,
                ChannelProperty::Translation,
                translations.collect(),
            )?);
        }
        AnimationClip::new(channels).context("it moves no joint")
    }

    fn channel(
        &self,
        node: usize,
        property: ChannelProperty,
        values: Vec<Vec4>,
    ) -> Result<AnimationChannel> {
        ensure!(values.len() >= 2, "each joint needs at least two keys");
        ensure!(values.iter().all(|value| value.is_finite()), "a key is not a number");
        let interval = self.seconds / (values.len() - 1) as f32;
        let times = (0..values.len()).map(|index| interval * index as f32).collect();
        Ok(AnimationChannel {
            node,
            property,
            interpolation: KeyInterpolation::Linear,
            times,
            values,
        })
    }
}
