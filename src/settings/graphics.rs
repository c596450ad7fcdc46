choices! {
    /// A preset. It only sets the other values, each of which can then be changed alone.
    QualityTier { Low, Medium, High, Ultra }
}

choices! {
    /// A scope costs nothing until the player aims.
    ScopeMode {
        /// Narrows the view behind a flat mask.
        Overlay,
        /// Narrows the view, and blurs it around the lens.
        Single,
        /// Draws the world a second time, for the lens.
        Dual,
    }
}

choices! {
    /// The size of the `Dual` texture. `Auto` gives it a texel for each pixel that the lens covers.
    ScopeQuality { Auto, Low, Medium, High, Ultra }
}

choices! {
    /// Each cascade is one more map to keep and to read. A change rebuilds the pipelines.
    ShadowQuality { Blobs, Medium, High, Ultra }
}

choices! {
    /// `Fxaa` is one full-screen pass. `Taa` is one too, needs motion vectors, and also upscales.
    /// `Msaa` takes four samples.
    AntialiasingMode { None, Fxaa, Taa, Msaa }
}

choices! {
    /// Where the sun, the sky and fog are evaluated. Shadows and lamps are always per pixel.
    LightingMode { Vertex, Pixel }
}

choices! {
    /// `ScreenSpace` adds three passes at half size to what is baked, and rebuilds the pipelines.
    AmbientOcclusionMode { Baked, ScreenSpace }
}

choices! {
    /// Walls stop every lamp at any quality, and `SoftWalls` filters the edges. The others add true shadows
    /// for the nearest four or eight.
    LampShadowQuality { Walls, SoftWalls, High, Ultra }
}

choices! {
    /// `Flat` is one tap in the sky. The others march the layer, at a quarter or at half of the size.
    CloudQuality { Flat, Volumetric, Fine }
}

choices! {
    /// `Splashes` also shows where the drops land. How far one sees in rain never changes.
    RainQuality { Streaks, Splashes }
}

choices! {
    /// `Plain` mirrors only the sky. The others draw the land again, at a quarter or at half of the size.
    WaterQuality { Plain, Reflective, Sharp }
}

choices! {
    /// Picks every path that differs by kind of adapter. The picture is the same, so no tier sets it.
    StrategySetting { Auto, Gpu, Software }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphicsSettings {
    pub tier: QualityTier,
    pub scope_mode: ScopeMode,
    pub scope_quality: ScopeQuality,
    pub shadows: ShadowQuality,
    pub lighting: LightingMode,
    pub lamp_shadows: LampShadowQuality,
    /// Where the light that comes into a building is looked up. `Pixel` needs `lighting` to be so too.
    pub indoor_light: LightingMode,
    pub clouds: CloudQuality,
    /// Shafts take two passes, and need shadow maps.
    pub shafts: bool,
    pub rain: RainQuality,
    pub water: WaterQuality,
    pub antialiasing: AntialiasingMode,
    /// Bloom takes three small passes. A change rebuilds the pipelines.
    pub bloom: bool,
    pub occlusion: AmbientOcclusionMode,
    /// Detail scales how far grass and trim are drawn, and how much debris flies. It never changes cover.
    pub detail: f32,
    /// The world is drawn at this multiple of the screen's width and height. The HUD stays sharp.
    pub render_scale: f32,
}

impl QualityTier {
    pub fn graphics(self) -> GraphicsSettings {
        use {AntialiasingMode as Edges, ScopeMode as Mode, ScopeQuality as Lens};
        let (scope_mode, scope_quality, shadows, antialiasing, detail) = match self {
            Self::Low => (Mode::Overlay, Lens::Low, ShadowQuality::Blobs, Edges::None, 0.5),
            Self::Medium => (Mode::Single, Lens::Medium, ShadowQuality::Medium, Edges::Fxaa, 0.75),
            Self::High => (Mode::Dual, Lens::Auto, ShadowQuality::High, Edges::Taa, 1.0),
            Self::Ultra => (Mode::Dual, Lens::Auto, ShadowQuality::Ultra, Edges::Taa, 1.5),
        };
        let (lamp_shadows, clouds, water) = match self {
            Self::Low => (LampShadowQuality::Walls, CloudQuality::Flat, WaterQuality::Plain),
            Self::Medium => (LampShadowQuality::SoftWalls, CloudQuality::Flat, WaterQuality::Plain),
            Self::High => {
                (LampShadowQuality::High, CloudQuality::Volumetric, WaterQuality::Reflective)
            }
            Self::Ultra => (LampShadowQuality::Ultra, CloudQuality::Fine, WaterQuality::Sharp),
        };
        let lighting = match self {
            Self::Low | Self::Medium => LightingMode::Vertex,
            Self::High | Self::Ultra => LightingMode::Pixel,
        };
        GraphicsSettings {
            tier: self,
            scope_mode,
            scope_quality,
            shadows,
            lighting,
            lamp_shadows,
            indoor_light: lighting,
            clouds,
            shafts: self == Self::Ultra,
            rain: if self == Self::Low { RainQuality::Streaks } else { RainQuality::Splashes },
            water,
            antialiasing,
            bloom: matches!(self, Self::High | Self::Ultra),
            occlusion: if self == Self::Ultra {
                AmbientOcclusionMode::ScreenSpace
            } else {
                AmbientOcclusionMode::Baked
            },
            detail,
            render_scale: 1.0,
        }
    }
}

impl GraphicsSettings {
    /// Replaces MSAA with FXAA on an adapter that cannot multisample.
    #[must_use]
    pub fn with_fallbacks(self, can_multisample: bool) -> Self {
        match self.antialiasing {
            AntialiasingMode::Msaa if !can_multisample => {
                Self { antialiasing: AntialiasingMode::Fxaa, ..self }
            }
            _ => self,
        }
    }
}

impl ScopeQuality {
    /// Returns the side of the square texture, in pixels, if that is fixed.
    pub fn texture_size(self) -> Option<u32> {
        match self {
            Self::Auto => None,
            Self::Low => Some(256),
            Self::Medium => Some(512),
            Self::High => Some(1024),
            Self::Ultra => Some(2048),
        }
    }
}

impl ShadowQuality {
    /// Returns how far from the eye each cascade reaches, in metres.
    pub fn cascade_distances(self) -> &'static [f32] {
        match self {
            Self::Blobs => &[],
            Self::Medium => &[16.0, 80.0],
            Self::High => &[12.0, 45.0, 160.0],
            Self::Ultra => &[10.0, 32.0, 100.0, 300.0],
        }
    }

    /// Returns the side of each cascade's square texture, in pixels.
    pub fn map_size(self) -> u32 {
        match self {
            Self::Blobs | Self::Medium => 1024,
            Self::High | Self::Ultra => 2048,
        }
    }
}

impl LampShadowQuality {
    /// Returns how many of the nearest lamps have a fine map.
    pub fn fine_maps(self) -> usize {
        if self == Self::Ultra { 8 } else { 4 }
    }

    /// Returns the side of each face of a fine map, in pixels.
    pub fn face_size(self) -> u32 {
        if self.has_true_shadows() { 512 } else { 256 }
    }

    pub fn has_true_shadows(self) -> bool {
        matches!(self, Self::High | Self::Ultra)
    }
}

impl AntialiasingMode {
    pub fn samples(self) -> u32 {
        if self == Self::Msaa { 4 } else { 1 }
    }
}
