//! What clients ask for, and the console commands that change the world.

use anyhow::{Result, bail};

use super::{Connection, Role, Server};
use crate::base::{Guid, PlayerId, text};
use crate::console::{self, Command, WorldCommand};
use crate::content::{Content, ItemDef};
use crate::net::Request;
use crate::sim::Refusal;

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
        match *request {
            Request::Equip(gun) => {
                self.world.change_kit(player, |kit, content| kit.equip(known_if_any(content, gun)?))
            }
            Request::Attach(sight) => self.world.change_kit(player, |kit, content| {
                kit.attach(content, known_if_any(content, sight)?)
            }),
            Request::Wear(guid) => self.world.change_kit(player, |kit, content| {
                let item = known(content, guid)?;
                item.garment.as_ref().map_or(Ok(()), |garment| from.claim(garment.slot, now))?;
                kit.wear(item)
            }),
            Request::Unwear(slot) => {
                from.claim(slot, now)?;
                self.world.change_kit(player, |kit, _| kit.unwear(slot))
            }
            Request::Admin(_) if from.role != Role::Admin => Err(Refusal::NotAdmin),
            Request::Admin(ref line) => self
                .run_line(player, line)
                .map_err(|error| Refusal::BadCommand(format!("{error:#}"))),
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
            WorldCommand::SetRule { key, value } => self.rules.set(&key, &value)?,
        }
        Ok(())
    }
}
