//! A bot's errands. Each returns a command, or `None` once it is done, so that they chain and pick up again after a death.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Castaway;
use super::castaway::Progress;
use super::fighting::{is_dark, melee_weapon, sight_range};
use super::packing::{fits, is_done, worth_taking};
use crate::base::{TICKS_PER_SECOND, TimeOfDay, yaw_rotation};
use crate::client::Client;
use crate::content::ClothingSlot;
use crate::content::map::FixtureId;
use crate::content::model::FixtureKind;
use crate::net::PlayerRequest;
use crate::sim::testing::tapping;
use crate::sim::{CommandButton, PickupDestination, PlayerCommand, RESTOCK_TICKS};

/// A place's raiders guard what is within this many metres of its middle.
const GUARDED_RADIUS: f32 = 60.0;
/// The bot waits for better light or weather while it sees less than this many metres.
const MIN_SIGHT: f32 = 80.0;
const WATCH_TICKS: u32 = 4 * TICKS_PER_SECOND;
/// The bot starts the lighthouse as late as it may, which makes for the shortest siege.
const SIEGE_START: TimeOfDay = TimeOfDay::at(23, 10);

fn spot(at: Vec3) -> [i32; 3] {
    at.round().as_ivec3().to_array()
}

impl Castaway {
    /// Switches goggles or a lamp on in the dark and off by day, and keeps a gun loaded.
    pub fn tend_gear(&mut self, client: &Client) -> Option<PlayerCommand> {
        let wardrobe = &client.gear.wardrobe;
        let has_vision = wardrobe
            .garment(ClothingSlot::Glasses, &client.content)
            .is_some_and(|it| it.vision.is_some());
        let is_on = wardrobe.vision(&client.content).is_some();
        let gun = client
            .pawn()
            .weapon()
            .filter(|gun| gun.state.ammo < 8 && gun.reserve > 0 && !gun.is_reloading());
        let button = if has_vision && is_on != is_dark(client) {
            Some(CommandButton::Vision)
        } else {
            gun.map(|_| CommandButton::Reload)
        };
        let button = button.filter(|_| self.clock.is_multiple_of(TICKS_PER_SECOND))?;
        Some(PlayerCommand { look: client.pawn().input_look, ..tapping(button) })
    }

    /// Picks up what is worth having within `radius` metres.
    pub fn glean(&mut self, client: &mut Client, radius: f32) -> Option<PlayerCommand> {
        // What the bot has thrown down to make room would be picked straight up again.
        if client.open_container.is_some() {
            return None;
        }
        let feet = client.pawn().motion.position;
        let wanted = client.dropped_items(1.0).filter(|(id, item)| {
            let def = client.content.item(item.guid).unwrap();
            (self.coveted == Some(*id)
                || (item.position.distance(feet) < radius
                    && client.space.has_line_of_sight(
                        client.pawn().motion.eye(),
                        item.position + Vec3::Y * 0.2,
                    )))
                && !self.out_of_reach.contains(&spot(item.position))
                && worth_taking(client, def) > 0
                && fits(client, def)
        });
        let (id, item) = wanted.min_by_key(|(id, _)| (self.coveted != Some(*id), *id))?;
        self.coveted = Some(id);
        if client.nearby_items().any(|(near, _)| near == id) {
            if !client.has_pending_request() && self.clock.is_multiple_of(20) {
                client.send_request(PlayerRequest::Take(id, PickupDestination::Anywhere));
            }
            return Some(Self::stand(client));
        }
        if let Progress::Going(command) = self.go_near(client, item.position, 1.3) {
            return Some(command);
        }
        self.out_of_reach.insert(spot(item.position));
        None
    }

    pub fn search(&mut self, client: &mut Client, id: FixtureId) -> Option<PlayerCommand> {
        if self.emptied.get(&id).is_some_and(|tick| self.clock - tick < RESTOCK_TICKS + 600) {
            return None;
        }
        let is_finished = match self.go_to_fixture(client, id) {
            Progress::Going(command) => return Some(command),
            Progress::NoWay => true,
            Progress::There
                if client.last_searched != Some(id) || client.open_container.is_none() =>
            {
                return Some(self.handle(client, id));
            }
            Progress::There => {
                client.tick.since(client.searched[&id]) > 20 && self.unpack_container(client)
            }
        };
        if is_finished {
            self.emptied.insert(id, self.clock);
        }
        Some(Self::stand(client))
    }

