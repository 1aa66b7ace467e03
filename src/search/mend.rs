//! Searching for the smallest change that makes a program right.
