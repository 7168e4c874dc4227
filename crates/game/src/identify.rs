//! Deciding which game a file belongs to.

use soulslight_engine::Profile;
use soulslight_formats::{btl::Version, material::Format, msb::Layout};

/// What a file shows of its game.
#[derive(Debug, Clone, Copy)]
pub enum Clue<'a> {
    /// The version of a light bank.
    Bank(Version),
    /// A map's layout.
    Layout(&'a Layout),
    /// The format of a material, or of a model's materials.
    Material(Format),
}

/// The game of a file that gives `clue`, and that lies in a folder of `folder_game` if that is
/// known. It is `None` for a bank from before Sekiro.
///
/// Both games have MTD materials, so only there does the folder decide.
pub fn identify_game(
    clue: Clue<'_>,
    folder_game: Option<&'static Profile>,
) -> Option<&'static Profile> {
    match clue {
        Clue::Bank(version) => Profile::for_bank(version),
        Clue::Layout(layout) if layout.is_sekiro => Some(&Profile::SEKIRO),
        Clue::Material(Format::Mtd) => folder_game.or(Some(&Profile::SEKIRO)),
        Clue::Layout(_) | Clue::Material(Format::Matbin) => Some(&Profile::ELDEN_RING),
    }
}
