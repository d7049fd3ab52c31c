//! The Prowlkit simulation: bodies, navigators, crowds, senses and stock behaviours.
