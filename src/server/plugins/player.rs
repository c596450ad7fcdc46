//! A player, as a script has them: what it can read, and what it can do to them.

use rhai::{Array, Dynamic, Engine, Map};

use super::bridge::{
    PluginBridge, ScriptResult, or_refusal, or_script_error, parse_number, parse_position,
    position_value, refused,
};
use crate::base::{PlayerId, text};
use crate::content::ClothingSlot;
use crate::server::{Server, ServerPlayer};
use crate::sim::{Character, CharacterFeature, CosmeticToggle, Permission, Player};

/// It may be kept after they have left. All but its id and name are then refused.
#[derive(Clone)]
struct ScriptPlayer {
    id: PlayerId,
    name: String,
}

/// `()` for nobody.
pub fn player_value(server: &Server, id: Option<PlayerId>) -> Dynamic {
    let member = id.and_then(|id| server.members.get_key_value(&id));
    member
        .map(|(id, it)| Dynamic::from(ScriptPlayer { id: *id, name: it.name.clone() }))
        .unwrap_or_default()
}

/// `()` for an empty slot.
pub fn garment_value(server: &Server, id: PlayerId, slot: ClothingSlot) -> Dynamic {
    let garment = || {
        let item = server.world.players.get(&id)?.kit.wardrobe.worn(slot)?;
        let state = item.state.iter().map(|it| Dynamic::from_int((*it).into())).collect::<Array>();
        Some(Map::from([
            ("item".into(), server.world.content.item(item.guid)?.id.clone().into()),
            ("quality".into(), Dynamic::from_int(item.quality.into())),
            ("state".into(), state.into()),
        ]))
    };
    garment().map(Dynamic::from_map).unwrap_or_default()
}

impl PluginBridge {
    fn call_with_player<T: Send + 'static>(
        &self,
        player: &ScriptPlayer,
        act: impl FnOnce(&mut Server, PlayerId) -> ScriptResult<T> + Send + 'static,
    ) -> ScriptResult<T> {
        let ScriptPlayer { id, name } = player.clone();
        self.call_server(move |server| {
            if server.members.contains_key(&id) {
                act(server, id)
            } else {
                refused(format!("{name} has left"))
            }
        })
    }
}

type PlayerGetter = fn(&Server, &ServerPlayer, &Player) -> Dynamic;

const GETTERS: &[(&str, PlayerGetter)] = &[
    ("character_name", |_, it, _| it.character.name.clone().into()),
    ("connection", |_, it, _| Dynamic::from_int(it.net_id.0.into())),
    ("is_admin", |server, _, it| server.is_admin(it.pawn.id).into()),
    ("is_bot", |_, it, _| it.is_bot.into()),
    ("is_new", |_, it, _| it.is_new.into()),
    ("is_alive", |_, _, it| it.pawn.vitals.is_alive().into()),
    ("health", |_, _, it| Dynamic::from_float(it.pawn.vitals.health.into())),
    ("position", |_, _, it| position_value(it.pawn.motion.position)),
    ("reputation", |_, _, it| Dynamic::from_int(it.career.reputation.0.into())),
    ("face", |server, _, it| {
        it.character
            .choice(CharacterFeature::Face, &server.world.content)
            .map(|it| it.id.to_owned())
            .unwrap_or_default()
            .into()
    }),
];

/// Registers `player.$name($argument, …)`, whose body runs on the server's thread.
macro_rules! methods {
    ($engine:ident, $bridge:ident, |$server:ident, $id:ident| $($name:ident($($argument:ident: $kind:ty),*) $body:block)*) => {
        $(let it = $bridge.clone();
        $engine.register_fn(stringify!($name), move |player: ScriptPlayer, $($argument: $kind),*| {
            it.call_with_player(&player, move |$server, $id| $body)
        });)*
    };
}

pub fn register(engine: &mut Engine, bridge: &PluginBridge) {
    engine
        .register_type_with_name::<ScriptPlayer>("Player")
        .register_get("id", |it: &mut ScriptPlayer| it.id.to_string())
        .register_get("name", |it: &mut ScriptPlayer| it.name.clone())
        .register_fn("to_string", |it: &mut ScriptPlayer| it.name.clone())
        .register_fn("==", |a: &mut ScriptPlayer, b: ScriptPlayer| a.id == b.id)
        .register_fn("!=", |a: &mut ScriptPlayer, b: ScriptPlayer| a.id != b.id);
    for &(name, fact) in GETTERS {
        let it = bridge.clone();
        engine.register_get(name, move |player: &mut ScriptPlayer| {
            it.call_with_player(player, move |server, id| {
                Ok(fact(server, &server.members[&id], &server.world.players[&id]))
            })
        });
    }
    register_actions(engine, bridge);
    register_appearance(engine, bridge);
}

fn register_actions(engine: &mut Engine, bridge: &PluginBridge) {
    methods! { engine, bridge, |server, id|
        tell(text: Dynamic) { server.tell(id, &text.to_string()); Ok(()) }
        kick(reason: String) { server.kick(vec![id], &reason).map(drop).or_else(refused) }
        teleport(to: Array) { or_refusal(server.world.teleport(id, parse_position(&to)?)) }
        give(item: String) { give(server, id, &item, 1) }
        give(item: String, count: i64) { give(server, id, &item, count) }
        add_reputation(amount: Dynamic) { server.world.change_reputation(id, parse_number(&amount)?.clamp(-1e6, 1e6) as i32); Ok(()) }
        has(name: String) { Ok(server.members[&id].permissions.has(permission(&name)?)) }
        grant(name: String) { server.permit(id, permission(&name)?, true); Ok(()) }
        revoke(name: String) { server.permit(id, permission(&name)?, false); Ok(()) }
    }
}

fn register_appearance(engine: &mut Engine, bridge: &PluginBridge) {
    methods! { engine, bridge, |server, id|
        worn(slot: String) { Ok(garment_value(server, id, or_script_error(text::parse_choice("slot", &slot))?)) }
        shows(name: String) { Ok(server.world.players[&id].kit.wardrobe.toggles.is_on(toggle(&name)?)) }
        set_toggle(name: String, is_on: bool) { or_refusal(server.world.set_toggle(id, toggle(&name)?, is_on)) }
        set_face(face: String) { set_face(server, id, Some(&face)) }
        reset_face() { set_face(server, id, None) }
    }
}

fn permission(name: &str) -> ScriptResult<Permission> {
    or_script_error(text::parse_choice("permission", name))
}

fn toggle(name: &str) -> ScriptResult<CosmeticToggle> {
    or_script_error(text::parse_choice("toggle", name))
}

/// What there is no room for falls at their feet.
fn give(server: &mut Server, id: PlayerId, item: &str, count: i64) -> ScriptResult<()> {
    const MOST: u16 = 1000;
    let content = server.world.content.clone();
    let item = or_script_error(content.item_named(&item.to_lowercase()))?;
    let count = text::parse_number("a count", &count.to_string(), 1..=MOST);
    or_refusal(server.world.give_item(id, item, or_script_error(count)?))
}

fn set_face(server: &mut Server, id: PlayerId, face: Option<&str>) -> ScriptResult<()> {
    let mut chosen = Character::default();
    or_script_error(
        face.map_or(Ok(()), |face| chosen.set(CharacterFeature::Face, face, &server.world.content)),
    )?;
    server
        .members
        .entry(id)
        .and_modify(|it| it.face_override = face.map(|_| chosen.pick(CharacterFeature::Face)));
    server.restyle(id);
    Ok(())
}
