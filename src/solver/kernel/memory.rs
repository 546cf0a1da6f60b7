//! Memory for tables. It is on huge pages where the system allows: look-ups are scattered over a
//! table, and each would otherwise miss the TLB too.

use std::fs::File;
use std::io;

use memmap2::{Advice, Mmap, MmapMut};

pub(in crate::solver) type Table = Mmap;

const HUGE_PAGE: usize = 2 << 20;

pub(in crate::solver) fn zeroed(bytes: usize) -> MmapMut {
    let Ok(memory) = MmapMut::map_anon(bytes) else {
        let layout = std::alloc::Layout::array::<u8>(bytes).expect("no table is that large");
        std::alloc::handle_alloc_error(layout)
    };
    if bytes >= HUGE_PAGE {
        // The table works without huge pages too.
        drop(memory.advise(Advice::HugePage));
    }
    memory
}

/// A file of the cache. Processes share its pages, and none pays for a copy.
pub(in crate::solver) fn mapped(file: &File) -> io::Result<Table> {
    // SAFETY: the cache's files are only ever replaced by rename or unlinked, and neither changes a
    // mapping.
    let table = unsafe { Mmap::map(file) }?;
    drop(table.advise(Advice::HugePage));
    Ok(table)
}
