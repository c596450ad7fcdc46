//! What a script can ask that is about no one player: lookups, messages and the world.

use std::time::SystemTime;

use rhai::{Array, Dynamic, Engine};

use super::bridge::{
    PluginBridge, ScriptRefusal, ScriptResult, parse_number, parse_position, refused,
};
use super::player::player_value;
use crate::base::PlayerId;
use crate::server::Server;

type WorldGetter = fn(&Server) -> String;

fn handles(server: &Server, ids: impl IntoIterator<Item = PlayerId>) -> ScriptResult<Array> {
    Ok(ids.into_iter().map(|id| player_value(server, Some(id))).collect())
}

pub fn register(engine: &mut Engine, bridge: &PluginBridge, name: &str) {
    register_lookups(engine, bridge);
    engine
        .register_type_with_name::<ScriptRefusal>("Refusal")
        .register_fn("to_string", |it: &mut ScriptRefusal| it.0.clone())
        .register_fn("refuse", |why: &str| refused::<()>(why))
        .register_fn("distance", |from: Array, to: Array| -> ScriptResult<f64> {
            Ok(parse_position(&from)?.distance(parse_position(&to)?).into())
        })
        .register_fn("now", || {
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
        });
    let it = bridge.clone();
    engine.register_fn("broadcast", move |text: Dynamic| {
        it.call_server(move |server| {
            server.say(None, &text.to_string(), false);
            Ok(())
        })
    });
    let facts: [(&str, WorldGetter); 3] = [
        ("mode", |it| it.world.arena.mode.to_string()),
        ("map_id", |it| it.world.arena.map.clone()),
        ("time_of_day", |it| it.world.time.to_string()),
    ];
    for (name, fact) in facts {
        let it = bridge.clone();
        engine.register_fn(name, move || it.call_server(move |server| Ok(fact(server))));
    }
    let it = bridge.clone();
    let name = name.to_owned();
    let log = move |text: &str| {
        let line = format!("[{name}] {text}");
        it.call_server(move |server| {
            server.note(|| line.clone());
            Ok(())
        })
        .ok();
    };
    // An admin's command has no player when it comes from standard input.
    let to_the_console = log.clone();
    engine.register_fn("tell", move |(): (), text: Dynamic| to_the_console(&text.to_string()));
    engine.on_print(log.clone()).on_debug(move |text, _, _| log(text));
}

fn register_lookups(engine: &mut Engine, bridge: &PluginBridge) {
    let it = bridge.clone();
    engine.register_fn("players", move || {
        it.call_server(|server| handles(server, server.members.keys().copied()))
    });
    let it = bridge.clone();
    engine.register_fn("find_player", move |words: String| {
        it.call_server(move |server| {
            Ok(player_value(server, Some(server.find_player(&words).or_else(refused)?)))
        })
    });
    let it = bridge.clone();
    engine.register_fn("player_by_id", move |id: String| {
        it.call_server(move |server| Ok(player_value(server, id.parse().ok().map(PlayerId))))
    });
    let it = bridge.clone();
    engine.register_fn("player_by_connection", move |number: i64| {
        it.call_server(move |server| {
            Ok(player_value(
                server,
                number.try_into().ok().and_then(|it| server.player_at_connection(it)),
            ))
        })
    });
    let it = bridge.clone();
    let within = move |at: Array, metres: Dynamic| {
        let at = parse_position(&at)?;
        let metres = parse_number(&metres)?;
        it.call_server(move |server| handles(server, server.players_within(at, metres)))
    };
    engine.register_fn("players_within", within.clone());
    engine.register_fn("nearest_player", move |at: Array, metres: Dynamic| {
        within(at, metres).map(|all| all.into_iter().next().unwrap_or_default())
    });
}
