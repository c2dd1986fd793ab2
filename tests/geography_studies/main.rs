//! The graph generator, the geography census, and the studies of criteria and profiles.

mod generator;
