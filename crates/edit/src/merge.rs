//! Combining two edits of one bank, by light and by field.

use soulslight_formats::btl::{Bank, Light};

use crate::{Diff, Error, ErrorKind, Key, Matching, Result};

/// What the name of their side of a conflict ends with.
pub(crate) const THEIRS: &str = " [theirs]";

/// A light that the two sides disagree about. The merged bank holds each side that has it.
#[derive(Debug, Clone)]
pub struct Conflict {
    /// The light's index in the base.
    pub base: usize,
    /// Our side's index in the merged bank, or `None` if we removed it.
    pub ours: Option<usize>,
    /// Their side's index in the merged bank, or `None` if they removed it.
    pub theirs: Option<usize>,
    /// The fields in which the two sides disagree.
    pub keys: Vec<Key>,
    /// Whether the cause is that one side's light could as well be another light of the base.
    pub is_tie: bool,
}

/// One side of a merge.
#[derive(Debug, Clone)]
pub struct Side {
    /// What this side changed in the base.
    pub diff: Diff,
    /// Pairs the base's lights, as the old ones, with this side's.
    pub from_base: Matching,
    /// Pairs this side's lights, as the old ones, with the merged bank's.
    pub to_merged: Matching,
}

/// The outcome of [`merge`].
#[derive(Debug, Clone)]
pub struct Merged {
    /// Our lights in our order, then those that only they have.
    pub bank: Bank,
    /// What a person must decide.
    pub conflicts: Vec<Conflict>,
    /// Our side.
    pub ours: Side,
    /// Their side.
    pub theirs: Side,
}

/// The merged lights so far, and the index that each has on our side and on theirs.
#[derive(Default)]
struct Output {
    lights: Vec<Light>,
    ours: Vec<Option<usize>>,
    theirs: Vec<Option<usize>>,
}

impl Output {
    fn push(&mut self, light: Light, ours: Option<usize>, theirs: Option<usize>) -> usize {
        self.lights.push(light);
        self.ours.push(ours);
        self.theirs.push(theirs);
        self.lights.len() - 1
    }
}

/// Takes the changes that `ours` and `theirs` each made to `base`.
///
/// Where both changed one field, or where it is not clear which light one side changed, our light
/// stays and theirs is added with ` [theirs]` on its name. A light that one side removed and the
/// other changed is kept.
pub fn merge(base: &Bank, ours: &Bank, theirs: &Bank) -> Result<Merged> {
    if [ours, theirs].iter().any(|side| (side.version, side.layout) != (base.version, base.layout))
    {
        let problem = "the three banks differ in version; give them one first";
        return Err(Error::new(ErrorKind::VersionMismatch, problem));
    }
    let matching = |side: &Bank| Matching::new(&base.lights, &side.lights);
    let (our_matching, their_matching) = rayon::join(|| matching(ours), || matching(theirs));
    let is_tie = |was| our_matching.ties.contains(&was) || their_matching.ties.contains(&was);
    let conflict =
        |was, ours, keys| Conflict { base: was, ours, theirs: None, keys, is_tie: is_tie(was) };
    let twins = added_by_both(ours, &our_matching, theirs, &their_matching);

    let mut output = Output::default();
    let mut conflicts = Vec::new();
    // Their side of each conflict, with its index among their lights.
    let mut rivals = Vec::new();
    for (at, light) in ours.lights.iter().enumerate() {
        let Some(was) = our_matching.old_of_new[at] else {
            output.push(light.clone(), Some(at), twins.new_of_old[at]);
            continue;
        };
        let old = &base.lights[was];
        let Some(their_at) = their_matching.new_of_old[was] else {
            if !light.equal(old) {
                let kept = output.push(light.clone(), Some(at), None);
                conflicts.push(conflict(was, Some(kept), Vec::new()));
            }
            continue;
        };
        let their = &theirs.lights[their_at];
        let (merged, mut rival) = if their.equal(old) {
            (light.clone(), light.clone())
        } else if is_tie(was) && !light.equal(old) {
            (light.clone(), their.clone())
        } else {
            (combine(old, light, their), combine(old, their, light))
        };
        if merged.equal(&rival) {
            output.push(merged, Some(at), Some(their_at));
        } else {
            let keys = merged.differences(&rival).map(Key::of).collect();
            let kept = output.push(merged, Some(at), None);
            rival.name += THEIRS;
            rivals.push((conflict(was, Some(kept), keys), rival, their_at));
        }
    }
    for (at, light) in theirs.lights.iter().enumerate() {
        match their_matching.old_of_new[at] {
            None if twins.old_of_new[at].is_none() => {
                _ = output.push(light.clone(), None, Some(at))
            }
            Some(was)
                if our_matching.new_of_old[was].is_none() && !light.equal(&base.lights[was]) =>
            {
                rivals.push((conflict(was, None, Vec::new()), light.clone(), at));
            }
            _ => {}
        }
    }
    for (conflict, light, at) in rivals {
        conflicts.push(Conflict { theirs: Some(output.push(light, None, Some(at))), ..conflict });
    }
    conflicts.sort_by_key(|conflict| conflict.base);

    let side = |bank: &Bank, from_base: Matching, origins| Side {
        diff: Diff::paired(base, bank, &from_base),
        from_base,
        to_merged: Matching::known(bank.lights.len(), origins),
    };
    let (our_side, their_side) = rayon::join(
        || side(ours, our_matching, output.ours),
        || side(theirs, their_matching, output.theirs),
    );
    let mut bank = ours.clone();
    bank.lights = output.lights;
    Ok(Merged { bank, conflicts, ours: our_side, theirs: their_side })
}

/// Pairs our lights, as the old ones, with theirs where both sides added the same light.
fn added_by_both(
    ours: &Bank,
    our_matching: &Matching,
    theirs: &Bank,
    their_matching: &Matching,
) -> Matching {
    let added = |side: &Bank, matching: &Matching| -> (Vec<usize>, Vec<Light>) {
        let indices = (0..side.lights.len()).filter(|&at| matching.old_of_new[at].is_none());
        indices.map(|at| (at, side.lights[at].clone())).unzip()
    };
    let (our_indices, our_lights) = added(ours, our_matching);
    let (their_indices, their_lights) = added(theirs, their_matching);
    let mut twins = vec![None; theirs.lights.len()];
    for (at, twin) in Matching::new(&our_lights, &their_lights).old_of_new.into_iter().enumerate() {
        let twin = twin.filter(|&twin| our_lights[twin].equal(&their_lights[at]));
        twins[their_indices[at]] = twin.map(|twin| our_indices[twin]);
    }
    Matching::known(ours.lights.len(), twins)
}

/// `base` with what both sides changed. Where both changed a field, `first` wins.
fn combine(base: &Light, first: &Light, second: &Light) -> Light {
    let mut merged = first.clone();
    for side in [second, first] {
        base.differences(side).for_each(|field| field.copy(side, &mut merged));
    }
    merged
}
