//! The table of a type's options. It drives the parser, the JSON Schema and `where`.

use super::range::{Count, Range};
use super::shape::Shape;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::syntax::Scope;
use crate::yaml::{self, Node};

/// Builds the table of a type from a list of options for each of its fields, in the order in which
/// they are read. It does not compile unless every field is listed.
macro_rules! option_table {
    ($name:ident { $($field:ident: [$($option:expr),* $(,)?]),* $(,)? }) => {{
        fn _table_lists_every_field(all: $name) -> $name {
            $name { $($field: all.$field),* }
        }
        vec![$($($option,)*)*]
    }};
}
pub(crate) use option_table;

/// How a type is written in `vars`. Its default is a variable with no option given yet.
pub(crate) trait Declared: Default {
    /// The key that chooses the type.
    const NAME: &str;
    const EXAMPLE: &str;
    const SHAPES: &[Shape] = &[];
    /// The values of `shape` that are short for a bound.
    const SHORTHANDS: &[&str] = &[];

    fn options() -> Vec<TypeOption<Self>>;
}

/// One row of a type's table.
pub(crate) struct TypeOption<T> {
    info: OptionInfo,
    set: Setter<T>,
}

type Setter<T> = fn(&mut T, &Setting) -> Result<(), Diagnostic>;

/// What the parser, the schema and `where` know of an option.
#[derive(Clone, Copy)]
pub(crate) struct OptionInfo {
    pub key: &'static str,
    pub schema: Schema,
    /// Whether `where` may tighten it.
    pub is_narrowable: bool,
    /// Whether it must be given. The key that chooses the type always must.
    pub is_required: bool,
    pub handler: Handler,
}

