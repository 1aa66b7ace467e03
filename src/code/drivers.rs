//! Fitting a student's function or class to the teacher's driver or call.