    /// Searches each unlocked container at about the bot's own height within `radius` metres of `center`, once.
    pub fn ransack(
        &mut self,
        client: &mut Client,
        center: Vec3,
        radius: f32,
    ) -> Option<PlayerCommand> {
        let layout = client.space.layout.clone();
        let (id, _) = layout.fixtures_with_ids().find(|(id, fixture)| {
            let offset = fixture.center() - center;
            fixture.def.kind == FixtureKind::Container
                && fixture.def.key.is_none()
                && offset.length() < radius
                && offset.y.abs() < 2.2
                && !self.emptied.contains_key(id)
        })?;
        self.errand = format!("ransacking {center}");
        self.search(client, id)
    }

    /// Goes from lookout to lookout round a place, nearer and nearer, until its raiders have all fallen.
    pub fn besiege(&mut self, client: &mut Client, at: Vec3) -> Option<PlayerCommand> {
        let (place, center) =
            self.garrisons(client).find(|(_, center)| center.distance(at.xz()) < GUARDED_RADIUS)?;
        self.errand = format!("scouting {}", client.space.layout.map.places[place].id);
        let tried = *self.lookouts.entry(place).or_default();
        let feet = client.pawn().motion.position;
        let first_bearing = *self
            .approaches
            .entry(place)
            .or_insert_with(|| crate::base::ViewAngles::from_direction(feet - at).yaw);
        let furthest = (0.8 * sight_range(client)).min(125.0);
        let radius = (furthest * 0.95f32.powi(i32::from(tried % 60))).max(6.0);
        let bearing = first_bearing + 25.0 * f32::from(tried);
        let lookout = client
            .space
            .layout
            .terrain
            .on_ground(center + (yaw_rotation(bearing) * Vec3::NEG_Z).xz() * radius);
        let middle = client.space.layout.terrain.on_ground(center);
        let has_view = [1.5, 6.5].iter().any(|height| {
            self.sees(
                client,
                lookout + Vec3::Y * 1.2,
                middle.move_towards(lookout, 10.0) + Vec3::Y * *height,
            )
        });
        let is_dry = client.space.water_depth(lookout) == 0.0;
        match if is_dry && (has_view || radius < 50.0) {
            self.go_near(client, lookout, 3.0)
        } else {
            Progress::NoWay
        } {
            Progress::Going(command) => return Some(command),
            Progress::There
                if self.clock - *self.watching_since.get_or_insert(self.clock) < WATCH_TICKS => {}
            Progress::There | Progress::NoWay => {
                self.watching_since = None;
                self.lookouts.insert(place, tried + 1);
            }
        }
        Some(Self::face(client, middle))
    }

    /// Gets an item from the container that always holds it, and first whatever that needs.
    pub fn fetch(&mut self, client: &mut Client, item: &str) -> Option<PlayerCommand> {
        if client.gear.owns(client.content.guid(item)) {
            return None;
        }
        let layout = client.space.layout.clone();
        let (id, cache) = layout
            .caches_of(item)
            .min_by_key(|(id, it)| {
                (self.emptied.get(id), it.center().distance(Vec3::new(215.0, 0.0, 325.0)) as u32)
            })
            .unwrap();
        if let Some(command) = cache
            .def
            .key
            .as_ref()
            .and_then(|key| self.fetch(client, key))
            .or_else(|| self.clear_the_way(client, cache.center()))
        {
            return Some(command);
        }
        self.errand = format!("fetching {item}");
        // What is not there any more comes back while nobody is near.
        self.search(client, id)
            .or_else(|| Some(self.rest(client, layout.terrain.on_ground(layout.map.spawns[0].at))))
    }

    /// A bot with nothing to swing looks in the chest on the beach.
    pub fn arm(&mut self, client: &mut Client) -> Option<PlayerCommand> {
        let layout = client.space.layout.clone();
        let (id, _) = layout.fixtures_with_ids().find(|(_, it)| it.model == "sea_chest").unwrap();
        let is_open = client.last_searched == Some(id) && client.open_container.is_some();
        if melee_weapon(client).is_some() && !is_open { None } else { self.search(client, id) }
    }

