//! Recording what a candidate does on every case.
