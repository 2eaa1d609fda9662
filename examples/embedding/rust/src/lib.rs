//! Nothing but the manual's page, so that `cargo test` runs its Rust.
#![doc = include_str!("../../../../docs/embedding.md")]
