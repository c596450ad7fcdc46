//! The window's swap chain.
//!
//! Waiting for a texture to draw into can take most of a frame. It is therefore done straight after
//! presenting, before the next frame reads its input, so that the input is fresh when it is drawn.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use super::{Frame, Gpu, Renderer, Size};
use crate::profile::{CpuFrameStage, milliseconds};

pub struct WindowSurface {
    /// The next frame's texture.
    acquired: Option<wgpu::SurfaceTexture>,
    /// The texture that was acquired last, whether or not it has been presented.
    newest: Option<wgpu::Texture>,

    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The swap chain must be recreated before the next frame.
    is_stale: bool,
    /// This is called only when a frame is about to be presented.
    pub before_present: Option<Box<dyn Fn() + Send>>,
}

impl WindowSurface {
    pub fn open(window: Arc<dyn wgpu::DisplayAndWindowHandle>, gpu: &Gpu) -> Result<Self> {
        const NO_SURFACE: &str = "it cannot draw to the window";
        let surface = gpu.instance.create_surface(window.clone()).context(NO_SURFACE)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).context(NO_SURFACE)?;
        // The tone mapper encodes gamma itself, and the HUD is blended after it.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let usable =
            offered.into_iter().filter(|format| plain.contains(&format.remove_srgb_suffix()));
        config.format = usable
            .min_by_key(TextureFormat::is_srgb)
            .context("the window offers no 8-bit format")?;
        config.view_formats = if config.format.is_srgb() {
            vec![config.format.remove_srgb_suffix()]
        } else {
            Vec::new()
        };
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self {
            acquired: None,
            newest: None,

            window,
            surface,
            config,
            is_stale: true,
            before_present: None,
        })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    pub fn can_skip_vsync(&self, gpu: &Gpu) -> bool {
        let modes = self.surface.get_capabilities(&gpu.adapter).present_modes;
        modes.contains(&wgpu::PresentMode::Immediate) || modes.contains(&wgpu::PresentMode::Mailbox)
    }

    /// Takes effect with the next frame. An adapter that cannot do without vsync keeps it.
    pub fn set_present_mode(&mut self, vsync: bool, frames_in_flight: u32) {
        let mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        let config = &mut self.config;
        self.is_stale |=
            (config.present_mode, config.desired_maximum_frame_latency) != (mode, frames_in_flight);
        config.present_mode = mode;
        config.desired_maximum_frame_latency = frames_in_flight;
    }

    /// Draws and presents `frame`, or skips it if the swap chain has no texture for it.
    pub fn present(&mut self, renderer: &mut Renderer, frame: &mut Frame) -> Result<()> {
        if self.acquired.is_none() || self.needs_configuring(frame.size) {
            frame.stages.add(CpuFrameStage::Acquire, self.acquire(&renderer.gpu, frame.size)?);
        }
        let Some(texture) = self.acquired.take() else {
            renderer.skip_frame(frame);
            return Ok(());
        };
        let format = Some(self.format());
        let view =
            wgpu::TextureViewDescriptor { label: Some("window"), format, ..Default::default() };
        renderer.draw(frame, &texture.texture.create_view(&view))?;
        if let Some(notify) = &self.before_present {
            notify();
        }
        renderer.present(texture);
        // A swap chain that is out of date waits for the next frame, which knows the window's new size.
        if !self.is_stale {
            let waited_ms = self.acquire(&renderer.gpu, frame.size)?;
            renderer.add_to_newest(CpuFrameStage::Acquire, waited_ms);
        }
        Ok(())
    }

    fn needs_configuring(&self, size: Size) -> bool {
        self.is_stale || size != [self.config.width, self.config.height]
    }

    /// Returns the milliseconds that it took.
    fn acquire(&mut self, gpu: &Gpu, size: Size) -> Result<f32> {
        let started = Instant::now();
        self.acquired = None;
        if self.needs_configuring(size) {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&gpu.device, &self.config);
            gpu.check()?;
        }
        let (texture, is_stale) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, false),
            CurrentSurfaceTexture::Outdated => (None, true),
            CurrentSurfaceTexture::Lost => {
                self.surface =
                    gpu.instance.create_surface(self.window.clone()).context("lost the window")?;
                (None, true)
            }
            CurrentSurfaceTexture::Validation => {
                gpu.check()?;
                bail!("the window refused a frame");
            }
        };
        self.is_stale = is_stale;
        self.newest = texture.as_ref().map(|acquired| acquired.texture.clone());
        self.acquired = texture;
        Ok(milliseconds(started.elapsed()))
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        self.acquired = None;
        // A lost device can neither present nor discard its texture, and wgpu panics if a swap chain is
        // dropped while it has one out.
        if let Some(texture) = &self.newest {
            texture.destroy();
        }
    }
}
