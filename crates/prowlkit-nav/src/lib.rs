//! Navmesh baking, path search and failure explanations for Prowlkit.
