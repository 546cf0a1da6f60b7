//! `convex`: a convex polygon, with a line `x y` for each vertex.

use super::convex_sample::{self, Point};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, Pick, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Cells, Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

/// Within this, a cross product fits in 128 bits.
const COORDINATES: Interval = Interval::new(-(10i128.pow(18)), 10i128.pow(18));

/// Its value is a grid with a row for each vertex.
#[derive(Debug, Clone)]
pub(crate) struct Convex {
    /// The number of vertices, and the 2 coordinates of each.
    pub sides: [Count; 2],
    /// The range of both coordinates.
    pub of: Range,
    pub clockwise: bool,
    /// A vertex may lie on the straight line between its neighbours.
    pub collinear: bool,
}

impl Default for Convex {
    fn default() -> Self {
        let two = Count {
            expr: Expr::Number(2),
            measured: false,
        };
        Self {
            sides: [Count::default(), two],
            of: Range::default(),
            clockwise: false,
            collinear: false,
        }
    }
}

impl Convex {
    fn narrow_coordinates(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        setting.refuse_list()?;
        setting.narrow_range(&mut self.of)
    }

    fn order(&self) -> &'static str {
        if self.clockwise {
            "clockwise"
        } else {
            "counterclockwise"
        }
    }

    fn check_corners(&self, points: &[Point]) -> Result<(), Fault> {
        let count = points.len();
        let mut windings = 0;
        for index in 0..count {
            let arriving = difference(points[index], points[(index + count - 1) % count]);
            let leaving = difference(points[(index + 1) % count], points[index]);
            let left_turn = convex_sample::cross(arriving, leaving);
            let turn = if self.clockwise {
                -left_turn
            } else {
                left_turn
            };
            let goes_on = arriving[0] * leaving[0] + arriving[1] * leaving[1] > 0;
            windings += usize::from(arriving < [0, 0] && leaving > [0, 0]);
            let complaint = if arriving == [0, 0] || leaving == [0, 0] {
                "has this vertex twice in a row".to_owned()
            } else if turn < 0 || (turn == 0 && !goes_on) {
                format!("does not turn {} at this vertex", self.order())
            } else if turn == 0 && !self.collinear {
                "goes straight on at this vertex, which needs `collinear: true`".to_owned()
            } else if windings > 1 {
                "winds around more than once".to_owned()
            } else {
                continue;
            };
            return Err(Fault::at(2 * index, complaint));
        }
        Ok(())
    }
}

fn difference(to: Point, from: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

fn polygon_value(cells: Vec<i64>) -> Value {
    Value::Grid(Box::new(Cells {
        height: cells.len() / 2,
        width: 2,
        cells,
    }))
}

impl Declared for Convex {
    const NAME: &str = "convex";
    const EXAMPLE: &str = "{ convex: n, of: -10^9..10^9 }";

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Convex {
            sides: [TypeOption::fixed(
                "convex",
                Schema::VERTICES,
                |convex: &mut Self, setting| setting.set_count(&mut convex.sides[0])
            )],
            of: [TypeOption::narrowable("of", Schema::OF, Self::narrow_coordinates).required()],
            clockwise: [TypeOption::fixed(
                "clockwise",
                Schema::Flag("The vertices are in clockwise order, and not counterclockwise"),
                |convex: &mut Self, setting| setting.set_flag(&mut convex.clockwise)
            )],
            collinear: [TypeOption::narrowable(
                "collinear",
                Schema::Flag("A vertex may lie on the line between its neighbours"),
                |convex: &mut Self, setting| setting.set_permission(&mut convex.collinear)
            )],
        })
    }
}

