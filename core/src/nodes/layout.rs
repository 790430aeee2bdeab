//! Nodes that keep a graph tidy and compute nothing.

use super::Role;

node! {
    /// A bend in a link.
    reroute("Reroute", Layout).role(Role::Reroute);
    inputs {
        /// Anything.
        input: linked_vector().passes();
    }
    outputs {
        /// The input, unchanged.
        output: vector();
    }
    |cx| cx.builder.vector([0.0; 3])
}

node! {
    /// A labelled box round some nodes. Moving it moves them.
    frame("Frame", Layout).role(Role::Frame);
    |cx| ()
}

node! {
    /// Several nodes packed into one. Every use of a group shares the same nodes.
    group("Group", Layout).role(Role::Group);
    settings {
        /// Which of the file's groups this is.
        group: text().hidden();
        /// Varies every pattern inside, for this use of the group alone.
        seed: integer(0).whole_range(0, 9999);
    }
    |cx| ()
}

node! {
    /// Inside a group, the values that come in from outside.
    group_input("Group Input", Layout).role(Role::GroupInput);
    |cx| ()
}

node! {
    /// Inside a group, the values that go out.
    group_output("Group Output", Layout).role(Role::GroupOutput);
    settings {
        /// Of several outputs, use this one.
        is_active_output: flag(false).hidden();
    }
    |cx| ()
}
