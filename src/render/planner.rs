//! All of a frame's work that needs no GPU: which passes run, and what each of them draws.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use wgpu::TextureFormat;

use super::batches::{Batches, DrawList};
use super::cascades::Cascades;
use super::cull::Walk;
use super::graph::Plan;
use super::lights::Lights;
use super::passes::{self, Job, Preparing, ViewSlot};
use super::stock::Stock;
use super::uniforms::ViewUniform;
use super::{Diagnosis, Frame};
use crate::profile::milliseconds;
use crate::settings::Graphics;

/// It keeps its lists from frame to frame, so that a steady one allocates nothing.
pub struct Planner {
    pub(super) stock: Arc<Stock>,
    /// What was asked for, as far as the adapter has it.
    pub(super) graphics: Graphics,
    pub(super) diagnosis: Diagnosis,
    pub(super) cascades: Cascades,
    lights: Lights,
    pub(super) walk: Walk,
    pub(super) batches: Batches,
    pub(super) views: Vec<(ViewSlot, ViewUniform)>,
    /// For each step: what it draws, and the milliseconds that finding that took.
    pub(super) lists: Vec<(DrawList, f32)>,
}

impl Planner {
    pub fn new(stock: Arc<Stock>, graphics: Graphics) -> Self {
        Self {
            batches: Batches::new(&stock),
            stock,
            graphics,
            diagnosis: Diagnosis::Normal,
            cascades: Cascades::default(),
            lights: Lights::default(),
            walk: Walk::default(),
            views: Vec::new(),
            lists: Vec::new(),
        }
    }

    /// The plan must be carried out, because the next frame counts on this one's shadow maps.
    pub fn plan(&mut self, frame: &Frame, screen: TextureFormat) -> Result<Plan<Job>> {
        if !frame.is_blank {
            self.cascades.follow(frame, self.graphics.shadows, &self.stock);
        }
        let (graph, output) = passes::declare(frame, &self.graphics, &self.cascades, screen);
        Ok(graph.plan(output)?)
    }

    /// Culls for each step.
    pub fn prepare(&mut self, plan: &Plan<Job>, frame: &Frame) {
        let Self { stock, graphics, diagnosis, cascades, lights, walk, batches, views, lists } =
            self;
        batches.clear();
        views.clear();
        lists.clear();
        let diagnosis = *diagnosis;
        let mut work =
            Preparing { frame, graphics, diagnosis, cascades, lights, stock, walk, views, batches };
        lists.extend(plan.steps.iter().map(|step| {
            let started = Instant::now();
            (step.job.prepare(step.size, &mut work), milliseconds(started.elapsed()))
        }));
    }
}
