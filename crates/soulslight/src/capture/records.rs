//! Captured records against the bank's lights.

use glam::Vec3;
use soulslight_engine::{Light, LightRecord, LightSet, PackSettings, Records, Shape};

use super::{Capture, Description, Difference, Largest, UnmatchedRecord, Verdict, Weight};

/// A record stands on a light that is at most this far away, in metres.
const MATCH_DISTANCE: f32 = 0.01;
/// The share of a value that rounding may account for.
const TOLERANCE: f32 = 1e-4;
/// What a camera that is given to a few places may move a position by, in metres.
const SLACK: f32 = 0.002;

/// The least factor that Sekiro's lighting quality puts on view distances. We use 1.
const LOWEST_QUALITY: f32 = 0.5;
const FADE_RULE: &str = "the distance fade depends on the game's quality setting";

/// No program reads these.
const UNREAD: &[&str] = &["pad", "shading_mode"];
/// These hold stale bytes in an unshadowed record.
const SHADOW_FIELDS: &[&str] = &["projection", "shadow_center", "regions", "shadow", "region"];

pub(super) fn compare(
    capture: &Capture,
    description: &Description,
    lights: &[Light],
    verdict: &mut Verdict,
) {
    let settings = &description.settings;
    let mut ours = Records::default();
    ours.pack(lights, settings, LightSet::Listed);
    let alone = |index: usize| {
        let mut records = Records::default();
        let is_point = lights[index].shape == Shape::Point;
        if is_point { &mut records.point_lights } else { &mut records.spot_lights }
            .push(index as u32);
        records.fill(lights, settings);
        records
    };
    let mut check = Check { description, lights, verdict };
    match &capture.points {
        Some(points) => check.kind("point", points, (&ours.points, &ours.point_lights), |index| {
            alone(index).points[0]
        }),
        None => check.verdict.unchecked.push("point records: there is no points.bin"),
    }
    match &capture.spots {
        Some(spots) => check
            .kind("spot", spots, (&ours.spots, &ours.spot_lights), |index| alone(index).spots[0]),
        None => check.verdict.unchecked.push("spot records: there is no spots.bin"),
    }
}

struct Check<'a> {
    description: &'a Description,
    lights: &'a [Light],
    verdict: &'a mut Verdict,
}

fn field<'a>(record: &'a impl LightRecord, name: &str) -> &'a [f32] {
    record.fields().find(|field| field.0 == name).map_or(&[], |field| field.1)
}

