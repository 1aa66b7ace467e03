//! A problem's own programs at work: generator, validators and reference.
