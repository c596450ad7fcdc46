//! The console commands that change the world.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::Server;
use super::saving::SaveRequester;
use crate::base::{PlayerId, text};
use crate::console::{self, AdminCommand, ConsoleCommand};
use crate::net::MAX_TEXT_CHARS;
use crate::sim::{
    ChassisState, DamageCause, DamageInfo, MAX_ZOMBIES, RequestRefusal, SpawnKind, Vehicle,
};

/// The item whose blast `explode` makes.
const GRENADE: &str = "grenade";

impl Server {
    /// The one way in for a player's console line.
    pub(super) fn run_as(
        &mut self,
        caller: PlayerId,
        line: &str,
    ) -> Result<Option<String>, RequestRefusal> {
        if !self.is_admin(caller) {
            return Err(RequestRefusal::NotAdmin);
        }
        self.run_console_line(Some(caller), line).map_err(|error| {
            RequestRefusal::BadCommand(text::sanitize_line(&format!("{error:#}"), MAX_TEXT_CHARS))
        })
    }

    /// Returns what it prints. The server's own console has no `caller`.
    pub fn run_console_line(
        &mut self,
        caller: Option<PlayerId>,
        line: &str,
    ) -> Result<Option<String>> {
        let Some(ConsoleCommand::Admin(command)) = console::parse(line)? else {
            bail!("that command does not run on the server");
        };
        let who = caller.map_or("the console".to_owned(), |id| self.describe(id));
        self.note(|| format!("{who} ran: {line}"));
        match command {
            AdminCommand::Hosting(command) => return self.manage(caller, command),
            AdminCommand::Mode { mode, map } => {
                self.restart(text::parse_choice("mode", &mode)?, map.as_deref())?
            }
            AdminCommand::Save => {
                self.save(caller.map_or(SaveRequester::Console, SaveRequester::Player))?
            }
            AdminCommand::Township { count, center } => {
                self.world.add_town(center, count, caller.unwrap_or(PlayerId::NOBODY))?
            }
            AdminCommand::Time(time) => self.world.time = time,
            AdminCommand::Give { item, count, player } => {
                self.for_each(player, caller, |it, id| it.give(id, &item, count))?
            }
            AdminCommand::Teleport(feet, player) => {
                self.for_each(player, caller, |it, id| Ok(it.world.teleport(id, feet)?))?
            }
            AdminCommand::Spawn { kind, position } => self.spawn(&kind, position)?,
            AdminCommand::Horde { size, player } => {
                self.for_each(player, caller, |it, id| it.send_horde(id, size))?
            }
            AdminCommand::Damage { amount, player } => {
                self.for_each(player, caller, |it, id| it.damage(id, amount))?
            }
            AdminCommand::Xp { amount, player } => self
                .select(player.as_deref(), caller)?
                .into_iter()
                .for_each(|id| self.world.award_xp(id, amount)),
            AdminCommand::Reputation { amount, player } => self
                .select(player.as_deref(), caller)?
                .into_iter()
                .for_each(|id| self.world.change_reputation(id, amount)),
            AdminCommand::Explode { at, radius } => {
                self.explode(caller.unwrap_or(PlayerId::NOBODY), at, radius)?
            }
            AdminCommand::SetRule { key, value } => self.set_rules([&(key, value)])?,
            AdminCommand::Permit { permission, player, is_granted } => {
                let permission = text::parse_choice("permission", &permission)?;
                self.grant(player.as_deref(), caller, permission, is_granted)?
            }
        }
        Ok(None)
    }

    /// Stops at the first that it fails for.
    fn for_each(
        &mut self,
        who: Option<String>,
        caller: Option<PlayerId>,
        mut act: impl FnMut(&mut Self, PlayerId) -> Result<()>,
    ) -> Result<()> {
        self.select(who.as_deref(), caller)?.into_iter().try_for_each(|id| act(self, id))
    }

    fn send_horde(&mut self, id: PlayerId, size: usize) -> Result<()> {
        let room = self.world.room_for_zombies();
        let came =
            self.world.send_horde(id, size).context("there is no dry land for it to come from")?;
        ensure!(
            size <= room,
            "only {came} of {size} came, since a world holds {MAX_ZOMBIES} zombies"
        );
        Ok(())
    }

    fn spawn(&mut self, kind: &str, position: Vec3) -> Result<()> {
        let content = self.world.content.clone();
        if let Ok(kind) = content.vehicle_named(kind) {
            self.world
                .add_vehicle(Vehicle::new(kind, ChassisState::parked(position, 0.0)), None)?;
            return Ok(());
        }
        let found = SpawnKind::NAMED.iter().find(|(name, _)| *name == kind);
        let unknown = || text::unknown("kind", kind, SpawnKind::names(&content));
        self.world.spawn(found.ok_or_else(unknown)?.1, position)?;
        Ok(())
    }

    pub(super) fn give(&mut self, id: PlayerId, item: &str, count: u16) -> Result<()> {
        let content = self.world.content.clone();
        let item = content.item_named(item)?;
        Ok(self.world.change_kit(id, |kit, content| {
            kit.give(content, item, count);
            Ok(())
        })?)
    }

    /// From straight ahead of them.
    fn damage(&mut self, victim: PlayerId, amount: f32) -> Result<()> {
        let ahead = self.world.players.get(&victim).map(|it| it.pawn.look().forward());
        let direction = -ahead.unwrap_or(Vec3::Y);
        Ok(self
            .world
            .hurt(victim, DamageInfo { amount, cause: DamageCause::Command, direction })?)
    }

    fn explode(&mut self, by: PlayerId, at: Vec3, radius: f32) -> Result<()> {
        self.world.check_position(at)?;
        let content = self.world.content.clone();
        let grenade = content.item_named(GRENADE)?.grenade.as_ref();
        self.world.explode(by, at, radius, grenade.context("the item `grenade` is no grenade")?);
        Ok(())
    }
}
