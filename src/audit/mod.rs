//! Finding the mistakes that a problem's cases would let through.
