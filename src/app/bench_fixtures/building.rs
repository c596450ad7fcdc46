//! A world with thousands of built pieces, for `benches/building.rs`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};

use super::frame;
use crate::app::frontend::frame_context;
use crate::app::runner;
use crate::base::{AssetFolder, PlayerId};
use crate::content::{Content, ContentSource, PieceRole};
use crate::net::LinkConditions;
use crate::render::{Frame, RenderDryRun, Strategy};
use crate::scene::{FrameBuilder, ModelCatalog};
use crate::sim::building::{
    BuildContext, BuildingPiece, LatticeSpot, PieceId, PieceSite, PlacementPose,
};
use crate::sim::systems::construction;
use crate::sim::{GameMode, PieceEventKind, World};

const CENTER: Vec2 = Vec2::new(70.0, 30.0);
const OWNER: PlayerId = PlayerId::NOBODY;

pub struct BuildingBench {
    world: World,
    /// Pieces of the first blocks, each of which is checked as if it were not there yet.
    samples: Vec<(PieceId, BuildingPiece)>,
    next_sample: usize,
}

impl BuildingBench {
    /// Builds a town of this many pieces on the range.
    pub fn new(pieces: usize) -> Result<Self> {
        let content =
            Arc::new(Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &[])?);
        let mut world = World::new(content, GameMode::Range, 0)?;
        construction::add_town(&mut world, CENTER, pieces, OWNER)?;
        let samples =
            world.space.pieces().iter().take(500).map(|(id, piece)| (id, *piece)).collect();
        Ok(Self { world, samples, next_sample: 0 })
    }

    /// Validates the placement of the next sample, and returns whether it could be built.
    pub fn validate_next(&mut self) -> bool {
        self.next_sample = (self.next_sample + 1) % self.samples.len();
        let (id, piece) = self.samples[self.next_sample];
        let context = BuildContext { ignoring: Some(id), ..self.world.build_context() };
        context
            .validate_placement(
                piece.kind,
                PlacementPose::from(piece.site),
                Some(piece.site.position() + Vec3::X),
                [].into_iter(),
            )
            .is_ok()
    }

    /// Stands a tower on one new foundation, `pieces` in all, and times its fall when that is knocked out.
    pub fn time_collapse(&mut self, pieces: usize) -> Result<Duration> {
        let content = self.world.content.clone();
        let before = self.world.space.pieces().count();
        let floor = content.item_named("wood_floor")?.guid;
        let pillar = content.item_named("wood_pillar")?.guid;
        let wall = content.item_named("wood_wall")?.guid;
        let roof = content.item_named("wood_roof")?.guid;
        let placement = PlacementPose { position: Vec3::new(0.0, 0.35, -395.0), yaw: 0.0 };
        let site = self.world.build_context().validate_placement(
            floor,
            placement,
            None,
            [].into_iter(),
        )?;
        let id = construction::add_piece(
            &mut self.world,
            BuildingPiece::new(floor, site, OWNER, &content).context("no floor")?,
        )?;
        let foundation = self.world.space.pieces().get(id).context("no floor")?;
        ensure!(foundation.role == PieceRole::Floor, "no floor");
        let base = foundation.site.base;
        let mut tower = Vec::new();
        for level in 0..i8::MAX {
            let storey = LatticeSpot { level, ..LatticeSpot::default() };
            for spot in storey.diagonals() {
                tower.push((pillar, spot, 0));
            }
            for (spot, turn) in storey.around(4).into_iter().zip([0, 3, 0, 3]) {
                tower.push((wall, spot, turn));
            }
            tower.push((roof, storey.raised(1), 0));
        }
        for (kind, spot, turn) in tower.into_iter().take(pieces - 1) {
            construction::add_piece(
                &mut self.world,
                BuildingPiece::new(kind, PieceSite { base, spot, turn }, OWNER, &content)
                    .context("no piece")?,
            )?;
        }
        let started = Instant::now();
        construction::demolish(&mut self.world, id, OWNER, PieceEventKind::Broke);
        let time = started.elapsed();
        self.world.events = Default::default();
        self.world.structures.changed = Default::default();
        ensure!(self.world.space.pieces().count() == before, "some of it stood");
        Ok(time)
    }

    /// Returns each frame's milliseconds while this many pieces come over a bad link: all of the client's
    /// ticks, building the scene, and planning the frame, which readies new pieces for culling.
    pub fn time_streaming(pieces: usize, ticks_per_frame: u32) -> Result<Vec<f32>> {
        let mut launch = frame::bench_launch_options();
        launch.multiplayer.conditions =
            LinkConditions { latency_ms: 150.0, jitter_ms: 20.0, loss: 0.05 };
        let mut game = runner::start(&launch)?;
        let client = &mut game.session.players[0].client;
        client.send_tracked_request(crate::net::PlayerRequest::ConsoleLine(format!(
            "township {pieces} {} {}",
            CENTER.x, CENTER.y
        )))?;
        let (catalog, scenery) = ModelCatalog::new(client.content.clone(), &client.space.layout);
        let mut scene = FrameBuilder::default();
        let mut frame =
            Frame { size: launch.size, viewports: vec![Default::default()], ..Frame::default() };
        let mut renderer =
            RenderDryRun::new(&scenery, game.session.settings.graphics, Strategy::Gpu);
        let first = frame_context(&game.session, 0, 1.0);
        scene.build_frame(&first, &catalog, launch.size, &mut frame.viewports[0]);
        renderer.plan(&frame)?;
        let mut times = Vec::new();
        while game.session.client().space.pieces().count() < pieces {
            game.session.players[0].client.begin_frame();
            let mut client_ms = 0.0;
            for _ in 0..ticks_per_frame {
                game.session.tick(|_| ())?;
                client_ms += game.session.tick_meter.last_client_ms;
            }
            let started = Instant::now();
            scene.build_frame(
                &frame_context(&game.session, 0, 1.0),
                &catalog,
                launch.size,
                &mut frame.viewports[0],
            );
            renderer.plan(&frame)?;
            times.push(client_ms + crate::profile::milliseconds(started.elapsed()));
        }
        Ok(times)
    }
}
