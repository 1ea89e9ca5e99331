//! relsite turns changelogs into a static site. `ARCHITECTURE.md` describes the stages.
//!
//! The library exists for the binary and its tests. The command line is the stable interface.

pub mod cli;
pub mod config;
pub mod diagnostic;
pub mod git;
pub mod limits;
pub mod link;
pub mod model;
pub mod output;
pub mod parse;
pub mod pipeline;
mod prefetch;
pub mod serve;
pub mod site;
pub mod source;
pub mod text;
