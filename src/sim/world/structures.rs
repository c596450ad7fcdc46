//! Pieces coming and going: building, damage, collapse, repair and salvage.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{Vec2, Vec3};

use super::{DropCause, DroppedItemRecord, Player, World, unknown_player};
use crate::base::{Aabb, PlayerId};
use crate::content::PieceRole;
use crate::sim::building::{
    BaseId, BuildContext, BuildingPiece, MAX_PIECES, PieceId, PieceSite, PlacementRequest,
    RoomGraph, SiteOccupant, SupportRequirement, generate_town,
};
use crate::sim::{
    DamageCause, DamageInfo, GameEvent, GestureKind, HandGesture, ItemStack, Pawn, PieceAction,
    RequestRefusal, StorageContainer, TutorialGoal, piece_in_reach,
};

/// Metres from the builder within which zombies hear the work.
const NOISE_RADIUS: f32 = 8.0;
/// For building a piece. Salvaging one takes it back.
const XP: i32 = 1;
/// Of one collapse, only this many pieces are seen and heard to break.
const MAX_COLLAPSE_EVENTS: usize = 24;
/// What lay where a new piece is moves out of it in steps of this many metres, and up to this many of them.
const RESCUE_STEP: f32 = 0.25;
const MAX_RESCUE_STEPS: u8 = 26;

/// What only the server knows of what is built.
#[derive(Default)]
pub struct Structures {
    /// Since the server last took them.
    pub changed: Vec<PieceId>,
    /// Those of which only the health has changed, each once. They can wait.
    pub damaged: VecDeque<PieceId>,
    pub rooms: RoomGraph,
    /// Where solids have gone from, since the server last drained this list.
    pub cleared: Vec<Aabb>,
    /// Of crates that have ever been opened.
    pub(super) containers: BTreeMap<PieceId, StorageContainer>,
    pub(super) beds: BTreeMap<PlayerId, PieceId>,
    pub(super) last_base: u32,
    /// Those below `next_id` that no piece has.
    free_ids: Vec<PieceId>,
    next_id: u32,
}

impl Structures {
    /// A saved piece keeps its id, even while it is out of play.
    pub(super) fn reserve(&mut self, ids: impl Iterator<Item = PieceId>) {
        let taken: BTreeSet<PieceId> = ids.filter(|id| id.index() < MAX_PIECES).collect();
        self.next_id = taken.last().map_or(0, |id| id.0 + 1);
        let all = (0..self.next_id).rev().map(PieceId);
        self.free_ids = all.filter(|id| !taken.contains(id)).collect();
    }

    fn new_id(&mut self) -> Option<PieceId> {
        if self.free_ids.is_empty() && (self.next_id as usize) < MAX_PIECES {
            self.free_ids.push(PieceId(self.next_id));
            self.next_id += 1;
        }
        self.free_ids.pop()
    }
}