impl Domain for Convex {
    fn unsupported(&self, known: &[Interval]) -> Option<String> {
        let hull = self.of.hull(known);
        let fits = COORDINATES.contains(hull.lo) && COORDINATES.contains(hull.hi);
        (!fits).then(|| "has coordinates beyond the limit of -10^18..10^18".to_owned())
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let n = &self.sides[0].expr;
        let [lo, hi] = self.of.ends();
        let side = hi.with(Op::Subtract, lo);
        let mut rules = vec![(n.at_least(3), "a polygon needs at least 3 vertices")];
        let why = "a convex polygon needs room in `of` for its vertices";
        rules.push((n.at_most(side.with(Op::Multiply, 4)), why));
        if !self.collinear {
            // Each column of points has at most two of the vertices.
            rules.push((n.at_most(side.with(Op::Add, 1).with(Op::Multiply, 2)), why));
        }
        rules
    }

    fn volume(&self) -> Expr {
        self.sides[0].expr.with(Op::Multiply, 2)
    }

    fn longest(&self, env: &Env) -> Option<usize> {
        let side = self.of.interval(&env.numbers).count() - 1;
        let wanted = self.sides[0].get(&env.numbers).ok()?;
        (!self.collinear).then(|| convex_sample::most_corners(side, wanted))
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let count = self.sides[0].get(&env.numbers);
        let mut cells = Vec::new();
        for _ in 0..count.map_err(|fault| cursor.here(fault))? {
            cursor.integers(2, &mut cells)?;
            cursor.end_line()?;
        }
        Ok(polygon_value(cells))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        for point in value.grid().cells.chunks(2) {
            out.numbers(point);
            out.end_line();
        }
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let Cells { height, cells, .. } = value.grid();
        self.sides[0].check(*height, "vertices", &env.numbers)?;
        self.of.check_all(cells, &env.numbers)?;
        if *height < 3 {
            return Err(Fault::new("needs at least 3 vertices"));
        }
        if let Some(index) = cells.iter().position(|&x| !COORDINATES.contains(x.into())) {
            return Err(Fault::at(index, "has a coordinate beyond -10^18..10^18"));
        }
        let pairs = cells.chunks(2);
        let points: Vec<_> = pairs.map(|xy| [xy[0].into(), xy[1].into()]).collect();
        self.check_corners(&points)
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let count = self.sides[0].get(&draw.env.numbers)?;
        let allowed = self.of.interval(&draw.env.numbers);
        let Some(mut points) = convex_sample::sample(count, allowed, self.collinear, draw) else {
            let why = format!("has no room in `of` for {count} vertices");
            return Err(SampleError::Value(why));
        };
        if self.clockwise {
            points.reverse();
        }
        points.rotate_left(draw.rng.index(count));
        let cells = points.as_flattened().iter().map(|&x| x as i64);
        Ok(polygon_value(cells.collect()))
    }

    fn factors(&self, _: &[Interval]) -> Vec<Factor> {
        let mut factors = vec![
            Factor::pick("widest", Pick::Max),
            Factor::pick("tightest", Pick::Min).large(),
        ];
        if self.collinear {
            factors.push(Factor::pick("square", convex_sample::SQUARE).large());
        }
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let count = self.sides[0].get(&env.numbers)?;
        let allowed = self.of.interval(&env.numbers);
        Ok(Candidates::numbers(allowed, 2 * count, |cells| {
            Some(polygon_value(cells))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        // `order` names the direction.
        let Self {
            sides,
            of,
            clockwise: _,
            collinear,
        } = self;
        let count = latex.expr(&sides[0].expr);
        let order = self.order();
        let chinese_order = if self.clockwise {
            "顺时针"
        } else {
            "逆时针"
        };
        let bounds = latex.between(of, "x, y");
        let mut lines = vec![
            latex.say(
                format!("{it} is convex, and has ${count}$ vertices in {order} order"),
                format!("{it} 是凸的，其 ${count}$ 个顶点按{chinese_order}给出"),
            ),
            latex.say(
                format!("{bounds} for each vertex of {it}"),
                format!("{it} 的每个顶点满足 {bounds}"),
            ),
        ];
        if !collinear {
            lines.push(latex.say(
                format!("No three vertices of {it} are on one line"),
                format!("{it} 的任意三个顶点不共线"),
            ));
        }
        lines
    }
}
