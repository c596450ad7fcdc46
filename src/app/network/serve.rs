//! `serve`: a server with no player of its own. Its standard input is its console, and may be closed.

use std::io::BufRead;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use anyhow::{Result, bail};

use super::host::{keep_open, listen};
use super::{ANY_ADDRESS, Invitation, Passport};
use crate::app::worlds::open_server;
use crate::app::{Launch, note, print, signals, state};
use crate::base::PlayerId;
use crate::console::{self, Command, GearCommand};
use crate::server::Server;
use crate::sim::Mode;

pub fn serve(launch: &Launch, admins: &[PlayerId]) -> Result<()> {
    let (content, company) = (launch.content()?, &launch.company);
    let address = company.bind.unwrap_or(ANY_ADDRESS);
    let listener = listen(address, company.password.clone(), &Passport::new(launch), &content)?;
    let server = open_server(launch, content)?;
    if launch.world.is_none() && launch.mode == Mode::Survival {
        note("warning: nothing of this game is saved; `--world FILE` keeps it");
    }
    let (sender, lines) = channel();
    signals::watch()?;
    std::thread::spawn(move || read_console(&sender));
    note(Invitation::to(&listener));
    print(format_args!("listening on {}", listener.address))?;
    keep_open(server, listener, admins, |server| {
        !signals::ask_to_quit()
            && lines.try_iter().all(|line| {
                obey(server, &line).unwrap_or_else(|error| {
                    note(format_args!("error: {error:#}"));
                    true
                })
            })
    })
}

fn read_console(console: &Sender<String>) {
    // In a shell's background, reading then fails, where it would have stopped the process.
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block().ok();
    for line in std::io::stdin().lock().split(b'\n') {
        match line {
            Ok(line) => drop(console.send(String::from_utf8_lossy(&line).into_owned())),
            Err(_) => std::thread::sleep(Duration::from_secs(1)),
        }
    }
}

/// Returns whether the server goes on.
fn obey(server: &mut Server, line: &str) -> Result<bool> {
    match console::parse(line)? {
        None => {}
        Some(Command::Quit) => return Ok(false),
        Some(Command::World(_)) => server.run_line(None, line)?,
        Some(Command::Gear(GearCommand::Say { text, .. })) => server.say(None, &text, false),
        Some(Command::Get { key }) => print(state::entry(&key, &server.world.rules().get(&key)?))?,
        Some(Command::Players) => print(state::players(server.roster().iter())?)?,
        Some(Command::Help) => print(console::help())?,
        Some(_) => bail!(
            "that command is for a player; the server takes those that change the world, `get`, `say`, `players` and `quit`"
        ),
    }
    Ok(true)
}
