//! Checking a program's source against a course's rules.
