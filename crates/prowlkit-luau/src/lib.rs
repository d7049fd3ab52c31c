//! Runs Roblox NPC scripts headless on Prowlkit.
