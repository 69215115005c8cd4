//! What each primitive operation computes.
