//! The console commands that change the world.

use anyhow::{Context, Result, bail};
use glam::Vec3;

use super::Server;
use super::saving::Asker;
use crate::base::{PlayerId, text};
use crate::console::{self, Command, WorldCommand};
use crate::sim::{Cause, Harm};

/// The item whose blast `explode` makes.
const GRENADE: &str = "grenade";

impl Server {
    /// The server's own console has no `caller`.
    pub fn run_line(&mut self, caller: Option<PlayerId>, line: &str) -> Result<()> {
        let Some(Command::World(command)) = console::parse(line)? else {
            bail!("that command does not run on the server");
        };
        match command {
            WorldCommand::Mode(name) => self.restart(text::choice("mode", &name)?)?,
            WorldCommand::Save => self.save(caller.map_or(Asker::Console, Asker::Player))?,
            WorldCommand::Township { count, center } => {
                self.world.add_township(center, count, caller.unwrap_or(PlayerId::NOBODY))?
            }
            WorldCommand::Time(time) => self.world.time = time,
            WorldCommand::Give { item, count } => {
                let content = self.world.content.clone();
                let item = content.item_named(&item)?;
                self.world.change_kit(self.subject(None, caller)?, |kit, content| {
                    kit.give(content, item, count);
                    Ok(())
                })?;
            }
            WorldCommand::Teleport(feet) => {
                self.world.teleport(self.subject(None, caller)?, feet)?
            }
            WorldCommand::Spawn { kind, position } => {
                self.world.spawn(text::choice("kind", &kind)?, position)?;
            }
            WorldCommand::Damage { amount, player } => {
                self.damage(self.subject(player, caller)?, amount)?
            }
            WorldCommand::Explode { at, radius } => {
                self.explode(self.subject(None, caller)?, at, radius)?
            }
            WorldCommand::SetRule { key, value } => {
                let mut rules = self.world.rules();
                rules.set(&key, &value)?;
                self.world.set_rules(rules);
            }
            WorldCommand::Permit { permission, player, is_granted } => {
                let (permission, id) =
                    (text::choice("permission", &permission)?, self.subject(player, caller)?);
                self.members.entry(id).and_modify(|it| it.permissions.set(permission, is_granted));
                self.restyle(id);
            }
        }
        Ok(())
    }

    /// Without a name, it is the caller.
    fn subject(&self, name: Option<String>, caller: Option<PlayerId>) -> Result<PlayerId> {
        match name {
            Some(name) => self.find_player(&name),
            None => caller.context("that acts on whoever gives it, and the server has no body"),
        }
    }

    /// From straight ahead of them.
    fn damage(&mut self, victim: PlayerId, amount: f32) -> Result<()> {
        let ahead = self.world.players.get(&victim).map(|it| it.pawn.look().forward());
        let direction = -ahead.unwrap_or(Vec3::Y);
        Ok(self.world.hurt(victim, Harm { amount, cause: Cause::Decree, direction })?)
    }

    fn explode(&mut self, by: PlayerId, at: Vec3, radius: f32) -> Result<()> {
        self.world.check_place(at)?;
        let content = self.world.content.clone();
        let grenade = content.item_named(GRENADE)?.grenade.as_ref();
        self.world.explode(by, at, radius, grenade.context("the item `grenade` is no grenade")?);
        Ok(())
    }
}
