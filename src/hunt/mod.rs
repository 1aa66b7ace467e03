//! Looking for an input that breaks a program, and making it small.
