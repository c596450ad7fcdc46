choices! {
    /// A preset. It only sets the other values, each of which can then be changed alone.
    Tier { Low, Medium, High, Ultra }
}

choices! {
    /// Costs nothing until the player aims, and rebuilds no pipeline.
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
    /// The size of the `Dual` texture. Each step shades four times the pixels.
    ScopeQuality { Low, Medium, High, Ultra }
}

choices! {
    /// Each cascade is one more map to keep and to read. A change rebuilds the pipelines.
    Shadows { Blobs, Medium, High, Ultra }
}

choices! {
    /// `Fxaa` is one full-screen pass. `Msaa` takes four samples and rebuilds the pipelines.
    Antialiasing { None, Fxaa, Msaa }
}

choices! {
    /// `ScreenSpace` adds three passes at half size to what is baked, and rebuilds the pipelines.
    Occlusion { Baked, ScreenSpace }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Graphics {
    pub tier: Tier,
    pub scope_mode: ScopeMode,
    pub scope_quality: ScopeQuality,
    pub shadows: Shadows,
    pub antialiasing: Antialiasing,
    /// Three small passes. A change rebuilds the pipelines.
    pub bloom: bool,
    pub occlusion: Occlusion,
    /// Scales how far grass and trim are drawn, and how much debris flies. It never changes cover.
    pub detail: f32,
    /// The world's pixels for each of the screen's, along one side. The HUD stays sharp.
    pub render_scale: f32,
}

impl Tier {
    pub fn graphics(self) -> Graphics {
        use {Antialiasing as Edges, ScopeMode as Mode, ScopeQuality as Lens};
        let (scope_mode, scope_quality, shadows, antialiasing, detail) = match self {
            Self::Low => (Mode::Overlay, Lens::Low, Shadows::Blobs, Edges::None, 0.5),
            Self::Medium => (Mode::Single, Lens::Medium, Shadows::Medium, Edges::Fxaa, 0.75),
            Self::High => (Mode::Dual, Lens::High, Shadows::High, Edges::Fxaa, 1.0),
            Self::Ultra => (Mode::Dual, Lens::Ultra, Shadows::Ultra, Edges::Msaa, 1.5),
        };
        Graphics {
            tier: self,
            scope_mode,
            scope_quality,
            shadows,
            antialiasing,
            bloom: matches!(self, Self::High | Self::Ultra),
            occlusion: if self == Self::Ultra { Occlusion::ScreenSpace } else { Occlusion::Baked },
            detail,
            render_scale: 1.0,
        }
    }
}

impl Graphics {
    /// With the next best in place of what an adapter lacks.
    #[must_use]
    pub fn within(self, can_multisample: bool) -> Self {
        match self.antialiasing {
            Antialiasing::Msaa if !can_multisample => {
                Self { antialiasing: Antialiasing::Fxaa, ..self }
            }
            _ => self,
        }
    }
}

impl ScopeQuality {
    /// The side of the square texture.
    pub fn pixels(self) -> u32 {
        match self {
            Self::Low => 256,
            Self::Medium => 512,
            Self::High => 1024,
            Self::Ultra => 2048,
        }
    }
}

impl Shadows {
    /// How far from the eye each cascade reaches, in metres.
    pub fn reaches(self) -> &'static [f32] {
        match self {
            Self::Blobs => &[],
            Self::Medium => &[16.0, 80.0],
            Self::High => &[12.0, 45.0, 160.0],
            Self::Ultra => &[10.0, 32.0, 100.0, 300.0],
        }
    }

    /// The side of each cascade's square texture.
    pub fn pixels(self) -> u32 {
        match self {
            Self::Blobs | Self::Medium => 1024,
            Self::High | Self::Ultra => 2048,
        }
    }
}

impl Antialiasing {
    pub fn samples(self) -> u32 {
        if self == Self::Msaa { 4 } else { 1 }
    }
}
