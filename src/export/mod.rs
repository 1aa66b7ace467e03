//! Writing a problem as a Kattis package.
