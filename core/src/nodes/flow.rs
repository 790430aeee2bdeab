//! Nodes that steer values: zones, bundles and menus. `compile/flow.rs` has what they do.

use super::Name;

flow_node! {
    /// The start of a loop. The nodes between it and its Repeat Output run once for each iteration.
    repeat_input("Repeat Input", RepeatInput).alias("Repeat Zone").alias("Loop");
    inputs {
        /// How many times the nodes run. It is one number for the whole surface.
        iterations: whole(1).positive(16.0);
    }
    outputs {
        /// Link it to the Repeat Output that ends this loop.
        zone: zone();
        /// Which run this is, counted from 0.
        iteration: whole();
    }
}

flow_node! {
    /// The end of a loop. What reaches it starts the next iteration, or after the last one comes out.
    repeat_output("Repeat Output", RepeatOutput).unlisted();
    inputs {
        /// The Repeat Input that starts this loop.
        zone: zone();
    }
    outputs {}
}

flow_node! {
    /// The start of a closure: nodes that an Evaluate Closure runs, with values of its own for these sockets.
    closure_input("Closure Input", ClosureInput).alias("Closure").alias("Function");
    inputs {}
    outputs {
        /// Link it to the Closure Output that ends this closure.
        zone: zone();
    }
}

flow_node! {
    /// The end of a closure. What reaches it comes out of each Evaluate Closure that runs it.
    closure_output("Closure Output", ClosureOutput).unlisted();
    inputs {
        /// The Closure Input that starts this closure.
        zone: zone();
    }
    outputs {
        /// The nodes, to hand to an Evaluate Closure or into a group.
        closure: closure();
    }
}

flow_node! {
    /// Runs a closure. Its sockets meet the closure's by name.
    evaluate_closure("Evaluate Closure", EvaluateClosure).alias("Call");
    inputs {
        /// The nodes to run. Without any, each input goes to the output of its name.
        closure: closure();
    }
    outputs {}
}

flow_node! {
    /// Packs several values onto one link.
    combine_bundle("Combine Bundle", CombineBundle);
    inputs {}
    outputs {
        /// The values, each under its socket's name.
        bundle: bundle();
    }
}

flow_node! {
    /// Takes values out of a bundle by name. One that is not there is 0.
    separate_bundle("Separate Bundle", SeparateBundle);
    inputs {
        /// The values.
        bundle: bundle();
    }
    outputs {}
}

flow_node! {
    /// Makes one bundle of several. Of two values with one name, the first counts.
    join_bundle("Join Bundle", JoinBundle);
    inputs {}
    outputs {
        /// All the values.
        bundle: bundle();
    }
}

flow_node! {
    /// Lets through the input that a menu names. The others cost no time.
    menu_switch("Menu Switch", MenuSwitch).alias("Select").alias("Variant");
    inputs {
        /// The name of the input to let through.
        menu: menu();
    }
    outputs {}
}

flow_node! {
    /// Turns a value into another type as a group's socket does: one that varies is left for the next input to convert.
    implicit_conversion("Implicit Conversion", Conversion).unlisted();
    inputs {}
    outputs {}
}

node! {
    /// One choice, to drive several Menu Switches from one place.
    menu("Menu", Flow);
    settings {
        /// The name of an input of the Menu Switches.
        value: text().label("Menu");
    }
    outputs {
        /// The choice.
        menu: menu();
    }
    |cx| (cx.builder, Name::from(value))
}