    /// Goes back for what the bot dropped as it died, unless raiders stand over it.
    pub fn recover(&mut self, client: &mut Client) -> Option<PlayerCommand> {
        let pile = client.death_markers.piles.iter().map(|pile| pile.at).find(|at| {
            !self.out_of_reach.contains(&spot(*at))
                && client.space.water_depth(*at) < 0.5
                && self.garrisons(client).all(|(_, center)| center.distance(at.xz()) > 50.0)
        })?;
        self.errand = "going back for its things".to_owned();
        match self.go_near(client, pile, 2.5) {
            Progress::Going(command) => Some(command),
            Progress::There if client.has_pending_request() || !self.clock.is_multiple_of(180) => {
                Some(Self::stand(client))
            }
            Progress::There | Progress::NoWay => {
                self.out_of_reach.insert(spot(pile));
                None
            }
        }
    }

    /// Takes the place that guards `at`, with a rifle and in light that it can shoot by.
    fn clear_the_way(&mut self, client: &mut Client, at: Vec3) -> Option<PlayerCommand> {
        self.garrisons(client).find(|(_, center)| center.distance(at.xz()) < GUARDED_RADIUS)?;
        self.fetch(client, "marksman_rifle").or_else(|| {
            if sight_range(client) < MIN_SIGHT {
                Some(Self::stand(client))
            } else {
                self.besiege(client, at)
            }
        })
    }

    /// Swims out toward `sea`, and dives until the bot drowns.
    pub fn drown(&mut self, client: &mut Client, sea: Vec3) -> PlayerCommand {
        self.errand = "drowning".to_owned();
        let feet = client.pawn().motion.position;
        let depth = -client.space.terrain_under(feet).0;
        if depth < 0.0 {
            let mut way = (0..100u8).map(|step| {
                client
                    .space
                    .layout
                    .terrain
                    .on_ground(sea.xz().lerp(Vec2::ZERO, f32::from(step) / 100.0))
            });
            let shore = way.find(|point| point.y > 0.0).unwrap();
            if feet.distance(shore) > 12.0
                && let Progress::Going(command) = self.go_near(client, shore, 8.0)
            {
                return command;
            }
        }
        let toward = if depth < 4.0 {
            sea.with_y(client.pawn().motion.eye().y)
        } else {
            feet + Vec3::new(0.1, -5.0, 0.0)
        };
        PlayerCommand { movement: Vec2::Y, ..Self::face(client, toward) }
    }

    pub fn rest(&mut self, client: &mut Client, at: Vec3) -> PlayerCommand {
        match self.go_near(client, at, 4.0) {
            Progress::Going(command) => command,
            Progress::There | Progress::NoWay => Self::stand(client),
        }
    }

    /// Carries out a step of the story, whose earlier steps are done.
    pub fn carry_out(&mut self, client: &mut Client, step_id: &str) -> Option<PlayerCommand> {
        let layout = client.space.layout.clone();
        let story = layout.map.story.as_ref().unwrap();
        let index = story.step_index(step_id).unwrap();
        let step = &story.steps[index];
        let (id, fixture) = layout.step_fixture(step).unwrap();
        // A cache that has been opened is emptied before the bot goes on.
        if is_done(client, step_id) {
            let is_open = client.last_searched == Some(id) && client.open_container.is_some();
            return if is_open { self.search(client, id) } else { None };
        }
        if let Some(item) = &step.find {
            return self.fetch(client, item).or(Some(Self::stand(client)));
        }
        let needs: Vec<_> = client.story.missing_needs(story, index).collect();
        if let Some(command) = needs
            .into_iter()
            .find_map(|(_, item)| self.fetch(client, item))
            .or_else(|| self.clear_the_way(client, fixture.center()))
        {
            return Some(command);
        }
        self.errand = format!("starting {step_id}");
        let is_early = step
            .siege
            .as_ref()
            .is_some_and(|siege| !(SIEGE_START..siege.latest_start.0).contains(&client.time()));
        if client.story.siege.is_some() || is_early {
            return Some(self.rest(
                client,
                layout.terrain.on_ground(fixture.center().xz() + Vec2::new(-2.0, 5.0)),
            ));
        }
        Some(match self.go_to_fixture(client, id) {
            Progress::Going(command) => command,
            Progress::There => self.handle(client, id),
            Progress::NoWay => Self::stand(client),
        })
    }
}
