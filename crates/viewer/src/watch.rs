//! Noticing that another program has touched the bank's file.

use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use eframe::egui::Context;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several events. The file is read once it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(15);

pub struct Watch {
    _watcher: RecommendedWatcher,
    saves: Receiver<()>,
}

impl Watch {
    /// Watches the folders of `files`, since most programs save by replacing a file.
    pub fn new(mut files: Vec<PathBuf>, context: Context) -> notify::Result<Self> {
        files.extend(files.clone().iter().filter_map(|link| link.canonicalize().ok()));
        let names: Vec<_> =
            files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
        let is_ours = move |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| names.iter().any(|ours| ours.eq_ignore_ascii_case(name)))
        };
        let ((touch, touches), (save, saves)) = (channel(), channel());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Our own reading is an event too.
            if event.is_ok_and(|it| {
                it.need_rescan() || !it.kind.is_access() && it.paths.iter().any(&is_ours)
            }) {
                let _ = touch.send(());
            }
        })?;
        for file in files.iter().filter_map(|file| std::path::absolute(file).ok()) {
            if let Some(folder) = file.parent().filter(|folder| folder.is_dir()) {
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
        }
        std::thread::spawn(move || {
            while touches.recv().is_ok() {
                while touches.recv_timeout(QUIET).is_ok() {}
                if save.send(()).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Ok(Self { _watcher: watcher, saves })
    }

    /// Whether the file was touched since this was last asked.
    pub fn was_touched(&self) -> bool {
        self.saves.try_iter().count() > 0
    }
}
