// Newcomers get a starter kit, and /kit hands out others, each only so often.

// Each has its items with their counts, and the minutes until it can be had again.
const KITS = #{
    starter: #{ minutes: 60, items: #{ stone_axe: 1, bandage: 2, beans: 1, water_bottle: 1 } },
    builder: #{ minutes: 24 * 60, items: #{ hammer: 1, wood_floor: 1, wood_pillar: 4, wood_wall: 3 } },
    supporter: #{ minutes: 120, needs: "supporter", items: #{ medkit: 1, ration: 2 } },
};

fn hand_out(player, name, kit) {
    for item in kit.items.keys() {
        player.give(item, kit.items[item]);
    }
    save(`${name}/${player.id}`, now() + 60 * kit.minutes);
    player.tell(`You have the ${name} kit. /kit lists them all.`);
}

fn minutes_to_wait(player, name) {
    let seconds = (load(`${name}/${player.id}`) ?? 0) - now();
    max(0, (seconds + 59) / 60)
}

// The other two modes have loadouts of their own.
fn has_kits() {
    mode() == "survival" || mode() == "range"
}

on("join", |player| {
    if has_kits() && player.is_new && minutes_to_wait(player, "starter") == 0 {
        hand_out(player, "starter", KITS.starter);
    }
});

command("kit", "lists the kits, or gives you the one that you name", |player, words| {
    let names = KITS.keys();
    names = names.filter(|name| KITS[name].needs == () || player.has(KITS[name].needs));
    let name = (words.get(0) ?? "").to_lower();
    if !has_kits() || !player.is_alive {
        refuse("There are no kits now.");
    }
    if name !in names {
        player.tell(`Write /kit and one of: ${names.reduce(|all, name| `${all ?? ""} ${name}`)}`);
        return;
    }
    let minutes = minutes_to_wait(player, name);
    if minutes > 0 {
        refuse(`You can have that kit again in ${minutes} min.`);
    }
    hand_out(player, name, KITS[name]);
});
