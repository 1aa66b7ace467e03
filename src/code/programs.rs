//! Which files make up a program.
