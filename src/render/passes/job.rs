//! The plain data that tells a pass of the frame graph what to draw.

use crate::render::{Frame, ImageIntensifier, RenderView, ScopeRendering};

/// Which view of the world a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldViewKind {
    Main,
    Scope,
    /// The blurred surround of a fully raised single scope. `Main` then draws only the lens.
    Blur,
}

impl WorldViewKind {
    pub(super) fn view(self, frame: &Frame) -> Option<RenderView> {
        match self {
            Self::Main => Some(frame.view),
            Self::Scope => match &frame.scope.as_ref()?.rendering {
                ScopeRendering::Dual(view) => Some(*view),
                ScopeRendering::Single | ScopeRendering::Overlay => None,
            },
            Self::Blur => match frame.raised_scope()? {
                ScopeRendering::Single => {
                    Some(RenderView { magnification: 1.0, focus: None, ..frame.view })
                }
                ScopeRendering::Dual(_) | ScopeRendering::Overlay => None,
            },
        }
    }

    pub(super) fn intensifier(self, frame: &Frame) -> Option<ImageIntensifier> {
        self.view(frame)?.intensifier
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassJob {
    Shadow { cascade: usize },
    SsaoDepth,
    Ssao,
    SsaoBlur,
    World(WorldViewKind),
    Zoom,
    ZoomBlur,
    Viewmodel,
    IntensifierGlow(WorldViewKind),
    LensIntensifier,
    Bloom,
    BlurHorizontal,
    BlurVertical,
    Tonemap,
    Fxaa,
    Rescale,
    Hallucination,
    Inspect(TextureInspectMode),
    SplitScreen,
    Overlay,
}

/// How the `inspect` pass turns a target's texels into colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureInspectMode {
    Hdr,
    Ldr,
    Depth { layer: u32 },
}
