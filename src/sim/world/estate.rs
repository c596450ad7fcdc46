//! Pieces coming and going: building, damage, collapse, repair and salvage.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{Vec2, Vec3};

use super::{Fall, Lying, Player, World, absent};
use crate::base::{Bounds, PlayerId};
use crate::content::Role;
use crate::sim::building::{
    BaseId, MOST_PIECES, Need, Occupant, Piece, PieceId, Plan, Rooms, Site, Survey, township,
};
use crate::sim::{
    Cause, Event, Gesture, Goal, Harm, Item, Move, Pawn, Refusal, Store, Work, piece_in_reach,
};

/// Metres from the builder within which zombies hear the work.
const NOISE_RADIUS: f32 = 8.0;
/// For building a piece. Salvaging one takes it back.
const XP: i32 = 1;
/// Of one collapse, only this many pieces are seen and heard to break.
const MOST_CRASHES: usize = 24;
/// What lay where a new piece is moves out of it in steps of this many metres, and up to this many of them.
const RESCUE_STEP: f32 = 0.25;
const MAX_RESCUE_STEPS: u8 = 26;

/// What only the server knows of what is built.
#[derive(Default)]
pub struct Estate {
    /// Since the server last took them.
    pub changed: Vec<PieceId>,
    /// Those of which only the health has changed, each once. They can wait.
    pub dented: VecDeque<PieceId>,
    pub rooms: Rooms,
    /// Where solids have gone from, since the server last drained this list.
    pub cleared: Vec<Bounds>,
    /// Of crates that have ever been opened.
    pub(super) stores: BTreeMap<PieceId, Store>,
    pub(super) beds: BTreeMap<PlayerId, PieceId>,
    pub(super) last_base: u32,
    /// Those below `next_id` that no piece has.
    free_ids: Vec<PieceId>,
    next_id: u32,
}

impl Estate {
    /// A saved piece keeps its id, even while it is out of play.
    pub(super) fn reserve(&mut self, ids: impl Iterator<Item = PieceId>) {
        let taken: BTreeSet<PieceId> = ids.filter(|id| id.index() < MOST_PIECES).collect();
        self.next_id = taken.last().map_or(0, |id| id.0 + 1);
        let all = (0..self.next_id).rev().map(PieceId);
        self.free_ids = all.filter(|id| !taken.contains(id)).collect();
    }

    fn new_id(&mut self) -> Option<PieceId> {
        if self.free_ids.is_empty() && (self.next_id as usize) < MOST_PIECES {
            self.free_ids.push(PieceId(self.next_id));
            self.next_id += 1;
        }
        self.free_ids.pop()
    }
}

