//! One pawn on bare, level ground, and a world with players in it, for tests of any module.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::building::{BaseLattice, BuildingPiece, PieceId, PlacementError, PlacementPose};
use super::item::GunState;
use super::{
    ChassisState, CollisionSpace, CommandButton, DamageCause, DamageInfo, GameMode, GameRules,
    GunAttachments, HeldGun, HeldItem, ItemStack, ModeRules, Pawn, PawnAction, PlayerCommand, Ray,
    StepContext, Vehicle, VehicleId, World,
};
use crate::base::{PlayerId, Rng, ViewAngles, seconds_to_ticks, yaw_rotation};
use crate::content::Content;
use crate::content::map::{MapLayout, PropInstance};
use crate::sim::systems::{combat, commands, construction, items, placing, seats, spawning, tick};

/// A block is the `crate` model at ten times its size.
const BLOCK_HALF_WIDTH: f32 = 3.9;
const BLOCK_BOTTOM: f32 = 0.1;
const BLOCK_TOP: f32 = 7.9;

pub struct PawnFixture {
    pub content: Arc<Content>,
    pub space: CollisionSpace,
    pub rules: GameRules,
    pub mode_rules: ModeRules,
    pub pawn: Pawn,
}

/// A wide block whose near face is `distance` north of the origin, and whose top is at `height`.
pub fn ledge(distance: f32, height: f32) -> PropInstance {
    let position = Vec3::new(0.0, height - BLOCK_TOP, -distance - BLOCK_HALF_WIDTH);
    PropInstance { position, yaw: 0.0, scale: 10.0, tint: 0.0 }
}

/// A block like `ledge`'s, with its underside at `height`.
pub fn ceiling(distance: f32, height: f32) -> PropInstance {
    ledge(distance, height + BLOCK_TOP - BLOCK_BOTTOM)
}

pub fn holding(buttons: &[CommandButton]) -> PlayerCommand {
    PlayerCommand { held: buttons.iter().copied().collect(), ..PlayerCommand::IDLE }
}

pub fn tapping(button: CommandButton) -> PlayerCommand {
    PlayerCommand { pressed: [button].into_iter().collect(), ..holding(&[button]) }
}

pub fn walking(buttons: &[CommandButton]) -> PlayerCommand {
    PlayerCommand { movement: Vec2::Y, ..holding(buttons) }
}

impl PawnFixture {
    pub fn empty() -> Self {
        Self::with_blocks(&[])
    }

    pub fn with_blocks(blocks: &[PropInstance]) -> Self {
        let content = Content::shared();
        let mut layout = MapLayout::terrain_only(content.map("range").unwrap(), 0);
        layout.props = [("crate".to_owned(), blocks.to_vec())].into();
        let space = CollisionSpace::new(layout, &content);
        let rules = GameRules::default();
        let mode_rules = GameMode::Range.rules();
        let context =
            StepContext { content: &content, space: &space, rules, mode_rules, bodies: &[] };
        let pawn = Pawn::new(ME, space.layout.map.spawns[0], context);
        Self { content, space, rules, mode_rules, pawn }
    }

    /// The gun has a full magazine, and 40 rounds to spare.
    pub fn holding(mut self, gun: &str, sight: Option<&str>) -> Self {
        let gun = self.content.guid(gun);
        let sight = sight.map(|id| self.content.guid(id));
        let magazine = self.content.gun(gun).unwrap().magazine.get();
        let state = GunState {
            ammo: magazine,
            selector: 0,
            attachments: GunAttachments { sight, ..GunAttachments::default() },
            ..GunState::default()
        };
        self.pawn.in_hand = HeldItem::Gun(HeldGun::new(gun, state, 40));
        self
    }

    pub fn tick(&mut self, command: PlayerCommand) -> Option<PawnAction> {
        let mut pawn = self.pawn;
        let action = pawn.step(&command, self.step_context()).action;
        self.pawn = pawn;
        action
    }

    pub fn step_context(&self) -> StepContext<'_> {
        StepContext {
            content: &self.content,
            space: &self.space,
            rules: self.rules,
            mode_rules: self.mode_rules,
            bodies: &[],
        }
    }

    /// Returns the first-person crosshair's ray after `seconds` of `command`.
    pub fn aim_after(&mut self, seconds: f32, command: PlayerCommand) -> Ray {
        self.run(seconds, command);
        self.pawn.aim_line(self.step_context()).crosshair()
    }

    pub fn run(&mut self, seconds: f32, command: PlayerCommand) -> &Pawn {
        for _ in 0..seconds_to_ticks(seconds) {
            self.tick(command);
        }
        &self.pawn
    }
}

pub const ME: PlayerId = PlayerId(1);
pub const OTHER: PlayerId = PlayerId(2);
/// A floor that is placed here lies in the middle of the range's plot.
pub const PLOT: Vec3 = Vec3::new(70.0, 0.35, 30.0);

