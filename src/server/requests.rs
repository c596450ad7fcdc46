//! What clients ask for, and the console commands that change the world.

use anyhow::{Context, Result, bail};
use glam::Vec3;

use super::{Connection, Role, Server};
use crate::base::{Guid, PlayerId, text};
use crate::console::{self, Command, WorldCommand};
use crate::content::{Content, ItemDef};
use crate::net::Request;
use crate::sim::{Cause, Harm, Refusal};

/// The item whose blast `explode` makes.
const GRENADE: &str = "grenade";

fn known(content: &Content, guid: Guid) -> Result<&ItemDef, Refusal> {
    content.item(guid).ok_or(Refusal::UnknownItem)
}

fn known_if_any(content: &Content, guid: Option<Guid>) -> Result<Option<&ItemDef>, Refusal> {
    guid.map(|guid| known(content, guid)).transpose()
}

impl Server {
    pub(super) fn answer(
        &mut self,
        from: &mut Connection,
        request: &Request,
    ) -> Result<(), Refusal> {
        let (player, now) = (from.player, self.tick);
        let is_dead = self.world.players.get(&player).is_some_and(|it| !it.pawn.vitals.is_alive());
        match *request {
            Request::Admin(_) if from.role != Role::Admin => Err(Refusal::NotAdmin),
            Request::Admin(ref line) => self
                .run_line(player, line)
                .map_err(|error| Refusal::BadCommand(format!("{error:#}"))),
            _ if is_dead => Err(Refusal::Dead),
            Request::Equip(item) => self
                .world
                .change_kit(player, |kit, content| kit.equip(known_if_any(content, item)?)),
            Request::Attach(item) => self
                .world
                .change_kit(player, |kit, content| kit.attach(content, known(content, item)?)),
            Request::Detach(mount) => {
                self.world.change_kit(player, |kit, content| kit.detach(content, mount))
            }
            Request::Drop(item) => self.world.drop_item(player, item),
            Request::Wear(guid) => self.world.change_kit(player, |kit, content| {
                let item = known(content, guid)?;
                item.garment.as_ref().map_or(Ok(()), |garment| from.claim(garment.slot, now))?;
                kit.wear(item)
            }),
            Request::Unwear(slot) => {
                from.claim(slot, now)?;
                self.world.change_kit(player, |kit, _| kit.unwear(slot))
            }
        }
    }

    fn run_line(&mut self, caller: PlayerId, line: &str) -> Result<()> {
        let Some(Command::World(command)) = console::parse(line)? else {
            bail!("that command does not run on the server");
        };
        match command {
            WorldCommand::Mode(name) => self.restart(text::choice("mode", &name)?)?,
            WorldCommand::Time(time) => self.world.time = time,
            WorldCommand::Give { item, count } => {
                let guid = self.world.content.item_named(&item)?.guid;
                self.world.change_kit(caller, |kit, content| {
                    kit.give(content, known(content, guid)?, count);
                    Ok(())
                })?;
            }
            WorldCommand::Teleport(feet) => self.world.teleport(caller, feet)?,
            WorldCommand::Spawn { kind, position } => {
                self.world.spawn(text::choice("kind", &kind)?, position)?;
            }
            WorldCommand::Damage { amount, player } => {
                let victim = self.player_named(player, caller)?;
                // From straight ahead of them.
                let ahead = self.world.players.get(&victim).map(|it| it.pawn.look().forward());
                let direction = -ahead.unwrap_or(Vec3::Y);
                self.world.hurt(victim, Harm { amount, cause: Cause::Decree, direction })?;
            }
            WorldCommand::Explode { at, radius } => {
                self.world.check_place(at)?;
                let content = self.world.content.clone();
                let grenade = content.item_named(GRENADE)?.grenade.as_ref();
                self.world.explode(
                    caller,
                    at,
                    radius,
                    grenade.context("the item `grenade` is no grenade")?,
                );
            }
            WorldCommand::SetRule { key, value } => {
                let mut rules = self.world.rules();
                rules.set(&key, &value)?;
                self.world.set_rules(rules);
            }
            WorldCommand::Permit { permission, player, is_granted } => {
                let (permission, id) =
                    (text::choice("permission", &permission)?, self.player_named(player, caller)?);
                self.permissions.entry(id).or_default().set(permission, is_granted);
            }
        }
        Ok(())
    }

    /// Without a name, it is the caller.
    fn player_named(&self, name: Option<String>, caller: PlayerId) -> Result<PlayerId, Refusal> {
        let Some(name) = name else { return Ok(caller) };
        let id = name.parse().ok().map(PlayerId).filter(|id| self.world.players.contains_key(id));
        id.ok_or(Refusal::UnknownPlayer(name))
    }
}
