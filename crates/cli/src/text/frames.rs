//! A frame, and the explanations of one light and of one pixel.

use std::io::{self, Write};

use soulslight::{
    FrameReport,
    edit::words::{counted, printable, rounded},
    explain::{LightReport, PixelReport, TERM_NAMES},
    glam::Vec3,
};

use super::{Text, table::Table};

impl Text for FrameReport {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let [lights, points, spots] =
            [(self.lights, "light"), (self.points, "point"), (self.spots, "spot")]
                .map(|(count, noun)| counted(count, noun));
        writeln!(
            out,
            "{}, {lights}; in view: {points}, {spots}, {} baked",
            self.game.name, self.baked
        )?;
        let [eye, target] =
            [self.camera.eye, self.camera.target].map(|it| it.unwrap_or_default().into());
        writeln!(out, "camera: {}", camera_flags(eye, target, self.camera.fov))?;
        let mut table = Table::default();
        for (name, time) in self.timings.iter().flat_map(|timings| &timings.0) {
            table.row([name.to_string(), format!("{:9.3} ms", time.as_secs_f64() * 1e3)]);
        }
        write!(out, "{table}")
    }
}

/// The flags that give this camera back.
fn camera_flags(eye: Vec3, target: Vec3, fov: f32) -> String {
    let [eye, target] = [eye, target].map(|point| rounded(&point.to_array(), 3).replace(' ', ""));
    format!("--eye {eye} --target {target} --fov {}", rounded(&[fov], 3))
}

impl Text for LightReport {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { light, kind, source, opaque_tiles, camera, .. } = self;
        writeln!(out, "light {light} \"{}\", {kind}, from {source}", printable(self.name.clone()))?;
        writeln!(out, "camera: {}", camera_flags(camera.eye, camera.target, camera.fov))?;
        let tiles = counted(self.tiles, "tile");
        match self.record {
            Ok(index) => writeln!(
                out,
                "listed: {kind} record {index}, in {tiles}, {opaque_tiles} of them with bit 31"
            ),
            Err(reason) => writeln!(out, "not listed: {reason}"),
        }?;
        if self.drawn_as_baked {
            writeln!(out, "the picture adds its baked diffuse light, as the player would see it")?;
        }
        if let Some(it) = &self.unframed {
            writeln!(
                out,
                "without --light, the camera is {}",
                camera_flags(it.eye, it.target, it.fov)
            )?;
            match it.record {
                Ok(_) if it.fade < 1.0 => {
                    writeln!(out, "from there it is listed, and faded to {:.3}", it.fade)
                }
                Ok(_) => writeln!(out, "from there it is listed"),
                Err(reason) => writeln!(out, "from there it is not listed: {reason}"),
            }?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(out, "note: {remark}"))?;
        self.fields.iter().try_for_each(|record| writeln!(out).and_then(|()| record.write(out)))
    }
}

impl Text for PixelReport {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let ([x, y], [column, row]) = (self.pixel, self.tile);
        let sky = if self.surface.is_none() { ": no surface is there" } else { "" };
        writeln!(out, "pixel {x},{y} in tile {column},{row}{sky}")?;
        let mut surface = Table::default();
        self.source.iter().flat_map(|it| it.rows()).for_each(|row| surface.row(row));
        for (name, values) in self.surface.iter().flat_map(|it| it.values()) {
            surface.row([name, &rounded(&values, 4)]);
        }
        writeln!(out, "{surface}")?;

        let color = |color: Vec3| rounded(&color.to_array(), 5);
        let mut lights = Table::default();
        lights.row(
            [&["light", "type", "pass"], &TERM_NAMES[..], &["diffuse", "specular", "name"]]
                .concat(),
        );
        for it in &self.lights {
            let start = [
                it.light.map_or("-".into(), |index| index.to_string()),
                format!("{}{}", if it.baked { "baked " } else { "" }, it.kind),
                it.pass.unwrap_or("-").into(),
            ];
            let terms = it
                .terms
                .map_or(TERM_NAMES.map(|_| "-".into()), |all| all.map(|term| rounded(&[term], 4)));
            lights.row(start.into_iter().chain(terms).chain([
                color(it.diffuse),
                color(it.specular),
                it.name.clone(),
            ]));
        }
        match self.lights.is_empty() {
            true => writeln!(out, "its tile lists no light\n"),
            false => writeln!(out, "{lights}"),
        }?;

        let mut totals = Table::default();
        totals.row(["diffuse target", &color(self.diffuse)]);
        totals.row(["specular target", &color(self.specular)]);
        totals.row(["baked diffuse", &color(self.baked_diffuse)]);
        totals.row(["scene value", &color(self.scene_value)]);
        totals.row(["display", &rounded(&self.display.map(f32::from), 0)]);
        write!(out, "{totals}")
    }
}
