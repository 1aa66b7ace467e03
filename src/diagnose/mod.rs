//! Reading a failure's evidence: crash reports and well-known slips.