pub fn facing(yaw: f32, pitch: f32, command: PlayerCommand) -> PlayerCommand {
    PlayerCommand { look: ViewAngles { yaw, pitch }, ..command }
}

impl World {
    /// Makes a world with `ME` in it.
    pub fn of(mode: GameMode, seed: u64) -> Self {
        let mut world = Self::new(Content::shared(), mode, seed).unwrap();
        spawning::join(&mut world, ME);
        world
    }

    pub fn me(&self) -> &Pawn {
        &self.players[&ME].pawn
    }

    /// Gives `ME` each item, and then puts the first in hand with those of the rest on it that fit.
    pub fn arm(&mut self, ids: &[&str]) {
        let armed = items::change_gear(self, ME, |gear, content| {
            let items = || ids.iter().map(|id| content.item_named(id).unwrap());
            for item in items() {
                gear.give(content, item, 1);
            }
            gear.equip(items().next())?;
            for item in items().skip(1) {
                gear.attach(content, item).ok();
            }
            Ok(())
        });
        armed.unwrap();
    }

    pub fn supply(&mut self, items: &[(&str, u16)]) {
        let given = items::change_gear(self, ME, |gear, content| {
            for (id, count) in items {
                gear.give(content, content.item_named(id).unwrap(), *count);
            }
            Ok(())
        });
        given.unwrap();
    }

    pub fn dropped_stacks(&self) -> impl Iterator<Item = &ItemStack> {
        self.dropped_items.iter().map(|dropped| &dropped.item)
    }

    pub fn move_all_dropped_items(&mut self, to: Vec3) {
        for dropped in self.dropped_items.iter() {
            self.space.move_body(dropped.body, to);
        }
    }

    pub fn carried(&self, item: &str) -> u32 {
        self.players[&ME].gear.inventory.count(self.content.guid(item))
    }

    /// Gives `id` each garment and puts it on.
    pub fn dress(&mut self, id: PlayerId, garments: &[&str]) {
        for garment in garments {
            let dressed = items::change_gear(self, id, |gear, content| {
                let def = content.item_named(garment).unwrap();
                gear.give(content, def, 1);
                gear.wear(def)
            });
            dressed.unwrap();
        }
    }

    /// Stands `id` at `feet` with one piece of this kind in hand.
    pub fn ready(&mut self, id: PlayerId, kind: &str, feet: Vec3) {
        placing::teleport(self, id, feet).unwrap();
        let held = items::change_gear(self, id, |gear, content| {
            let def = content.item_named(kind).unwrap();
            gear.give(content, def, 1);
            gear.equip(Some(def))
        });
        held.unwrap();
    }

    /// Builds a piece at once if its site is valid, whoever stands near it.
    pub fn put(&mut self, kind: &str, position: Vec3, yaw: f32) -> Result<PieceId, PlacementError> {
        let guid = self.content.guid(kind);
        let site = self.build_context().validate_placement(
            guid,
            PlacementPose { position, yaw },
            None,
            [].into_iter(),
        )?;
        Ok(construction::add_piece(
            self,
            BuildingPiece::new(guid, site, ME, &self.content).unwrap(),
        )
        .unwrap())
    }

    /// Builds one cell at `PLOT`: a floor, four pillars, a wall to the north, a doorway with its door to the
    /// south, a roof and a crate, in the order of their ids.
    pub fn with_hut(mut self) -> Self {
        let pillars = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)]
            .map(|(x, z)| ("wood_pillar", [x, 0.0, z]));
        let rest = [
            ("wood_wall", [0.0, 0.0, -2.0]),
            ("wood_doorway", [0.0, 0.0, 2.0]),
            ("wood_door", [0.0, 0.0, 2.0]),
            ("wood_roof", [0.0, 3.2, 0.0]),
            ("storage_crate", [1.0, 0.0, -1.0]),
        ];
        for (kind, offset) in [("wood_floor", [0.0; 3])].into_iter().chain(pillars).chain(rest) {
            self.put(kind, PLOT + Vec3::from(offset), 0.0).unwrap();
        }
        self
    }

    /// Runs one tick in which `id` faces `point`.
    pub fn act_at(&mut self, id: PlayerId, point: Vec3, command: PlayerCommand) {
        let look = ViewAngles::from_direction(point - self.players[&id].pawn.motion.eye());
        commands::run_command(self, id, &PlayerCommand { look, ..command });
        tick::step(self);
    }

    /// Adds a vehicle that faces north, and puts `ME` in its first seat.
    pub fn drive(&mut self, kind: &str, at: Vec3) -> VehicleId {
        let vehicle =
            Vehicle::new(self.content.vehicle_named(kind).unwrap(), ChassisState::parked(at, 0.0));
        let id = self.vehicles.add(&mut self.space, vehicle, None).unwrap();
        seats::board(self, ME, id, 0).unwrap();
        id
    }

    pub fn kill(&mut self, id: PlayerId, cause: DamageCause) {
        combat::hurt(self, id, DamageInfo { amount: 100.0, cause, direction: Vec3::Y }).unwrap();
    }

    /// Runs one tick of the whole world.
    pub fn tick(&mut self, command: PlayerCommand) -> &Pawn {
        commands::run_command(self, ME, &command);
        tick::step(self);
        self.me()
    }

    pub fn run(&mut self, seconds: f32, command: PlayerCommand) -> &Pawn {
        for _ in 0..seconds_to_ticks(seconds) {
            self.tick(command);
        }
        self.me()
    }
}

