//! [`Lanes`] of one plain float each, with which the compiler works out values that are the same for every sample.

use super::{Formula, Lanes, MAX_ROUNDS, Runner, Scalar, Site, Word, operators};

#[derive(Clone, Copy)]
pub struct Int(i32);

operators! { [] Int:
    Add add |a, b| Self(a.0.wrapping_add(b.0));
    Sub sub |a, b| Self(a.0.wrapping_sub(b.0));
    Mul mul |a, b| Self(a.0.wrapping_mul(b.0));
    BitXor bitxor |a, b| Self(a.0 ^ b.0);
    Add<i32> add |a, b| a + Self(b);
    Mul<i32> mul |a, b| a * Self(b);
    BitAnd<i32> bitand |a, b| Self(a.0 & b);
    Shl<u32> shl |a, b| Self(a.0 << b);
    Shr<u32> shr |a, b| Self(a.0 >> b);
}

impl Word for Int {
    type Float = Scalar;

    fn from_whole(value: Scalar) -> Self {
        Self(value.0 as i32)
    }
    fn from_bits(value: Scalar) -> Self {
        Self(value.0.to_bits() as i32)
    }
    fn to_float(self) -> Scalar {
        Scalar(self.0 as f32)
    }
    fn unsigned_to_float(self) -> Scalar {
        Scalar(self.0 as u32 as f32)
    }
    fn bits_to_float(self) -> Scalar {
        Scalar(f32::from_bits(self.0 as u32))
    }
    fn rotate_left(self, places: u32) -> Self {
        Self(self.0.rotate_left(places))
    }
    fn half_sign(self, signs: [i8; 16]) -> Scalar {
        Scalar(0.5 * f32::from(signs[self.0 as usize & 15]))
    }

    fn less(self, constant: i32) -> bool {
        self.0 < constant
    }
    fn equals(self, constant: i32) -> bool {
        self.0 == constant
    }
}

/// One run of a kernel.
pub struct Single<'a> {
    pub arguments: &'a [Scalar],
    pub step_count: usize,
    pub table: &'a [[f32; 4]],
    pub results: Vec<f32>,
}

impl Runner for &mut Single<'_> {
    fn wanted_results(&self) -> u32 {
        self.wanted()
    }

    fn run(self, formula: impl Formula) {
        formula.evaluate(self);
    }
}

impl Lanes for Single<'_> {
    type Float = Scalar;
    type Int = Int;
    type Mask = bool;
    type Round = usize;

    fn argument(&self, index: usize) -> Scalar {
        self.arguments[index]
    }
    fn wanted(&self) -> u32 {
        u32::MAX
    }
    fn give(&mut self, index: usize, value: Scalar) {
        self.results[index] = value.0;
    }
    fn step_count(&self) -> usize {
        self.step_count
    }
    fn trailing(&self, index: usize) -> Scalar {
        self.arguments[self.arguments.len() - 1 - index]
    }
    fn entry(&self, index: Int) -> [Scalar; 4] {
        self.table[(index.0 as usize).min(self.table.len() - 1)].map(Scalar)
    }
    fn entry_for_round(&self, round: usize, stride: usize, offset: usize) -> [Scalar; 4] {
        self.entry(Int((round * stride + offset) as i32))
    }
    fn float(&self, value: f32) -> Scalar {
        Scalar(value)
    }
    fn int(&self, value: i32) -> Int {
        Int(value)
    }
    fn only_round(&self) -> usize {
        0
    }

    fn repeat<const N: usize>(
        &mut self,
        count: Scalar,
        state: [Scalar; N],
        mut body: impl FnMut(&mut Self, usize, Scalar, [Scalar; N]) -> [Scalar; N],
    ) -> [Scalar; N] {
        (0..MAX_ROUNDS)
            .take_while(|&round| (round as f32) < count.0)
            .fold(state, |state, round| body(self, round, Scalar(round as f32), state))
    }

    fn when<const N: usize>(
        &mut self,
        condition: bool,
        state: [Scalar; N],
        body: impl FnOnce(&mut Self) -> [Scalar; N],
    ) -> [Scalar; N] {
        if condition { body(self) } else { state }
    }

    fn per_cell<const D: usize, const N: usize, const COUNT: usize>(
        &mut self,
        _: usize,
        _: usize,
        _: [Scalar; D],
        compute: impl FnOnce(&mut Self) -> [[Scalar; N]; COUNT],
    ) -> [[Scalar; N]; COUNT] {
        compute(self)
    }

    fn fold_window<const D: usize, const N: usize>(
        &mut self,
        _: (usize, usize, [Scalar; D], Scalar),
        [low, high]: [i32; 2],
        site: impl Fn(&mut Self, [Scalar; D]) -> Site<Scalar, D>,
        state: [Scalar; N],
        mut step: impl FnMut(&mut Self, [Scalar; N], Site<Scalar, D>) -> [Scalar; N],
    ) -> [Scalar; N] {
        let side = high - low + 1;
        (0..side.pow(D as u32)).fold(state, |state, number| {
            let site =
                site(self, std::array::from_fn(|axis| Scalar((number / side.pow(axis as u32) % side + low) as f32)));
            step(self, state, site)
        })
    }
}

/// [`super::hash::random`], for a key of plain whole numbers.
pub fn random_of_words<const N: usize>(key: [u32; N]) -> f32 {
    let lanes = Single { arguments: &[], step_count: 0, table: &[], results: Vec::new() };
    super::hash::random(&lanes, key.map(|word| Scalar(f32::from_bits(word)))).0
}
