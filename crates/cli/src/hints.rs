//! The flag or the command that cures an error or a warning. The library knows of neither.

use soulslight::{ErrorKind, WarningKind};

pub fn for_error(kind: ErrorKind) -> Option<&'static str> {
    Some(match kind {
        ErrorKind::GameFile => "save into a mod with --mod-dir, or give --in-place to replace it",
        ErrorKind::NoGameFolder => "name the unpacked game with --game-dir",
        ErrorKind::UnknownGame => {
            "to draw it all the same, give --game sekiro or --game elden-ring"
        }
        ErrorKind::NoOutput => "name the output with -o",
        ErrorKind::NoBank => "`set --add` starts one",
        ErrorKind::NotChosen => {
            "choose lights with --name or --where; --name \"*\" chooses them all"
        }
        ErrorKind::VersionMismatch => "`convert --bank-version` does that",
        ErrorKind::Gpu => "--backend cpu needs no GPU",
        _ => return None,
    })
}

pub fn for_warning(kind: WarningKind) -> Option<&'static str> {
    Some(match kind {
        WarningKind::EditNotShown => "`--baked edited` shows it",
        WarningKind::NoLight => "`explain --light N` tells why",
        WarningKind::NoMetaparam => "give --metaparam, or a --game-dir that has the shader folder",
        WarningKind::NoProgram => "give --program, or a --game-dir that has the shader folder",
        _ => return None,
    })
}
