//! The resources that light a viewport's views. They are made once, and every lit pass binds them.

use super::clouds::{self, CloudNoise};
use super::context::SceneView;
use super::rain::{self, RoofMap};
use super::shadow::{self, SunShadows};
use super::{ViewportContext, indoor, lamp_shadows};
use crate::render::entities::PREVIOUS_TRANSFORMS;
use crate::render::graph::{PassBuilder, TextureHandle, Uniform};

#[derive(Clone, Copy)]
pub struct SceneLighting {
    pub shadows: Option<SunShadows>,
    pub clouds: CloudNoise,
    pub roofs: Option<RoofMap>,
    lamp_shadows: TextureHandle,
    light_grids: TextureHandle,
    light_volumes: Uniform,
    sky: Uniform,
}

pub fn add(context: &mut ViewportContext) -> SceneLighting {
    SceneLighting {
        shadows: shadow::add(context),
        clouds: clouds::add_noise(context),
        roofs: rain::add_roofs(context),
        lamp_shadows: lamp_shadows::add(context),
        light_grids: indoor::add(context),
        light_volumes: context.state.light_grids.uniform(context.graph),
        sky: context.graph.uniform(&context.frame.sky),
    }
}

impl SceneLighting {
    /// Binds what anything in a lit pass may need.
    pub(super) fn bind(&self, pass: &mut PassBuilder, view: &SceneView) {
        pass.uniform("view", view.uniform)
            .uniform("clusters", view.clusters)
            .uniform("sky", self.sky)
            .offer("cloud_map", Some(self.clouds.map))
            .offer("lamp_shadows", Some(self.lamp_shadows))
            .offer("light_grids", Some(self.light_grids))
            .uniform("light_volumes", self.light_volumes)
            .read_buffer(&PREVIOUS_TRANSFORMS);
        SunShadows::bind(self.shadows, pass);
    }
}
