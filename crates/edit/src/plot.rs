//! A bank from above, as SVG. The world is left-handed, so with +X to the right +Z is up the page.

use std::{collections::HashSet, f32::consts::TAU, fmt};

use glam::{DVec2, Vec3, Vec3Swizzles, dvec2};
use soulslight_engine::{Cone, Light, Shape};
use soulslight_formats::btl::{self, Bank};

use crate::words::{counted, printable, rounded};

/// The longer edge of the plan, the least width of the page, and the strip below, in pixels.
const EDGE: f64 = 1600.0;
const LEAST_WIDTH: f64 = 900.0;
const FOOTER: f64 = 64.0;
/// The room that one digit takes.
const DIGIT: DVec2 = dvec2(6.0, 10.0);

const STYLE: &str = "text{font:10px sans-serif;fill:#fff}.footer text{font-size:14px}\
.live{fill:currentColor;stroke:currentColor;fill-opacity:.06;stroke-opacity:.7}\
.baked{fill:none;stroke:currentColor;stroke-opacity:.45;stroke-dasharray:3 3}\
.lead{stroke:#fff;opacity:.35}.dot{fill-opacity:1;stroke-opacity:1;stroke-dasharray:none;pointer-events:all}";

/// A bank's lights from above, each with its number and its reach or cone. It displays as SVG.
pub struct Plot<'a> {
    bank: &'a Bank,
    /// Those whose place is finite, with their indices.
    lights: Vec<(usize, Light)>,
    /// The world's X and Z in the middle of the plan.
    middle: DVec2,
    pixels_per_metre: f64,
    size: DVec2,
}

impl<'a> Plot<'a> {
    /// Frames every light, with its reach unless that would dwarf the rest.
    pub fn new(bank: &'a Bank) -> Self {
        let all = bank.lights.iter().map(Light::from).enumerate();
        let lights: Vec<_> = all.filter(|(_, light)| light.position.xz().is_finite()).collect();
        let bounds = |most_reach: f64| {
            let corners = lights.iter().map(|(_, light)| {
                let (at, reach) = (light.position.xz().as_dvec2(), reach(light).min(most_reach));
                (at - reach, at + reach)
            });
            corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
        };
        let (low, high) = bounds(0.0);
        let (low, high) = bounds(((high - low).max_element() / 10.0).max(10.0));
        let extent = (high - low).max(DVec2::ONE);
        let pixels_per_metre = (EDGE - 80.0) / extent.max_element();
        let size = (extent * pixels_per_metre + 80.0).round().max(dvec2(LEAST_WIDTH, 0.0));
        Self { bank, lights, middle: (low + high) / 2.0, pixels_per_metre, size }
    }

    fn place(&self, light: &Light) -> DVec2 {
        let offset = (light.position.xz().as_dvec2() - self.middle) * dvec2(1.0, -1.0);
        self.size / 2.0 + offset * self.pixels_per_metre
    }

    fn draw_reach(&self, out: &mut fmt::Formatter<'_>, index: usize, light: &Light) -> fmt::Result {
        let (at, paint) = (self.place(light), paint(&self.bank.lights[index], ""));
        let radius = (reach(light) * self.pixels_per_metre).min(100.0 * EDGE);
        match light.shape {
            Shape::Point => writeln!(
                out,
                r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {paint}/>"#,
                at.x, at.y
            ),
            Shape::Spot(cone) => {
                out.write_str(r#"<polygon points=""#)?;
                for corner in outline(&cone) {
                    let corner = at + corner * radius;
                    write!(out, "{:.1},{:.1} ", corner.x, corner.y)?;
                }
                writeln!(out, r#"" {paint}/>"#)
            }
            Shape::ClosedSpot | Shape::Directional => Ok(()),
        }
    }

    fn draw_footer(&self, out: &mut fmt::Formatter<'_>, unnumbered: usize) -> fmt::Result {
        let most = 200.0 / self.pixels_per_metre;
        let decade = 10_f64.powf(most.log10().floor());
        let metres =
            decade * [5.0, 2.0].into_iter().find(|step| step * decade <= most).unwrap_or(1.0);
        let (bar, count) = (metres * self.pixels_per_metre, self.bank.lights.len());
        let left_out = [
            (unnumbered, "too crowded to number"),
            (count - self.lights.len(), "at no finite place"),
        ];
        let notes: String = left_out
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, why)| format!(", {count} {why}"))
            .collect();
        writeln!(
            out,
            r##"<g class="footer" transform="translate(0 {})"><rect width="100%" height="{FOOTER}" fill="#262a33"/>
<path d="M20 16v6h{bar:.1}v-6" fill="none" stroke="#fff"/><text x="{:.1}" y="24">{} m</text>
<g color="#fff"><circle cx="330" cy="19" r="3" class="live dot"/><circle cx="330" cy="19" r="11" class="live"/><text x="348" y="24">live</text>
<circle cx="410" cy="19" r="3" class="baked dot"/><circle cx="410" cy="19" r="11" class="baked"/><text x="428" y="24">baked</text></g>
<text x="20" y="52">{}{notes}. +X is right and +Z is up; the middle is at X, Z = {}.</text></g>"##,
            self.size.y,
            bar + 28.0,
            metres as f32,
            counted(count, "light"),
            rounded(&self.middle.as_vec2().to_array(), 1),
        )
    }
}

