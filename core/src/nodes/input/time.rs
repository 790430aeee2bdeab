//! The frame being baked.

node! {
    /// The time of the frame being shown or baked. Drive the W of a 4D texture with it, and the pattern evolves in place.
    time("Time", Input).animated().alias("Frame").alias("Animation");
    outputs {
        /// The time since frame 0.
        seconds: float();
        /// The number of the frame.
        frame: float();
        /// From 0 to 1 over the length of the animation.
        progress: float();
    }
    |cx| {
        if cx.surface.is_shader() {
            cx.note("a shader takes no time, so it shows one frame");
        }
        let clock = cx.surface.globals.clock;
        (clock.frame / clock.frames_a_second, clock.frame, clock.progress)
    }
}
