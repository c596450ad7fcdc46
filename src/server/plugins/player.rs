//! The script's `Player` type: its properties and its methods.

use rhai::{Array, Dynamic, Engine, Map};

use super::bridge::{
    PluginBridge, PluginResult, PluginServerContext, or_refusal, or_script_error, parse_number,
    parse_position, position_value, refused,
};
use crate::base::{PlayerId, text};
use crate::content::ClothingSlot;
use crate::server::players::ServerPlayer;
use crate::sim::systems::{items, placing};
use crate::sim::{Character, CharacterFeature, CosmeticToggle, Permission, Player, World};

/// One call to `give` hands over at most this many.
const MAX_GIVE_COUNT: u16 = 1000;

/// A script may keep this after the player has left. All but its id and name are then refused.
#[derive(Clone)]
struct PluginPlayerHandle {
    id: PlayerId,
    name: String,
}

/// Returns the script's value for a player, or `()` for nobody.
pub fn player_value(host: &PluginServerContext, id: Option<PlayerId>) -> Dynamic {
    match id.and_then(|id| host.players.get(id)) {
        Some(player) => {
            Dynamic::from(PluginPlayerHandle { id: player.id, name: player.name.clone() })
        }
        None => Dynamic::UNIT,
    }
}

/// Returns the script's value for a worn garment, or `()` for an empty slot.
pub fn garment_value(world: &World, id: PlayerId, slot: ClothingSlot) -> Dynamic {
    let garment = || {
        let item = world.players.get(&id)?.gear.wardrobe.worn(slot)?;
        let state: Array =
            item.state.iter().map(|byte| Dynamic::from_int((*byte).into())).collect();
        Some(Map::from([
            ("item".into(), world.content.item(item.guid)?.id.clone().into()),
            ("quality".into(), Dynamic::from_int(item.quality.into())),
            ("state".into(), state.into()),
        ]))
    };
    garment().map_or(Dynamic::UNIT, Dynamic::from_map)
}

impl PluginBridge {
    /// Runs `call` on the server's thread, unless the player has left.
    fn call_with_player<T: Send + 'static>(
        &self,
        player: &PluginPlayerHandle,
        call: impl FnOnce(&mut PluginServerContext, PlayerId) -> PluginResult<T> + Send + 'static,
    ) -> PluginResult<T> {
        let PluginPlayerHandle { id, name } = player.clone();
        self.call_server(move |host| {
            if host.players.contains(id) {
                call(host, id)
            } else {
                refused(format!("{name} has left"))
            }
        })
    }
}

type PlayerGetter = fn(&PluginServerContext, &ServerPlayer, &Player) -> Dynamic;

const GETTERS: &[(&str, PlayerGetter)] = &[
    ("character_name", |_, player, _| player.character.name.clone().into()),
    ("connection", |_, player, _| Dynamic::from_int(player.net_id.0.into())),
    ("is_admin", |host, player, _| player.is_admin(host.access).into()),
    ("is_bot", |_, player, _| player.is_bot().into()),
    ("is_new", |_, player, _| player.is_new.into()),
    ("is_alive", |_, _, body| body.pawn.vitals.is_alive().into()),
    ("health", |_, _, body| Dynamic::from_float(body.pawn.vitals.health.into())),
    ("position", |_, _, body| position_value(body.pawn.motion.position)),
    ("reputation", |_, _, body| Dynamic::from_int(body.career.reputation.0.into())),
    ("face", |host, _, body| {
        let face = body.character.choice(CharacterFeature::Face, &host.world.content);
        face.map(|face| face.id.to_owned()).unwrap_or_default().into()
    }),
];

/// Registers `player.$name($argument, …)`, whose body runs on the server's thread.
macro_rules! methods {
    ($engine:ident, $bridge:ident, |$host:ident, $id:ident| $($name:ident($($argument:ident: $kind:ty),*) $body:block)*) => {
        $(let bridge = $bridge.clone();
        $engine.register_fn(stringify!($name), move |player: PluginPlayerHandle, $($argument: $kind),*| {
            bridge.call_with_player(&player, move |$host, $id| $body)
        });)*
    };
}

