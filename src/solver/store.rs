//! Loads a table from the cache folder if that holds a valid copy, and otherwise builds it.

use std::path::{Path, PathBuf};

use super::blocks::Cells;
use super::build::{Builder, NewEntries};
use super::kernel::Kernel;
use super::kernel::memory::Table;
use super::pattern::Pattern;
use super::table_file::{self, LoadError, StoredTable};
use super::transform::GoalClass;

/// Smaller tables are built before a progress bar could be read.
const MIN_PROGRESS_BYTES: usize = 8 << 20;

pub(super) type ProgressCallback = dyn Fn(&str, u64, u64) + Send + Sync;

pub(super) struct Store {
    pub folder: Option<PathBuf>,
    /// 0 stands for all cores.
    pub threads: usize,
    pub kernel: Kernel,
    pub on_progress: Option<Box<ProgressCallback>>,
}

impl Store {
    fn thread_count(&self) -> usize {
        if self.threads == 0 {
            std::thread::available_parallelism().map_or(1, usize::from)
        } else {
            self.threads
        }
    }

    fn path(&self, class: GoalClass, homes: Cells) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        Some(folder.join(table_file::name(class, homes)))
    }

    /// Whether the cache has a file for a table. Its content is not checked.
    pub fn holds(&self, class: GoalClass, homes: Cells) -> bool {
        self.path(class, homes).is_some_and(|path| path.is_file())
    }

    /// Loads the pattern's table, or else calls `build` and tries to save the result.
    pub fn load_or_build(
        &self,
        pattern: &Pattern,
        build: impl FnOnce() -> StoredTable,
    ) -> StoredTable {
        let Some(path) = self.path(pattern.class, pattern.homes) else {
            let name = table_file::name(pattern.class, pattern.homes);
            log::debug!("building the table {name}: there is no cache folder");
            return build();
        };
        let shown = path.display();
        let reason = match self.load(&path, pattern) {
            Ok(stored) => return stored,
            Err(reason) => reason,
        };
        let _lock = match table_file::lock(&path) {
            Ok(lock) => lock,
            Err(error) => {
                log::debug!("building the table {shown}: {reason}");
                log::debug!("the table {shown} will not be saved, as it cannot be locked: {error}");
                return build();
            }
        };
        // Whoever held the lock may have built it.
        match self.load(&path, pattern) {
            Ok(stored) => return stored,
            Err(reason) => log::debug!("building the table {shown}: {reason}"),
        }
        let stored = build();
        // A cache that cannot be written only makes the next run slower.
        if let Err(error) = table_file::save(&stored, &path, self.thread_count()) {
            log::debug!("the table {shown} could not be saved: {error}");
        }
        stored
    }

    fn load(&self, path: &Path, pattern: &Pattern) -> Result<StoredTable, LoadError> {
        let stored = table_file::load(path, pattern.table_bytes(), self.thread_count())?;
        log::debug!("loaded the table {}", path.display());
        Ok(stored)
    }

    /// Builds the pattern's table, and reports progress if it is large.
    pub fn build(&self, pattern: &Pattern, observe: &(dyn Fn(NewEntries<'_>) + Sync)) -> Table {
        let builder = Builder {
            kernel: self.kernel,
            threads: self.thread_count(),
        };
        let on_progress = match &self.on_progress {
            Some(callback) if pattern.table_bytes() >= MIN_PROGRESS_BYTES => callback,
            _ => return builder.build(pattern, observe, &|_| ()),
        };
        let size = pattern.class.size;
        let label = format!(
            "Building the {}-tile table for {size}",
            pattern.orders.tiles
        );
        // The last depth is not known beforehand, but it is always near this.
        let total = if size.cols() == 2 { 82 } else { 56 };
        on_progress(&label, 0, total);
        let table = builder.build(pattern, observe, &|depth| {
            on_progress(&label, (total - 1).min(depth as u64), total);
        });
        on_progress(&label, total, total);
        table
    }
}
