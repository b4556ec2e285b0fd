//! The tests of every bug hunt, on the library that has none of the bugs.

#[path = "../../exercises/tests/support/cuda.rs"]
mod support;

#[path = "discount"]
mod hunt_discount {
    mod behaviour;
    mod regression;
}

#[path = "dry-run"]
mod hunt_dry_run {
    mod behaviour;
    mod regression;
}

#[path = "every-second"]
mod hunt_every_second {
    mod behaviour;
    mod regression;
}

#[path = "hottest"]
mod hunt_hottest {
    mod behaviour;
    mod regression;
}

#[path = "penalty"]
mod hunt_penalty {
    mod behaviour;
    mod regression;
}

#[path = "restart"]
mod hunt_restart {
    mod behaviour;
    mod regression;
}

#[path = "scrambled"]
mod hunt_scrambled {
    mod behaviour;
    mod regression;
}