pub fn register(engine: &mut Engine, bridge: &PluginBridge) {
    engine
        .register_type_with_name::<PluginPlayerHandle>("Player")
        .register_get("id", |player: &mut PluginPlayerHandle| player.id.to_string())
        .register_get("name", |player: &mut PluginPlayerHandle| player.name.clone())
        .register_fn("to_string", |player: &mut PluginPlayerHandle| player.name.clone())
        .register_fn("==", |a: &mut PluginPlayerHandle, b: PluginPlayerHandle| a.id == b.id)
        .register_fn("!=", |a: &mut PluginPlayerHandle, b: PluginPlayerHandle| a.id != b.id);
    for &(name, getter) in GETTERS {
        let bridge = bridge.clone();
        engine.register_get(name, move |player: &mut PluginPlayerHandle| {
            bridge.call_with_player(player, move |host, id| {
                Ok(getter(host, &host.players[id], &host.world.players[&id]))
            })
        });
    }
    register_actions(engine, bridge);
    register_appearance(engine, bridge);
}

fn register_actions(engine: &mut Engine, bridge: &PluginBridge) {
    methods! { engine, bridge, |host, id|
        tell(text: Dynamic) { host.players[id].tell( &text.to_string()); Ok(()) }
        kick(reason: String) { host.moderator().kick(&[id],  &reason).map(drop).or_else(refused) }
        teleport(to: Array) { or_refusal(placing::teleport(host.world, id, parse_position(&to)?)) }
        give(item: String) { give(host.world, id, &item, 1) }
        give(item: String, count: i64) { give(host.world, id, &item, count) }
        add_reputation(amount: Dynamic) { add_reputation(host.world, id, &amount) }
        has(name: String) { Ok(host.players[id].permissions.has(permission_named(&name)?)) }
        grant(name: String) { host.moderator().grant_until_leaving(id, permission_named(&name)?, true); Ok(()) }
        revoke(name: String) { host.moderator().grant_until_leaving(id, permission_named(&name)?, false); Ok(()) }
    }
}

fn register_appearance(engine: &mut Engine, bridge: &PluginBridge) {
    methods! { engine, bridge, |host, id|
        worn(slot: String) { Ok(garment_value(host.world, id, slot_named(&slot)?)) }
        shows(name: String) { Ok(host.world.players[&id].gear.wardrobe.toggles.is_on(toggle_named(&name)?)) }
        set_toggle(name: String, is_on: bool) { or_refusal(items::set_toggle(host.world, id, toggle_named(&name)?, is_on)) }
        set_face(face: String) { set_face(host, id, Some(&face)) }
        reset_face() { set_face(host, id, None) }
    }
}

fn permission_named(name: &str) -> PluginResult<Permission> {
    or_script_error(text::parse_choice("permission", name))
}

fn toggle_named(name: &str) -> PluginResult<CosmeticToggle> {
    or_script_error(text::parse_choice("toggle", name))
}

fn slot_named(name: &str) -> PluginResult<ClothingSlot> {
    or_script_error(text::parse_choice("slot", name))
}

/// Items that do not fit fall at the player's feet.
fn give(world: &mut World, id: PlayerId, item: &str, count: i64) -> PluginResult<()> {
    let content = world.content.clone();
    let item = or_script_error(content.item_named(&item.to_lowercase()))?;
    let count = text::parse_number("a count", &count.to_string(), 1..=MAX_GIVE_COUNT);
    or_refusal(items::give(world, id, item, or_script_error(count)?))
}

fn add_reputation(world: &mut World, id: PlayerId, amount: &Dynamic) -> PluginResult<()> {
    world.players.change_reputation(id, parse_number(amount)?.clamp(-1e6, 1e6) as i32);
    Ok(())
}

/// Overrides a player's face. `None` gives them their own again.
fn set_face(host: &mut PluginServerContext, id: PlayerId, face: Option<&str>) -> PluginResult<()> {
    let player = &mut host.players[id];
    player.face_override = match face {
        Some(face) => {
            let mut character = Character::default();
            or_script_error(character.set(CharacterFeature::Face, face, &host.world.content))?;
            Some(character.pick(CharacterFeature::Face))
        }
        None => None,
    };
    player.apply_character(host.world);
    Ok(())
}
