//! Where and with what a player comes into the world.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::course::COURSE_RESPAWN_TICKS;
use super::{Player, Team, World, unknown_player};
use crate::base::{PlayerId, Rng, TICKS_PER_SECOND, yaw_rotation};
use crate::content::map::SpawnPoint;
use crate::sim::{
    CommandButton, GameEvent, Pawn, PlayerCommand, PlayerKit, RequestRefusal, Stance,
};

/// The dead may return after the first of these ticks, and do so by themselves after the second.
pub const RESPAWN_TICKS: [u32; 2] = [3 * TICKS_PER_SECOND, 15 * TICKS_PER_SECOND];
const SHIELD_TICKS: u8 = 3 * TICKS_PER_SECOND as u8;
/// Metres to the right of a spawn, for those who join while somebody stands on it.
const SPAWN_OFFSETS: [f32; 5] = [0.0, -1.5, 1.5, -3.0, 3.0];
/// Metres. An enemy further off than this is no more of a danger than one at this distance.
const FAR_ENOUGH: f32 = 40.0;
/// How many metres of distance from enemies these are worth: a team mate near by, and chance.
const TEAM_MATE_BONUS: f32 = 8.0;
const TEAM_MATE_RADIUS: f32 = 20.0;
const CHANCE_BONUS: f32 = 6.0;
/// Only this many of the best spawns are checked for who can see them, since rays cost time.
const CHECKED_SPAWNS: usize = 8;

impl World {
    /// The first to come starts a match.
    pub fn join(&mut self, id: PlayerId) {
        if self.players.is_empty() {
            self.begin_match();
        }
        let team = self.smaller_team();
        let spawns = &self.space.layout.map.spawns;
        let home = self.free_spot_beside(spawns[self.players.len() % spawns.len()]);
        let spawn = if self.match_state.is_some() { self.safest_spawn(id, team) } else { home };
        let mut pawn = Pawn::new(id, spawn, &self.space, &self.rules);
        let kit = PlayerKit::default();
        pawn.spread_seed = self.players.len() as u8 + 1;
        let (character, interventions, score, loadout, invited_by, plan, open_store) =
            Default::default();
        self.players.insert(
            id,
            Player {
                pawn,
                kit,
                character,
                interventions,
                career: Default::default(),
                aggressor_ticks: 0,
                danger_ticks: 0,
                sheltered_ms: 0,
                lag: 0,
                is_near_lamp: false,
                team,
                score,
                loadout,
                invited_by,
                placement: plan,
                open_container: open_store,
                death_markers: Default::default(),
                leaving_ticks: None,
                home,
            },
        );
        if self.restore_player(id).is_none() {
            self.place_at_spawn(id);
        }
        self.unpack_heaps_for(id);
        self.equip_loadout(id);
        self.start_at_checkpoint(id);
    }

    /// It is theirs from their next life, or at once if this one has only just begun.
    pub fn choose_loadout(&mut self, id: PlayerId, loadout: u8) -> Result<(), RequestRefusal> {
        self.match_state.ok_or(RequestRefusal::NoLoadouts)?;
        let content = self.content.clone();
        let chosen =
            content.loadouts.get(usize::from(loadout)).ok_or(RequestRefusal::UnknownItem)?;
        let player = self.players.get_mut(&id).ok_or_else(|| unknown_player(id))?;
        player.loadout = loadout;
        if player.pawn.shield_ticks == 0 {
            return Ok(());
        }
        self.change_kit(id, |kit, content| {
            let toggles = kit.wardrobe.toggles;
            *kit = PlayerKit::of_loadout(content, chosen)?;
            kit.wardrobe.toggles = toggles;
            Ok(())
        })
    }

    pub(super) fn respawn_if_due(&mut self, by: PlayerId, command: &PlayerCommand) {
        let Some(Player { pawn, .. }) = self.players.get_mut(&by) else { return };
        let asks =
            command.pressed.has(CommandButton::Jump) || command.pressed.has(CommandButton::Use);
        if pawn.vitals.ticks_dead
            >= pawn.course_run.map_or(RESPAWN_TICKS[usize::from(!asks)], |_| COURSE_RESPAWN_TICKS)
        {
            pawn.input_look = command.look.clamped(f32::MIN..=f32::MAX);
            self.respawn(by);
        }
    }

