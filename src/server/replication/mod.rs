//! Replication: what each client is sent at the end of a tick.
//!
//! A client in the same process gets every event and every change at once. One across a network
//! gets a packet at each snapshot, filled by priority up to its bandwidth.
//!
//! | State | Sent | In |
//! |---|---|---|
//! | Entities, and the player's own pawn | Unreliably, as deltas | `snapshots.rs`, `interest.rs` |
//! | Events | Reliably if essential, and otherwise as room allows | `events.rs` |
//! | Built pieces, felled props and doors | Reliably, at a limited rate | `pieces.rs`, `concealment.rs` |
//! | The player's gear, open container, group and story | Reliably, on a change | `private_state.rs` |
//! | Clothes and characters | Reliably, on a change | `appearance.rs` |
//! | The scoreboard | Reliably, on a change | `roster.rs` |

mod appearance;
mod concealment;
mod events;
mod interest;
mod pieces;
mod private_state;
mod roster;
mod snapshots;

use appearance::AppearanceReplicator;
use concealment::{ConcealablePieces, PieceVisibilityRights};
pub use events::NEAR_MISS_RANGE;
use events::{EventBatch, OptionalEvents};
pub use interest::sight_range;
pub use pieces::PieceStream;
pub use private_state::SentPrivateState;
use roster::RosterReplicator;
use snapshots::{SnapshotBuilder, SnapshotRecipient};

use super::AccessControl;
use super::chat::ChatService;
use super::connection::ClientConnection;
use super::players::PlayerTable;
use crate::base::{PlayerId, Tick};
use crate::net::{RosterEntry, ServerMessage, SnapshotEncoder, WelcomeMessage};
use crate::sim::{GameEvent, World};

/// The state that clients are sent. The world is mutable because its lists of changes are drained,
/// and because its rooms are found on demand.
pub struct ReplicationContext<'a> {
    pub world: &'a mut World,
    pub players: &'a mut PlayerTable,
    pub chat: &'a mut ChatService,
    pub access: &'a AccessControl,
    pub stamp: ReplicationStamp,
}

/// Says which round, and which tick of the server, a message describes.
#[derive(Clone, Copy)]
pub struct ReplicationStamp {
    /// The seed that the round's world was generated from.
    pub seed: u64,
    pub round: u32,
    pub tick: Tick,
}

/// The replication state that all clients share. Each client's own is in its connection.
#[derive(Default)]
pub struct Replicator {
    roster: RosterReplicator,
    appearances: AppearanceReplicator,
    snapshots: SnapshotBuilder,
    concealable: ConcealablePieces,
    /// Events raised since the last snapshot.
    backlog: Vec<GameEvent>,
}

impl Replicator {
    pub fn roster(&self) -> &[RosterEntry] {
        self.roster.entries()
    }

    /// Forgets all that belonged to the old world.
    pub fn on_new_round(&mut self) {
        self.snapshots = SnapshotBuilder::default();
        self.concealable = ConcealablePieces::default();
        self.backlog = Vec::new();
    }

    /// Tells the other clients of a player who is joining, and sends that player the world. Their
    /// connection is not in the table yet, so no broadcast can get ahead of the welcome.
    pub fn greet(
        &mut self,
        id: PlayerId,
        connection: &mut ClientConnection,
        context: &mut ReplicationContext,
    ) {
        self.roster.update(context.players, context.world, context.stamp.tick);
        self.update_appearances(context);
        let recipient = SnapshotRecipient::new(id, context);
        self.welcome(&recipient, connection, context.world, context.stamp);
        connection.send(&context.chat.plugin_commands_message());
        connection.pieces.send(&mut connection.link, &mut self.concealable, context.world);
        self.snapshots.capture(&[], context);
        self.snapshots.update_visibility(&[id], context);
        self.snapshots.send(&recipient, connection, None, context.world, context.stamp);
    }

    /// Drains the world's events and changes, and sends each client what is due.
    pub fn update(&mut self, context: &mut ReplicationContext, is_snapshot_due: bool) {
        let is_remote = |connection: &ClientConnection| connection.link.is_bandwidth_limited;
        let has_remote = context.players.connections().any(is_remote);
        let has_local = !context.players.connections().all(is_remote);

        self.queue_world_changes(context, has_remote);
        let first_new = self.backlog.len();
        self.appearances.on_events(&context.world.events);
        self.backlog
            .extend(context.world.events.drain(..).filter(|event| !event.is_wardrobe_change()));
        if is_snapshot_due || has_local {
            self.update_appearances(context);
        }
        let clients = context.players.clients_in_join_order();
        if is_snapshot_due {
            self.roster.update(context.players, context.world, context.stamp.tick);
            context.chat.deliver(context.players, context.world);
            self.snapshots.capture(&clients, context);
        }

        let backlog = std::mem::take(&mut self.backlog);
        let are_events_due = is_snapshot_due || (has_local && backlog.len() > first_new);
        let events = if are_events_due {
            EventBatch::new(&backlog, first_new, &self.snapshots.visibility, context)
        } else {
            EventBatch::default()
        };
        let optional =
            (is_snapshot_due && has_remote).then(|| OptionalEvents::new(&events, context));

        for &id in &clients {
            let is_remote = is_remote(context.players.connection_mut(id));
            if is_remote && !is_snapshot_due {
                continue;
            }
            let recipient = SnapshotRecipient::new(id, context);
            let needs_snapshot = self.send_reliable(&recipient, &events, context);
            if is_snapshot_due || needs_snapshot {
                self.snapshots.capture(&clients, context);
                let optional = if is_remote { optional.as_ref() } else { None };
                let connection = context.players.connection_mut(id);
                self.snapshots.send(&recipient, connection, optional, context.world, context.stamp);
            }
        }

        self.backlog = backlog;
        if is_snapshot_due {
            self.backlog.clear();
        }
    }

