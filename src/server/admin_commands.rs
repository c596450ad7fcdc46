//! The console commands that run on the server. They come from an admin, or from the server's own
//! console, which has no `caller`.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::Server;
use super::bots::BotDirector;
use super::config::set_rules;
use super::loading::WorldLoader;
use super::moderation::ModerationContext;
use super::players::lookup::PlayerSelector;
use super::plugins::PluginManager;
use super::saving::SaveRequester;
use crate::base::{PlayerId, text};
use crate::console::{self, AdminCommand, ConsoleCommand, ModerationCommand};
use crate::content::StoryDef;
use crate::net::AdminRequest;
use crate::sim::systems::{
    airdrop, combat, construction, explosions, items, placing, progression, story, zombie_spawning,
};
use crate::sim::{
    ActorSpawnKind, ChassisState, DamageCause, DamageInfo, GameMode, MAX_ZOMBIES, MoonAge,
    RequestRefusal, Vehicle, Wind, World, check_position,
};

/// The item whose blast `explode` makes.
const GRENADE: &str = "grenade";

impl Server {
    /// Parses, logs and runs a console line, and returns what it prints. A command for several
    /// players stops at the first that it fails for.
    pub fn run_console_line(
        &mut self,
        caller: Option<PlayerId>,
        line: &str,
    ) -> Result<Option<String>> {
        let Some(ConsoleCommand::Admin(command)) = console::parse(line)? else {
            bail!("that command does not run on the server");
        };
        let who = self.players.describe_caller(caller, &self.access);
        self.log.info(format_args!("{who} ran: {line}"));
        let author = caller.unwrap_or(PlayerId::NOBODY);
        match command {
            AdminCommand::Moderation(command) => {
                return self.run_moderation_command(caller, command);
            }
            AdminCommand::Mode { mode, map } => {
                self.start_round(text::parse_choice("mode", &mode)?, map.as_deref())?
            }
            AdminCommand::Save => {
                self.save(caller.map_or(SaveRequester::Console, SaveRequester::Player))?
            }
            AdminCommand::SetRule { key, value } => set_rules(&mut self.world, [&(key, value)])?,
            AdminCommand::Time(time) => self.world.time = time,
            AdminCommand::Weather(kind) => {
                self.world.weather.set_kind(text::parse_choice("weather", &kind)?)
            }
            AdminCommand::Wind { speed, bearing } => {
                let max = Wind::MAX_SPEED;
                ensure!((0.0..=max).contains(&speed), "SPEED must be from 0 to {max}");
                self.world.weather.set_wind(Wind::new(speed, bearing));
            }
            AdminCommand::Moon { days } => {
                let max = MoonAge::MONTH_DAYS as f32;
                ensure!((0.0..=max).contains(&days), "DAYS must be from 0 to {max}");
                self.world.weather.moon = MoonAge::from_days(days);
            }
            AdminCommand::Township { count, center } => {
                construction::add_town(&mut self.world, center, count, author)?
            }
            AdminCommand::Spawn { kind, position } => spawn(&mut self.world, &kind, position)?,
            AdminCommand::Explode { at, radius } => explode(&mut self.world, author, at, radius)?,
            AdminCommand::Give { item, count, player } => {
                for id in self.selector(caller).select(player.as_deref())? {
                    give(&mut self.world, id, &item, count)?;
                }
            }
            AdminCommand::Teleport(feet, player) => {
                for id in self.selector(caller).select(player.as_deref())? {
                    placing::teleport(&mut self.world, id, feet)?;
                }
            }
            AdminCommand::Horde { size, player } => {
                for id in self.selector(caller).select(player.as_deref())? {
                    send_horde(&mut self.world, id, size)?;
                }
            }
            AdminCommand::Story(id) => {
                let story = current_story(&self.world)?;
                let ids = story.steps.iter().map(|step| &step.id);
                let index = story.step_index(&id).ok_or_else(|| text::unknown("step", &id, ids))?;
                story::complete_step(&mut self.world, &story, index);
            }
            AdminCommand::Airdrop => {
                let story = current_story(&self.world)?;
                airdrop::send(&mut self.world, &story)?;
            }
            AdminCommand::Damage { amount, player } => {
                for id in self.selector(caller).select(player.as_deref())? {
                    damage(&mut self.world, id, amount)?;
                }
            }
            AdminCommand::Xp { amount, player } => {
                for id in self.selector(caller).select(player.as_deref())? {
                    progression::award_xp(&mut self.world, id, amount);
                }
            }
            AdminCommand::Reputation { amount, player } => {
                for id in self.selector(caller).select(player.as_deref())? {
                    self.world.players.change_reputation(id, amount);
                }
            }
            AdminCommand::Permit { permission, player, is_granted } => {
                let permission = text::parse_choice("permission", &permission)?;
                for id in self.selector(caller).select_anybody(player.as_deref())? {
                    self.moderator().grant(id, permission, is_granted)?;
                }
            }
        }
        Ok(None)
    }

