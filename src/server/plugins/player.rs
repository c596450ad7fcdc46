//! A player, as a script has them: what it can read, and what it can do to them.

use rhai::{Array, Dynamic, Engine, Map};

use super::bridge::{Answer, Bridge, checked, granted, number, point, position, refused};
use crate::base::{PlayerId, text};
use crate::content::Slot;
use crate::server::{Enrolment, Server};
use crate::sim::{Character, Feature, Permission, Player, Toggle};

/// It may be kept after they have left. All but its id and name are then refused.
#[derive(Clone)]
struct Handle {
    id: PlayerId,
    name: String,
}

/// `()` for nobody.
pub fn handle(server: &Server, id: Option<PlayerId>) -> Dynamic {
    let member = id.and_then(|id| server.members.get_key_value(&id));
    member
        .map(|(id, it)| Dynamic::from(Handle { id: *id, name: it.name.clone() }))
        .unwrap_or_default()
}

/// `()` for an empty slot.
pub fn worn(server: &Server, id: PlayerId, slot: Slot) -> Dynamic {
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

impl Bridge {
    fn with<T: Send + 'static>(
        &self,
        player: &Handle,
        act: impl FnOnce(&mut Server, PlayerId) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let Handle { id, name } = player.clone();
        self.ask(move |server| {
            if server.members.contains_key(&id) {
                act(server, id)
            } else {
                refused(format!("{name} has left"))
            }
        })
    }
}

type Fact = fn(&Server, &Enrolment, &Player) -> Dynamic;

const FACTS: &[(&str, Fact)] = &[
    ("character_name", |_, it, _| it.character.name.clone().into()),
    ("connection", |_, it, _| Dynamic::from_int(it.tag.0.into())),
    ("is_admin", |server, _, it| server.is_admin(it.pawn.id).into()),
    ("is_bot", |_, it, _| it.is_bot.into()),
    ("is_new", |_, it, _| it.is_new.into()),
    ("is_alive", |_, _, it| it.pawn.vitals.is_alive().into()),
    ("health", |_, _, it| Dynamic::from_float(it.pawn.vitals.health.into())),
    ("position", |_, _, it| position(it.pawn.motion.position)),
    ("reputation", |_, _, it| Dynamic::from_int(it.career.reputation.0.into())),
    ("face", |server, _, it| {
        it.character
            .choice(Feature::Face, &server.world.content)
            .map(|it| it.id.to_owned())
            .unwrap_or_default()
            .into()
    }),
];

/// Registers `player.$name($argument, …)`, whose body runs on the server's thread.
macro_rules! methods {
    ($engine:ident, $bridge:ident, |$server:ident, $id:ident| $($name:ident($($argument:ident: $kind:ty),*) $body:block)*) => {
        $(let it = $bridge.clone();
        $engine.register_fn(stringify!($name), move |player: Handle, $($argument: $kind),*| {
            it.with(&player, move |$server, $id| $body)
        });)*
    };
}

pub fn register(engine: &mut Engine, bridge: &Bridge) {
    engine
        .register_type_with_name::<Handle>("Player")
        .register_get("id", |it: &mut Handle| it.id.to_string())
        .register_get("name", |it: &mut Handle| it.name.clone())
        .register_fn("to_string", |it: &mut Handle| it.name.clone())
        .register_fn("==", |a: &mut Handle, b: Handle| a.id == b.id)
        .register_fn("!=", |a: &mut Handle, b: Handle| a.id != b.id);
    for &(name, fact) in FACTS {
        let it = bridge.clone();
        engine.register_get(name, move |player: &mut Handle| {
            it.with(player, move |server, id| {
                Ok(fact(server, &server.members[&id], &server.world.players[&id]))
            })
        });
    }
    register_deeds(engine, bridge);
    register_looks(engine, bridge);
}

fn register_deeds(engine: &mut Engine, bridge: &Bridge) {
    methods! { engine, bridge, |server, id|
        tell(text: Dynamic) { server.tell(id, &text.to_string()); Ok(()) }
        kick(reason: String) { server.kick(vec![id], &reason).map(drop).or_else(refused) }
        teleport(to: Array) { granted(server.world.teleport(id, point(&to)?)) }
        give(item: String) { give(server, id, &item, 1) }
        give(item: String, count: i64) { give(server, id, &item, count) }
        add_reputation(amount: Dynamic) { server.world.change_reputation(id, number(&amount)?.clamp(-1e6, 1e6) as i32); Ok(()) }
        has(name: String) { Ok(server.members[&id].permissions.has(permission(&name)?)) }
        grant(name: String) { server.permit(id, permission(&name)?, true); Ok(()) }
        revoke(name: String) { server.permit(id, permission(&name)?, false); Ok(()) }
    }
}

fn register_looks(engine: &mut Engine, bridge: &Bridge) {
    methods! { engine, bridge, |server, id|
        worn(slot: String) { Ok(worn(server, id, checked(text::choice("slot", &slot))?)) }
        shows(name: String) { Ok(server.world.players[&id].kit.wardrobe.toggles.is_on(toggle(&name)?)) }
        set_toggle(name: String, is_on: bool) { granted(server.world.set_toggle(id, toggle(&name)?, is_on)) }
        set_face(face: String) { set_face(server, id, Some(&face)) }
        reset_face() { set_face(server, id, None) }
    }
}

fn permission(name: &str) -> Answer<Permission> {
    checked(text::choice("permission", name))
}

fn toggle(name: &str) -> Answer<Toggle> {
    checked(text::choice("toggle", name))
}

/// What there is no room for falls at their feet.
fn give(server: &mut Server, id: PlayerId, item: &str, count: i64) -> Answer<()> {
    const MOST: u16 = 1000;
    let content = server.world.content.clone();
    let item = checked(content.item_named(&item.to_lowercase()))?;
    let count = text::number("a count", &count.to_string(), 1..=MOST);
    granted(server.world.bestow(id, item, checked(count)?))
}

fn set_face(server: &mut Server, id: PlayerId, face: Option<&str>) -> Answer<()> {
    let mut chosen = Character::default();
    checked(face.map_or(Ok(()), |face| chosen.set(Feature::Face, face, &server.world.content)))?;
    server.members.entry(id).and_modify(|it| it.face = face.map(|_| chosen.pick(Feature::Face)));
    server.restyle(id);
    Ok(())
}
