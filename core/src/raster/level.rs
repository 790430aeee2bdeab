//! The texels of a picture at one size.

/// A type that a channel is stored in.
pub(super) trait Sample: Copy + Default + Send + Sync {
    /// What stands for 1.
    const WHITE: f32;

    fn to_f32(self) -> f32;
    /// Integers are cut off toward 0.
    fn from_f32(value: f32) -> Self;
    fn into_samples(values: Vec<Self>) -> Samples;

    #[inline(always)]
    fn value(self) -> f32 {
        self.to_f32() / Self::WHITE
    }

    fn is_integer() -> bool {
        Self::WHITE != 1.0
    }
}

/// The channels of each texel together, row after row from the top.
#[derive(Debug)]
pub(super) enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
}

macro_rules! sample_type {
    ($type:ty, $variant:ident, $white:literal) => {
        impl Sample for $type {
            const WHITE: f32 = $white;

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self.into()
            }
            fn from_f32(value: f32) -> Self {
                value as Self
            }
            fn into_samples(values: Vec<Self>) -> Samples {
                Samples::$variant(values)
            }
        }
    };
}

sample_type!(u8, U8, 255.0);
sample_type!(u16, U16, 65535.0);
sample_type!(f32, F32, 1.0);

/// Compiles `$body` once for each type that the samples can have.
macro_rules! with_samples {
    ($samples:expr, |$values:ident| $body:expr) => {
        match $samples {
            $crate::raster::level::Samples::U8($values) => $body,
            $crate::raster::level::Samples::U16($values) => $body,
            $crate::raster::level::Samples::F32($values) => $body,
        }
    };
}
pub(super) use with_samples;

/// A picture at one size.
#[derive(Debug)]
pub struct Level {
    pub width: u32,
    pub height: u32,
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    pub(super) samples: Samples,
}

impl Level {
    pub(super) fn new<T: Sample>([width, height]: [u32; 2], channels: usize, values: Vec<T>) -> Self {
        Self { width, height, channels, samples: T::into_samples(values) }
    }

    /// The samples as they lie in memory.
    pub fn bytes(&self) -> &[u8] {
        with_samples!(&self.samples, |values| bytemuck::cast_slice(values))
    }

    /// 8 or 16 for whole numbers, and 32 for floats.
    pub fn bits(&self) -> u32 {
        match self.samples {
            Samples::U8(_) => 8,
            Samples::U16(_) => 16,
            Samples::F32(_) => 32,
        }
    }

    /// Its values, row after row from the top, if it is one channel of floats.
    pub fn as_plane(&self) -> Option<&[f32]> {
        match &self.samples {
            Samples::F32(values) if self.channels == 1 => Some(values),
            _ => None,
        }
    }

    pub(super) fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    /// The RGBA at a column, and a row counted from the bottom. Both are clamped.
    pub fn texel(&self, column: u32, row: u32) -> [f32; 4] {
        self.texels(&[column], &[row]).map(|[value]| value)
    }

    /// Every texel, row after row from the bottom.
    pub fn all_texels(&self) -> impl Iterator<Item = [f32; 4]> {
        (0..self.height).flat_map(move |row| (0..self.width).map(move |column| self.texel(column, row)))
    }

    /// [`Level::texel`] for several at once, one channel after another.
    #[inline(always)]
    pub fn texels<const N: usize>(&self, columns: &[u32; N], rows: &[u32; N]) -> [[f32; N]; 4] {
        let mut starts = [0; N];
        for lane in 0..N {
            let from_top = (self.height - 1).saturating_sub(rows[lane]);
            starts[lane] = (from_top * self.width + columns[lane].min(self.width - 1)) as usize * self.channels;
        }
        with_samples!(&self.samples, |values| {
            let first = gather(values, &starts, 0);
            let alpha = if self.has_alpha() { gather(values, &starts, self.channels - 1) } else { [1.0; N] };
            match self.channels {
                ..3 => [first, first, first, alpha],
                _ => [first, gather(values, &starts, 1), gather(values, &starts, 2), alpha],
            }
        })
    }
}

#[inline(always)]
fn gather<T: Sample, const N: usize>(values: &[T], starts: &[usize; N], channel: usize) -> [f32; N] {
    let found = each![lane < N => values[starts[lane] + channel]];
    each![lane < N => found[lane].value()]
}
