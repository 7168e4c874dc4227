//! Combining two edits of one bank, by light and by field.

use soulslight_formats::btl::{Bank, Light};

use super::Matching;
use crate::text::Key;

/// What the name of their side of a conflict ends with.
const THEIRS: &str = " [theirs]";

/// A light that the two sides disagree about. The merged bank holds each side that has it.
#[derive(Debug, Clone)]
pub struct Conflict {
    /// Its index in the base.
    pub base: usize,
    /// Our side's index in the merged bank; nothing if we removed it.
    pub ours: Option<usize>,
    /// Their side's index there; nothing if they removed it.
    pub theirs: Option<usize>,
    /// The fields that both changed, to different values.
    pub keys: Vec<Key>,
}

/// The outcome of [`merge`].
#[derive(Debug, Clone)]
pub struct Merged {
    /// Our lights in our order, then those that only they have.
    pub bank: Bank,
    /// What a person must decide.
    pub conflicts: Vec<Conflict>,
}

/// Takes the changes that `ours` and `theirs` each made to `base`.
///
/// Where both changed one field, our light stays and theirs is added beside it with ` [theirs]` on
/// its name. A light that one side removed and the other changed is kept.
pub fn merge(base: &Bank, ours: &Bank, theirs: &Bank) -> Result<Merged, String> {
    if [ours, theirs].iter().any(|side| (side.version, side.layout) != (base.version, base.layout))
    {
        return Err(
            "the three banks differ in version; give them one first, with `convert --bank-version`"
                .into(),
        );
    }
    let [our_matching, their_matching] =
        [ours, theirs].map(|side| Matching::new(&base.lights, &side.lights));
    let (mut lights, mut conflicts, mut beside) = (Vec::new(), Vec::new(), Vec::new());
    for (light, &was) in ours.lights.iter().zip(&our_matching.old_of_new) {
        let Some(was) = was else {
            lights.push(light.clone());
            continue;
        };
        let (old, at) = (&base.lights[was], Some(lights.len()));
        match their_matching.new_of_old[was].map(|index| &theirs.lights[index]) {
            None if light.same(old) => {}
            None => {
                conflicts.push(Conflict { base: was, ours: at, theirs: None, keys: Vec::new() });
                lights.push(light.clone());
            }
            Some(their) if their.same(old) => lights.push(light.clone()),
            Some(their) => {
                let (merged, keys) = combine(old, light, their);
                if !keys.is_empty() {
                    let mut rival = combine(old, their, light).0;
                    rival.name += THEIRS;
                    beside.push((Conflict { base: was, ours: at, theirs: None, keys }, rival));
                }
                lights.push(merged);
            }
        }
    }

    let removed_by_us =
        (0..base.lights.len()).filter(|&was| our_matching.new_of_old[was].is_none());
    for (was, their) in
        removed_by_us.filter_map(|was| Some((was, &theirs.lights[their_matching.new_of_old[was]?])))
    {
        if !their.same(&base.lights[was]) {
            beside.push((
                Conflict { base: was, ours: None, theirs: None, keys: Vec::new() },
                their.clone(),
            ));
        }
    }
    let added = |side: &Bank, matching: &Matching| -> Vec<Light> {
        side.lights
            .iter()
            .zip(&matching.old_of_new)
            .filter(|pair| pair.1.is_none())
            .map(|pair| pair.0.clone())
            .collect()
    };
    // A light that both added alike is added once.
    let (our_added, their_added) = (added(ours, &our_matching), added(theirs, &their_matching));
    let twins = Matching::new(&our_added, &their_added).old_of_new;
    lights.extend(
        their_added
            .into_iter()
            .zip(twins)
            .filter(|(light, twin)| twin.is_none_or(|twin| !our_added[twin].same(light)))
            .map(|pair| pair.0),
    );
    for (conflict, light) in beside {
        conflicts.push(Conflict { theirs: Some(lights.len()), ..conflict });
        lights.push(light);
    }
    conflicts.sort_by_key(|conflict| conflict.base);
    let mut bank = ours.clone();
    bank.lights = lights;
    Ok(Merged { bank, conflicts })
}

/// `first` with the changes of `second` too, and the fields where those had to give way.
fn combine(base: &Light, first: &Light, second: &Light) -> (Light, Vec<Key>) {
    let (mut merged, mut contested) = (first.clone(), Vec::new());
    for field in
        Light::FIELDS.iter().filter(|field| !field.same(base, second) && !field.same(first, second))
    {
        if field.same(base, first) {
            field.copy(second, &mut merged);
        } else {
            contested.push(Key::of(field));
        }
    }
    (merged, contested)
}
