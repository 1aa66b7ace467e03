//! Finding the size at which a program starts to fail.