impl Check<'_> {
    /// `unlisted` makes the record of a light that we would give none.
    fn kind<R: LightRecord>(
        &mut self,
        kind: &'static str,
        captured: &[R],
        (ours, listed): (&[R], &[u32]),
        unlisted: impl Fn(usize) -> R,
    ) {
        let (settings, lights) = (&self.description.settings, self.lights);
        let position =
            |record: &R| settings.view.to_world(Vec3::from_slice(field(record, "position")));
        let of_kind = |light: &Light| {
            matches!((kind, light.shape), ("point", Shape::Point) | ("spot", Shape::Spot(_)))
        };

        // Lights often share a place, so the likest pairs are matched first.
        let mut pairs = Vec::new();
        let mut record_of = vec![None; lights.len()];
        listed.iter().enumerate().for_each(|(at, &light)| record_of[light as usize] = Some(at));
        for (index, record) in captured.iter().enumerate() {
            let place = position(record);
            for (light, stored) in lights.iter().enumerate().filter(|(_, light)| of_kind(light)) {
                let both_broken = !place.is_finite() && !stored.position.is_finite();
                if stored.position.distance(place) <= MATCH_DISTANCE || both_broken {
                    let at = record_of[light];
                    let expected = at.map_or_else(|| unlisted(light), |at| ours[at]);
                    pairs.push((
                        (differing(record, &expected).count(), at.is_none(), at != Some(index)),
                        index,
                        light,
                        expected,
                    ));
                }
            }
        }
        pairs.sort_by_key(|pair| pair.0);
        let (mut record_taken, mut light_taken) =
            (vec![false; captured.len()], vec![false; lights.len()]);
        pairs.retain(|&(_, index, light, _)| {
            let free = !record_taken[index] && !light_taken[light];
            (record_taken[index], light_taken[light]) =
                (record_taken[index] | free, light_taken[light] | free);
            free
        });
        pairs.sort_by_key(|pair| pair.2);
        for (_, index, light, expected) in &pairs {
            self.pair(kind, *light, &captured[*index], expected);
        }

        self.verdict.matched += pairs.len();
        for (record, found) in
            captured.iter().enumerate().filter(|(index, _)| !record_taken[*index])
        {
            self.verdict.records_of_no_light.push(UnmatchedRecord {
                kind,
                record,
                position: position(found),
            });
        }
        for light in (0..lights.len()).filter(|&it| record_of[it].is_some() && !light_taken[it]) {
            let text = "it reaches the view, but no record stands on it";
            if self.may_fade(&lights[light]) {
                self.add(Weight::StandIn, light, None, format!("{text}: {FADE_RULE}"));
            } else {
                self.verdict.lights_with_no_record.push(light);
                self.add(Weight::Fault, light, None, text.into());
            }
        }
    }

    fn pair<R: LightRecord>(&mut self, kind: &'static str, light: usize, found: &R, expected: &R) {
        if let Some(reason) =
            self.description.settings.excludes(&self.lights[light], LightSet::Listed)
        {
            use soulslight_engine::Unlisted::{FadedOut, OutOfView};
            let weight = if matches!(reason, OutOfView | FadedOut) {
                Weight::StandIn
            } else {
                Weight::Fault
            };
            self.add(weight, light, None, format!("it has a record, though {reason}"));
        }
        for (field, found, expected) in compared(found, expected) {
            let difference =
                found.iter().zip(expected).map(|(&a, &b)| gap(a, b)).fold(0.0, f32::max);
            let now = Largest { kind, field, difference, light };
            match self
                .verdict
                .largest_differences
                .iter_mut()
                .find(|largest| (largest.kind, largest.field) == (kind, field))
            {
                Some(largest) if largest.difference < difference => *largest = now,
                Some(_) => {}
                None => self.verdict.largest_differences.push(now),
            }
        }
        for (field, found, expected) in differing(found, expected) {
            // Of a matrix or a cube's regions, the first row that differs says enough.
            let mut rows = found.chunks(4).zip(expected.chunks(4));
            let (found_row, expected_row) =
                rows.find(|(a, b)| !agree(field, a, b)).unwrap_or((found, expected));
            let text = format!("{field} is {found_row:?}, expected {expected_row:?}");
            match self.stand_in(&self.lights[light], field, found, expected) {
                Some(rule) => {
                    self.add(Weight::StandIn, light, Some(field), format!("{text}: {rule}"))
                }
                None => self.add(Weight::Fault, light, Some(field), text),
            }
        }
    }

    /// Whether `light` is far enough to fade at the lowest lighting quality.
    fn may_fade(&self, light: &Light) -> bool {
        let view_distance = LOWEST_QUALITY * light.view_distance_or_default();
        self.description.settings.fade(&Light { view_distance, ..*light }) < 1.0
    }

    /// The unknown rule that would account for a field's difference.
    fn stand_in(
        &self,
        light: &Light,
        field: &str,
        found: &[f32],
        expected: &[f32],
    ) -> Option<&'static str> {
        let settings @ PackSettings { time, .. } = &self.description.settings;
        let agree_in =
            |words: std::ops::Range<usize>| agree(field, &found[words.clone()], &expected[words]);
        match field {
            "diffuse" | "specular" => {
                let factor = found[..3].iter().sum::<f32>() / expected[..3].iter().sum::<f32>();
                let mut scaled: Vec<f32> = expected.iter().map(|value| value * factor).collect();
                scaled[3] = if field == "diffuse" { expected[3] } else { scaled[3] };
                // A light that we fade out has no colour left to compare with.
                let fade = settings.fade(light);
                if field == "diffuse" && fade == 0.0 {
                    return Some(FADE_RULE);
                }
                let mean = light.flicker.map_or(1.0, |flicker| flicker.at(None, 0));
                let is_within_fade = factor * mean * fade <= 1.0 + TOLERANCE;
                let flickers = light.flicker.is_some_and(|flicker| {
                    let level = factor * mean;
                    time.is_some() || (level - flicker.brightness) * (level - 1.0) <= TOLERANCE
                });
                [
                    (flickers, "the moment of its flicker is not known"),
                    (
                        light.exposure_weight != 0.0 && !self.description.knows_exposure,
                        "frame.json gives no exposure term",
                    ),
                    (field == "diffuse" && self.may_fade(light) && is_within_fade, FADE_RULE),
                ]
                .into_iter()
                .find_map(|(applies, rule)| {
                    (applies && agree(field, found, &scaled)).then_some(rule)
                })
            }
            "translucency" if agree_in(0..2) => Some("its third word has no known meaning"),
            "light_type" if found == [0.0] || found == [1.0] && light.shadow.is_some() => {
                Some("the game's budget of shadows is not known")
            }
            "shadow" if agree_in(0..1) => Some("only its first word has a known meaning"),
            "projection"
                if light.radius != 8.0
                    && agree_in(2..4)
                    && agree(field, &found[1..2], &[-0.008 * found[0]]) =>
            {
                Some("a fixed near plane of 0.008 m fits the one light that was read back too")
            }
            // Only the atlas's first six regions have been seen in the game. The first of them has
            // its centre on the diagonal, and nearer to the corner than its own width.
            "regions" if agree_in(0..4) && found[2] == found[3] && found[2] < 2.0 * found[0] => {
                None
            }
            "regions" | "region" => Some("only one point light's regions have been read back"),
            _ => None,
        }
    }

    fn add(&mut self, weight: Weight, light: usize, field: Option<&'static str>, text: String) {
        let text = format!("light {light}: {text}");
        self.verdict.push(weight, Difference { light: Some(light), field, text });
    }
}

