//! Remembering what experiments found.
