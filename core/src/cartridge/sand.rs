//! Sand.
