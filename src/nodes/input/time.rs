//! The frame being baked.

node! {
    /// The time of the frame being shown or baked. Drive the W of a 4D texture with it, and the pattern evolves in place.
    time("Time", Input).alias("Frame").alias("Animation");
    outputs {
        /// The time since frame 0.
        seconds: float();
        /// The number of the frame.
        frame: float();
        /// From 0 to 1 over the length of the animation.
        progress: float();
    }
    |cx| {
        let clock = cx.surface.clock;
        (clock.progress * (clock.frames / clock.frames_a_second), clock.progress * clock.frames, clock.progress)
    }
}
