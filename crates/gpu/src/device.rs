//! Finding a device, and noticing when it fails.

use std::sync::{Arc, OnceLock};

use wgpu::{DeviceType, ErrorFilter, Features};

use crate::{Error, Result};

/// Which adapters will do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adapters {
    /// Only a real card. The CPU back end is faster than any software adapter.
    Hardware,
    /// A real card if there is one, and otherwise a software adapter.
    Any,
}

/// A device and its queue.
#[derive(Debug, Clone)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// The queue of the device.
    pub queue: wgpu::Queue,
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The features that are used where the adapter has them.
    pub const OPTIONAL_FEATURES: Features =
        Features::TIMESTAMP_QUERY.union(Features::TEXTURE_COMPRESSION_BC);

    /// Opens the best of `adapters`, with all of its limits.
    pub fn request(adapters: Adapters) -> Result<Self> {
        if adapters == Adapters::Hardware && !may_have_hardware() {
            return Err(Error::NoAdapter);
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) =
            (wgpu::Backends::PRIMARY, wgpu::InstanceFlags::empty());
        let found = pollster::block_on(
            wgpu::Instance::new(descriptor.with_env()).enumerate_adapters(wgpu::Backends::PRIMARY),
        );
        let ranked = found
            .into_iter()
            .filter_map(|adapter| Some((adapters.rank(adapter.get_info().device_type)?, adapter)));
        let (_, adapter) = ranked.min_by_key(|(rank, _)| *rank).ok_or(Error::NoAdapter)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & Self::OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        }))
        .map_err(Error::device)?;
        Ok(Self::new(device, queue))
    }

    /// A caller's own device. This takes over its lost-device callback.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let lost = Arc::new(OnceLock::new());
        let note = lost.clone();
        device.set_device_lost_callback(move |reason, message| {
            drop(note.set(format!("({reason:?}) {message}")))
        });
        Self { device, queue, lost }
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    /// Runs `work`, and turns whatever the device objects to meanwhile into an error.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_lost = || self.lost.get().map_or(Ok(()), |why| Err(Error::Lost(why.clone())));
        is_lost()?;
        let scopes = [ErrorFilter::OutOfMemory, ErrorFilter::Internal, ErrorFilter::Validation]
            .map(|kind| self.device.push_error_scope(kind));
        // A few of wgpu's calls panic on a lost device instead of telling a scope.
        let outcome = soulslight_formats::contain(work);
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        // A loss is announced only when the device is polled.
        soulslight_formats::contain(|| self.device.poll(wgpu::PollType::Poll));
        is_lost()?;
        match errors.into_iter().last() {
            Some(error) => Err(Error::device(error)),
            None => outcome.unwrap_or(Err(Error::Unresponsive)),
        }
    }

    /// Checks that a texture of `size` fits on the device. `what` names its edge and the unit.
    pub(crate) fn check_texture(
        &self,
        what: &'static str,
        [width, height]: [u32; 2],
    ) -> Result<()> {
        Error::check(
            what,
            width.max(height).into(),
            self.device.limits().max_texture_dimension_2d.into(),
        )
    }

    pub(crate) fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(Error::device)
    }
}

impl Adapters {
    /// Lower is better; nothing for a kind that will not do.
    fn rank(self, kind: DeviceType) -> Option<u8> {
        match kind {
            DeviceType::DiscreteGpu => Some(0),
            DeviceType::IntegratedGpu => Some(1),
            DeviceType::VirtualGpu => Some(2),
            DeviceType::Other | DeviceType::Cpu => (self == Self::Any).then_some(3),
        }
    }
}

/// On Linux a card has a device file. Without one, loading every driver would only cost time and
/// let them print their complaints.
fn may_have_hardware() -> bool {
    !cfg!(target_os = "linux")
        || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"]
            .iter()
            .any(|path| std::path::Path::new(path).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_software_adapter_is_never_taken_for_hardware() {
        assert_eq!(Adapters::Hardware.rank(DeviceType::Cpu), None);
        assert!(
            Adapters::Any.rank(DeviceType::Cpu) > Adapters::Any.rank(DeviceType::IntegratedGpu)
        );
    }
}
