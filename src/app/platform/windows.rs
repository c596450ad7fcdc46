//! Windows: the console, message boxes, logging off, and guards for what winit does not check.
//!
//! The program is built for the console, so that a shell waits for it, and gives it input and an exit
//! code. A game that was started from the desktop lets go of the console that Windows made for it.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::signal::windows as console;
use win32console::console::{HandleType, WinConsole};
use win32console::structs::handle::Handle as ConsoleHandle;
use winsafe::prelude::*;
use winsafe::{DEVMODE, GmidxEnum, HWND, co, gui};

use super::CommandOutputTarget;

/// This is set if nobody can read standard error.
static USES_MESSAGE_BOXES: AtomicBool = AtomicBool::new(false);

/// Must be called before anything is printed.
pub fn prepare_process(interface: CommandOutputTarget) {
    let lacks_stderr = || io::stderr().as_raw_handle().is_null();
    match interface {
        CommandOutputTarget::Window => {
            if io::stderr().is_terminal() && is_alone_on_its_console() {
                close_console();
            }
            USES_MESSAGE_BOXES.store(lacks_stderr(), Ordering::Relaxed);
        }
        // The manifest asks for no console, but a server that a shortcut starts needs one.
        CommandOutputTarget::Terminal if lacks_stderr() => drop(WinConsole::alloc_console()),
        CommandOutputTarget::Terminal => {}
    }
}

fn is_alone_on_its_console() -> bool {
    // The list is padded with zeros.
    let processes = WinConsole::get_process_list().unwrap_or_default();
    processes.iter().filter(|id| **id != 0).count() == 1
}

fn close_console() {
    let streams = [
        (HandleType::Input, io::stdin().is_terminal()),
        (HandleType::Output, io::stdout().is_terminal()),
        (HandleType::Error, io::stderr().is_terminal()),
    ];
    // Their handles close with the console, and a file that is opened later could get the same number.
    for (stream, _) in streams.into_iter().filter(|(_, is_console)| *is_console) {
        WinConsole::set_std_handle(stream, ConsoleHandle::new(std::ptr::null_mut())).ok();
    }
    WinConsole::free_console().ok();
}

/// Shows a message box and waits until it is closed, if the player has no terminal to read the error in.
pub fn show_fatal_error(text: &str) {
    if USES_MESSAGE_BOXES.load(Ordering::Relaxed) {
        // A fresh thread has no quit message left over from the game's window, which would close the box.
        let show = || {
            let style = co::MB::ICONERROR | co::MB::SETFOREGROUND;
            HWND::NULL.MessageBox(text, "Nightglass has stopped", style).ok();
        };
        std::thread::scope(|scope| drop(scope.spawn(show)));
    }
}

/// Listens for Ctrl+C, Ctrl+Break, a closing console, and the system shutting down. On the last two,
/// tokio makes Windows wait until the process ends.
pub struct QuitSignals {
    interrupt: console::CtrlC,
    pause: console::CtrlBreak,
    close: console::CtrlClose,
    shutdown: console::CtrlShutdown,
}

impl QuitSignals {
    /// `on_log_off` is called from another thread, and Windows then waits for the process to end.
    pub fn new(on_log_off: fn()) -> io::Result<Self> {
        std::thread::Builder::new()
            .name("session".to_owned())
            .spawn(move || await_log_off(on_log_off))?;
        Ok(Self {
            interrupt: console::ctrl_c()?,
            pause: console::ctrl_break()?,
            close: console::ctrl_close()?,
            shutdown: console::ctrl_shutdown()?,
        })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.pause.recv() => {}
            _ = self.close.recv() => {}
            _ = self.shutdown.recv() => {}
        }
    }
}

/// A program that has loaded user32.dll gets no console event for logging off, but only
/// `WM_ENDSESSION`, which winit ignores. So a hidden window waits for that.
fn await_log_off(on_log_off: fn()) {
    let options = gui::WindowMainOpts { title: "Nightglass is saving", ..Default::default() };
    let window = gui::WindowMain::new(options);
    window.on().wm_end_session(move |message| {
        if message.is_session_being_ended {
            on_log_off();
            // Windows may end the process as soon as this returns.
            loop {
                std::thread::park();
            }
        }
        Ok(())
    });
    // `taskkill` asks a program to quit by closing its windows.
    window.on().wm_close(move || {
        on_log_off();
        Ok(())
    });
    if let Err(error) = window.run_main(Some(co::SW::HIDE)) {
        tracing::warn!("logging off will not save the game: {error}");
    }
}

/// winit leaves the pointer pinned if the window is no longer active when it is released.
pub fn free_pointer() {
    winsafe::ClipCursor(None).ok();
}

fn video_modes(monitor: &str) -> impl Iterator<Item = DEVMODE> {
    (0..).map_while(move |index: u32| {
        let mut mode = DEVMODE::default();
        let found = winsafe::EnumDisplaySettings(Some(monitor), GmidxEnum::Gmidx(index), &mut mode);
        found.unwrap_or(false).then_some(mode)
    })
}

/// winit panics on a mode that lacks any of these fields.
pub fn can_list_video_modes(monitor: &str) -> bool {
    let needed =
        co::DM::BITSPERPEL | co::DM::PELSWIDTH | co::DM::PELSHEIGHT | co::DM::DISPLAYFREQUENCY;
    video_modes(monitor).all(|mode| mode.dmFields & needed == needed)
}

/// winit panics if the driver refuses a mode that it has listed.
pub fn accepts_video_mode(monitor: &str, size: [u32; 2], hertz: u32) -> bool {
    let mut mode = DEVMODE::default();
    mode.dmFields = co::DM::PELSWIDTH | co::DM::PELSHEIGHT | co::DM::DISPLAYFREQUENCY;
    [mode.dmPelsWidth, mode.dmPelsHeight] = size;
    mode.dmDisplayFrequency = hertz;
    let outcome = winsafe::ChangeDisplaySettingsEx(Some(monitor), Some(&mut mode), co::CDS::TEST);
    outcome == Ok(co::DISP_CHANGE::SUCCESSFUL)
}
