//! A render target that stands in for the window, for screenshots and timing.

use std::time::Instant;

use anyhow::{Context, Result};
use image::RgbImage;
use wgpu::{TextureFormat, TextureUsages};

use super::texture::{create_target, create_view};
use super::{Frame, Renderer, Size};
use crate::profile::{CpuFrameStage, FrameSample, milliseconds};

const BYTES_PER_PIXEL: u32 = 4;
/// Temporal anti-aliasing gets this many frames of a still, for each pixel that it makes of one.
const SETTLING_FRAMES: f32 = 6.0;
const MAX_SETTLING_FRAMES: u32 = 24;
/// A picture carries on from the last frame if it is within this many seconds and metres of it.
const MAX_CONTINUOUS_SECONDS: f32 = 0.04;
const MAX_CONTINUOUS_METRES: f32 = 2.0;

pub struct OffscreenTarget {
    texture: wgpu::Texture,
    pub(super) view: wgpu::TextureView,
}

impl OffscreenTarget {
    pub fn new(renderer: &Renderer, size: Size) -> Self {
        let texture = create_target(
            &renderer.gpu.device,
            "canvas",
            size,
            renderer.screen_format,
            TextureUsages::COPY_SRC,
        );
        Self { view: create_view(&texture, "canvas"), texture }
    }

    pub fn size(&self) -> Size {
        [self.texture.width(), self.texture.height()]
    }

    /// Draws `frame` and waits until the GPU has finished it, which ends the sample's `frame_ms`. Fetching
    /// the queries takes another round trip, which a frame in play never waits for.
    pub fn draw(&self, renderer: &mut Renderer, frame: &mut Frame) -> Result<FrameSample> {
        let started = Instant::now();
        renderer.draw(frame, &self.view)?;
        let submitted = Instant::now();
        renderer.gpu.wait()?;
        renderer.add_to_newest(CpuFrameStage::Wait, milliseconds(submitted.elapsed()));
        let frame_ms = milliseconds(started.elapsed());
        renderer.finish()?;
        let sample = renderer.take_newest_sample().context("the frame was never timed")?;
        Ok(FrameSample { frame_ms, ..sample })
    }

    /// Draws `frame` as a window would: the GPU works on it while the CPU makes the next.
    pub fn draw_overlapped(&self, renderer: &mut Renderer, frame: &mut Frame) -> Result<()> {
        renderer.draw(frame, &self.view)?;
        renderer.wait_for_previous_frame()?;
        while let Some(sample) = renderer.take_sample() {
            renderer.recycle_sample(sample);
        }
        Ok(())
    }

    /// Draws `frame` as a player would see it. If the frames that led up to it were never drawn, it
    /// starts afresh, and is drawn until temporal anti-aliasing has settled.
    pub fn draw_still(&self, renderer: &mut Renderer, frame: &mut Frame) -> Result<FrameSample> {
        let Some(first) = frame.viewports.first() else { return self.draw(renderer, frame) };
        let is_continuous = renderer.last_view.is_some_and(|(seconds, eye)| {
            let elapsed = first.seconds - seconds;
            elapsed > 0.0
                && elapsed < MAX_CONTINUOUS_SECONDS
                && eye.distance(first.view.position) < MAX_CONTINUOUS_METRES
        });
        if !is_continuous {
            renderer.cut();
            let upscaling = first.upscaling(renderer.options()).unwrap_or_default();
            for _ in 1..MAX_SETTLING_FRAMES.min((SETTLING_FRAMES * upscaling * upscaling) as u32) {
                self.draw(renderer, frame)?;
            }
        }
        self.draw(renderer, frame)
    }

    /// Reads back the last frame that was drawn.
    pub fn read_pixels(&self, renderer: &Renderer) -> Result<RgbImage> {
        let gpu = &renderer.gpu;
        let [width, height] = self.size();
        let stride = (width * BYTES_PER_PIXEL).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(stride),
            rows_per_image: None,
        };
        let size = u64::from(stride) * u64::from(height);
        let bytes: Vec<u8> = gpu.read_back(size, |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(
                self.texture.as_image_copy(),
                destination,
                self.texture.size(),
            );
        })?;
        let channels =
            if self.texture.format() == TextureFormat::Bgra8Unorm { [2, 1, 0] } else { [0, 1, 2] };
        Ok(RgbImage::from_fn(width, height, |x, y| {
            image::Rgb(
                channels
                    .map(|channel| bytes[(y * stride + x * BYTES_PER_PIXEL + channel) as usize]),
            )
        }))
    }
}
