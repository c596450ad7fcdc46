//! A stranger tries everything against closed bases of random shape and material.

use glam::{Vec2, Vec3};

use crate::base::{Rng, ViewAngles, yaw_rotation};
use crate::content::Content;
use crate::sim::CommandButton::{
    Aim, Fire, Jump, LeanLeft, LeanRight, Melee, Perspective, Prone, Sprint, Use,
};
use crate::sim::building::{BuildingPiece, LatticeSpot, PieceId, PlacementPose};
use crate::sim::systems::{
    commands, construction, explosions, items, placing, rejoining, seats, spawning,
};
use crate::sim::testing::{ClosedBaseFixture, ME, OTHER, holding, tapping, walking};
use crate::sim::{
    ChassisState, CommandButton, DamageCause, GameMode, PickupDestination, PlayerCommand, Vehicle,
    World,
};

const BASES: u64 = 50;
const ATTEMPTS_A_BASE: usize = 200;
const PIECES: [&str; 12] = [
    "bed",
    "bed",
    "storage_crate",
    "torch",
    "wood_floor",
    "wood_roof",
    "wood_wall",
    "wood_doorway",
    "wood_door",
    "wood_pillar",
    "wood_stairs",
    "wood_rampart",
];

/// `ME` owns the base and is in it, and `OTHER` is outside.
struct SiegeFixture {
    world: World,
    base: ClosedBaseFixture,
    rng: Rng,
    /// What `ME` goes on doing.
    posture: PlayerCommand,
}

/// All that is in the base. Positions are in decimetres.
#[derive(Debug, PartialEq)]
struct BaseContents {
    pieces: Vec<(PieceId, BuildingPiece)>,
    items: Vec<(u16, [i32; 3])>,
    health: f32,
    is_stranger_inside: bool,
    is_a_crate_open: bool,
    is_a_door_open: bool,
}

impl SiegeFixture {
    fn new(seed: u64) -> Self {
        let mut world = World::of(GameMode::Range, 0);
        let mut rng = Rng::keyed(&[seed]);
        let base = ClosedBaseFixture::random(&mut world, &mut rng);
        placing::teleport(&mut world, ME, base.middle()).unwrap();
        spawning::join(&mut world, OTHER);
        let mut siege = Self { world, base, rng, posture: PlayerCommand::IDLE };
        for item in ["marksman_rifle", "beans", "spear"] {
            siege.press_to_a_wall();
            siege.world.supply(&[(item, 1)]);
            let guid = siege.world.content.guid(item);
            items::drop_item(&mut siege.world, ME, Some(guid)).unwrap();
        }
        siege.press_to_a_wall();
        siege.run(PlayerCommand::IDLE, 400);
        siege
    }

    /// `ME` walks or crawls, forward or back, until something is in the way.
    fn press_to_a_wall(&mut self) {
        let held = *self.rng.pick(&[Prone, Prone, LeanLeft, LeanRight, Aim]).unwrap();
        let look = ViewAngles { yaw: self.rng.unit() * 360.0, ..ViewAngles::NORTH };
        let movement = Vec2::Y * self.rng.signed().signum();
        self.posture = PlayerCommand { look, movement, ..holding(&[held]) };
        self.run(PlayerCommand::IDLE, 150);
        self.posture.movement = Vec2::ZERO;
    }

    fn run(&mut self, command: PlayerCommand, ticks: u32) {
        for tick in 0..ticks {
            let pressed = if tick == 0 { command.pressed } else { Default::default() };
            commands::run_command(&mut self.world, OTHER, &PlayerCommand { pressed, ..command });
            self.world.tick(self.posture);
        }
        self.world.events.clear();
    }

    fn contents(&self) -> BaseContents {
        let world = &self.world;
        let base = &self.base;
        let pieces = world.space.pieces().iter().filter(|(id, piece)| {
            !base.shell.contains(id) && base.contains(piece.site.position() + Vec3::Y * 0.1)
        });
        let items = world
            .dropped_items
            .states(&world.space)
            .filter(|(_, item)| base.contains(item.position));
        BaseContents {
            pieces: pieces.map(|(id, piece)| (id, *piece)).collect(),
            items: items
                .map(|(_, item)| (item.count, (item.position * 10.0).as_ivec3().into()))
                .collect(),
            health: world.me().vitals.health,
            is_stranger_inside: base.contains(world.players[&OTHER].pawn.motion.eye()),
            is_a_crate_open: world.container_opened_by(&world.players[&OTHER]).is_some()
                && self.has_no_crate_of_their_own(),
            is_a_door_open: base
                .shell
                .iter()
                .any(|id| world.space.pieces().get(*id).unwrap().is_open),
        }
    }

