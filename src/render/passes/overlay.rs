//! What lies flat on the finished picture: the overlay scope's mask, and the HUD.

use egui::epaint::Primitive;

use super::{Job, Preparing, Resources, ViewSlot};
use crate::render::batches::DrawList;
use crate::render::graph::{Graph, Handle, Recorder};
use crate::render::uniforms::ViewUniform;
use crate::render::{Frame, Gpu, Scope, ScopeDrawing};

pub struct OverlayPainter(egui_wgpu::Renderer);

impl OverlayPainter {
    pub fn new(device: &wgpu::Device, screen: wgpu::TextureFormat) -> Self {
        Self(egui_wgpu::Renderer::new(device, screen, Default::default()))
    }

    /// Must see every frame's changes, even of frames that are never drawn.
    pub fn update_textures(&mut self, gpu: &Gpu, changes: &mut egui::TexturesDelta) {
        for (id, images) in &changes.set {
            images
                .iter()
                .for_each(|image| self.0.update_texture(&gpu.device, &gpu.queue, *id, image));
        }
        changes.free.iter().for_each(|id| self.0.free_texture(id));
        changes.clear();
    }

    pub fn update_buffers(&mut self, gpu: &Gpu, frame: &Frame, encoder: &mut wgpu::CommandEncoder) {
        let shapes = &frame.overlay.primitives;
        self.0.update_buffers(&gpu.device, &gpu.queue, encoder, shapes, &screen(frame));
    }
}

pub fn add(graph: &mut Graph<Job>, screen: Handle) -> Handle {
    graph.pass("overlay", Job::Overlay).leaving_gaps(true).paint(screen)
}

fn screen(frame: &Frame) -> egui_wgpu::ScreenDescriptor {
    egui_wgpu::ScreenDescriptor {
        size_in_pixels: frame.size,
        pixels_per_point: frame.overlay.pixels_per_point,
    }
}

pub fn prepare(work: &mut Preparing) -> DrawList {
    let frame = work.frame;
    work.views
        .push((ViewSlot::Screen, ViewUniform::new(frame, &frame.view, frame.size, work.cascades)));
    DrawList::default()
}

pub fn record(with: &Resources, out: &mut Recorder) {
    let frame = with.frame;
    if let Some(Scope { drawing: ScopeDrawing::Overlay, .. }) = frame.scope {
        out.fill(&with.pipelines.scope_overlay);
    }
    with.overlay.0.render(&mut out.pass, &frame.overlay.primitives, &screen(frame));
    for clipped in &frame.overlay.primitives {
        if let Primitive::Mesh(mesh) = &clipped.primitive {
            out.count(mesh.indices.len(), 1);
        }
    }
}