impl World {
    pub fn build_context(&self) -> BuildContext<'_> {
        BuildContext::new(&self.space, &self.content)
    }

    pub(super) fn occupants(&self) -> impl Iterator<Item = SiteOccupant> {
        let players =
            self.players.iter().filter_map(|(id, it)| SiteOccupant::player(*id, &it.figure()));
        players.chain(self.actors.values().filter_map(SiteOccupant::actor))
    }

    pub(super) fn set_piece(&mut self, id: PieceId, piece: Option<BuildingPiece>) {
        self.place_piece(id, piece);
        self.record_piece(id);
    }

    /// For a piece that is as its save has it.
    pub(super) fn place_piece(&mut self, id: PieceId, piece: Option<BuildingPiece>) {
        self.structures.changed.push(id);
        let old = self.space.set_piece(id, piece, &self.content);
        if old.map(|it| (it.site, it.is_open)) != piece.map(|it| (it.site, it.is_open)) {
            let forms = old
                .iter()
                .chain(&piece)
                .filter_map(|it| it.placed_shape(&self.space, &self.content));
            for bounds in forms.map(|it| it.bounds()).collect::<Vec<_>>() {
                self.zombie_ai.on_solids_changed(bounds);
                self.wake_vehicles(bounds);
            }
            let gone = old.and_then(|it| it.placed_shape(&self.space, &self.content));
            self.structures.cleared.extend(gone.map(|it| it.bounds()));
            for it in old.iter().chain(&piece) {
                self.structures.rooms.invalidate(it.site.base.id);
            }
            if let Some((old, _)) = old.zip(piece).filter(|(old, new)| old.is_open && !new.is_open)
            {
                self.structures.rooms.begin_closing(id, old.site.base.id);
            }
        }
    }

    /// With no checks but for the world's limit.
    pub fn add_piece(&mut self, mut piece: BuildingPiece) -> Result<PieceId, RequestRefusal> {
        let id = self.structures.new_id().ok_or(RequestRefusal::TooManyPieces)?;
        piece.site = self.assign_base_id(piece.site);
        self.set_piece(id, Some(piece));
        Ok(id)
    }

    /// Gives a new base its id.
    fn assign_base_id(&mut self, mut site: PieceSite) -> PieceSite {
        if site.base.id == BaseId::NEW {
            site.base.id = BaseId(self.structures.last_base.saturating_add(1));
        }
        self.structures.last_base = self.structures.last_base.max(site.base.id.0);
        site
    }

    pub fn add_town(
        &mut self,
        center: Vec2,
        count: usize,
        owner: PlayerId,
    ) -> Result<(), RequestRefusal> {
        let pieces: Vec<_> = generate_town(
            self.build_context(),
            center,
            BaseId(self.structures.last_base.saturating_add(1)),
            owner,
        )
        .take(count)
        .collect();
        if pieces.len() < count {
            return Err(RequestRefusal::BadCommand(format!(
                "there is room here for only {} pieces",
                pieces.len()
            )));
        }
        pieces.into_iter().try_for_each(|piece| self.add_piece(piece).map(drop))
    }

    pub(super) fn raise_piece_event(
        &mut self,
        by: PlayerId,
        piece: &BuildingPiece,
        work: PieceAction,
    ) {
        let middle = piece.placed_shape(&self.space, &self.content).map(|it| it.bounds().center());
        let at =
            middle.map_or(piece.site.position(), |it| it.with_y(it.y.max(piece.site.position().y)));
        self.events.push(GameEvent::PieceChanged { by, at, kind: piece.kind, work });
    }

    /// What the piece in their hand would be at `plan`.
    pub fn validate_build(
        &self,
        by: PlayerId,
        plan: PlacementRequest,
    ) -> Result<BuildingPiece, RequestRefusal> {
        let pawn = &self.players.get(&by).ok_or_else(|| unknown_player(by))?.pawn;
        let kind = pawn
            .in_hand
            .guid()
            .filter(|it| self.content.piece(*it).is_some())
            .ok_or(RequestRefusal::NoPiece)?;
        let site = self.build_context().validate_placement(
            kind,
            plan,
            Some(pawn.motion.eye()),
            self.occupants(),
        )?;
        BuildingPiece::new(kind, site, by, &self.content).ok_or(RequestRefusal::NoPiece)
    }

    pub fn begin_building(
        &mut self,
        by: PlayerId,
        plan: PlacementRequest,
    ) -> Result<(), RequestRefusal> {
        self.validate_build(by, plan)?;
        let player = self.players.get_mut(&by).ok_or_else(|| unknown_player(by))?;
        if player.pawn.is_busy() || player.pawn.motion.stance.needs_both_hands() {
            return Err(RequestRefusal::HandsBusy);
        }
        player.placement = Some(plan);
        player.pawn.gesture = Some(HandGesture::work(GestureKind::Build));
        player.interventions += 1;
        Ok(())
    }

    pub(super) fn on_hammered(&mut self, pawn: &Pawn) -> Option<()> {
        let at = self.players.get(&pawn.id)?.placement?.position;
        let kind = pawn.in_hand.guid()?;
        self.events.push(GameEvent::PieceChanged {
            by: pawn.id,
            at,
            kind,
            work: PieceAction::Hammered,
        });
        self.make_noise(pawn.id, pawn.motion.position, NOISE_RADIUS);
        Some(())
    }

    /// If it no longer can be built, the piece is put away.
    pub(super) fn finish_building(&mut self, by: PlayerId) -> Option<()> {
        let plan = self.players.get_mut(&by)?.placement.take()?;
        let built =
            self.validate_build(by, plan).and_then(|piece| Ok((self.add_piece(piece)?, piece)));
        self.change_kit(by, |kit, _| {
            if built.is_ok() { kit.take_held(1).map(drop) } else { kit.equip(None) }
        })
        .ok();
        match built {
            Ok((id, piece)) => {
                if piece.role == PieceRole::Bed {
                    self.claim_bed(by, id);
                }
                self.move_items_out_of(&piece);
                self.raise_piece_event(by, &piece, PieceAction::Built);
                self.award_xp(by, XP);
                match piece.role {
                    PieceRole::Door => self.reach_goal(by, TutorialGoal::Shelter),
                    PieceRole::Bed => self.reach_goal(by, TutorialGoal::Bed),
                    _ => {}
                }
            }
            Err(why) => self.events.push(GameEvent::Refused { by, why }),
        }
        Some(())
    }

    /// Each thing takes the shortest way out that crosses no other solid, and upward if it can.
    fn move_items_out_of(&mut self, piece: &BuildingPiece) -> Option<()> {
        let form = piece.placed_shape(&self.space, &self.content)?;
        let ways = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X]
            .map(|way| piece.site.transform().transform_vector3(way) * RESCUE_STEP);
        for body in self.dropped_items.values().map(|it| it.body) {
            let at = self.space.body_pose(body).0;
            if !form.contains(at) {
                continue;
            }
            let steps = (1..=MAX_RESCUE_STEPS).map(f32::from);
            let mut exits = steps.flat_map(|count| ways.map(|way| (at + way * count, way)));
            let exit = exits.find(|&(exit, way)| {
                !form.contains(exit)
                    && !form.contains(exit - way / 2.0)
                    && exit.y > self.space.terrain_under(exit).0
                    && !self.space.crosses_solid(at, exit)
            });
            if let Some((exit, _)) = exit {
                self.space.move_body(body, exit);
            }
        }
        Some(())
    }

    /// A blow with a hammer mends a piece that the striker may work on.
    pub(super) fn damage_piece(&mut self, id: PieceId, harm: DamageInfo) -> Option<()> {
        let mut piece = *self.space.pieces().get(id)?;
        let by = harm.cause.attacker().unwrap_or(PlayerId::NOBODY);
        let def = self.content.piece(piece.kind)?;
        let tool = self.players.get(&by).and_then(|it| self.content.melee(it.pawn.in_hand.guid()?));
        match (harm.cause, tool.map_or(0, |it| it.repairs)) {
            (DamageCause::Melee(_), repairs @ 1..) if self.are_allied(by, piece.owner) => {
                piece.health = piece.health.saturating_add(repairs).min(def.health);
                self.raise_piece_event(by, &piece, PieceAction::Repaired);
            }
            (cause, _) => {
                let share = if matches!(cause, DamageCause::Shot(_)) { def.bullets } else { 1.0 };
                piece.health = piece.health.saturating_sub((harm.amount * share).round() as u16);
            }
        }
        if piece.health == 0 {
            self.demolish(id, by, PieceAction::Broke);
        } else {
            self.space.set_piece(id, Some(piece), &self.content);
            self.record_piece(id);
            if !self.structures.damaged.contains(&id) {
                self.structures.damaged.push_back(id);
            }
        }
        Some(())
    }

    /// The harm that a blast does to each piece that it reaches with nothing between. `force` gives its damage at a point.
    pub(super) fn blast_damage_to_pieces(
        &self,
        at: Vec3,
        radius: f32,
        force: impl Fn(Vec3) -> f32,
    ) -> Vec<(PieceId, f32)> {
        let near = self.space.pieces_in(Aabb::from_points([at]).expanded(radius));
        let exposed = near.filter_map(|(id, piece)| {
            let probes = piece.placed_shape(&self.space, &self.content)?.probes(at);
            let in_range = probes.into_iter().take_while(|probe| probe.distance(at) < radius);
            let mut hits = in_range.filter_map(|probe| self.space.first_between(at, probe));
            let amount = force(hits.find(|hit| hit.piece == Some(id))?.point);
            (amount >= 1.0).then_some((id, amount))
        });
        exposed.collect()
    }

    pub(super) fn salvage(&mut self, pawn: &Pawn) -> Result<(), RequestRefusal> {
        let Some((id, &piece)) = piece_in_reach(&self.space, pawn.aim_line(self.step_context()))
        else {
            return Ok(());
        };
        if !self.are_allied(pawn.id, piece.owner) {
            return Err(RequestRefusal::NotYours);
        }
        if self.rules.collapse && self.build_context().is_load_bearing(id, &piece) {
            return Err(RequestRefusal::LoadBearing);
        }
        self.change_kit(pawn.id, |kit, content| {
            content
                .item(piece.kind)
                .map(|def| kit.inventory.add(def, 1))
                .ok_or(RequestRefusal::UnknownItem)
        })?;
        self.demolish(id, pawn.id, PieceAction::Salvaged);
        self.award_xp(pawn.id, -XP);
        self.events.push(GameEvent::PickedUp { by: pawn.id, item: piece.kind });
        Ok(())
    }

    /// Takes it away, and under the rule all that then has nothing left to stand on.
    pub fn demolish(&mut self, id: PieceId, by: PlayerId, how: PieceAction) {
        let mut suspects = vec![id];
        let mut fallen = 0;
        while let Some(suspect) = suspects.pop() {
            let falls = |it: &&BuildingPiece| {
                suspect == id
                    || !self.build_context().is_supported(
                        it.role,
                        it.site,
                        SupportRequirement::ToStand,
                    )
            };
            let Some(&piece) = self.space.pieces().get(suspect).filter(falls) else { continue };
            if fallen < MAX_COLLAPSE_EVENTS {
                self.raise_piece_event(
                    by,
                    &piece,
                    if suspect == id { how } else { PieceAction::Broke },
                );
            }
            fallen += 1;
            self.remove_piece(suspect, &piece);
            if self.rules.collapse {
                self.build_context().collect_dependents(&piece, &mut suspects);
            }
        }
    }

    /// What it held falls out.
    fn remove_piece(&mut self, id: PieceId, piece: &BuildingPiece) {
        self.set_piece(id, None);
        self.structures.free_ids.push(id);
        if piece.role == PieceRole::Bed {
            self.structures.beds.retain(|_, bed| *bed != id);
        }
        if let Some(store) = self.structures.containers.remove(&id) {
            for Player { open_container: open_store, .. } in self.players.values_mut() {
                *open_store = open_store.filter(|it| *it != id)
            }
            self.spill_container(piece, store.items.into_iter().map(|it| it.item));
        }
    }

    /// They belong to whoever owns the crate.
    pub(super) fn spill_container(
        &mut self,
        from: &BuildingPiece,
        items: impl Iterator<Item = ItemStack>,
    ) {
        let at = from.site.position() + Vec3::Y;
        let owner = from.owner;
        for (index, item) in items.enumerate() {
            let velocity =
                crate::base::yaw_rotation(index as f32 * super::item_transfers::SPILL_DEGREES)
                    * Vec3::new(0.0, 3.0, 1.2);
            self.add_dropped_item(
                DroppedItemRecord {
                    owner,
                    cause: DropCause::Spilled,
                    ..DroppedItemRecord::fresh(item, at)
                },
                velocity,
            );
        }
    }

    /// The workzone: moves a piece, or with no plan removes it. Nothing collapses, so that a wall can be changed under its roof.
    pub fn edit_piece(
        &mut self,
        by: PlayerId,
        id: PieceId,
        to: Option<PlacementRequest>,
    ) -> Result<(), RequestRefusal> {
        let piece = *self.space.pieces().get(id).ok_or(RequestRefusal::OutOfReach)?;
        let Some(plan) = to else {
            self.raise_piece_event(by, &piece, PieceAction::Salvaged);
            self.remove_piece(id, &piece);
            return Ok(());
        };
        let site = BuildContext { ignoring: Some(id), ..self.build_context() }.validate_placement(
            piece.kind,
            plan,
            None,
            self.occupants(),
        )?;
        let moved = BuildingPiece { site: self.assign_base_id(site), is_open: false, ..piece };
        self.set_piece(id, Some(moved));
        self.move_items_out_of(&moved);
        self.raise_piece_event(by, &moved, PieceAction::Hammered);
        Ok(())
    }
}