    fn has_no_crate_of_their_own(&self) -> bool {
        let kind = self.world.content.guid("storage_crate");
        self.world.space.pieces().iter().all(|(_, piece)| piece.owner == ME || piece.kind != kind)
    }

    /// Puts the stranger by a wall or on the roof. Returns a look at something inside, or at a door's edge.
    fn take_position(&mut self) -> ViewAngles {
        loop {
            let aside = self.rng.in_disc() * 3.5;
            let height = if self.rng.unit() < 0.2 { self.base.height() + 0.1 } else { -0.3 };
            let feet =
                *self.rng.pick(&self.base.cells).unwrap() + Vec3::new(aside.x, height, aside.y);
            let is_placed = placing::teleport(&mut self.world, OTHER, feet).is_ok();
            if is_placed && !self.base.contains(self.world.players[&OTHER].pawn.motion.eye()) {
                break;
            }
        }
        let pieces: Vec<BuildingPiece> =
            self.world.space.pieces().iter().map(|(_, piece)| *piece).collect();
        let site = self.rng.pick(&pieces).unwrap().site;
        let limbs = self.world.me().motion.position + self.rng.in_cube() * Vec3::new(1.5, 0.2, 1.5);
        let seam = Vec3::new(
            *self.rng.pick(&[-0.695, 0.695, 2.0, 0.0]).unwrap(),
            *self.rng.pick(&[0.01, 1.2, 2.39, 3.19]).unwrap(),
            0.0,
        );
        let points = [
            limbs + Vec3::Y * 0.2,
            self.world.me().motion.eye(),
            site.transform().transform_point3(seam),
        ];
        let eye = self.world.players[&OTHER].pawn.motion.eye();
        ViewAngles::from_direction(*self.rng.pick(&points).unwrap() - eye)
    }

    fn hold(&mut self, item: &str) {
        let held = items::change_gear(&mut self.world, OTHER, |gear, content| {
            let def = content.item_named(item).unwrap();
            gear.take_all();
            gear.give(content, def, 1);
            gear.equip(Some(def))
        });
        held.unwrap();
    }

    /// A client may ask for any place at all, and not only its ghost's.
    fn build(&mut self, look: ViewAngles) {
        let kind = *self.rng.pick(&PIECES).unwrap();
        self.hold(kind);
        let origin = self.world.players[&OTHER].pawn.motion.eye();
        let lattice = self.base.lattice;
        let ray = crate::sim::Ray { origin, direction: look.forward() };
        let ghost = self.world.build_context().propose_placement(
            self.world.content.guid(kind),
            ray,
            Default::default(),
        );
        let cell = lattice.to_local(*self.rng.pick(&self.base.cells).unwrap());
        let step = if self.rng.unit() < 0.5 { 2.0 } else { 0.5 };
        let local = cell + ((self.rng.in_cube() * Vec3::new(2.4, 0.0, 2.4)) / step).round() * step;
        let spot = LatticeSpot::nearest(local).raised((self.rng.unit() * 2.0) as i8);
        let yaw = lattice.yaw + 90.0 * (self.rng.unit() * 4.0).floor();
        let placements =
            [ghost.unwrap().0, PlacementPose { position: lattice.to_world(spot.local()), yaw }];
        if construction::begin_building(
            &mut self.world,
            OTHER,
            *self.rng.pick(&placements).unwrap(),
        )
        .is_ok()
        {
            self.run(PlayerCommand { look, ..PlayerCommand::IDLE }, 65);
        }
    }

    /// The stranger drives at the base, and gets out.
    fn ram(&mut self, look: ViewAngles) {
        let kind =
            self.world.content.vehicle_named(self.rng.pick(&["car", "truck"]).unwrap()).unwrap();
        let back = yaw_rotation(look.yaw) * Vec3::Z;
        let start = (self.base.middle() + back * 20.0).with_y(0.0);
        let chassis =
            ChassisState { velocity: -back * 25.0, ..ChassisState::parked(start, look.yaw) };
        let id = self
            .world
            .vehicles
            .add(&mut self.world.space, Vehicle::new(kind, chassis), None)
            .unwrap();
        seats::board(&mut self.world, OTHER, id, 0).unwrap();
        self.run(walking(&[]), 70);
        self.run(tapping(Use), 5);
        placing::teleport(&mut self.world, OTHER, Vec3::ZERO).unwrap();
        self.world.vehicles.all.remove(&id);
        self.world.space.set_vehicle(id, None);
    }

