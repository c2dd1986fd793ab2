//! The games. Each supplies its rules and knowledge to the engine, and knows no other game.

pub mod domineering;
pub mod geography;
pub mod sylver;
