//! One kind of test that a strategy offers: its sizes, and how each sort of value is made.

use super::cases::Case;
use super::scene::{Place, Scene};
use super::skeleton::{Labels, Room, Skeleton};
use super::survey::Survey;
use crate::base::rng::Rng;
use crate::input::expr::ast::VarId;

/// Proposes one number. A result outside the place's range is moved to the nearest end.
pub(super) type NumberMaker = fn(&mut Scene, Place) -> i128;
/// Makes a word of the given length from the given letters, of which there is at least one.
pub(super) type TextMaker = fn(&mut Scene, &[u8], usize) -> Vec<u8>;
/// Says which cells of a grid of the given height and width are marked, in reading order.
pub(super) type GridMaker = fn(&mut Scene, usize, usize) -> Vec<bool>;
/// Rearranges the sorted elements of an array or a permutation.
pub(super) type OrderMaker = fn(&mut Scene, &mut [i64]);
pub(super) type GraphMaker = fn(&mut Scene, Room) -> Skeleton;
/// Chooses a row's form, given its index, the number of rows and the number of forms.
pub(super) type FormMaker = fn(&mut Scene, usize, usize, usize) -> usize;
/// Changes a finished case.
pub(super) type Finisher = fn(&Survey, &mut Case, &mut Rng);

/// What an idea leaves as `None` is random.
#[derive(Clone, Default)]
pub(super) struct Idea {
    pub label: String,
    pub size: Size,
    /// One size that is a share of what it could be.
    pub part: Option<(VarId, Share)>,
    /// How many edges a graph has for each hundred vertices.
    pub density: Option<i128>,
    pub number: Option<NumberMaker>,
    /// For the numbers that name a vertex or an element.
    pub position: Option<NumberMaker>,
    pub text: Option<TextMaker>,
    pub grid: Option<GridMaker>,
    pub order: Option<OrderMaker>,
    pub graph: Option<(GraphMaker, Labels)>,
    pub form: Option<FormMaker>,
    pub finish: Option<Finisher>,
    /// Whether its test is worth having even if it has the same answer as most others.
    pub suits_any_answer: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Size {
    /// At most this.
    Upto(i128),
    /// From a handful to a few hundred, as the seed decides.
    #[default]
    Small,
    Large,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    Half,
    Tenth,
    Root,
    /// Two to five.
    Few,
}

impl Idea {
    pub fn small(label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..Self::default()
        }
    }

    pub fn large(label: &str) -> Self {
        Self {
            size: Size::Large,
            ..Self::small(label)
        }
    }

    /// Whether its purpose is a shape, which the description may forbid.
    pub fn has_shape(&self) -> bool {
        self.text.is_some() || self.grid.is_some() || self.order.is_some() || self.graph.is_some()
    }

    /// Whether it sets more than the values of numbers.
    pub fn has_structure(&self) -> bool {
        self.has_shape() || self.part.is_some() || self.position.is_some()
    }

    pub fn with_any_answer(mut self) -> Self {
        self.suits_any_answer = true;
        self
    }

    pub fn upto(mut self, most: i128) -> Self {
        self.size = Size::Upto(most);
        self
    }

    pub fn part(mut self, id: VarId, share: Share) -> Self {
        self.part = Some((id, share));
        self
    }

    pub fn density(mut self, edges_per_hundred_vertices: i128) -> Self {
        self.density = Some(edges_per_hundred_vertices);
        self
    }

    pub fn numbers(mut self, maker: NumberMaker) -> Self {
        self.number = Some(maker);
        self
    }

    pub fn positions(mut self, maker: NumberMaker) -> Self {
        self.position = Some(maker);
        self
    }

    pub fn texts(mut self, maker: TextMaker) -> Self {
        self.text = Some(maker);
        self
    }

    pub fn grids(mut self, maker: GridMaker) -> Self {
        self.grid = Some(maker);
        self
    }

    pub fn orders(mut self, maker: OrderMaker) -> Self {
        self.order = Some(maker);
        self
    }

    pub fn graphs(mut self, maker: GraphMaker, labels: Labels) -> Self {
        self.graph = Some((maker, labels));
        self
    }

    pub fn forms(mut self, maker: FormMaker) -> Self {
        self.form = Some(maker);
        self
    }

    pub fn finish(mut self, finisher: Finisher) -> Self {
        self.finish = Some(finisher);
        self
    }
}
