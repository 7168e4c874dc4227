//! Baked light, which stays as the game shipped it whatever is done to the bank.

use super::{Baked, Preview, backend::Lights, set::Set};
use crate::{
    edit::{Diff, Matching, Problem},
    report::name_lights,
};

impl Set {
    pub fn light_sets(&self) -> Lights<'_> {
        let baked = if self.baked == Baked::Edited { &self.lights } else { &self.shipped_lights };
        Lights { live: &self.lights, baked }
    }
}

impl Preview {
    /// Which of the bank's lights each light of the baked set is: the latter are the old ones.
    pub(crate) fn baked_matching(&self) -> Matching {
        let Set { shipped, bank, .. } = &self.set;
        let drawn = if self.set.baked == Baked::Edited { bank } else { shipped };
        Matching::new(&drawn.lights, &bank.lights)
    }

    /// The name of light `index` of the baked set.
    pub(crate) fn baked_name(&self, index: usize) -> &str {
        let Set { shipped, bank, .. } = &self.set;
        &if self.set.baked == Baked::Edited { bank } else { shipped }.lights[index].name
    }

    /// A sentence on the edits that the picture does not show, and one on light that is there twice.
    pub(super) fn baking_notes(&self) -> Vec<String> {
        let findings = Diff::new(&self.set.shipped, &self.set.bank).baking_findings();
        let of = |problems: &[Problem]| {
            let found = findings.iter().filter(|it| problems.contains(&it.problem));
            let mut lights = Vec::from_iter(found.flat_map(|it| it.lights.iter().copied()));
            lights.sort_unstable();
            (!lights.is_empty()).then(|| name_lights(&lights))
        };
        let removed =
            of(&[Problem::BakedRemoved]).map(|it| format!("the removal of the game's {it}"));
        let edited =
            of(&[Problem::BakedChanged, Problem::NeverBaked]).map(|it| format!("the edit of {it}"));
        let unseen = Vec::from_iter(edited.into_iter().chain(removed)).join(" and ");
        let twice = of(&[Problem::BakedTwice]);
        match self.set.baked {
            Baked::Off => Vec::new(),
            Baked::Edited if findings.is_empty() => Vec::new(),
            Baked::Edited => {
                vec!["baked light is shown as edited, which the game will not show".into()]
            }
            Baked::On => {
                let unseen = (!unseen.is_empty()).then(|| {
                    format!("not shown, since the game keeps its baked light: {unseen}; `--baked edited` shows it")
                });
                let twice = twice.map(|it| {
                    format!("{it}: drawn twice, as in the game: live, and as it was baked")
                });
                unseen.into_iter().chain(twice).collect()
            }
        }
    }
}
