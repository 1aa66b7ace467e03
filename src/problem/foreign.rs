//! Problems in formats that kibitzer knows only well enough to name what it cannot apply.
