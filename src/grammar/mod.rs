//! The Checktestdata language: one grammar validates, makes and shrinks inputs.
