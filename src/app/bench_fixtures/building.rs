//! Pieces by the thousand, for `benches/building.rs`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

use super::frame;
use crate::app::frontend::frame_context;
use crate::app::runner;
use crate::base::{AssetFolder, PlayerId};
use crate::content::{Content, ContentSource, PieceRole};
use crate::net::LinkConditions;
use crate::render::{Frame, RenderDryRun};
use crate::scene::{ModelCatalog, SceneBuilder};
use crate::sim::building::{BuildingPiece, LatticeSpot, PieceId, PieceSite, PlacementRequest};
use crate::sim::{GameMode, PieceAction, World};

const CENTER: Vec2 = Vec2::new(70.0, 30.0);
const OWNER: PlayerId = PlayerId::NOBODY;

pub struct BuildingBench {
    world: World,
    /// Pieces of the first blocks, each of which is checked as if it were not there yet.
    samples: Vec<(PieceId, BuildingPiece)>,
    next_sample: usize,
}

impl BuildingBench {
    /// With a township of this many pieces.
    pub fn new(pieces: usize) -> Result<Self> {
        let content =
            Arc::new(Content::load(&ContentSource::base(AssetFolder::built_in_assets()), &[])?);
        let mut world = World::new(content, GameMode::Range, 0)?;
        world.add_town(CENTER, pieces, OWNER)?;
        let samples = world.space.pieces().iter().take(500).map(|(id, it)| (id, *it)).collect();
        Ok(Self { world, samples, next_sample: 0 })
    }

    /// Returns whether it could be built.
    pub fn validate_next(&mut self) -> bool {
        self.next_sample = (self.next_sample + 1) % self.samples.len();
        let (id, piece) = self.samples[self.next_sample];
        let survey =
            crate::sim::building::BuildContext { ignoring: Some(id), ..self.world.build_context() };
        survey
            .validate_placement(
                piece.kind,
                PlacementRequest::from(piece.site),
                Some(piece.site.position() + Vec3::X),
                [].into_iter(),
            )
            .is_ok()
    }

    /// Stands a tower on one new foundation, `pieces` in all, and times its fall when that is knocked out.
    pub fn time_collapse(&mut self, pieces: usize) -> Result<Duration> {
        let content = self.world.content.clone();
        let before = self.world.space.pieces().count();
        let [floor, pillar, wall, roof] = ["floor", "pillar", "wall", "roof"]
            .map(|it| content.item_named(&format!("wood_{it}")).map(|it| it.guid));
        let floor = floor?;
        let plan = PlacementRequest { position: Vec3::new(0.0, 0.35, -395.0), yaw: 0.0 };
        let site =
            self.world.build_context().validate_placement(floor, plan, None, [].into_iter())?;
        let id = self
            .world
            .add_piece(BuildingPiece::new(floor, site, OWNER, &content).context("no floor")?)?;
        let base = self
            .world
            .space
            .pieces()
            .get(id)
            .filter(|it| it.role == PieceRole::Floor)
            .context("no floor")?
            .site
            .base;
        let pillar = pillar?;
        let wall = wall?;
        let roof = roof?;
        let storeys = (0..i8::MAX)
            .map(|level| LatticeSpot { level, ..LatticeSpot::default() })
            .flat_map(|it| {
                let walls = it
                    .around(4)
                    .into_iter()
                    .zip([0, 3, 0, 3])
                    .map(move |(spot, turn)| (wall, spot, turn));
                it.diagonals().map(|spot| (pillar, spot, 0)).into_iter().chain(walls).chain([(
                    roof,
                    it.raised(1),
                    0,
                )])
            });
        for (kind, spot, turn) in storeys.take(pieces - 1) {
            self.world.add_piece(
                BuildingPiece::new(kind, PieceSite { base, spot, turn }, OWNER, &content)
                    .context("no piece")?,
            )?;
        }
        let started = Instant::now();
        self.world.demolish(id, OWNER, PieceAction::Broke);
        let time = started.elapsed();
        (self.world.events, self.world.structures.changed) = Default::default();
        (self.world.space.pieces().count() == before).then_some(time).context("some of it stood")
    }

    /// Milliseconds for each frame while this many pieces come over a bad link: all of the client's
    /// ticks, building the scene, and planning the frame, which readies new pieces for culling.
    pub fn time_streaming(pieces: usize, ticks_a_frame: u32) -> Result<Vec<f32>> {
        let mut launch = frame::bench_launch_options();
        launch.multiplayer.conditions =
            LinkConditions { latency_ms: 150.0, jitter_ms: 20.0, loss: 0.05 };
        let mut game = runner::start(&launch)?;
        let client = &mut game.session.players[0].client;
        client.send_tracked_request(crate::net::PlayerRequest::Admin(format!(
            "township {pieces} {} {}",
            CENTER.x, CENTER.y
        )))?;
        let (catalog, scenery) = ModelCatalog::new(client.content.clone(), &client.space.layout);
        let mut scene = SceneBuilder::default();
        let mut frame = Frame::default();
        let mut renderer = RenderDryRun::new(&scenery, game.session.settings.graphics);
        let mut times = Vec::new();
        while game.session.client().space.pieces().count() < pieces {
            game.session.players[0].client.begin_frame();
            let mut client_ms = 0.0;
            for _ in 0..ticks_a_frame {
                game.session.tick(|_| ())?;
                client_ms += game.session.tick_meter.last_client_ms;
            }
            let started = Instant::now();
            scene.build_frame(
                &frame_context(&game.session, 0, 1.0),
                &catalog,
                launch.size,
                &mut frame,
            );
            renderer.plan(&frame)?;
            times.push(client_ms + crate::profile::milliseconds(started.elapsed()));
        }
        Ok(times)
    }
}