/// A base of `ME`'s at `PLOT` with no opening, and with furniture in it.
pub struct ClosedBaseFixture {
    pub lattice: BaseLattice,
    /// The middle of each cell's floor.
    pub cells: Vec<Vec3>,
    /// The shell is all that can be seen from outside, and every floor and pillar.
    pub shell: Vec<PieceId>,
    storeys: u8,
}

impl ClosedBaseFixture {
    pub fn random(world: &mut World, rng: &mut Rng) -> Self {
        const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let yaw = rng.unit() * 360.0;
        let storeys = 1 + u8::from(rng.unit() < 0.3);
        let mut squares = vec![IVec2::ZERO];
        for _ in 0..(rng.unit() * 5.0) as u8 {
            let next = *rng.pick(&squares).unwrap() + *rng.pick(&SIDES).unwrap();
            if !squares.contains(&next) {
                squares.push(next);
            }
        }
        let position_of = |at: Vec2, level: u8| {
            PLOT + yaw_rotation(yaw) * Vec3::new(at.x * 4.0, f32::from(level) * 3.2, at.y * 4.0)
        };
        let mut put = |rng: &mut Rng, shape: &str, at: Vec3, turn: f32| {
            let material = rng.pick(&["wood_", "stone_", "metal_"]).unwrap();
            let kind = if world.content.item_named(shape).is_ok() {
                shape.to_owned()
            } else {
                format!("{material}{shape}")
            };
            world.put(&kind, at, yaw + turn).ok()
        };
        let cells: Vec<Vec3> =
            squares.iter().map(|square| position_of(square.as_vec2(), 0)).collect();
        let mut shell: Vec<_> =
            cells.iter().map(|at| put(rng, "floor", *at, 0.0).unwrap()).collect();
        for (level, square) in
            (0..storeys).flat_map(|level| squares.iter().map(move |square| (level, *square)))
        {
            for corner in [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]] {
                shell.extend(put(
                    rng,
                    "pillar",
                    position_of(square.as_vec2() + Vec2::from(corner), level),
                    0.0,
                ));
            }
            for side in SIDES {
                let at = position_of(square.as_vec2() + side.as_vec2() / 2.0, level);
                let turn = if side.x == 0 { 0.0 } else { 90.0 }
                    + if rng.unit() < 0.5 { 0.0 } else { 180.0 };
                if squares.contains(&(square + side)) {
                    if rng.unit() < 0.2 {
                        put(rng, "doorway", at, turn);
                    }
                } else if rng.unit() < 0.3 {
                    shell.extend(
                        ["doorway", "door"].map(|shape| put(rng, shape, at, turn).unwrap()),
                    );
                } else {
                    shell.push(put(rng, "wall", at, turn).unwrap());
                }
            }
        }
        for square in &squares {
            shell.push(put(rng, "roof", position_of(square.as_vec2(), storeys), 0.0).unwrap());
            for (kind, offset) in [("storage_crate", [0.25, -0.375]), ("torch", [-0.375, 0.375])] {
                put(rng, kind, position_of(square.as_vec2() + Vec2::from(offset), 0), 0.0).unwrap();
            }
        }
        let lattice = world.space.pieces().get(shell[0]).unwrap().site.base;
        Self { lattice, cells, shell, storeys }
    }

    pub fn middle(&self) -> Vec3 {
        self.cells[0]
    }

    pub fn height(&self) -> f32 {
        f32::from(self.storeys) * 3.2
    }

    /// The middle of an outer wall is not inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let local = self.lattice.to_local(point);
        let is_in_a_cell = |aside: Vec2| {
            let mut middles = self.cells.iter().map(|cell| self.lattice.to_local(*cell).xz());
            middles.any(|middle| (local.xz() + aside - middle).abs().max_element() <= 2.001)
        };
        let corners = [[-0.05, -0.05], [0.05, -0.05], [0.05, 0.05], [-0.05, 0.05]];
        (-0.05..self.height() - 0.1).contains(&local.y)
            && corners.map(Vec2::from).into_iter().all(is_in_a_cell)
    }
}
