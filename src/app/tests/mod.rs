//! A server with several clients, on links that lag and lose: what solo play never shows.

mod abuse;
mod bodies;
mod building;
mod clothes;
mod fuzz;
mod hosting;
#[cfg(feature = "client")]
mod inventory;
mod island;
mod lag;
mod leaving;
mod log_capture;
mod lookup;
mod optics;
mod plugins;
mod sharing;
mod skirmish;
mod vehicles;
mod visibility;
mod weather;

use std::time::{Duration, Instant};

use crate::base::{PlayerId, TICK_SECONDS, ViewAngles, seconds_to_ticks};
use crate::client::{Client, JoiningClient, MapCache};
use crate::console;
use crate::content::Content;
use crate::net::{
    ChatLine, DialConfig, IdentityKey, IncomingPlayer, LinkConditions, ListenConfig, PlayerRequest,
    QuicListener, dial, loopback,
};
use crate::server::{PlayerRole, Server};
use crate::sim::{GameEvent, GameMode, GameRules, Player, PlayerCommand, RequestRefusal};

const PERFECT: LinkConditions = LinkConditions { latency_ms: 0.0, jitter_ms: 0.0, loss: 0.0 };
const CLEAN: LinkConditions = LinkConditions { latency_ms: 150.0, ..PERFECT };
const BAD: LinkConditions = LinkConditions { latency_ms: 150.0, jitter_ms: 20.0, loss: 0.05 };

/// Client `n` is the player with the id `n + 1`.
struct TestGame {
    server: Server,
    maps: MapCache,
    clients: Vec<Client>,
    /// What each client sends on each tick.
    commands: Vec<PlayerCommand>,
    /// Every event that each client has received.
    events: Vec<Vec<GameEvent>>,
    /// The listener and the time of the next tick, if the game runs over real sockets in real time.
    sockets: Option<(QuicListener, Instant)>,
}

impl TestGame {
    fn of(mode: GameMode, rules: &[(&str, &str)]) -> Self {
        Self::seeded(mode, 0, rules)
    }

    fn seeded(mode: GameMode, seed: u64, rules: &[(&str, &str)]) -> Self {
        log_capture::start();
        let mut chosen = GameRules::default();
        for (key, value) in rules.iter() {
            chosen.set(&format!("rules.{key}"), value).unwrap();
        }
        let server = Server::new(Content::shared(), mode, seed, chosen).unwrap();

        Self {
            server,
            maps: MapCache::new(Content::shared()),
            clients: Vec::new(),
            commands: Vec::new(),
            events: Vec::new(),
            sockets: None,
        }
    }

    fn range(players: &[(PlayerRole, LinkConditions)]) -> Self {
        let mut game = Self::of(GameMode::Range, &[]);
        for &(role, link) in players.iter() {
            game.join(role, link);
        }
        game
    }

    fn connect(&mut self, id: u64, role: PlayerRole, conditions: LinkConditions) -> Client {
        let (near, link) = loopback(conditions);
        self.server.admit(role, IncomingPlayer { id: PlayerId(id), name: format!("P{id}"), link });
        JoiningClient(near).enter_local(&self.maps).unwrap()
    }

    fn join(&mut self, role: PlayerRole, conditions: LinkConditions) {
        let client = self.connect(self.clients.len() as u64 + 1, role, conditions);
        self.add_client(client);
    }

    /// Joins an admin for each link, over QUIC on loopback.
    fn join_over_sockets(&mut self, links: &[LinkConditions]) {
        let address = "127.0.0.1:0".parse().unwrap();
        let identity = IdentityKey::generate().unwrap();
        let listener = QuicListener::open(ListenConfig {
            address,
            identity,
            password: None,
            content: Default::default(),
        })
        .unwrap();
        for (id, &conditions) in (1..).zip(links) {
            let config = DialConfig {
                address: listener.address.to_string(),
                known_key: None,
                identity: IdentityKey::generate().unwrap(),
                name: format!("P{id}"),
                password: None,
                content: Default::default(),
                conditions,
            };
            let mut joining = JoiningClient(dial(config).unwrap().0);
            let welcome = (0..30_000).find_map(|_| {
                std::thread::sleep(Duration::from_millis(1));
                for incoming in listener.arrivals().flatten() {
                    self.server
                        .admit(PlayerRole::Admin, IncomingPlayer { id: PlayerId(id), ..incoming });
                }
                joining.poll().unwrap()
            });
            self.add_client(joining.enter(*welcome.unwrap(), &self.maps).unwrap());
        }
        self.sockets = Some((listener, Instant::now()));
    }

