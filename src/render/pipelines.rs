//! Every pipeline, made together: at load, when a graphics option needs it, and on a shader reload.

use anyhow::{Result, bail};
use strum::VariantArray;
use wgpu::{RenderPipeline, TextureFormat};

use super::shading::Shading;
use super::workshop::{Depth, Input, Recipe, UNSEEN, Workshop};
use super::{Diagnosis, Style};
use crate::settings::{Graphics, Occlusion, Shadows};

/// Its alpha is 1 where night vision is still to be applied, and 0 in a lens that has its own.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
/// Reversed: 1 is nearest, and 0 is infinitely far.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The options that are baked into pipelines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    samples: u32,
    pub diagnosis: Diagnosis,
    /// The shaders' `override` constants.
    pub constants: [(&'static str, f64); 5],
}

impl Variant {
    pub fn of(graphics: &Graphics, diagnosis: Diagnosis) -> Self {
        let shadow_taps = match graphics.shadows {
            Shadows::Blobs => 0.0,
            Shadows::Medium => 1.0,
            Shadows::High | Shadows::Ultra => 4.0,
        };
        let constants = [
            ("SHADOW_TAPS", shadow_taps),
            ("CASCADES", graphics.shadows.reaches().len() as f64),
            ("HAS_OCCLUSION", f64::from(graphics.occlusion == Occlusion::ScreenSpace)),
            ("HAS_BLOOM", f64::from(graphics.bloom)),
            ("DIAGNOSIS", f64::from(diagnosis as u8)),
        ];
        Self { samples: graphics.antialiasing.samples(), diagnosis, constants }
    }
}

/// What it takes to draw the world into one kind of target.
#[derive(Clone)]
pub struct WorldPipelines {
    /// For each `Shading`.
    painted: Vec<RenderPipeline>,
    textured: RenderPipeline,
    masked: RenderPipeline,
    water: RenderPipeline,
    lamplit_water: RenderPipeline,
    blended: RenderPipeline,
    pub surround: RenderPipeline,
    pub day_sky: RenderPipeline,
    pub night_sky: RenderPipeline,
    pub sprites: RenderPipeline,
}

impl WorldPipelines {
    pub fn of(&self, style: Style, shading: Shading) -> &RenderPipeline {
        match style {
            Style::Painted => &self.painted[shading as usize],
            Style::Textured(_) => &self.textured,
            Style::Masked(_) => &self.masked,
            Style::Water(_) if shading == Shading::Lamps => &self.lamplit_water,
            Style::Water(_) => &self.water,
            Style::Blended(_) => &self.blended,
        }
    }
}

pub struct Pipelines {
    pub variant: Variant,
    depth: RenderPipeline,
    masked_depth: RenderPipeline,
    pub erase: RenderPipeline,
    pub occlusion: RenderPipeline,
    pub occlusion_blur: RenderPipeline,
    pub main: WorldPipelines,
    /// The scope's texture is larger than the lens, so it takes no extra samples.
    pub scope: WorldPipelines,
    pub lens_mask: RenderPipeline,
    pub lens_glass: RenderPipeline,
    pub lens_rising: RenderPipeline,
    /// For a dual scope and a single one that are fully up: the middle, and then the rim.
    pub lens_picture: [RenderPipeline; 2],
    pub lens_view: [RenderPipeline; 2],
    pub goggles_mask: RenderPipeline,
    pub zoom: RenderPipeline,
    pub zoom_blur: RenderPipeline,
    pub zoom_rising: RenderPipeline,
    pub zoom_surround: RenderPipeline,
    pub glow: RenderPipeline,
    pub lens_tube: RenderPipeline,
    pub bloom: RenderPipeline,
    pub blur_across: RenderPipeline,
    pub blur_down: RenderPipeline,
    pub tonemap: RenderPipeline,
    pub tonemap_tube: RenderPipeline,
    pub antialias: RenderPipeline,
    /// Round a single scope's gun, and then beyond it.
    pub antialias_rings: [RenderPipeline; 2],
    pub rescale: RenderPipeline,
    pub hallucination: RenderPipeline,
    pub inspect: RenderPipeline,
    pub scope_overlay: RenderPipeline,
    pub interface: RenderPipeline,
}

impl Pipelines {
    /// An error leaves the device as it was, so the caller can keep its old pipelines.
    pub fn build(shop: &mut Workshop, screen: TextureFormat) -> Result<Self> {
        let errors = shop.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let pipelines = Self::all(shop, screen);
        match pollster::block_on(errors.pop()) {
            Some(error) => bail!("a shader does not fit its pipeline: {error}"),
            None => pipelines,
        }
    }

    pub fn depth_of(&self, style: Style) -> &RenderPipeline {
        if let Style::Masked(_) = style { &self.masked_depth } else { &self.depth }
    }

    fn all(shop: &mut Workshop, screen: TextureFormat) -> Result<Self> {
        let samples = shop.variant.samples;
        let scope = world(shop, 1)?;
        let lens =
            Recipe { depth: Depth::Write, samples, ..Recipe::new("lens", HDR) }.placed_by("ring");
        let depth = Recipe { color: None, depth: Depth::Write, ..Recipe::new("depth", HDR) };
        let zoom = Recipe { shader: "zoom", depth: Depth::Test, ..lens }.placed_by("vertex");
        let antialias = Recipe::new("antialias", screen);
        Ok(Self {
            variant: shop.variant,
            depth: shop.make(Recipe { input: Input::Meshes, fragment: None, ..depth })?,
            masked_depth: shop.make(Recipe {
                shader: "masked_depth",
                input: Input::SkinnedMeshes,
                ..depth
            })?,
            erase: shop.make(Recipe {
                shader: "erase",
                fragment: None,
                depth: Depth::Replace,
                ..depth
            })?,
            occlusion: shop.make(Recipe::new("occlusion", HDR))?,
            occlusion_blur: shop.make(Recipe::new("occlusion", HDR).entering("blur"))?,
            main: if samples == 1 { scope.clone() } else { world(shop, samples)? },
            scope,
            lens_mask: shop.make(lens.entering(UNSEEN))?,
            lens_glass: shop.make(lens.entering("glass").blended())?,
            lens_rising: shop.make(lens.with(&["IS_RISING"]))?,
            goggles_mask: shop.make(
                Recipe { shader: "surround", ..lens }.placed_by("goggles").entering(UNSEEN),
            )?,
            lens_picture: [shop.make(lens.with(&["IS_MIDDLE"]))?, shop.make(lens)?],
            lens_view: [
                shop.make(lens.with(&["IS_SINGLE", "IS_MIDDLE"]))?,
                shop.make(lens.with(&["IS_SINGLE"]))?,
            ],
            zoom: shop.make(Recipe::new("zoom", HDR).entering("shrink"))?,
            zoom_blur: shop.make(Recipe::new("zoom", HDR).entering("blur"))?,
            zoom_rising: shop.make(zoom.entering("rising"))?,
            zoom_surround: shop.make(zoom.entering("surround"))?,
            glow: shop.make(Recipe::new("glare", HDR).entering("in_tube"))?,
            lens_tube: shop.make(Recipe::new("lens_tube", HDR))?,
            bloom: shop.make(Recipe::new("glare", HDR).entering("bloom"))?,
            blur_across: shop.make(Recipe::new("blur", HDR).entering("across"))?,
            blur_down: shop.make(Recipe::new("blur", HDR).entering("down"))?,
            tonemap: shop.make(Recipe::new("tonemap", screen))?,
            tonemap_tube: shop.make(Recipe::new("tonemap", screen).entering("through_tube"))?,
            antialias: shop.make(antialias)?,
            antialias_rings: [
                shop.make(antialias.placed_by("ring"))?,
                shop.make(antialias.placed_by("ring").entering("unchanged"))?,
            ],
            rescale: shop.make(Recipe::new("rescale", screen))?,
            hallucination: shop.make(Recipe::new("hallucination", screen))?,
            inspect: shop.make(Recipe::new("inspect", screen))?,
            scope_overlay: shop.make(Recipe::new("scope_overlay", screen).blended())?,
            interface: shop.make(
                Recipe { input: Input::Interface, ..Recipe::new("interface", screen) }.blended(),
            )?,
        })
    }
}

fn world(shop: &mut Workshop, samples: u32) -> Result<WorldPipelines> {
    let recipe =
        |shader, input, depth| Recipe { input, depth, samples, ..Recipe::new(shader, HDR) };
    let textured =
        recipe("textured", Input::SkinnedMeshes, Depth::Write).with(&["IS_SPECIAL", "HAS_FOCUS"]);
    let counts = shop.variant.diagnosis == Diagnosis::Overdraw;
    let surround = shop
        .make(recipe("surround", Input::None, Depth::Replace).placed_by("ring").entering(UNSEEN))?;
    let sky = recipe("sky", Input::None, Depth::Test);
    let water = recipe("water", Input::SkinnedMeshes, Depth::Write).blended();
    let mesh = recipe("world", Input::Meshes, Depth::Write);
    let mut make = |recipe: Recipe| shop.make(if counts { recipe.counting() } else { recipe });
    Ok(WorldPipelines {
        painted: Shading::VARIANTS
            .iter()
            .map(|it| make(painted(mesh, *it)))
            .collect::<Result<_>>()?,
        textured: make(textured)?,
        masked: make(textured.entering("masked"))?,
        water: make(water)?,
        lamplit_water: make(water.with(&["HAS_LAMPS"]))?,
        blended: make(Recipe { depth: Depth::Test, ..textured }.entering("blended").blended())?,
        surround,
        day_sky: make(sky)?,
        night_sky: make(sky.with(&["IS_NIGHT"]))?,
        sprites: make(recipe("sprite", Input::Sprites, Depth::Test).blended())?,
    })
}

fn painted(mesh: Recipe, shading: Shading) -> Recipe {
    let plain = mesh.placed_by("plain_corner").entering("plain");
    let shadowed = mesh.placed_by("shadowed_corner").entering("shadowed");
    let lamplit = mesh.placed_by("lamplit_corner").entering("lamplit");
    match shading {
        Shading::Plain => plain,
        Shading::Tube => plain.with(&["IS_TUBE", "IS_SPECIAL", "HAS_HARD_SHADOWS"]),
        Shading::Special => plain.with(&["IS_SPECIAL"]),
        Shading::Shadowed => shadowed,
        Shading::Ground => shadowed.with(&["HAS_PATCHES"]),
        Shading::Aside => shadowed.with(&["HAS_HARD_SHADOWS"]),
        Shading::GroundAside => shadowed.with(&["HAS_PATCHES", "HAS_HARD_SHADOWS"]),
        Shading::Focused => shadowed.with(&["HAS_FOCUS"]),
        Shading::GroundFocused => shadowed.with(&["HAS_PATCHES", "HAS_FOCUS"]),
        Shading::Lamp => lamplit.with(&["HAS_PATCHES", "HAS_FOCUS", "IS_SPECIAL", "HAS_ONE_LAMP"]),
        Shading::Lamps => lamplit.with(&["HAS_PATCHES", "HAS_FOCUS", "IS_SPECIAL"]),
    }
}