    pub(super) fn respawn(&mut self, by: PlayerId) {
        let Some(&Player { team, home, .. }) = self.players.get(&by) else { return };
        let spawn = if self.match_state.is_some() { self.safest_spawn(by, team) } else { home };
        self.players.entry(by).and_modify(|player| {
            player.pawn.respawn(spawn, &self.space, &self.rules);
            player.interventions += 1;
            player.danger_ticks = 0;
        });
        self.place_at_spawn(by);
        self.events.push(GameEvent::Respawned { by });
        self.equip_loadout(by);
        self.start_at_checkpoint(by);
    }

    /// Puts them in their bed, or else at their spawn, or else at another. Only if all are built over is it near one.
    pub(super) fn place_at_spawn(&mut self, by: PlayerId) -> Option<()> {
        let here = self.players.get(&by)?.pawn.motion.position;
        if let Some(bed) = self.bed_of(by) {
            let why = match self.is_in_strangers_building(by, bed) {
                true => RequestRefusal::BedEnclosed,
                false => self.teleport(by, bed).err()?,
            };
            self.events.push(GameEvent::Refused { by, why });
        }
        let is_free = |feet: &Vec3| {
            self.space.body_fits(*feet + Vec3::Y * 0.01, Stance::Stand.capsule_height())
                && !self.is_in_strangers_building(by, *feet)
        };
        if !is_free(&here) {
            let layout = &self.space.layout;
            let mut spawns = layout.map.spawns.iter().map(|it| layout.terrain.on_ground(it.at));
            let feet = spawns.find(is_free).unwrap_or(here);
            self.place_near(by, feet);
        }
        Some(())
    }

    /// For a new life in a skirmish.
    fn equip_loadout(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get_mut(&id).filter(|_| self.match_state.is_some()) {
            player.pawn.shield_ticks = SHIELD_TICKS;
            let loadout = player.loadout;
            // A loadout that cannot be carried leaves them empty-handed, and still in the game.
            self.choose_loadout(id, loadout).ok();
        }
    }

    fn free_spot_beside(&self, spawn: SpawnPoint) -> SpawnPoint {
        let right = (yaw_rotation(spawn.yaw) * Vec3::X).xz();
        let is_free = |at: &Vec2| {
            let feet = self.space.layout.terrain.on_ground(*at);
            let height = Stance::Stand.capsule_height();
            self.players.values().all(|it| it.pawn.motion.position.distance(feet) > 1.0)
                && (*at == spawn.at || self.space.body_fits(feet, height))
        };
        let at = SPAWN_OFFSETS.map(|aside| spawn.at + right * aside).into_iter().find(is_free);
        SpawnPoint { at: at.unwrap_or(spawn.at), ..spawn }
    }

    /// Far from enemies and, if possible, out of their sight.
    fn safest_spawn(&self, id: PlayerId, team: Option<Team>) -> SpawnPoint {
        let others =
            self.players.values().filter(|it| it.pawn.id != id && it.pawn.vitals.is_alive());
        let (mates, enemies): (Vec<_>, Vec<_>) =
            others.partition(|it| team.is_some() && it.team == team);
        let keys = self
            .players
            .get(&id)
            .map_or([0, self.players.len() as u8], |it| [it.pawn.spread_seed, it.pawn.teleports]);
        let mut rng = Rng::keyed(&keys.map(u64::from));
        let eye = |spawn: &SpawnPoint| {
            self.space.layout.terrain.on_ground(spawn.at) + Vec3::Y * Stance::Stand.eye_height()
        };
        let nearest = |among: &[&Player], spawn: &SpawnPoint| {
            among
                .iter()
                .map(|it| it.pawn.motion.eye().distance(eye(spawn)))
                .fold(FAR_ENOUGH, f32::min)
        };
        let mut rate = |spawn: &SpawnPoint| {
            let company = f32::from(nearest(&mates, spawn) < TEAM_MATE_RADIUS) * TEAM_MATE_BONUS;
            nearest(&enemies, spawn) + company + rng.unit() * CHANCE_BONUS
        };
        let mut rated: Vec<_> =
            self.space.layout.map.spawns.iter().map(|it| (rate(it), *it)).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_hidden = |(_, spawn): &&(f32, SpawnPoint)| {
            enemies.iter().all(|it| !self.space.has_line_of_sight(it.pawn.motion.eye(), eye(spawn)))
        };
        self.free_spot_beside(
            rated.iter().take(CHECKED_SPAWNS).find(is_hidden).unwrap_or(&rated[0]).1,
        )
    }
}
