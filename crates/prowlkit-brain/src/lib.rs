//! Blackboards, state machines, behaviour trees, utility and GOAP for Prowlkit.
