//! How an edge rises, which shapes and bevels have in common.

use super::prelude::*;

choices! {
    pub enum Profile {
        Smooth = "SMOOTH" "Smooth Edge",
        Linear = "LINEAR" "Straight Edge",
        Round = "ROUND" "Round Edge",
    }
}

impl Profile {
    /// 0 up to the outline, and 1 from `width` inside it.
    pub fn rise<'p>(self, distance: Float<'p>, width: Float<'p>) -> Float<'p> {
        let share = (distance / width.max(1e-7)).saturate();
        match self {
            Self::Smooth => share.ease(),
            Self::Linear => share,
            Self::Round => (share * (-share + 2.0)).sqrt(),
        }
    }
}