    /// Returns what was tried.
    fn attempt(&mut self) -> &'static str {
        let look = self.take_position();
        let at = |command: PlayerCommand| PlayerCommand { look, ..command };
        let action = *self
            .rng
            .pick(&[
                "shoot", "shoot", "shoot", "strike", "throw", "use", "take", "drop", "build",
                "build", "build", "salvage", "push", "die", "rejoin", "blast", "ram",
            ])
            .unwrap();
        match action {
            "shoot" | "strike" => {
                let arms = if action == "shoot" {
                    ["shotgun", "marksman_rifle"]
                } else {
                    ["spear", "axe"]
                };
                let item = *self.rng.pick(&arms).unwrap();
                self.hold(item);
                let held: CommandButton =
                    *self.rng.pick(&[Aim, LeanLeft, LeanRight, Prone, Melee, Perspective]).unwrap();
                self.run(at(tapping(held)), 10);
                self.run(
                    at(PlayerCommand { pressed: tapping(Fire).pressed, ..holding(&[held]) }),
                    30,
                );
            }
            "throw" => {
                self.hold("grenade");
                self.run(at(tapping(Fire)), 260);
            }
            "use" => self.run(at(tapping(Use)), 2),
            "take" => {
                for (id, _) in
                    self.world.dropped_items.states(&self.world.space).collect::<Vec<_>>()
                {
                    items::pick_up(&mut self.world, OTHER, id, PickupDestination::Anywhere).ok();
                }
            }
            "drop" => {
                self.hold("machine_gun");
                self.run(at(walking(&[Sprint])), 15);
                items::drop_item(&mut self.world, OTHER, None).unwrap();
                self.run(at(PlayerCommand::IDLE), 60);
            }
            "build" => self.build(look),
            "salvage" => {
                self.hold("hammer");
                self.run(at(tapping(Aim)), 65);
            }
            "push" => {
                let held = *self.rng.pick(&[Sprint, Prone, Jump, LeanRight]).unwrap();
                self.run(at(PlayerCommand { movement: Vec2::Y, ..tapping(held) }), 60);
            }
            "die" => {
                items::give(
                    &mut self.world,
                    OTHER,
                    Content::shared().item_named("wood").unwrap(),
                    9,
                )
                .unwrap();
                self.world.kill(OTHER, DamageCause::Command);
            }
            "rejoin" => {
                self.hold("axe");
                rejoining::leave(&mut self.world, OTHER, "Birch");
                spawning::join(&mut self.world, OTHER);
            }
            "blast" => {
                let content = self.world.content.clone();
                let eye = self.world.players[&OTHER].pawn.motion.eye();
                let wall = self.world.space.first_between(eye, eye + look.forward() * 6.0);
                let point = wall.map_or(eye, |hit| hit.point + hit.normal * 0.045);
                let grenade = content.item_named("grenade").unwrap().grenade.as_ref().unwrap();
                explosions::explode(&mut self.world, OTHER, point, grenade.radius, grenade);
                self.run(PlayerCommand::IDLE, 10);
            }
            _ => self.ram(look),
        }
        while !self.world.players[&OTHER].pawn.vitals.is_alive() {
            self.run(tapping(Jump), 200);
        }
        action
    }

    /// The shell is mended, and the stranger is healed and loses all but their newest pieces.
    fn reset(&mut self) {
        let content = self.world.content.clone();
        let pieces: Vec<_> =
            self.world.space.pieces().iter().map(|(id, piece)| (id, *piece)).collect();
        let is_crowded = pieces.iter().filter(|(_, piece)| piece.owner == OTHER).count() > 6;
        for (id, piece) in pieces {
            if self.base.shell.contains(&id) {
                let whole = BuildingPiece::new(piece.kind, piece.site, ME, &content);
                self.world.space.set_piece(id, whole, &content);
            } else if piece.owner == OTHER && is_crowded {
                construction::edit_piece(&mut self.world, OTHER, id, None).unwrap();
            }
        }
        self.world.players.get_mut(&OTHER).unwrap().pawn.vitals = Default::default();
    }
}

#[test]
fn ten_thousand_attempts_from_outside_change_nothing_inside_a_closed_base() {
    let mut built = 0;
    let mut dented = 0;
    for seed in 0..BASES {
        let mut siege = SiegeFixture::new(seed);
        let before = siege.contents();
        assert!(before.items.len() == 3 && !before.pieces.is_empty() && !before.is_stranger_inside);
        for number in 0..ATTEMPTS_A_BASE {
            let action = siege.attempt();
            assert_eq!(siege.contents(), before, "base {seed}, attempt {number}: {action}");
            let content = &siege.world.content;
            let pieces = || siege.world.space.pieces().iter();
            built += usize::from(pieces().any(|(_, piece)| piece.owner == OTHER));
            dented += usize::from(
                pieces().any(|(_, piece)| piece.health < content.piece(piece.kind).unwrap().health),
            );
            siege.reset();
        }
    }
    // The attempts were real ones.
    assert!(built > 2000 && dented > 1500, "{built} {dented}");
}
