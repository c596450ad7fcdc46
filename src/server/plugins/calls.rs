//! The script's global functions: lookups, messages and the world.

use std::time::SystemTime;

use rhai::{Array, Dynamic, Engine};

use super::bridge::{
    PluginBridge, PluginRefusal, PluginResult, PluginServerContext, parse_number, parse_position,
    refused,
};
use super::player::player_value;
use crate::base::PlayerId;
use crate::server::players::lookup;
use crate::sim::World;

type WorldGetter = fn(&World) -> String;

const GETTERS: [(&str, WorldGetter); 3] = [
    ("mode", |world| world.arena.mode.to_string()),
    ("map_id", |world| world.arena.map.clone()),
    ("time_of_day", |world| world.time.to_string()),
];

pub fn register(engine: &mut Engine, bridge: &PluginBridge, plugin_name: &str) {
    register_lookups(engine, bridge);
    register_output(engine, bridge, plugin_name);
    engine
        .register_type_with_name::<PluginRefusal>("Refusal")
        .register_fn("to_string", |refusal: &mut PluginRefusal| refusal.0.clone())
        .register_fn("refuse", |why: &str| refused::<()>(why))
        .register_fn("distance", |from: Array, to: Array| -> PluginResult<f64> {
            Ok(parse_position(&from)?.distance(parse_position(&to)?).into())
        })
        .register_fn("now", || {
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
        });
    for (name, getter) in GETTERS {
        let bridge = bridge.clone();
        engine.register_fn(name, move || bridge.call_server(move |host| Ok(getter(host.world))));
    }
}

fn register_output(engine: &mut Engine, shared: &PluginBridge, plugin_name: &str) {
    let bridge = shared.clone();
    engine.register_fn("broadcast", move |text: Dynamic| {
        bridge.call_server(move |host| {
            host.chat.say(None, &text.to_string(), false, host.log);
            Ok(())
        })
    });
    let bridge = shared.clone();
    let plugin_name = plugin_name.to_owned();
    let log = move |text: &str| {
        let line = format!("[{plugin_name}] {text}");
        let write = move |host: &mut PluginServerContext| {
            host.log.info(line);
            Ok(())
        };
        bridge.call_server(write).ok();
    };
    // An admin's command has no player when it comes from standard input.
    let tell_console = log.clone();
    engine.register_fn("tell", move |(): (), text: Dynamic| tell_console(&text.to_string()));
    engine.on_print(log.clone()).on_debug(move |text, _, _| log(text));
}

fn register_lookups(engine: &mut Engine, shared: &PluginBridge) {
    let bridge = shared.clone();
    engine.register_fn("players", move || {
        bridge.call_server(|host| Ok(player_array(host, host.players.ids())))
    });
    let bridge = shared.clone();
    engine.register_fn("find_player", move |query: String| {
        bridge.call_server(move |host| {
            let id = lookup::find_player(host.players, &query).or_else(refused)?;
            Ok(player_value(host, Some(id)))
        })
    });
    let bridge = shared.clone();
    engine.register_fn("player_by_id", move |id: String| {
        bridge.call_server(move |host| Ok(player_value(host, id.parse().ok().map(PlayerId))))
    });
    let bridge = shared.clone();
    engine.register_fn("player_by_connection", move |number: i64| {
        bridge.call_server(move |host| {
            let number = u16::try_from(number).ok();
            let id = number.and_then(|number| lookup::find_by_connection(host.players, number));
            Ok(player_value(host, id))
        })
    });
    let bridge = shared.clone();
    let within = move |at: Array, metres: Dynamic| {
        let at = parse_position(&at)?;
        let metres = parse_number(&metres)?;
        bridge.call_server(move |host| {
            Ok(player_array(host, lookup::players_within(host.world, at, metres)))
        })
    };
    engine.register_fn("players_within", within.clone());
    engine.register_fn("nearest_player", move |at: Array, metres: Dynamic| {
        within(at, metres).map(|players| players.into_iter().next().unwrap_or_default())
    });
}

fn player_array(host: &PluginServerContext, ids: impl IntoIterator<Item = PlayerId>) -> Array {
    ids.into_iter().map(|id| player_value(host, Some(id))).collect()
}
