//! A bank's lights where they stand in the world.

use std::path::{Path, PathBuf};

use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::{Light, Profile};
use soulslight_formats::btl::Bank;
use soulslight_game::{Clue, MapOffset, identify_game};

use crate::maps::EffectLight;

/// All the local light of a place.
#[derive(Debug, Clone)]
pub struct Lighting {
    /// The bank's file, or what else messages call the bank.
    pub path: PathBuf,
    /// The bank, in its own frame.
    pub bank: Bank,
    /// The bank that the map's baked light came from: the game's own, or else the original that a
    /// save kept, or else the bank as it was opened.
    pub shipped: Bank,
    /// From the frame of both banks to the world.
    pub offset: MapOffset,
    /// The lights of the effects that the map places, or attaches to its parts.
    pub effects: Vec<EffectLight>,
    /// The game whose rules apply.
    pub profile: &'static Profile,
}

impl Lighting {
    /// The light of `bank` alone, by the rules of `game` or else of the bank's own game.
    pub fn new(bank: Bank, path: &Path, game: Option<&'static Profile>) -> Result<Self> {
        let profile = game.or(identify_game(Clue::Bank(bank.version), None)).ok_or_else(|| {
            let (number, games) = (bank.version.number(), bank.version.games());
            let problem = format!("version {number} is from {games}, whose lighting differs");
            Error::file(ErrorKind::UnknownGame, path, problem)
        })?;
        Ok(Self {
            path: path.to_owned(),
            shipped: bank.clone(),
            bank,
            offset: MapOffset::default(),
            effects: Vec::new(),
            profile,
        })
    }

    /// The lights in the world: the bank's in their order, then those of the effects.
    pub fn lights(&self) -> Vec<Light> {
        let mut lights = self.offset.place(&self.bank);
        lights.extend(self.effects.iter().map(|effect| effect.light));
        lights
    }

    /// The lights of the shipped bank in the world. The baked ones among them are the baked light.
    pub fn baked_lights(&self) -> Vec<Light> {
        self.offset.place(&self.shipped)
    }

    /// The effect that light `index` of [`Lighting::lights`] belongs to, if it is not the bank's.
    pub fn effect_of(&self, index: usize) -> Option<&EffectLight> {
        self.effects.get(index.checked_sub(self.bank.lights.len())?)
    }

    /// The name of light `index` of [`Lighting::lights`]. An effect's light is named after that.
    pub fn name_of(&self, index: usize) -> Option<String> {
        let of_effect = || self.effect_of(index).map(EffectLight::name);
        self.bank.lights.get(index).map(|light| light.name.clone()).or_else(of_effect)
    }
}
