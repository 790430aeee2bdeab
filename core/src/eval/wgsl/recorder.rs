//! Values that write down, as WGSL, whatever is done to them.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::{self, Display, Write};
use std::marker::PhantomData;

use crate::kernels::{Mask, Operand, Real, Word, constant_operators, operators};

/// A name or a literal in the shader.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Name(u32),
    Float(f32),
    Int(i32),
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Name(number) => write!(f, "v{number}"),
            // WGSL has no way to write these as constants.
            Self::Float(value) if !value.is_finite() => write!(f, "float_from_bits({}u)", value.to_bits()),
            // Its shortest spelling, 3.4028235e38, lies just above it, which Chrome refuses.
            Self::Float(f32::MAX) => f.write_str("3.402823466e38f"),
            Self::Float(f32::MIN) => f.write_str("(-3.402823466e38f)"),
            Self::Float(value) if value.is_sign_negative() => write!(f, "({value:?}f)"),
            Self::Float(value) => write!(f, "{value:?}f"),
            Self::Int(value) if value < 0 => write!(f, "i32({value})"),
            Self::Int(value) => write!(f, "{value}i"),
        }
    }
}

struct Line {
    text: String,
    /// A line that defines a name is dropped if nothing reads it.
    defines: Option<u32>,
    reads: Vec<Term>,
}

/// The body of one function.
#[derive(Default)]
pub struct Recorder {
    lines: RefCell<Vec<Line>>,
    names: Cell<u32>,
}

impl Recorder {
    pub fn name(&self) -> Term {
        Term::Name(self.names.replace(self.names.get() + 1))
    }

    pub fn constant<T>(&self, term: Term) -> Expr<'_, T> {
        Expr { recorder: self, term, kind: PhantomData }
    }

    /// Writes a statement, with a term in place of each `#` of `template`.
    pub fn statement(&self, template: &str, terms: &[Term]) {
        self.lines.borrow_mut().push(Line { text: fill(template, terms), defines: None, reads: terms.to_vec() });
    }

    /// Gives a name to an expression, written as for [`Recorder::statement`].
    pub fn define<T>(&self, template: &str, terms: &[Term]) -> Expr<'_, T> {
        let mut terms = terms.to_vec();
        // An expression of literals alone is worked out by the shader compiler, which refuses overflow.
        if template != "#" && !terms.is_empty() && !terms.iter().any(|term| matches!(term, Term::Name(_))) {
            terms[0] = self.define::<()>("#", &terms[..1]).term;
        }
        let number = self.names.get();
        let name = self.name();
        let text = format!("let {name} = {};", fill(template, &terms));
        self.lines.borrow_mut().push(Line { text, defines: Some(number), reads: terms });
        self.constant(name)
    }

    /// Has `record` write its lines at the top of the loop that `counter` counts, or of the function if it counts none.
    pub fn hoisted<T>(&self, counter: Term, record: impl FnOnce() -> T) -> T {
        let before = self.lines.borrow().len();
        let recorded = record();
        let mut lines = self.lines.borrow_mut();
        let opening = lines.iter().position(|line| line.text.starts_with("for") && line.reads[0] == counter);
        let count = lines.len() - before;
        lines[opening.map_or(0, |line| line + 1)..].rotate_right(count);
        recorded
    }

    /// The lines that matter, indented.
    pub fn body(&self) -> String {
        let lines = self.lines.borrow();
        let mut read = HashSet::new();
        let mut kept = Vec::new();
        for line in lines.iter().rev() {
            if line.defines.is_none_or(|name| read.contains(&name)) {
                read.extend(
                    line.reads.iter().filter_map(|term| if let Term::Name(name) = term { Some(*name) } else { None }),
                );
                kept.push(&line.text);
            }
        }
        let mut body = String::new();
        let mut depth = 1;
        for text in kept.into_iter().rev() {
            depth -= usize::from(text == "}");
            let _ = writeln!(body, "{}{text}", "    ".repeat(depth));
            depth += usize::from(text.ends_with('{'));
        }
        body
    }
}

fn fill(template: &str, terms: &[Term]) -> String {
    let mut pieces = template.split('#');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (term, piece) in terms.iter().zip(pieces) {
        let _ = write!(text, "{term}{piece}");
    }
    text
}

/// A shader value of type `T`: `f32`, `i32` or `bool`.
pub struct Expr<'r, T> {
    recorder: &'r Recorder,
    pub term: Term,
    kind: PhantomData<T>,
}

impl<T> Copy for Expr<'_, T> {}
impl<T> Clone for Expr<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'r, T> Expr<'r, T> {
    fn unary<U>(self, template: &str) -> Expr<'r, U> {
        self.recorder.define(template, &[self.term])
    }

    fn binary<U>(self, template: &str, other: Term) -> Expr<'r, U> {
        self.recorder.define(template, &[self.term, other])
    }
}

impl Expr<'_, f32> {
    /// A quotient that is a whole number comes out as that, whatever the hardware's own division does.
    pub fn divide_exactly(self, divisor: Self) -> Self {
        self.binary("divide(#, #)", divisor.term)
    }
}

