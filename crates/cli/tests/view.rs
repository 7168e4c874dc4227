//! Starting the viewer where there is no desktop. Windows and macOS always have one.
#![cfg(not(any(windows, target_os = "macos")))]

use std::process::Command;

#[test]
fn with_no_display_it_prints_help_or_points_to_render() {
    for (arguments, expected) in [(&[][..], "Usage:"), (&["view"], "`soulslight render`")] {
        let output = Command::new(env!("CARGO_BIN_EXE_soulslight"))
            .args(arguments)
            .env_clear()
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2));
        assert!(said.contains(expected), "{said}");
    }
}