    fn update_appearances(&mut self, context: &mut ReplicationContext) {
        // A client must have a player on its roster before it is told how they look.
        if self.appearances.sync_player_list(context.world) {
            self.roster.update(context.players, context.world, context.stamp.tick);
        }
        self.appearances.update(context.players, context.world);
    }

    /// Passes this tick's changes to pieces, props and rooms on to every client's stream.
    fn queue_world_changes(&mut self, context: &mut ReplicationContext, has_remote: bool) {
        let world = &mut *context.world;
        if !world.structures.changed.is_empty() {
            self.snapshots.visibility.forget_rooms();
        }
        let changed = pieces::take_changed(world, context.stamp.tick, has_remote);
        let props = std::mem::take(&mut world.harvest.changed);
        let doors = world.fixtures.changed_doors.drain(..).map(|id| (id, world.space.door(id)));
        let doors: Vec<_> = doors.collect();
        if !doors.is_empty() {
            context.players.broadcast(&ServerMessage::Doors(doors));
        }
        for connection in context.players.connections_mut() {
            connection.pieces.begin_tick(&mut connection.bandwidth);
            connection.pieces.queue_changed(&changed);
            for message in pieces::felled_prop_messages(props.iter().copied(), world) {
                connection.send(&message);
            }
        }
        for base in std::mem::take(&mut world.structures.rooms.changed) {
            self.snapshots.visibility.forget_rooms();
            let enclosures = self.concealable.enclosures(base, world);
            for connection in context.players.connections_mut() {
                connection.pieces.review(&enclosures);
            }
        }
    }

    /// Sends one client all that must arrive. Returns whether a snapshot must follow at once,
    /// because the client's pawn has to agree with a new round, a new gear or a response.
    fn send_reliable(
        &mut self,
        recipient: &SnapshotRecipient,
        events: &EventBatch,
        context: &mut ReplicationContext,
    ) -> bool {
        let id = recipient.id;
        let world = &mut *context.world;
        let outbox = std::mem::take(&mut context.players[id].outbox);
        let connection = context.players.connection_mut(id);
        let mut needs_snapshot = !connection.responses.is_empty();
        if !connection.sent.is_for_round(context.stamp.round) {
            self.welcome(recipient, connection, world, context.stamp);
            needs_snapshot = true;
        } else if let Some(message) = connection.sent.update_gear(id, world) {
            connection.send(&message);
            needs_snapshot = true;
        }

        let clearance = PieceVisibilityRights::new(id, recipient.permissions, world);
        connection.pieces.set_clearance(clearance, &mut self.concealable, world);
        connection.pieces.send(&mut connection.link, &mut self.concealable, world);
        for message in connection.sent.update_all_but_gear(id, world) {
            connection.send(&message);
        }

        let view = self.snapshots.visibility.view(recipient.net_id);
        let is_remote = connection.link.is_bandwidth_limited;
        let events = events.reliable_for(id, is_remote, view, &world.content);
        if !events.is_empty() {
            connection.send(&ServerMessage::Events(events));
        }
        for message in &outbox {
            connection.send(message);
        }
        for response in std::mem::take(&mut connection.responses) {
            connection.send(&ServerMessage::Response(response, context.stamp.tick));
        }
        needs_snapshot
    }

    /// Resets a client's baselines, and sends it the start of the present round.
    fn welcome(
        &self,
        recipient: &SnapshotRecipient,
        connection: &mut ClientConnection,
        world: &mut World,
        stamp: ReplicationStamp,
    ) {
        let clearance = PieceVisibilityRights::new(recipient.id, recipient.permissions, world);
        let body = &world.players[&recipient.id];
        connection.pieces =
            PieceStream::for_newcomer(world.space.pieces(), body.pawn.motion.eye(), clearance);
        connection.encoder = SnapshotEncoder::default();
        connection.sent = SentPrivateState::new(stamp.round, body.gear.clone(), world.weather);
        let welcome = WelcomeMessage {
            arena: world.arena.clone(),
            seed: stamp.seed,
            left_out: world.space.layout.left_out.clone(),
            round: stamp.round,
            tick: stamp.tick,
            weather: world.weather,
            player: recipient.player_state(connection, world),
            gear: body.gear.clone(),
            roster: self.roster.entries().to_vec(),
        };
        connection.send(&ServerMessage::Welcome(Box::new(welcome)));
        self.appearances.send_all(connection);
        if world.space.doors().next().is_some() {
            connection.send(&ServerMessage::Doors(world.space.doors().collect()));
        }
        for message in pieces::felled_prop_messages(world.space.felled().iter().copied(), world) {
            connection.send(&message);
        }
    }
}
