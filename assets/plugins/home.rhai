// /sethome remembers where a player stands, and /home takes them back there.

// They must keep still and unhurt for this long, so that it is no way out of a fight.
const WAIT_SECONDS = 5;
const SLACK_METRES = 1.0;

// The timer of each player who is waiting, by id.
let waiting = #{};

// A home is only good on the map that it was set on.
fn key(player) {
    `${mode()}/${map_id()}/${player.id}`
}

command("sethome", "makes this place your home", |player| {
    if !player.is_alive {
        refuse("The dead have no home.");
    }
    save(key(player), player.position);
    player.tell("This is your home now. /home brings you back.");
});

command("home", "takes you to your home", |player| {
    let home = load(key(player));
    if home == () {
        refuse("You have no home yet. /sethome makes one.");
    }
    if player.id in waiting {
        refuse("You are on your way already.");
    }
    let start = player.position;
    player.tell(`Keep still for ${WAIT_SECONDS} seconds.`);
    let timer = after(WAIT_SECONDS, || {
        waiting.remove(player.id);
        try {
            if !player.is_alive || distance(player.position, start) > SLACK_METRES {
                refuse("you moved");
            }
            player.teleport(home);
        } catch (why) {
            player.tell(`You stay here: ${why}.`);
        }
    });
    waiting[player.id] = timer;
});

on("damage", |player| {
    if player.id in waiting {
        cancel(waiting.remove(player.id));
        player.tell("You stay here: you were hurt.");
    }
});
