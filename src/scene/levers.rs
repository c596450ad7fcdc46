//! The levers that switch between instant and flying bullets.

use glam::Affine3A;

use super::{FrameContext, ModelCatalog};
use crate::base::yaw_rotation;
use crate::render::{EntityId, ViewportFrame};

/// The handle leans by this many radians, away from the player while bullets fly.
const THROW: f32 = 0.6;

pub fn add_to_frame(context: &FrameContext, catalog: &ModelCatalog, frame: &mut ViewportFrame) {
    let client = context.client;
    let layout = &client.space.layout;
    let handle = Affine3A::from_rotation_x(if client.bullets_fly() { -THROW } else { THROW });
    for (index, lever) in layout.map.levers.iter().enumerate().filter(|_| client.mode_rules.levers)
    {
        let foot = layout.terrain.on_ground(lever.at);
        let transform = Affine3A::from_rotation_translation(yaw_rotation(lever.yaw), foot);
        let instances = catalog.posed_instances("range_lever", transform, |_| Some(handle));
        frame.entities.add(EntityId::new("lever", index)).extend(instances);
    }
}
