//! An Elden Ring folder with one map, which has one wall.

use std::{fs, path::Path};

use crate::{
    binder::binder,
    dcx::krak,
    flver::flver,
    material::{Slot, matbin},
    msb::{ASSET, Part, msb},
    tpf::tpf,
};

/// The albedo slot of the wall's material.
pub const ALBEDO: &str = "M_AMSN__snp_Texture2D_2_AlbedoMap_0";
/// The map's bank, which the test writes.
pub const BANK: &str = "game/map/m10/m10_00_00_00/m10_00_00_00_0000.btl.dcx";
/// The map's layout.
pub const LAYOUT: &str = "game/map/MapStudio/m10_00_00_00.msb.dcx";
/// The wall's model.
pub const MODEL: &str = "game/asset/aeg/aeg001/AEG001_002.geombnd.dcx";
/// The wall's textures.
pub const TEXTURES: &str = "game/asset/aet/aet001/aet001_002.tpf.dcx";
/// The binder of materials.
pub const MATERIALS: &str = "game/material/allmaterial.matbinbnd.dcx";
/// The wall's part, which lies across Z = 10.
pub const WALL: Part<'_> = ("wall", ASSET, "AEG001_002", [0., 0., 6., 0., 0., 0., 1., 1., 1.]);
/// A texel in RGB565.
pub const RED: u16 = 0xF800;
/// A texel in RGB565.
pub const GREEN: u16 = 0x07E0;
/// A texel in RGB565.
pub const BLUE: u16 = 0x001F;

/// The wall's model with these texture slots, in its binder.
pub fn wall(slots: &[Slot<'_>]) -> Vec<u8> {
    krak(&binder(&[("aeg001_002.flver", flver(r"N:\GR\matxml\Wall.matxml", slots))]))
}

/// Writes the game under `root`. The wall is red, green, green and blue from left to right.
pub fn write(root: &Path) {
    let slots = [(ALBEDO, r"N:\GR\tex\AET001_002_a.tif", [0.0; 2])];
    for (name, bytes) in [
        (MATERIALS, krak(&binder(&[("Wall.matbin", matbin("M[AMSN]", &[], &slots))]))),
        (TEXTURES, krak(&tpf(&[("AET001_002_a", &[RED, GREEN, GREEN, BLUE])]))),
        (MODEL, wall(&[])),
        (LAYOUT, krak(&msb(&[WALL], &[], None))),
    ] {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}
