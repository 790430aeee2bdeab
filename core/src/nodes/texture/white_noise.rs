//! Blender's White Noise Texture.

use super::Dimensions;
use crate::kernels::Kernel;
use crate::nodes::prelude::*;

node! {
    /// An unrelated random value for every input. Feed it floored coordinates for one value a tile.
    white_noise_texture("White Noise Texture", Texture).alias("Random").alias("Hash");
    settings {
        /// How many coordinates the value depends on.
        noise_dimensions: choice(Dimensions::Three).label("Dimensions");
    }
    inputs {
        /// The key. Unlike other textures, this one is a constant while it is unlinked.
        vector: vector([0.0; 3]).hide_value().passes_if(|settings, output| {
            output == 0 && !settings.choice("noise_dimensions", Dimensions::Three).uses_w()
        }) if noise_dimensions.uses_vector();
        /// One more key, which serves as a seed.
        w: float(0.0).slider(-10.0, 10.0).passes() if noise_dimensions.uses_w();
    }
    outputs {
        /// A random number from 0 to 1.
        value: float();
        /// A random color, of which the red is Value.
        color: color();
    }
    |cx| {
        let kernel = Kernel::WhiteNoise { dimensions: noise_dimensions.count() };
        let mut key = noise_dimensions.point(vector, w);
        // Taking 0 away keeps the sign of a zero, where adding it would not.
        key[0] = key[0] - cx.builder.seed() * (1.0 / 4096.0);
        let color = cx.builder.kernel(kernel, &key);
        (color[0], Vector(color))
    }
}