operators! { ['r] Expr<'r, f32>:
    Add add |a, b| a.binary("# + #", b.term);
    Sub sub |a, b| a.binary("# - #", b.term);
    Mul mul |a, b| a.binary("# * #", b.term);
    Div div |a, b| a.binary("# / #", b.term);
    Neg neg |a| a.unary("-#");
}
constant_operators!(['r] Expr<'r, f32>);

operators! { ['r] Expr<'r, i32>:
    Add add |a, b| a.binary("# + #", b.term);
    Sub sub |a, b| a.binary("# - #", b.term);
    Mul mul |a, b| a.binary("# * #", b.term);
    BitXor bitxor |a, b| a.binary("# ^ #", b.term);
    Add<i32> add |a, b| a.binary("# + #", Term::Int(b));
    Mul<i32> mul |a, b| a.binary("# * #", Term::Int(b));
    BitAnd<i32> bitand |a, b| a.binary("# & #", Term::Int(b));
    Shl<u32> shl |a, b| a.unary(&format!("# << {b}u"));
    Shr<u32> shr |a, b| a.unary(&format!("# >> {b}u"));
}

operators! { ['r] Expr<'r, bool>:
    BitAnd bitand |a, b| a.binary("# & #", b.term);
    BitOr bitor |a, b| a.binary("# | #", b.term);
    Not not |a| a.unary("!#");
}

impl<'r> Real for Expr<'r, f32> {
    type Origin = &'r Recorder;
    type Mask = Expr<'r, bool>;

    fn origin(self) -> &'r Recorder {
        self.recorder
    }
    fn splat(recorder: &'r Recorder, value: f32) -> Self {
        recorder.constant(Term::Float(value))
    }
    fn floor(self) -> Self {
        self.unary("floor(#)")
    }
    fn abs(self) -> Self {
        self.unary("abs(#)")
    }
    fn sqrt(self) -> Self {
        self.unary("sqrt(#)")
    }
    fn min(self, other: impl Operand<Self>) -> Self {
        self.binary("min(#, #)", self.lift(other).term)
    }
    fn max(self, other: impl Operand<Self>) -> Self {
        self.binary("max(#, #)", self.lift(other).term)
    }
    fn less(self, other: impl Operand<Self>) -> Self::Mask {
        self.binary("# < #", self.lift(other).term)
    }
    fn at_most(self, other: impl Operand<Self>) -> Self::Mask {
        self.binary("# <= #", self.lift(other).term)
    }
    fn equals(self, other: impl Operand<Self>) -> Self::Mask {
        self.binary("# == #", self.lift(other).term)
    }
    fn mul_add(self, factor: impl Operand<Self>, addend: impl Operand<Self>) -> Self {
        self.recorder.define("fma(#, #, #)", &[self.term, self.lift(factor).term, self.lift(addend).term])
    }
}

impl<'r> Mask for Expr<'r, bool> {
    type Real = Expr<'r, f32>;

    fn select(self, if_true: impl Operand<Self::Real>, if_false: impl Operand<Self::Real>) -> Self::Real {
        let if_true = if_true.into_real(self.recorder);
        let if_false = if_false.into_real(self.recorder);
        self.recorder.define("select(#, #, #)", &[if_false.term, if_true.term, self.term])
    }
}

impl<'r> Word for Expr<'r, i32> {
    type Float = Expr<'r, f32>;

    fn from_whole(value: Self::Float) -> Self {
        value.unary("i32(#)")
    }
    fn from_bits(value: Self::Float) -> Self {
        value.unary("bitcast<i32>(#)")
    }
    fn to_float(self) -> Self::Float {
        self.unary("f32(#)")
    }
    fn unsigned_to_float(self) -> Self::Float {
        self.unary("f32(bitcast<u32>(#))")
    }
    fn bits_to_float(self) -> Self::Float {
        self.unary("bitcast<f32>(#)")
    }
    fn rotate_left(self, places: u32) -> Self {
        self.unary(&format!("rotate_left(#, {places}u)"))
    }
    fn half_sign(self, signs: [i8; 16]) -> Self::Float {
        let packed: u32 = signs.iter().rev().fold(0, |packed, sign| packed << 2 | (sign + 1) as u32);
        (self & 15).unary(&format!("f32(({packed}u >> u32(2i * #)) & 3u) * 0.5f - 0.5f"))
    }

    fn less(self, constant: i32) -> Expr<'r, bool> {
        self.binary("# < #", Term::Int(constant))
    }
    fn equals(self, constant: i32) -> Expr<'r, bool> {
        self.binary("# == #", Term::Int(constant))
    }
}

/// The functions that recorded code calls.
pub const PRELUDE: &str = "\
fn float_from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

// Hardware multiplies by the reciprocal, which can leave 41 / 41 just under 1, where a floor then gives 0.
fn divide(dividend: f32, divisor: f32) -> f32 {
    let rough = dividend / divisor;
    let whole = round(rough);
    return select(rough, whole, whole != 0.0 && fma(-whole, divisor, dividend) == 0.0);
}

fn rotate_left(word: i32, places: u32) -> i32 {
    let bits = bitcast<u32>(word);
    return bitcast<i32>((bits << places) | (bits >> (32u - places)));
}
";
