//! The complete table of a 12-cell size, with the count of boards at each distance and examples of the far ones.

use std::sync::{Mutex, PoisonError};

use super::board::Move;
use super::build::Fresh;
use super::frame::{Class, Places};
use super::pattern::{self, Pattern};
use super::sample;
use super::store::{Store, Stored};

/// Examples kept from each stretch of the table at each far distance.
const EXAMPLES: usize = 4;

#[derive(Default)]
struct Layer {
    count: u32,
    /// Bits of the table, ascending.
    examples: Vec<u32>,
}

pub(super) struct Census {
    pattern: Pattern,
    stored: Stored,
    layers: Vec<Layer>,
}

impl Census {
    pub fn new(class: Class, store: &Store) -> Census {
        let pattern = Pattern::complete(class);
        let stored = store.obtain(&pattern, || {
            let layers = Mutex::new(Vec::new());
            let table = store.build(&pattern, &|fresh: Fresh<'_>| {
                let count = store.kernel.run(|| fresh.count());
                let wanted = if fresh.depth as u32 > sample::walkable(class) {
                    EXAMPLES
                } else {
                    0
                };
                let mut layers = layers.lock().unwrap_or_else(PoisonError::into_inner);
                layers.resize_with(fresh.depth + 1, Layer::default);
                layers[fresh.depth].count += count;
                layers[fresh.depth]
                    .examples
                    .extend(fresh.bits().take(wanted).map(|bit| bit as u32));
            });
            Stored {
                table,
                notes: encode(layers.into_inner().unwrap_or_else(PoisonError::into_inner)),
            }
        });
        Census {
            pattern,
            layers: decode(&stored.notes),
            stored,
        }
    }

    /// `places` must be reachable.
    pub fn moves(&self, places: &Places) -> Vec<Move> {
        self.pattern.descend(&self.stored.table, places)
    }

    pub fn counts(&self) -> Vec<u64> {
        self.layers.iter().map(|layer| layer.count.into()).collect()
    }

    /// Boards at a distance beyond [`sample::walkable`], unless it is beyond the farthest board too.
    pub fn example(&self, distance: u32, below: &mut dyn FnMut(u64) -> u64) -> Option<Places> {
        let examples = &self.layers.get(distance as usize)?.examples;
        let (blank, rank) = self
            .pattern
            .board_at(examples[below(examples.len() as u64) as usize] as usize);
        Some(pattern::places_of(self.pattern.class, blank, rank))
    }
}

/// For each layer its count, the number of its examples, and those, as little-endian words.
fn encode(layers: Vec<Layer>) -> Vec<u8> {
    let words = layers.into_iter().flat_map(
        |Layer {
             count,
             mut examples,
         }| {
            // Threads report in any order.
            examples.sort_unstable();
            [count, examples.len() as u32].into_iter().chain(examples)
        },
    );
    words.flat_map(u32::to_le_bytes).collect()
}

fn decode(notes: &[u8]) -> Vec<Layer> {
    let mut words = notes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word));
    std::iter::from_fn(|| {
        let (count, examples) = (words.next()?, words.next()?);
        Some(Layer {
            count,
            examples: words.by_ref().take(examples as usize).collect(),
        })
    })
    .collect()
}
