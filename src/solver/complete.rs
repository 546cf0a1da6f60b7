//! The complete table of a 12-cell size, with the count of boards at each distance and examples of
//! the far ones.

use std::sync::{Mutex, PoisonError};

use super::board::Move;
use super::build::NewEntries;
use super::pattern::{self, Pattern};
use super::transform::{GoalClass, Locations};

use super::store::Store;
use super::table_file::StoredTable;

/// How many examples are kept from each segment of the table at each far distance.
const EXAMPLES: usize = 4;

/// Up to this distance boards are common enough to be found by random walks, so no examples are
/// kept.
pub(super) fn max_walk_distance(class: GoalClass) -> u32 {
    match class.size.cols() {
        3 => 40,
        _ => 54,
    }
}

/// The boards at one distance.
#[derive(Default)]
struct Layer {
    count: u32,
    /// Bits of the table, ascending.
    examples: Vec<u32>,
}

pub(super) struct CompleteTable {
    pattern: Pattern,
    stored: StoredTable,
    layers: Vec<Layer>,
}

impl CompleteTable {
    pub fn new(class: GoalClass, store: &Store) -> CompleteTable {
        let pattern = Pattern::complete(class);
        let stored = store.load_or_build(&pattern, || build(&pattern, store));
        CompleteTable {
            pattern,
            layers: decode(&stored.metadata),
            stored,
        }
    }

    /// `locations` must be reachable.
    pub fn moves(&self, locations: &Locations) -> Vec<Move> {
        self.pattern.descend(&self.stored.table, locations)
    }

    pub fn counts(&self) -> Vec<u64> {
        self.layers.iter().map(|layer| layer.count.into()).collect()
    }

    /// A board at `distance`, which must exceed [`max_walk_distance`]. It is `None` if no board is
    /// that far.
    pub fn example(&self, distance: u32, below: &mut dyn FnMut(u64) -> u64) -> Option<Locations> {
        let examples = &self.layers.get(distance as usize)?.examples;
        let bit = examples[below(examples.len() as u64) as usize];
        let (blank, rank) = self.pattern.board_at(bit as usize);
        Some(pattern::locations_of(self.pattern.class, blank, rank))
    }
}

/// Builds the table, and keeps its layers in the metadata.
fn build(pattern: &Pattern, store: &Store) -> StoredTable {
    let layers = Mutex::new(Vec::new());
    let table = store.build(pattern, &|entries: NewEntries<'_>| {
        let count = store.kernel.run(|| entries.count());
        let mut layers = layers.lock().unwrap_or_else(PoisonError::into_inner);
        layers.resize_with(entries.depth + 1, Layer::default);
        let layer = &mut layers[entries.depth];
        layer.count += count;
        if entries.depth as u32 > max_walk_distance(pattern.class) {
            let examples = entries.bits().take(EXAMPLES);
            layer.examples.extend(examples.map(|bit| bit as u32));
        }
    });
    let layers = layers.into_inner().unwrap_or_else(PoisonError::into_inner);
    StoredTable {
        table,
        metadata: encode(layers),
    }
}

/// Writes for each layer its count, the number of its examples, and those, as little-endian words.
fn encode(layers: Vec<Layer>) -> Vec<u8> {
    let mut words = Vec::new();
    for mut layer in layers {
        // Threads report in any order.
        layer.examples.sort_unstable();
        words.push(layer.count);
        words.push(layer.examples.len() as u32);
        words.extend(layer.examples);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn decode(metadata: &[u8]) -> Vec<Layer> {
    let (words, _) = metadata.as_chunks();
    let mut words = words.iter().map(|&word| u32::from_le_bytes(word));
    let mut layers = Vec::new();
    while let Some(count) = words.next()
        && let Some(example_count) = words.next()
    {
        let examples = words.by_ref().take(example_count as usize).collect();
        layers.push(Layer { count, examples });
    }
    layers
}