/// What an option's value looks like, with its description for editors.
#[derive(Clone, Copy)]
pub(crate) enum Schema {
    Scalar(&'static str),
    /// A range, or a list of values and ranges.
    Values(&'static str),
    List(&'static str),
    Flag(&'static str),
    FlagOrList(&'static str),
    Map(&'static str),
    Choice(&'static str, &'static [&'static str]),
    /// The variables of a block.
    Vars,
    /// The type of an array's elements.
    Element,
    /// One of the type's shapes.
    Shape,
}

impl Schema {
    // Options that several types have. In `where` the type is unknown, so they have one schema.
    pub const LENGTH: Self =
        Self::Values("The length: a variable, or a range if the input does not state it");
    pub const SIDES: Self = Self::List("The rows and the columns: [n, m]");
    pub const VERTICES: Self = Self::Scalar("The number of vertices");
    pub const OF: Self = Self::Values("A range or a list of numbers, or characters such as a-z");
    pub const SORTED: Self = Self::Flag("Each is at least the one before");
    pub const EXACTLY: Self = Self::Map("How often some characters occur: { A: 1, B: 1 }");
    pub const DISTINCT: Self = Self::Flag("No two are equal");
    pub const INCLUDES: Self = Self::List("The characters, or the forms of rows, that must occur");
    pub const SMALLER_FIRST: Self = Self::Flag("Each edge is written with its smaller end first");
    pub const DISTINCT_WEIGHTS: Self = Self::Flag("No two edges have the same weight");
    pub const BASE: Self = Self::Scalar("The first number; 1 unless given");
    pub const WEIGHT: Self = Self::Values("The range of a third number on each edge's line");
}

/// What applies an option. Some reach beyond their own variable, so the parser applies them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handler {
    /// The setter in the table.
    Setter,
    /// The setter in the table, with the fields of the rows in scope.
    SetterInRows,
    /// It describes the lines or the variables of a block.
    Layout,
    /// It is the type of an array's elements.
    Element,
    Require,
    Total,
    Shape,
}

impl<T> TypeOption<T> {
    /// An option that settles how a value is written, so `where` cannot change it.
    pub fn fixed(key: &'static str, schema: Schema, set: Setter<T>) -> Self {
        let info = OptionInfo {
            key,
            schema,
            is_narrowable: false,
            is_required: false,
            handler: Handler::Setter,
        };
        Self { info, set }
    }

    /// An option that `where` may set too. Then `set` must never let in more inputs.
    pub fn narrowable(key: &'static str, schema: Schema, set: Setter<T>) -> Self {
        let mut option = Self::fixed(key, schema, set);
        option.info.is_narrowable = true;
        option
    }

    pub fn required(mut self) -> Self {
        self.info.is_required = true;
        self
    }

    pub fn handled_by(mut self, handler: Handler) -> Self {
        self.info.handler = handler;
        self
    }
}

/// The setter of an option that the parser applies itself.
pub(crate) fn no_setter<T>(_: &mut T, _: &Setting) -> Result<(), Diagnostic> {
    Ok(())
}

/// One option as it is written, in `vars` or in `where`.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a Node,
    pub scope: &'a Scope,
    /// The variable's name, if the option is written in `where`.
    pub narrowed: Option<&'a str>,
}

impl Setting<'_> {
    pub fn set_count(&self, count: &mut Count) -> Result<(), Diagnostic> {
        *count = Count::parse(self.value, self.scope)?;
        Ok(())
    }

    pub fn set_sides(&self, sides: &mut [Count; 2]) -> Result<(), Diagnostic> {
        *sides = Count::parse_sides(self.value, self.scope)?;
        Ok(())
    }

    pub fn narrow_range(&self, range: &mut Range) -> Result<(), Diagnostic> {
        range.narrow(self.key, self.value, self.scope)
    }

    /// Refuses a list of values, for an option that must be a range with no gaps.
    pub fn refuse_list(&self) -> Result<(), Diagnostic> {
        if matches!(self.value.shape(), yaml::Shape::List(_)) {
            let refusal = self
                .value
                .error(format!("this `{}` cannot be a list", self.key));
            return Err(refusal.help("write a range, such as `1..100`"));
        }
        Ok(())
    }

    /// Sets the number of the first vertex or element.
    pub fn set_base(&self, base: &mut i64) -> Result<(), Diagnostic> {
        *base = self.value.number::<i32>()?.into();
        Ok(())
    }

    /// Sets a flag that lets in fewer inputs when it is true.
    pub fn set_restriction(&self, flag: &mut bool) -> Result<(), Diagnostic> {
        if *flag {
            self.refuse_widening(true)?;
        }
        self.set_flag(flag)
    }

    /// Sets a flag that lets in more inputs when it is true.
    pub fn set_permission(&self, flag: &mut bool) -> Result<(), Diagnostic> {
        if !*flag {
            self.refuse_widening(false)?;
        }
        self.set_flag(flag)
    }

    pub fn set_flag(&self, flag: &mut bool) -> Result<(), Diagnostic> {
        *flag = self.value.flag()?;
        Ok(())
    }

    /// Refuses a `where` that changes a flag from its `current` value.
    pub fn refuse_widening(&self, current: bool) -> Result<(), Diagnostic> {
        if let Some(name) = self.narrowed
            && self.value.flag()? != current
        {
            let key = self.key;
            return Err(self.value.error(format!(
                "`{name}` already has `{key}: {current}`, and `where` can only narrow"
            )));
        }
        Ok(())
    }
}

/// The constants and the table of a [`Declared`] type, without its setters.
pub(crate) struct TypeInfo {
    pub name: &'static str,
    pub example: &'static str,
    pub shapes: &'static [Shape],
    shorthands: &'static [&'static str],
    /// In the order in which they are read.
    pub options: Vec<OptionInfo>,
}

impl TypeInfo {
    pub fn of<T: Declared>() -> Self {
        let mut options: Vec<_> = T::options().iter().map(|option| option.info).collect();
        if !T::SHAPES.is_empty() {
            let shape = TypeOption::<T>::narrowable("shape", Schema::Shape, no_setter);
            options.push(shape.handled_by(Handler::Shape).info);
        }
        Self {
            name: T::NAME,
            example: T::EXAMPLE,
            shapes: T::SHAPES,
            shorthands: T::SHORTHANDS,
            options,
        }
    }

    pub fn keys(&self) -> Vec<&'static str> {
        self.options.iter().map(|option| option.key).collect()
    }

    pub fn narrowable(&self) -> impl Iterator<Item = &OptionInfo> {
        self.options.iter().filter(|option| option.is_narrowable)
    }

    pub fn narrowable_keys(&self) -> Vec<&'static str> {
        self.narrowable().map(|option| option.key).collect()
    }

    /// Every value that `shape` may have.
    pub fn shape_names(&self) -> Vec<&'static str> {
        let mut names = self.shorthands.to_vec();
        names.extend(self.shapes.iter().map(|shape| shape.name()));
        names
    }
}

/// Calls the setter that the table of `T` has for `setting`.
pub(crate) fn apply<T: Declared>(target: &mut T, setting: &Setting) -> Result<(), Diagnostic> {
    let options = T::options();
    let option = options.iter().find(|option| option.info.key == setting.key);
    let option = option.expect("the parser takes its keys from this table");
    (option.set)(target, setting)
}