    pub(super) fn run_admin_request(
        &mut self,
        caller: PlayerId,
        request: &AdminRequest,
    ) -> Result<()> {
        let who = self.players.describe_caller(Some(caller), &self.access);
        self.log.info(format_args!("{who} ran: {request}"));
        match request.clone() {
            AdminRequest::SetTime(time) => self.world.time = time,
            AdminRequest::SetRule { key, value } => set_rules(&mut self.world, [&(key, value)])?,
            AdminRequest::Restart { mode, map } => self.start_round(mode, Some(&map))?,
        }
        Ok(())
    }

    /// Runs a line whose first word is a plugin's command.
    pub fn run_plugin_command(
        &mut self,
        caller: Option<PlayerId>,
        line: &str,
    ) -> Result<(), RequestRefusal> {
        self.with_plugins(|plugins, host| plugins.run_command(caller, line, host))
    }

    fn run_moderation_command(
        &mut self,
        caller: Option<PlayerId>,
        command: ModerationCommand,
    ) -> Result<Option<String>> {
        let selector = self.selector(caller);
        let report = match command {
            ModerationCommand::Access => {
                return Ok(Some(serde_json::to_string(&self.access.lists)?));
            }
            ModerationCommand::Plugins => return Ok(Some(self.plugins.report())),
            ModerationCommand::Broadcast(text) => {
                self.say(None, &text, false);
                return Ok(None);
            }
            ModerationCommand::Reload => self.reload()?,
            ModerationCommand::Kick { player, reason } => {
                let ids = selector.select_exactly(&player)?;
                self.moderator().kick(&ids, &reason)?
            }
            ModerationCommand::Admin { player, is_admin } => {
                let id = selector.find_anybody(&player, |entry| !is_admin && entry.admin)?;
                self.moderator().set_admin(id, is_admin)?
            }
            ModerationCommand::Ban { player, reason } => {
                let id = selector.find_anybody(&player, |_| false)?;
                self.moderator().ban(id, &reason)?
            }
            ModerationCommand::Unban(player) => {
                let id = selector.find_anybody(&player, |entry| entry.banned)?;
                self.moderator().unban(id)?
            }
            ModerationCommand::Allow { player, is_allowed } => {
                let id = selector.find_anybody(&player, |entry| !is_allowed && entry.allowed)?;
                self.moderator().set_allowed(id, is_allowed)?
            }
            ModerationCommand::AllowList(is_on) => {
                self.access.set_allow_list(is_on)?;
                format!("the allow list is {}", if is_on { "on" } else { "off" })
            }
        };
        self.moderator().enforce_access();
        self.log.info(&report);
        if let Some(player) = caller.and_then(|id| self.players.get_mut(id)) {
            player.tell(&report);
        }
        Ok(None)
    }

    /// Reads the access lists, the configuration and the plugins again. Each is tried even if
    /// another fails.
    fn reload(&mut self) -> Result<String> {
        let access = self.moderator().reload_access();
        let config = match &mut self.config {
            Some(config) => config.reload(&mut self.world),
            None => Ok(()),
        };
        let plugins = self.with_plugins(PluginManager::reload);
        let errors = [access, config, plugins].into_iter().filter_map(Result::err);
        let errors: Vec<String> = errors.map(|error| format!("{error:#}")).collect();
        ensure!(errors.is_empty(), "{}", errors.join("\n"));
        Ok(format!("reloaded, with {} plugin(s)", self.plugins.count()))
    }

