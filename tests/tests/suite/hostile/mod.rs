//! Input that is damaged, random or past a limit.