impl fmt::Display for Plot<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.size.x, self.size.y + FOOTER);
        writeln!(
            out,
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>{STYLE}</style><rect width="{width}" height="{height}" fill="#14161b"/>"##
        )?;
        self.lights.iter().try_for_each(|(index, light)| self.draw_reach(out, *index, light))?;

        let mut taken = self.lights.iter().map(|(_, light)| cell(self.place(light))).collect();
        let (mut numbers, mut unnumbered) = (String::new(), 0);
        for (index, light) in &self.lights {
            let (at, stored) = (self.place(light), &self.bank.lights[*index]);
            // XML has no way to write the last two.
            let name = printable(stored.name.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"));
            writeln!(
                out,
                r#"<circle cx="{:.1}" cy="{:.1}" r="2.5" {}><title>{index} {}: {} at {}</title></circle>"#,
                at.x,
                at.y,
                paint(stored, " dot"),
                quick_xml::escape::escape(name),
                stored.kind.name(),
                rounded(&stored.position, 2),
            )?;
            match number(&mut taken, at, *index) {
                Some(number) => numbers += &number,
                None => unnumbered += 1,
            }
        }
        out.write_str(&numbers)?;
        self.draw_footer(out, unnumbered)?;
        writeln!(out, "</svg>")
    }
}

fn reach(light: &Light) -> f64 {
    if light.radius.is_finite() { light.radius.max(0.0).into() } else { 0.0 }
}

/// The attributes for its class, and its colour raised to be seen on the dark page.
fn paint(light: &btl::Light, more_classes: &str) -> String {
    let color = if light.diffuse_power == 0.0 { light.specular_color } else { light.diffuse_color };
    let lift = 255 - color.into_iter().max().unwrap_or(0);
    let [red, green, blue] = color.map(|byte| byte + lift);
    let class = if light.baked.is_set() { "baked" } else { "live" };
    format!(r##"color="#{red:02x}{green:02x}{blue:02x}" class="{class}{more_classes}""##)
}

fn cell(point: DVec2) -> [i32; 2] {
    (point / DIGIT).floor().to_array().map(|cell| cell as i32)
}

/// A light's number in free cells near `at`, which it takes.
fn number(taken: &mut HashSet<[i32; 2]>, at: DVec2, index: usize) -> Option<String> {
    let ([x, y], digits) = (cell(at), index.max(1).ilog10() as i32 + 1);
    let mut starts = [0, -1, 1, -2, 2, -3, 3]
        .into_iter()
        .flat_map(|down| [2, -digits - 1].map(|right| [x + right, y + down]));
    let cells = |[x, y]: [i32; 2]| (0..=digits).map(move |right| [x + right, y]);
    let start = starts.find(|&start| cells(start).all(|cell| !taken.contains(&cell)))?;
    taken.extend(cells(start));
    // A line from a number right beside its light would look like a minus sign.
    let is_beside = start[1] == y;
    let start = (DVec2::from(start.map(f64::from)) + DVec2::Y) * DIGIT;
    let end = dvec2(at.x.clamp(start.x, start.x + DIGIT.x * f64::from(digits)), start.y - 4.0);
    let line = format!(r#"<path d="M{:.1} {:.1}L{} {}" class="lead"/>"#, at.x, at.y, end.x, end.y);
    let line = if is_beside { "" } else { &line };
    Some(format!("{line}<text x=\"{}\" y=\"{}\">{index}</text>\n", start.x, start.y))
}

/// The outline on the page of a cone that reaches 1: the convex hull of its apex and its cap.
fn outline(cone: &Cone) -> Vec<DVec2> {
    let [across, up] = cone.half_slopes;
    let cap = (0..4 * 24).map(|step| {
        let (ring, (sin, cos)) =
            ((step / 24 + 1) as f32 / 4.0, (step as f32 * TAU / 24.0).sin_cos());
        let rim = Vec3::new(across * cos, up * sin, 1.0).normalize();
        (cone.axes * Vec3::Z.lerp(rim, ring).normalize()).xz().as_dvec2() * dvec2(1.0, -1.0)
    });
    let mut points: Vec<DVec2> =
        cap.filter(|point| point.is_finite()).chain([DVec2::ZERO]).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &DVec2>| {
        points.fold(Vec::<DVec2>::new(), |mut hull, &point| {
            while matches!(hull[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
            hull
        })
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}
