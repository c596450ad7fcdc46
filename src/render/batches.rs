//! Turns what is visible into instanced draws: one for each cluster and shading, however many show.

use std::ops::Range;

use bytemuck::Zeroable;
use strum::EnumCount;

use super::Sprite;
use super::instances::{Instance, SpriteInstance};
use super::shading::Shading;
use super::stock::{ClusterId, Stock};

/// Room for these is made at once, so that a view which turns does not grow the lists.
const USUAL_INSTANCES: usize = 40_000;
const USUAL_DRAWS: usize = 1 << 12;

pub struct Draw {
    pub cluster: ClusterId,
    pub shading: Shading,
    pub instances: Range<u32>,
}

/// One pass's share of the frame's draws and sprites.
#[derive(Clone, Default)]
pub struct DrawList {
    pub solid: Range<usize>,
    pub clear: Range<usize>,
    pub sprites: Range<u32>,
}

pub struct Batches {
    pub instances: Vec<Instance>,
    pub sprites: Vec<SpriteInstance>,
    pub draws: Vec<Draw>,
    /// The first draw of the list that is being gathered. Those from here on only count their instances.
    first: usize,
    /// For each cluster and shading, its draw in that list.
    open: Vec<[Option<u32>; Shading::COUNT]>,
    /// Each with its draw.
    solid: Vec<(u32, Instance)>,
    /// What can be seen through, each with its distance.
    clear: Vec<(f32, (ClusterId, Shading), Instance)>,
}

impl Batches {
    pub fn new(stock: &Stock) -> Self {
        Self {
            instances: Vec::with_capacity(USUAL_INSTANCES),
            sprites: Vec::with_capacity(2 * super::frame::USUAL_SPRITES),
            draws: Vec::with_capacity(USUAL_DRAWS),
            first: 0,
            open: vec![[None; Shading::COUNT]; stock.clusters.len()],
            solid: Vec::with_capacity(USUAL_INSTANCES),
            clear: Vec::with_capacity(USUAL_DRAWS),
        }
    }

    pub fn clear(&mut self) {
        self.instances.clear();
        self.sprites.clear();
        self.draws.clear();
        self.first = 0;
    }

    /// Draws of one shading, and the instances of each, keep the order in which they first came.
    pub fn add(&mut self, cluster: ClusterId, shading: Shading, instance: Instance) {
        let draw = *self.open[cluster.0][shading as usize].get_or_insert_with(|| {
            self.draws.push(Draw { cluster, shading, instances: 0..0 });
            self.draws.len() as u32 - 1
        });
        self.draws[draw as usize].instances.end += 1;
        self.solid.push((draw, instance));
    }

    pub fn add_clear(
        &mut self,
        cluster: ClusterId,
        shading: Shading,
        instance: Instance,
        distance: f32,
    ) {
        self.clear.push((distance, (cluster, shading), instance));
    }

    /// Ends the list that has been gathering.
    pub fn finish(&mut self, sprites: &[Sprite]) -> DrawList {
        let solid = self.first..self.draws.len();
        self.lay_out_solid();
        self.clear.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for run in self.clear.chunk_by(|a, b| a.1 == b.1) {
            let start = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|(.., instance)| *instance));
            let instances = start..self.instances.len() as u32;
            let (cluster, shading) = run[0].1;
            self.draws.push(Draw { cluster, shading, instances });
        }
        self.clear.clear();
        self.first = self.draws.len();
        let first_sprite = self.sprites.len() as u32;
        self.sprites.extend(sprites.iter().map(SpriteInstance::new));
        let clear = solid.end..self.first;
        let sprites = first_sprite..self.sprites.len() as u32;
        DrawList { solid, clear, sprites }
    }

    /// A counting sort.
    fn lay_out_solid(&mut self) {
        let mut start = self.instances.len() as u32;
        for draw in &mut self.draws[self.first..] {
            self.open[draw.cluster.0][draw.shading as usize] = None;
            start += std::mem::replace(&mut draw.instances, start..start).end;
        }
        self.instances.resize(start as usize, Instance::zeroed());
        for (draw, instance) in self.solid.drain(..) {
            let end = &mut self.draws[draw as usize].instances.end;
            self.instances[*end as usize] = instance;
            *end += 1;
        }
        self.draws[self.first..].sort_unstable_by_key(|draw| (draw.shading, draw.instances.start));
    }
}
