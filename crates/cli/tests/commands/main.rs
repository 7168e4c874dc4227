//! The real program, run in scratch folders on files that the tests build.

mod bad_input;
mod banks;
mod corpus;
mod frames;
mod support;
mod verify;
