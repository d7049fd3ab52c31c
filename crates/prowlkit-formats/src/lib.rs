//! Roblox, glTF and OBJ files for Prowlkit.
