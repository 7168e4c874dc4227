//! The `soulslight` program: flags in, library calls, reports out.

mod commands;
mod flags;
mod hints;
mod output;
mod text;

use std::process::ExitCode;

use commands::Command;

/// Mesa's layer for choosing a Vulkan device complains on standard error where there is no desktop.
/// We choose the device ourselves, and the environment is the layer's only switch.
#[allow(unsafe_code)]
fn quiet_the_drivers() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn main() -> ExitCode {
    quiet_the_drivers();
    Command::from_arguments().run().unwrap_or_else(|error| {
        output::tell_error("error", &*error);
        ExitCode::from(2)
    })
}