type FieldPair<'a> = (&'static str, &'a [f32], &'a [f32]);

/// The fields whose bytes are not arbitrary.
fn compared<'a, R: LightRecord>(
    found: &'a R,
    expected: &'a R,
) -> impl Iterator<Item = FieldPair<'a>> {
    let shadowed = [found, expected].iter().all(|record| field(*record, "light_type")[0] > 0.0);
    (found.fields().zip(expected.fields()))
        .map(|((name, found), (_, expected))| (name, found, expected))
        .filter(move |(name, ..)| {
            !UNREAD.contains(name) && (shadowed || !SHADOW_FIELDS.contains(name))
        })
}

fn differing<'a, R: LightRecord>(
    found: &'a R,
    expected: &'a R,
) -> impl Iterator<Item = FieldPair<'a>> {
    compared(found, expected).filter(|(name, found, expected)| !agree(name, found, expected))
}

/// Two infinities or two NaN are the same; one of them against a number is infinitely far off.
fn gap(a: f32, b: f32) -> f32 {
    match (a - b).abs() {
        _ if a == b || a.is_nan() && b.is_nan() => 0.0,
        gap if gap.is_nan() => f32::INFINITY,
        gap => gap,
    }
}

fn agree(field: &str, found: &[f32], expected: &[f32]) -> bool {
    found.chunks(4).zip(expected.chunks(4)).all(|(found, expected)| {
        let scale = expected.iter().take(3).fold(0.0, |largest, value| value.abs().max(largest));
        found.iter().zip(expected).enumerate().all(|(word, (&a, &b))| {
            let allowed = match field {
                "position" | "min_depth" | "max_depth" | "cull_sphere" | "shadow_center" => {
                    SLACK + 1e-5 * scale
                }
                "view_to_light" => {
                    scale * if word < 3 { TOLERANCE } else { SLACK } + TOLERANCE * b.abs()
                }
                _ => TOLERANCE * b.abs() + 1e-9,
            };
            gap(a, b) == 0.0 || gap(a, b) <= allowed && allowed.is_finite()
        })
    })
}
