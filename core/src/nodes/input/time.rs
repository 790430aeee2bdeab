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
        let clock = cx.surface.globals.clock;
        (clock.frame / clock.frames_a_second, clock.frame, clock.progress)
    }
}

node! {
    /// Blender's own node for the time. The Time node gives the same, and the progress too.
    scene_time("Scene Time", Input).animated().unlisted();
    outputs {
        /// The time since frame 0.
        seconds: float();
        /// The number of the frame.
        frame: float();
    }
    |cx| {
        let clock = cx.surface.globals.clock;
        (clock.frame / clock.frames_a_second, clock.frame)
    }
}
