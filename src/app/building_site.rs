//! Pieces by the thousand, for `benches/building.rs`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};

use super::stage::moment;
use super::{runner, workload};
use crate::base::{Folder, PlayerId};
use crate::content::{Content, Role, Source};
use crate::net::Conditions;
use crate::render::{DryRun, Frame};
use crate::scene::{Catalog, Scene};
use crate::sim::building::{Piece, PieceId, Plan, Site, Spot};
use crate::sim::{Mode, Work, World};

const CENTER: Vec2 = Vec2::new(70.0, 30.0);
const OWNER: PlayerId = PlayerId::NOBODY;

pub struct BuildingSite {
    world: World,
    /// Pieces of the first blocks, each of which is checked as if it were not there yet.
    samples: Vec<(PieceId, Piece)>,
    turn: usize,
}

impl BuildingSite {
    /// With a township of this many pieces.
    pub fn new(pieces: usize) -> Result<Self> {
        let content = Arc::new(Content::load(&Source::base(Folder::built_in_assets()), &[])?);
        let mut world = World::new(content, Mode::Range, 0)?;
        world.add_township(CENTER, pieces, OWNER)?;
        let samples = world.space.built().iter().take(500).map(|(id, it)| (id, *it)).collect();
        Ok(Self { world, samples, turn: 0 })
    }

    /// Returns whether it could be built.
    pub fn validate_next(&mut self) -> bool {
        self.turn = (self.turn + 1) % self.samples.len();
        let (id, piece) = self.samples[self.turn];
        let survey = crate::sim::building::Survey { ignoring: Some(id), ..self.world.survey() };
        survey
            .validate(
                piece.kind,
                Plan::from(piece.site),
                Some(piece.site.position() + Vec3::X),
                [].into_iter(),
            )
            .is_ok()
    }

    /// Stands a tower on one new foundation, `pieces` in all, and times its fall when that is knocked out.
    pub fn collapse(&mut self, pieces: usize) -> Result<Duration> {
        let content = self.world.content.clone();
        let before = self.world.space.built().count();
        let [floor, pillar, wall, roof] = ["floor", "pillar", "wall", "roof"]
            .map(|it| content.item_named(&format!("wood_{it}")).map(|it| it.guid));
        let floor = floor?;
        let plan = Plan { position: Vec3::new(0.0, 0.35, -395.0), yaw: 0.0 };
        let site = self.world.survey().validate(floor, plan, None, [].into_iter())?;
        let id =
            self.world.add_piece(Piece::new(floor, site, OWNER, &content).context("no floor")?)?;
        let base = self
            .world
            .space
            .built()
            .get(id)
            .filter(|it| it.role == Role::Floor)
            .context("no floor")?
            .site
            .base;
        let pillar = pillar?;
        let wall = wall?;
        let roof = roof?;
        let storeys = (0..i8::MAX).map(|level| Spot { level, ..Spot::default() }).flat_map(|it| {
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
                Piece::new(kind, Site { base, spot, turn }, OWNER, &content).context("no piece")?,
            )?;
        }
        let started = Instant::now();
        self.world.demolish(id, OWNER, Work::Broke);
        let time = started.elapsed();
        (self.world.events, self.world.estate.changed) = Default::default();
        (self.world.space.built().count() == before).then_some(time).context("some of it stood")
    }

    /// Milliseconds for each frame while this many pieces come over a bad link: all of the client's
    /// ticks, building the scene, and planning the frame, which readies new pieces for culling.
    pub fn streaming(pieces: usize, ticks_a_frame: u32) -> Result<Vec<f32>> {
        let mut launch = workload::launch();
        launch.company.conditions = Conditions { latency_ms: 150.0, jitter_ms: 20.0, loss: 0.05 };
        let mut game = runner::start(&launch)?;
        let client = &mut game.session.seats[0].client;
        client.request(crate::net::Request::Admin(format!(
            "township {pieces} {} {}",
            CENTER.x, CENTER.y
        )))?;
        let (catalog, scenery) = Catalog::new(client.content.clone(), &client.space.layout);
        let mut scene = Scene::default();
        let mut frame = Frame::default();
        let mut renderer = DryRun::new(&scenery, game.session.settings.graphics);
        let mut times = Vec::new();
        while game.session.client().space.built().count() < pieces {
            game.session.seats[0].client.begin_frame();
            let mut client_ms = 0.0;
            for _ in 0..ticks_a_frame {
                game.session.tick(|_| ())?;
                client_ms += game.session.meter.last_client_ms;
            }
            let started = Instant::now();
            scene.build(&moment(&game.session, 0, 1.0), &catalog, launch.size, &mut frame);
            renderer.plan(&frame)?;
            times.push(client_ms + crate::profile::milliseconds(started.elapsed()));
        }
        Ok(times)
    }
}
