//! Reads an animation as a clip. Channels of morph weights are left out.

use anyhow::{Context, Result, ensure};
use gltf::json::Animation;
use gltf::json::animation::{Interpolation, Property};

use super::accessor;
use super::document::{GltfDocument, find, valid};
use crate::content::{AnimationChannel, AnimationClip, ChannelProperty, KeyInterpolation};

/// This counts the values of all of one clip's channels.
const MAX_KEYS: u64 = 1_000_000;
const MAX_SECONDS: f32 = 600.0;

/// `places` comes from `node_tree::places_by_index`.
pub fn read_clip(
    document: &GltfDocument,
    animation: &Animation,
    places: &[Option<usize>],
) -> Result<AnimationClip> {
    let mut channels = Vec::new();
    let mut key_count = 0u64;
    for channel in &animation.channels {
        let property = match valid("path", &channel.target.path)? {
            Property::Translation => ChannelProperty::Translation,
            Property::Rotation => ChannelProperty::Rotation,
            Property::Scale => ChannelProperty::Scale,
            Property::MorphTargetWeights => continue,
        };
        let Some(node) = places.get(channel.target.node.value()).copied().flatten() else {
            continue;
        };
        let sampler = find("sampler", &animation.samplers, channel.sampler)?;
        for index in [sampler.input, sampler.output] {
            key_count = key_count
                .saturating_add(find("accessor", &document.root.accessors, index)?.count.0);
        }
        ensure!(key_count <= 2 * MAX_KEYS, "it has over {MAX_KEYS} keys");
        let (interpolation, values_per_key) = match valid("interpolation", &sampler.interpolation)?
        {
            Interpolation::Step => (KeyInterpolation::Step, 1),
            Interpolation::Linear => (KeyInterpolation::Linear, 1),
            Interpolation::CubicSpline => (KeyInterpolation::CubicSpline, 3),
        };
        let times: Vec<f32> =
            accessor::read_vectors(document, sampler.input)?.iter().map(|time| time.x).collect();
        let values = accessor::read_vectors(document, sampler.output)?;
        ensure!(
            times.is_sorted() && times.iter().all(|time| time.abs() <= MAX_SECONDS),
            "its times must be in order, and within {MAX_SECONDS} seconds"
        );
        ensure!(
            !times.is_empty() && values.len() == times.len() * values_per_key,
            "its times and values differ in number"
        );
        ensure!(values.iter().all(|value| value.is_finite()), "a value is not a number");
        channels.push(AnimationChannel { node, property, interpolation, times, values });
    }
    AnimationClip::new(channels).context("it moves no node of the scene")
}
