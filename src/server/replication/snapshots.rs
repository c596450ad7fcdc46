//! Snapshots. Entities are packed once for all clients, and then delta-encoded for each, within its
//! bandwidth.

use super::events::OptionalEvents;
use super::interest::InterestFilter;
use super::{ReplicationContext, ReplicationStamp};
use crate::base::PlayerId;
use crate::net::{
    EntityState, NetId, PackedEntities, PlayerDisclosure, PlayerState, ServerMessage, Snapshot,
    encoded_size,
};
use crate::server::connection::ClientConnection;
use crate::server::visibility::ServerVisibilityCuller;
use crate::sim::systems::resting;
use crate::sim::{Permission, PermissionSet, World};

/// A snapshot of this size fits in QUIC's smallest packet.
const MAX_SNAPSHOT_BYTES: usize = 1100;
/// A snapshot always has this much room, which is enough for a few players.
const MIN_SNAPSHOT_BYTES: usize = 200;
const MAX_LOCAL_SNAPSHOT_BYTES: usize = 200_000;
/// A snapshot takes at most this share of the saved-up bandwidth, which evens out their sizes.
const MAX_BANDWIDTH_SHARE: f32 = 0.6;
/// Optional events take at most this share of a snapshot.
const MAX_EVENT_SHARE: f32 = 0.27;
/// With more zombies than this in sight, their updates need the room, and events get less.
const HORDE_SIZE: usize = 100;
const MAX_EVENT_BYTES_IN_HORDE: usize = 48;

/// The facts about a player that decide what their client is sent.
pub struct SnapshotRecipient {
    pub id: PlayerId,
    pub net_id: NetId,
    pub permissions: PermissionSet,
    is_admin: bool,
    /// A bit for the `NetId` of each other member of their group.
    mates: u128,
}

impl SnapshotRecipient {
    pub fn new(id: PlayerId, context: &ReplicationContext) -> Self {
        let player = &context.players[id];
        let mates = context.world.groups.mates_of(id).filter_map(|mate| context.players.get(mate));
        Self {
            id,
            net_id: player.net_id,
            permissions: player.permissions,
            is_admin: player.is_admin(context.access),
            mates: mates.map(|mate| 1 << mate.net_id.0).sum(),
        }
    }

    /// The state that the client checks its prediction against.
    pub fn player_state(&self, connection: &ClientConnection, world: &World) -> PlayerState {
        let body = &world.players[&self.id];
        PlayerState {
            rules: world.rules(),
            permissions: self.permissions,
            is_admin: self.is_admin,
            bullets_fly: world.bullets_fly(),
            battery: body.battery_percent(),
            rest: resting::state_of(world, body),
            loadout: body.loadout,
            career: body.career,
            pawn: body.pawn,
            acked_sequence: connection.commands.acknowledged,
            interventions: body.interventions,
            time: world.time,
            mode_state: world.mode_state,
        }
    }
}

#[derive(Default)]
pub struct SnapshotBuilder {
    pub visibility: ServerVisibilityCuller,
    entities: PackedEntities,
}

impl SnapshotBuilder {
    /// Packs every entity, and works out what each of `viewers` can see. A second call in one tick
    /// does nothing.
    pub fn capture(&mut self, viewers: &[PlayerId], context: &mut ReplicationContext) {
        if self.entities.is_current(context.stamp.tick) {
            return;
        }
        let world = &*context.world;
        let players = context.players.with_raiders().map(|player| {
            (player.net_id, EntityState::Player(player.id, world.players[&player.id].figure()))
        });
        let vehicles =
            world.vehicles.all.iter().map(|(&id, entry)| {
                (NetId::of_vehicle(id), EntityState::Vehicle(id, entry.vehicle))
            });
        let actors = world
            .actors
            .iter()
            .map(|(id, actor)| (NetId::of_actor(id), EntityState::Actor(id, *actor)));
        let items = world
            .dropped_items
            .states(&world.space)
            .map(|(id, item)| (NetId::of_dropped_item(id), EntityState::DroppedItem(id, item)));
        let all = players.chain(vehicles).chain(actors).chain(items);
        self.entities.update(context.stamp.tick, all, &world.content);
        self.update_visibility(viewers, context);
    }

    pub fn update_visibility(&mut self, viewers: &[PlayerId], context: &mut ReplicationContext) {
        let tick = context.stamp.tick;
        self.visibility.update(viewers, context.players, &self.entities, context.world, tick);
    }

    /// Sends one client a snapshot of the entities that were last captured.
    pub fn send(
        &self,
        recipient: &SnapshotRecipient,
        connection: &mut ClientConnection,
        optional_events: Option<&OptionalEvents>,
        world: &World,
        stamp: ReplicationStamp,
    ) {
        let pawn = &world.players[&recipient.id].pawn;
        let view = self.visibility.view(recipient.net_id);
        let budget = snapshot_budget(connection);
        let mut snapshot = Snapshot { round: stamp.round, ..Snapshot::default() };
        snapshot.events.extend(self.visibility.hidden_steps(view));
        let interest = InterestFilter::new(
            recipient.net_id,
            pawn,
            recipient.permissions.has(Permission::FreeCamera),
            recipient.mates | view.glinting,
            &self.entities,
            &world.content,
        );
        if let Some(events) = optional_events {
            let room = event_budget(budget, connection.zombies_in_sight);
            let encoder = &connection.encoder;
            events.add_nearest(recipient.id, &interest, view, encoder, room, &mut snapshot);
        }
        connection.zombies_in_sight = interest.zombies_in_sight;
        let state = recipient.player_state(connection, world);
        let room = budget.saturating_sub(encoded_size(&snapshot));
        let encoder = &mut connection.encoder;
        encoder.disclose(PlayerDisclosure {
            health: recipient.permissions.has(Permission::SpectatorStats),
            infrared: world.players[&recipient.id].has_tube(&world.content),
        });
        snapshot.delta =
            encoder.encode(&self.entities, &state, room, |net_id, entity, is_known| {
                if self.visibility.hides(view, net_id) {
                    None
                } else {
                    interest.priority(net_id, entity, is_known)
                }
            });
        connection.send(&ServerMessage::Snapshot(Box::new(snapshot)));
    }
}

/// The bytes that this client's next snapshot may take.
fn snapshot_budget(connection: &ClientConnection) -> usize {
    if !connection.link.is_bandwidth_limited {
        return MAX_LOCAL_SNAPSHOT_BYTES;
    }
    let share = (connection.bandwidth.available() * MAX_BANDWIDTH_SHARE) as usize;
    share.clamp(MIN_SNAPSHOT_BYTES, MAX_SNAPSHOT_BYTES)
}

/// The bytes of a snapshot that optional events may take.
fn event_budget(snapshot_bytes: usize, zombies_in_sight: usize) -> usize {
    let share = (snapshot_bytes as f32 * MAX_EVENT_SHARE) as usize;
    if zombies_in_sight > HORDE_SIZE { share.min(MAX_EVENT_BYTES_IN_HORDE) } else { share }
}
