//! All of relsite's tests, in one program. Those in `corpus` need real changelogs and run with `--ignored`.

mod corpus;
mod dates;
mod diff;
mod docs;
mod formats;
mod git_sources;
mod growth;
mod history;
mod init;
mod limits;
mod notes;
mod output;
mod pages;
mod properties;
mod publish;
mod serve;
mod sources;
mod support;
mod text_stays_text;
mod themes;