    fn add_client(&mut self, client: Client) {
        self.commands.push(PlayerCommand {
            look: client.pawn().resting_input_look(),
            ..PlayerCommand::IDLE
        });
        self.clients.push(client);
        self.events.push(Vec::new());
    }

    fn tick(&mut self) {
        if let Some((_, due)) = &mut self.sockets {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            // Time that a busy machine loses is not made up, so it cannot make the link look slower.
            let tick = Duration::from_secs_f32(TICK_SECONDS);
            *due = (*due + tick).max(Instant::now() + tick / 2);
        }
        for (client, command) in self.clients.iter_mut().zip(&self.commands) {
            client.send_command(*command);
        }
        self.server.tick();
        for (client, events) in self.clients.iter_mut().zip(&mut self.events) {
            client.begin_frame();
            client.receive().unwrap();
            events.extend(client.take_events());
        }
    }

    fn run(&mut self, seconds: f32) {
        for _ in 0..seconds_to_ticks(seconds) {
            self.tick();
        }
    }

    /// Returns the answer, and the ticks that it took.
    fn request(
        &mut self,
        client: usize,
        request: PlayerRequest,
    ) -> (Result<(), RequestRefusal>, u32) {
        let ticket = self.clients[client].send_tracked_request(request).unwrap();
        let answered = (1..1000).find_map(|ticks| {
            self.tick();
            Some((self.clients[client].take_response(ticket)?, ticks))
        });
        answered.unwrap()
    }

    fn admin(&mut self, client: usize, lines: &str) {
        for line in lines.split(';') {
            self.request(client, PlayerRequest::ConsoleLine(line.to_owned())).0.unwrap();
        }
    }

    fn arm(&mut self, client: usize, item: &str) {
        self.admin(client, &format!("give {item}"));
        self.request(client, PlayerRequest::Equip(Some(Content::shared().guid(item)))).0.unwrap();
    }

    /// Runs console lines that stand for requests.
    fn run_gameplay(&mut self, client: usize, lines: &str) {
        for line in lines.split(';') {
            let Ok(Some(console::ConsoleCommand::Gameplay(command))) = console::parse(line) else {
                panic!("{line}")
            };
            self.request(
                client,
                super::script::requests::request(command, &self.clients[client]).unwrap(),
            )
            .0
            .unwrap();
        }
    }

    /// Sends a line of chat, and returns any refusal as text.
    fn say(&mut self, client: usize, text: &str) -> Result<(), String> {
        let answer =
            self.request(client, PlayerRequest::Say { text: text.to_owned(), to_team: false }).0;
        self.run(0.1);
        answer.map_err(|error| error.to_string())
    }

    fn last_chat_line(&self, client: usize) -> &str {
        match self.clients[client].chat.back() {
            Some((.., ChatLine::Said { text, .. })) => text,
            _ => "",
        }
    }

    /// Returns the server's copy of a client's player.
    fn player(&mut self, client: usize) -> &mut Player {
        self.server.world.players.get_mut(&PlayerId(client as u64 + 1)).unwrap()
    }

    /// Returns the input angles with which `client` faces `point`, whatever its recoil.
    fn aim(&self, client: usize, point: glam::Vec3) -> ViewAngles {
        let pawn = self.clients[client].pawn();
        ViewAngles::from_direction(point - pawn.motion.eye()) + -(pawn.aim.offset + pawn.aim.sway)
    }

    /// Counts the client's hits on a body that the server has confirmed.
    fn hits(&self, client: usize) -> usize {
        let is_hit = |event: &&GameEvent| matches!(event, GameEvent::Hit { by, hit, .. } if *by == self.clients[client].id() && matches!(hit.struck, crate::sim::HitSurface::Body(_)));
        self.events[client].iter().filter(is_hit).count()
    }
}
