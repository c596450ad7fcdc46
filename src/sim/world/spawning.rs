//! Where and with what a player comes into the world.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::gauntlet::RETURN_TICKS;
use super::{Player, Team, World, absent};
use crate::base::{PlayerId, Rng, TICKS_PER_SECOND, heading};
use crate::content::map::Stand;
use crate::sim::{Button, Command, Event, Kit, Pawn, Refusal, Stance};

/// The dead may return after the first of these ticks, and do so by themselves after the second.
pub const RESPAWN_TICKS: [u32; 2] = [3 * TICKS_PER_SECOND, 15 * TICKS_PER_SECOND];
const SHIELD_TICKS: u8 = 3 * TICKS_PER_SECOND as u8;
/// Metres to the right of a spawn, for those who join while somebody stands on it.
const ELBOW_ROOM: [f32; 5] = [0.0, -1.5, 1.5, -3.0, 3.0];
/// Metres. An enemy further off than this is no more of a danger than one at this distance.
const FAR_ENOUGH: f32 = 40.0;
/// How many metres of distance from enemies these are worth: a team mate near by, and chance.
const COMPANY_BONUS: f32 = 8.0;
const COMPANY_RADIUS: f32 = 20.0;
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
        let home = self.beside(spawns[self.players.len() % spawns.len()]);
        let spawn = if self.standing.is_some() { self.safest_spawn(id, team) } else { home };
        let mut pawn = Pawn::new(id, spawn, &self.space, &self.rules);
        let kit = Kit::default();
        pawn.luck = self.players.len() as u8 + 1;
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
                is_by_a_lamp: false,
                team,
                score,
                loadout,
                invited_by,
                plan,
                open_store,
                remains: Default::default(),
                leaving_ticks: None,
                home,
            },
        );
        if self.welcome_back(id).is_none() {
            self.find_room(id);
        }
        self.lay_out_heaps_for(id);
        self.outfit(id);
        self.set_out(id);
    }

    /// It is theirs from their next life, or at once if this one has only just begun.
    pub fn choose_loadout(&mut self, id: PlayerId, loadout: u8) -> Result<(), Refusal> {
        self.standing.ok_or(Refusal::NoLoadouts)?;
        let content = self.content.clone();
        let chosen = content.loadouts.get(usize::from(loadout)).ok_or(Refusal::UnknownItem)?;
        let player = self.players.get_mut(&id).ok_or_else(|| absent(id))?;
        player.loadout = loadout;
        if player.pawn.shield_ticks == 0 {
            return Ok(());
        }
        self.change_kit(id, |kit, content| {
            let toggles = kit.wardrobe.toggles;
            *kit = Kit::of_loadout(content, chosen)?;
            kit.wardrobe.toggles = toggles;
            Ok(())
        })
    }

    pub(super) fn respawn_if_due(&mut self, by: PlayerId, command: &Command) {
        let Some(Player { pawn, .. }) = self.players.get_mut(&by) else { return };
        let asks = command.pressed.has(Button::Jump) || command.pressed.has(Button::Use);
        if pawn.vitals.ticks_dead
            >= pawn.run.map_or(RESPAWN_TICKS[usize::from(!asks)], |_| RETURN_TICKS)
        {
            pawn.hand = command.look.limited(f32::MIN..=f32::MAX);
            self.respawn(by);
        }
    }

    pub(super) fn respawn(&mut self, by: PlayerId) {
        let Some(&Player { team, home, .. }) = self.players.get(&by) else { return };
        let spawn = if self.standing.is_some() { self.safest_spawn(by, team) } else { home };
        self.players.entry(by).and_modify(|player| {
            player.pawn.respawn(spawn, &self.space, &self.rules);
            player.interventions += 1;
            player.danger_ticks = 0;
        });
        self.find_room(by);
        self.events.push(Event::Respawned { by });
        self.outfit(by);
        self.set_out(by);
    }

    /// Puts them in their bed, or else at their spawn, or else at another. Only if all are built over is it near one.
    pub(super) fn find_room(&mut self, by: PlayerId) -> Option<()> {
        let here = self.players.get(&by)?.pawn.motion.position;
        if let Some(bed) = self.bed_of(by) {
            let why = match self.is_in_strangers_building(by, bed) {
                true => Refusal::BedEnclosed,
                false => self.teleport(by, bed).err()?,
            };
            self.events.push(Event::Refused { by, why });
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
    fn outfit(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get_mut(&id).filter(|_| self.standing.is_some()) {
            player.pawn.shield_ticks = SHIELD_TICKS;
            let loadout = player.loadout;
            // A loadout that cannot be carried leaves them empty-handed, and still in the game.
            self.choose_loadout(id, loadout).ok();
        }
    }

    fn beside(&self, spawn: Stand) -> Stand {
        let right = (heading(spawn.yaw) * Vec3::X).xz();
        let is_free = |at: &Vec2| {
            let feet = self.space.layout.terrain.on_ground(*at);
            let height = Stance::Stand.capsule_height();
            self.players.values().all(|it| it.pawn.motion.position.distance(feet) > 1.0)
                && (*at == spawn.at || self.space.body_fits(feet, height))
        };
        let at = ELBOW_ROOM.map(|aside| spawn.at + right * aside).into_iter().find(is_free);
        Stand { at: at.unwrap_or(spawn.at), ..spawn }
    }

    /// Far from enemies and, if possible, out of their sight.
    fn safest_spawn(&self, id: PlayerId, team: Option<Team>) -> Stand {
        let others =
            self.players.values().filter(|it| it.pawn.id != id && it.pawn.vitals.is_alive());
        let (mates, enemies): (Vec<_>, Vec<_>) =
            others.partition(|it| team.is_some() && it.team == team);
        let keys = self
            .players
            .get(&id)
            .map_or([0, self.players.len() as u8], |it| [it.pawn.luck, it.pawn.teleports]);
        let mut rng = Rng::keyed(&keys.map(u64::from));
        let eye = |spawn: &Stand| {
            self.space.layout.terrain.on_ground(spawn.at) + Vec3::Y * Stance::Stand.eye_height()
        };
        let nearest = |among: &[&Player], spawn: &Stand| {
            among
                .iter()
                .map(|it| it.pawn.motion.eye().distance(eye(spawn)))
                .fold(FAR_ENOUGH, f32::min)
        };
        let mut rate = |spawn: &Stand| {
            let company = f32::from(nearest(&mates, spawn) < COMPANY_RADIUS) * COMPANY_BONUS;
            nearest(&enemies, spawn) + company + rng.unit() * CHANCE_BONUS
        };
        let mut rated: Vec<_> =
            self.space.layout.map.spawns.iter().map(|it| (rate(it), *it)).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_hidden = |(_, spawn): &&(f32, Stand)| {
            enemies.iter().all(|it| !self.space.is_clear(it.pawn.motion.eye(), eye(spawn)))
        };
        self.beside(rated.iter().take(CHECKED_SPAWNS).find(is_hidden).unwrap_or(&rated[0]).1)
    }
}