impl World {
    pub fn survey(&self) -> Survey<'_> {
        Survey::new(&self.space, &self.content)
    }

    pub(super) fn occupants(&self) -> impl Iterator<Item = Occupant> {
        let players =
            self.players.iter().filter_map(|(id, it)| Occupant::player(*id, &it.figure()));
        players.chain(self.actors.values().filter_map(Occupant::actor))
    }

    pub(super) fn set_piece(&mut self, id: PieceId, piece: Option<Piece>) {
        self.place_piece(id, piece);
        self.note_piece(id);
    }

    /// For a piece that is as its save has it.
    pub(super) fn place_piece(&mut self, id: PieceId, piece: Option<Piece>) {
        self.estate.changed.push(id);
        let old = self.space.set_piece(id, piece, &self.content);
        if old.map(|it| (it.site, it.is_open)) != piece.map(|it| (it.site, it.is_open)) {
            let forms =
                old.iter().chain(&piece).filter_map(|it| it.form(&self.space, &self.content));
            for bounds in forms.map(|it| it.bounds()).collect::<Vec<_>>() {
                self.horde.disturb(bounds);
                self.wake_vehicles(bounds);
            }
            let gone = old.and_then(|it| it.form(&self.space, &self.content));
            self.estate.cleared.extend(gone.map(|it| it.bounds()));
            for it in old.iter().chain(&piece) {
                self.estate.rooms.forget(it.site.base.id);
            }
            if let Some((old, _)) = old.zip(piece).filter(|(old, new)| old.is_open && !new.is_open)
            {
                self.estate.rooms.begin_shutting(id, old.site.base.id);
            }
        }
    }

    /// With no checks but for the world's limit.
    pub fn add_piece(&mut self, mut piece: Piece) -> Result<PieceId, Refusal> {
        let id = self.estate.new_id().ok_or(Refusal::TooManyPieces)?;
        piece.site = self.founded(piece.site);
        self.set_piece(id, Some(piece));
        Ok(id)
    }

    /// Gives a new base its id.
    fn founded(&mut self, mut site: Site) -> Site {
        if site.base.id == BaseId::NEW {
            site.base.id = BaseId(self.estate.last_base.saturating_add(1));
        }
        self.estate.last_base = self.estate.last_base.max(site.base.id.0);
        site
    }

    pub fn add_township(
        &mut self,
        center: Vec2,
        count: usize,
        owner: PlayerId,
    ) -> Result<(), Refusal> {
        let pieces: Vec<_> =
            township(self.survey(), center, BaseId(self.estate.last_base.saturating_add(1)), owner)
                .take(count)
                .collect();
        if pieces.len() < count {
            return Err(Refusal::BadCommand(format!(
                "there is room here for only {} pieces",
                pieces.len()
            )));
        }
        pieces.into_iter().try_for_each(|piece| self.add_piece(piece).map(drop))
    }

    pub(super) fn tell_of(&mut self, by: PlayerId, piece: &Piece, work: Work) {
        let middle = piece.form(&self.space, &self.content).map(|it| it.bounds().center());
        let at =
            middle.map_or(piece.site.position(), |it| it.with_y(it.y.max(piece.site.position().y)));
        self.events.push(Event::Worked { by, at, kind: piece.kind, work });
    }

    /// What the piece in their hand would be at `plan`.
    pub fn planned(&self, by: PlayerId, plan: Plan) -> Result<Piece, Refusal> {
        let pawn = &self.players.get(&by).ok_or_else(|| absent(by))?.pawn;
        let kind = pawn
            .in_hand
            .guid()
            .filter(|it| self.content.buildable(*it).is_some())
            .ok_or(Refusal::NoPiece)?;
        let site = self.survey().validate(kind, plan, Some(pawn.motion.eye()), self.occupants())?;
        Piece::new(kind, site, by, &self.content).ok_or(Refusal::NoPiece)
    }

    pub fn begin_building(&mut self, by: PlayerId, plan: Plan) -> Result<(), Refusal> {
        self.planned(by, plan)?;
        let player = self.players.get_mut(&by).ok_or_else(|| absent(by))?;
        if player.pawn.is_busy() || player.pawn.motion.stance.needs_both_hands() {
            return Err(Refusal::HandsBusy);
        }
        player.plan = Some(plan);
        player.pawn.gesture = Some(Gesture::work(Move::Build));
        player.interventions += 1;
        Ok(())
    }

    pub(super) fn hammer(&mut self, pawn: &Pawn) -> Option<()> {
        let at = self.players.get(&pawn.id)?.plan?.position;
        let kind = pawn.in_hand.guid()?;
        self.events.push(Event::Worked { by: pawn.id, at, kind, work: Work::Hammered });
        self.make_noise(pawn.id, pawn.motion.position, NOISE_RADIUS);
        Some(())
    }

    /// If it no longer can be built, the piece is put away.
    pub(super) fn finish_building(&mut self, by: PlayerId) -> Option<()> {
        let plan = self.players.get_mut(&by)?.plan.take()?;
        let built = self.planned(by, plan).and_then(|piece| Ok((self.add_piece(piece)?, piece)));
        self.change_kit(by, |kit, _| {
            if built.is_ok() { kit.take_held(1).map(drop) } else { kit.equip(None) }
        })
        .ok();
        match built {
            Ok((id, piece)) => {
                if piece.role == Role::Bed {
                    self.claim_bed(by, id);
                }
                self.move_loose_out_of(&piece);
                self.tell_of(by, &piece, Work::Built);
                self.award(by, XP);
                match piece.role {
                    Role::Door => self.reach(by, Goal::Shelter),
                    Role::Bed => self.reach(by, Goal::Bed),
                    _ => {}
                }
            }
            Err(why) => self.events.push(Event::Refused { by, why }),
        }
        Some(())
    }

    /// Each thing takes the shortest way out that crosses no other solid, and upward if it can.
    fn move_loose_out_of(&mut self, piece: &Piece) -> Option<()> {
        let form = piece.form(&self.space, &self.content)?;
        let ways = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X]
            .map(|way| piece.site.place().transform_vector3(way) * RESCUE_STEP);
        for body in self.loose.values().map(|it| it.body) {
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
                    && !self.space.crosses_a_solid(at, exit)
            });
            if let Some((exit, _)) = exit {
                self.space.move_body(body, exit);
            }
        }
        Some(())
    }

    /// A blow with a hammer mends a piece that the striker may work on.
    pub(super) fn strike_piece(&mut self, id: PieceId, harm: Harm) -> Option<()> {
        let mut piece = *self.space.built().get(id)?;
        let by = harm.cause.dealer().unwrap_or(PlayerId::NOBODY);
        let def = self.content.buildable(piece.kind)?;
        let tool = self.players.get(&by).and_then(|it| self.content.melee(it.pawn.in_hand.guid()?));
        match (harm.cause, tool.map_or(0, |it| it.repairs)) {
            (Cause::Blow(_), repairs @ 1..) if self.are_allied(by, piece.owner) => {
                piece.health = piece.health.saturating_add(repairs).min(def.health);
                self.tell_of(by, &piece, Work::Repaired);
            }
            (cause, _) => {
                let share = if matches!(cause, Cause::Shot(_)) { def.bullets } else { 1.0 };
                piece.health = piece.health.saturating_sub((harm.amount * share).round() as u16);
            }
        }
        if piece.health == 0 {
            self.demolish(id, by, Work::Broke);
        } else {
            self.space.set_piece(id, Some(piece), &self.content);
            self.note_piece(id);
            if !self.estate.dented.contains(&id) {
                self.estate.dented.push_back(id);
            }
        }
        Some(())
    }

    /// The harm that a blast does to each piece that it reaches with nothing between. `force` gives its damage at a point.
    pub(super) fn pieces_blasted(
        &self,
        at: Vec3,
        radius: f32,
        force: impl Fn(Vec3) -> f32,
    ) -> Vec<(PieceId, f32)> {
        let near = self.space.pieces_in(Bounds::around([at]).grown(radius));
        let exposed = near.filter_map(|(id, piece)| {
            let probes = piece.form(&self.space, &self.content)?.probes(at);
            let in_range = probes.into_iter().take_while(|probe| probe.distance(at) < radius);
            let mut hits = in_range.filter_map(|probe| self.space.first_between(at, probe));
            let amount = force(hits.find(|hit| hit.piece == Some(id))?.point);
            (amount >= 1.0).then_some((id, amount))
        });
        exposed.collect()
    }

    pub(super) fn salvage(&mut self, pawn: &Pawn) -> Result<(), Refusal> {
        let Some((id, &piece)) = piece_in_reach(&self.space, pawn.sightline(self.surroundings()))
        else {
            return Ok(());
        };
        if !self.are_allied(pawn.id, piece.owner) {
            return Err(Refusal::NotYours);
        }
        if self.rules.collapse && self.survey().is_load_bearing(id, &piece) {
            return Err(Refusal::LoadBearing);
        }
        self.change_kit(pawn.id, |kit, content| {
            content
                .item(piece.kind)
                .map(|def| kit.inventory.add(def, 1))
                .ok_or(Refusal::UnknownItem)
        })?;
        self.demolish(id, pawn.id, Work::Salvaged);
        self.award(pawn.id, -XP);
        self.events.push(Event::Took { by: pawn.id, item: piece.kind });
        Ok(())
    }

    /// Takes it away, and under the rule all that then has nothing left to stand on.
    pub fn demolish(&mut self, id: PieceId, by: PlayerId, how: Work) {
        let mut suspects = vec![id];
        let mut fallen = 0;
        while let Some(suspect) = suspects.pop() {
            let falls = |it: &&Piece| {
                suspect == id || !self.survey().holds_up(it.role, it.site, Need::ToStand)
            };
            let Some(&piece) = self.space.built().get(suspect).filter(falls) else { continue };
            if fallen < MOST_CRASHES {
                self.tell_of(by, &piece, if suspect == id { how } else { Work::Broke });
            }
            fallen += 1;
            self.remove_piece(suspect, &piece);
            if self.rules.collapse {
                self.survey().dependents(&piece, &mut suspects);
            }
        }
    }

    /// What it held falls out.
    fn remove_piece(&mut self, id: PieceId, piece: &Piece) {
        self.set_piece(id, None);
        self.estate.free_ids.push(id);
        if piece.role == Role::Bed {
            self.estate.beds.retain(|_, bed| *bed != id);
        }
        if let Some(store) = self.estate.stores.remove(&id) {
            for Player { open_store, .. } in self.players.values_mut() {
                *open_store = open_store.filter(|it| *it != id)
            }
            self.tip_out(piece, store.items.into_iter().map(|it| it.item));
        }
    }

    /// They belong to whoever owns the crate.
    pub(super) fn tip_out(&mut self, from: &Piece, items: impl Iterator<Item = Item>) {
        let at = from.site.position() + Vec3::Y;
        let owner = from.owner;
        for (index, item) in items.enumerate() {
            let velocity = crate::base::heading(index as f32 * super::belongings::SPILL_DEGREES)
                * Vec3::new(0.0, 3.0, 1.2);
            self.lay(Lying { owner, fall: Fall::Spilled, ..Lying::fresh(item, at) }, velocity);
        }
    }

    /// The workzone: moves a piece, or with no plan removes it. Nothing collapses, so that a wall can be changed under its roof.
    pub fn rework(&mut self, by: PlayerId, id: PieceId, to: Option<Plan>) -> Result<(), Refusal> {
        let piece = *self.space.built().get(id).ok_or(Refusal::OutOfReach)?;
        let Some(plan) = to else {
            self.tell_of(by, &piece, Work::Salvaged);
            self.remove_piece(id, &piece);
            return Ok(());
        };
        let site = Survey { ignoring: Some(id), ..self.survey() }.validate(
            piece.kind,
            plan,
            None,
            self.occupants(),
        )?;
        let moved = Piece { site: self.founded(site), is_open: false, ..piece };
        self.set_piece(id, Some(moved));
        self.move_loose_out_of(&moved);
        self.tell_of(by, &moved, Work::Hammered);
        Ok(())
    }
}
