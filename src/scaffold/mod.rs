//! Starting a workspace or a problem.