    /// Starts a mode afresh, or as the world file has it. If its world cannot be loaded, the game
    /// goes on in the old one.
    fn start_round(&mut self, mode: GameMode, map: Option<&str>) -> Result<()> {
        // A lingering body cannot follow its player to another world.
        for id in self.players.absent_ids() {
            self.remove_player(id);
        }
        let loader = WorldLoader::new(mode, map, &self.world, self.players.ids().collect());
        let survival_file = self.saver.open_survival_file(mode, self.seed)?;
        let has_new_file = survival_file.is_some();
        let world = if let Some(mut file) = survival_file {
            let world = loader.load_from_file(&mut file)?;
            self.with_plugins(PluginManager::stop);
            self.attach_world_file(file, false)?;
            world
        } else {
            self.save(SaveRequester::Automatic).ok();
            loader.load_through(&self.saver, self.seed)?
        };
        let old_world = std::mem::replace(&mut self.world, world);
        self.players.move_to_world(&old_world, &mut self.world);
        self.raiders = Default::default();
        self.bots = BotDirector::new(&self.world);
        self.replicator.on_new_round();
        self.round += 1;
        self.log.info(format_args!("started {}", self.world.arena));
        if has_new_file {
            self.with_plugins(PluginManager::reload).ok();
            self.save(SaveRequester::Automatic)?;
        }
        Ok(())
    }

    fn selector(&self, caller: Option<PlayerId>) -> PlayerSelector<'_> {
        let Self { players, world, access, saver, .. } = self;
        PlayerSelector { players, world, access, saver, caller }
    }

    fn moderator(&mut self) -> ModerationContext<'_> {
        let Self { players, access, world, log, .. } = self;
        ModerationContext { players, access, world, log }
    }
}

fn give(world: &mut World, id: PlayerId, item: &str, count: u16) -> Result<()> {
    let content = world.content.clone();
    let item = content.item_named(item)?;
    items::change_gear(world, id, |gear, content| {
        gear.give(content, item, count);
        Ok(())
    })?;
    Ok(())
}

fn spawn(world: &mut World, kind: &str, position: Vec3) -> Result<()> {
    let content = world.content.clone();
    if let Ok(vehicle) = content.vehicle_named(kind) {
        world.vehicles.add(
            &mut world.space,
            Vehicle::new(vehicle, ChassisState::parked(position, 0.0)),
            None,
        )?;
    } else if let Some((_, kind)) = ActorSpawnKind::NAMED.iter().find(|(name, _)| *name == kind) {
        placing::spawn_actor(world, *kind, position)?;
    } else if let Some(creature) = content.creature_named(kind) {
        placing::spawn_creature(world, creature, position)?;
    } else {
        return Err(text::unknown("kind", kind, ActorSpawnKind::names(&content)));
    }
    Ok(())
}

fn current_story(world: &World) -> Result<StoryDef> {
    let story = world.rules().story_on(&world.mode_rules, &world.space.layout.map);
    story.cloned().context("this game has no story")
}

fn send_horde(world: &mut World, id: PlayerId, size: usize) -> Result<()> {
    let room = world.zombie_ai.room_for_more();
    let sent = zombie_spawning::send_horde(world, id, size)
        .context("there is no dry land for it to come from")?;
    ensure!(size <= room, "only {sent} of {size} came, since a world holds {MAX_ZOMBIES} zombies");
    Ok(())
}

/// Hurts a player from straight ahead of them.
fn damage(world: &mut World, id: PlayerId, amount: f32) -> Result<()> {
    if amount < 0.0 {
        return Ok(combat::heal(world, id, -amount)?);
    }
    let ahead = world.players.get(&id).map_or(Vec3::Y, |player| player.pawn.look().forward());
    combat::hurt(world, id, DamageInfo { amount, cause: DamageCause::Command, direction: -ahead })?;
    Ok(())
}

fn explode(world: &mut World, author: PlayerId, at: Vec3, radius: f32) -> Result<()> {
    check_position(&world.space, at)?;
    let content = world.content.clone();
    let grenade = content.item_named(GRENADE)?.grenade.as_ref();
    explosions::explode(
        world,
        author,
        at,
        radius,
        grenade.context("the item `grenade` is no grenade")?,
    );
    Ok(())
}
