//! The resources that light a viewport's views. They are made once, and every lit pass binds them.

use super::ViewportContext;
use super::clouds::{self, CloudNoise};
use super::context::SceneView;
use super::shadow::{self, SunShadows};
use crate::render::entities::PREVIOUS_TRANSFORMS;
use crate::render::graph::{PassBuilder, Uniform};

#[derive(Clone, Copy)]
pub struct SceneLighting {
    pub shadows: Option<SunShadows>,
    pub clouds: CloudNoise,
    sky: Uniform,
}

pub fn add(context: &mut ViewportContext) -> SceneLighting {
    SceneLighting {
        shadows: shadow::add(context),
        clouds: clouds::add_noise(context),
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
            .read_buffer(&PREVIOUS_TRANSFORMS);
        SunShadows::bind(self.shadows, pass);
    }
}
