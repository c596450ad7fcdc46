//! What the profiler can ask the renderer about its last frame. Some answers wait for the GPU.

use anyhow::{Context, Result};
use glam::Vec2;

use super::Renderer;
use crate::base::trace::{self, SpanKind};
use crate::profile::{GpuMemoryUsage, ModelDrawCounter, PickedModel};
use crate::render::ViewportFrame;
use crate::render::gpu_scene::SceneTables;
use crate::render::graph::BufferDesc;
use crate::render::mesh_draws::{INDICES, UVS, VERTICES};
use crate::render::mesh_registry::{MeshClusterId, RegisteredLod};
use crate::render::passes::{FrameInspection, SNAPSHOT_TEXELS, SnapshotRequest};
use crate::render::picking::PickingGeometry;
use crate::render::skinning::JOINT_WEIGHTS;

impl Renderer {
    /// Makes the next frame copy textures out for `take_inspection`. That frame never reaches its
    /// screen, so it should be drawn off screen.
    pub fn request_inspection(&mut self, request: SnapshotRequest) {
        self.planner.snapshot_request = Some(request);
    }

    pub fn take_inspection(&mut self) -> Result<FrameInspection> {
        let _span = trace::span(SpanKind::Readback);
        let mut inspection = self.planner.inspection.take().context("no frame was inspected")??;
        if !inspection.snapshots.is_empty() {
            let mut texels = self.executor.read_buffer(&self.gpu, &SNAPSHOT_TEXELS)?.into_iter();
            self.executor.drop_buffer(&SNAPSHOT_TEXELS);
            for snapshot in &mut inspection.snapshots {
                let [width, height] = snapshot.size;
                snapshot.texels = texels.by_ref().take((width * height) as usize).collect();
            }
            inspection.snapshots.reverse();
        }
        Ok(inspection)
    }

    /// `frame` is the first viewport of the last frame, and `pixel` counts from its top left.
    pub fn pick_model(
        &mut self,
        frame: &ViewportFrame,
        pixel: Vec2,
    ) -> Result<Option<PickedModel>> {
        let geometry = match &mut self.picking_geometry {
            Some(geometry) => geometry,
            empty => empty.insert(PickingGeometry {
                vertices: self.executor.read_buffer(&self.gpu, &VERTICES)?,
                joint_weights: self.executor.read_buffer(&self.gpu, &JOINT_WEIGHTS)?,
                indices: self.executor.read_buffer(&self.gpu, &INDICES)?,
            }),
        };
        let Some((visible, distance)) = self.planner.pick(frame, geometry, pixel) else {
            return Ok(None);
        };
        let meshes = &self.planner.scene.meshes;
        let cluster = &meshes.clusters[visible.cluster.0];
        let level_and_triangles = |lod: &RegisteredLod| {
            let clusters = &meshes.clusters[lod.clusters.clone()];
            (clusters[0].lod, clusters.iter().map(|it| it.indices.len() / 3).sum::<usize>())
        };
        let mut levels: Vec<_> =
            meshes.mesh(visible.instance.mesh).lods.iter().map(level_and_triangles).collect();
        levels.sort_unstable();
        let mut counter = ModelDrawCounter::default();
        self.count_models(&mut counter);
        let drawn = counter.means(1);
        let copies = || drawn.iter().filter(|model| model.name == *cluster.name);
        let frame_triangles: usize = copies().map(|model| model.triangles).sum();
        let all_triangles: usize = drawn.iter().map(|model| model.triangles).sum();
        Ok(Some(PickedModel {
            name: cluster.name.to_string(),
            kind: cluster.kind.into(),
            distance,
            level: cluster.lod,
            level_triangles: levels.into_iter().map(|(_, triangles)| triangles).collect(),
            frame_instances: copies().map(|model| model.instances).sum(),
            frame_triangles,
            frame_percent: 100.0 * frame_triangles as f32 / all_triangles.max(1) as f32,
        }))
    }

    /// Counts what the last frame drew, in all its passes. What the GPU culls is counted from the last
    /// sample that was taken.
    pub fn count_models(&self, counter: &mut ModelDrawCounter) {
        let scene = &self.planner.scene;
        let mut add = |id: MeshClusterId, instances: usize| {
            let cluster = &scene.meshes.clusters[id.0];
            counter.add(
                &cluster.name,
                cluster.lod,
                instances,
                cluster.indices.len() / 3 * instances,
            );
        };
        for draw in &scene.batcher.draws {
            add(draw.cluster, draw.instances.len());
        }
        if let Some(gpu_scene) = &scene.gpu_scene {
            let counts = gpu_scene
                .tables
                .cluster_ids
                .iter()
                .zip(gpu_scene.cluster_counts(&self.timer.readback));
            for (id, count) in counts.filter(|(_, count)| **count > 0) {
                add(*id, *count as usize);
            }
        }
    }

    /// Returns the number of pipelines built so far. It must not grow during play.
    pub fn pipelines_built(&self) -> usize {
        self.replaced_pipelines + self.executor.pipelines().count()
    }

    /// Returns the number of textures, buffers and bind groups that frames have made so far.
    pub fn resources_created(&self) -> u32 {
        self.executor.resources_created()
    }

    pub fn memory(&self) -> GpuMemoryUsage {
        let is_scenery = |buffer: &BufferDesc| {
            [&VERTICES, &UVS, &INDICES].contains(&buffer) || SceneTables::owns(buffer)
        };
        let mut memory = self.executor.memory(&self.planner.graph, &self.planner.plan, is_scenery);
        memory.scenery_bytes += self.materials.bytes;
        memory
    }
}
