//! The card's own timestamps, round each pass.

use std::time::Duration;

use crate::{Gpu, Result, readback, shaders::buffer};

#[derive(Debug, Clone, Copy)]
pub enum TimedPass {
    Raster,
    Shadows,
    Organize,
    Shade,
    Compose,
    Forward,
    Tone,
}

const NAMES: [&str; 7] = ["raster", "shadows", "organize", "shade", "compose", "forward", "tone"];

#[derive(Debug)]
pub struct Clock {
    /// Nothing on a device that has no timestamps.
    queries: Option<wgpu::QuerySet>,
    ran: [bool; NAMES.len()],
}

impl Clock {
    pub fn new(device: &wgpu::Device) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * NAMES.len() as u32,
        };
        let queries = device
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY)
            .then(|| device.create_query_set(&descriptor));
        Self { queries, ran: Default::default() }
    }

    pub fn skip(&mut self, timed: TimedPass) {
        self.ran[timed as usize] = false;
    }

    pub fn render(&mut self, timed: TimedPass) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.ran[timed as usize] = true;
        let [beginning_of_pass_write_index, end_of_pass_write_index] =
            [0, 1].map(|end| Some(2 * timed as u32 + end));
        Some(wgpu::RenderPassTimestampWrites {
            query_set: self.queries.as_ref()?,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        })
    }

    pub fn compute_pass<'a>(
        &mut self,
        encoder: &'a mut wgpu::CommandEncoder,
        timed: TimedPass,
    ) -> wgpu::ComputePass<'a> {
        let timestamp_writes = self.render(timed).map(|it| wgpu::ComputePassTimestampWrites {
            query_set: it.query_set,
            beginning_of_pass_write_index: it.beginning_of_pass_write_index,
            end_of_pass_write_index: it.end_of_pass_write_index,
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }

    /// Each pass's time when it last ran, or 0 if it had nothing to do.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<(&'static str, Duration)>> {
        let Some(queries) = &self.queries else { return Ok(Vec::new()) };
        let slot = wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT;
        let resolved = buffer(
            &gpu.device,
            slot * NAMES.len() as u64,
            wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        );
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        // Waiting for a query that was never written would hang.
        for (timed, _) in (0..).zip(self.ran).filter(|(_, ran)| *ran) {
            encoder.resolve_query_set(
                queries,
                2 * timed..2 * timed + 2,
                &resolved,
                u64::from(timed) * slot,
            );
        }
        gpu.queue.submit([encoder.finish()]);
        let ticks: Vec<u64> = readback::buffer(gpu, &resolved, resolved.size() as usize / 8)?;
        let time = |ticks: &[u64]| {
            Duration::from_nanos(
                (ticks[1].saturating_sub(ticks[0]) as f64
                    * f64::from(gpu.queue.get_timestamp_period())) as u64,
            )
        };
        Ok(NAMES.into_iter().zip(ticks.chunks(slot as usize / 8).map(time)).collect())
    }
}
