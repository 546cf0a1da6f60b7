//! Memory for tables.

pub(super) type Table = memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// On huge pages where the system has them: look-ups are all over a table, and would each miss the TLB too.
pub(super) fn zeroed(bytes: usize) -> Table {
    let Ok(table) = Table::map_anon(bytes) else {
        std::alloc::handle_alloc_error(std::alloc::Layout::array::<u8>(bytes).expect("no table is that large"))
    };
    if bytes >= HUGE_PAGE {
        // It is only advice.
        drop(table.advise(memmap2::Advice::HugePage));
    }
    table
}
