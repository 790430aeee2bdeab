//! Blender's Bump node.

use crate::nodes::prelude::*;
use crate::surface::{Bump, Surface};

node! {
    /// Tilts the normal by the slope of a height, so that a flat surface catches the light as if it had relief.
    bump("Bump", Vector).alias("Normal from Height");
    settings {
        /// Makes the bright parts of Height sink and not rise.
        invert: flag(false);
    }
    inputs {
        /// Fades the effect: 0 is flat.
        strength: factor(1.0);
        /// How high a Height of 1 stands, in units. The plane is 2 wide, so try 0.01 to 0.05.
        distance: float(0.001).positive(0.1);
        /// How far apart, in texels, the heights are compared. Wider softens steps.
        filter_width: float(0.1).positive(2.0);
        /// The relief: bright is high. Link a texture or a mask here.
        height: linked_float(1.0);
        /// The normal to start from. Link another Bump here to layer the two.
        normal: normal().passes();
    }
    outputs {
        /// The tilted normal, for a shader's Normal input.
        normal: normal();
    }
    |cx| {
        let distance = if invert { -distance } else { distance };
        let filter_width = if filter_width.is_uniform() {
            filter_width
        } else {
            cx.note("Filter Width is one number for the whole surface, so a link that varies is ignored");
            cx.literal(0.1)
        };
        let relief = height.filter(|height| !height.wrapped().is_uniform());
        relief.map_or(normal, |height| tilted(cx.surface, Bump { height, normal, strength, distance, filter_width }))
    }
}

/// Also records the height that the new normal shows, on top of what the old one did.
pub(in crate::nodes) fn tilted<'p>(surface: &Surface<'p>, bump: Bump<'p>) -> Vector<'p> {
    let rise = bump.height.wrapped() * (bump.distance * bump.strength.max(0.0));
    let below = surface.reliefs.height_of(bump.normal);
    let tilted = surface.bump(bump);
    surface.reliefs.record(tilted, below.map_or(rise, |below| below + rise));
    tilted
}
