//! Turning the verdicts on cases into a score.
