//! Makes a scenario's level: the file that it names, with the geometry that it adds.

use std::path::Path;

use super::file::ScenarioFile;
use super::mistake::Mistake;
use super::source::{ScenarioError, Source};
use crate::formats::{self, Level, LoadOptions, Marker};
use crate::world::{Name, Units, Vec3, World};

/// How many TOML files may build on one another.
const DEEPEST_NESTING: usize = 8;

/// Opens a level of any format: Roblox, glTF, OBJ, or the geometry of a TOML block-out or scenario.
///
/// `units` overrides what the file's numbers are taken to mean.
pub fn open_level(path: impl AsRef<Path>, units: Option<Units>) -> Result<Level, ScenarioError> {
    let path = path.as_ref();
    if is_toml(path) {
        return block_out(&Source::read(path)?, units, 0);
    }
    formats::load_with(path, &LoadOptions { units }).map_err(ScenarioError::new)
}

/// Whether `path` names a scenario or a block-out.
pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn block_out(source: &Source, units: Option<Units>, depth: usize) -> Result<Level, ScenarioError> {
    build(source, &source.parse().map_err(|mistake| source.error(mistake))?, units, depth)
}

/// The level of `file`, which was read from `source` and is named by `depth` files in a row.
pub fn build(
    source: &Source,
    file: &ScenarioFile,
    units: Option<Units>,
    depth: usize,
) -> Result<Level, ScenarioError> {
    let units = units.or(file.units.map(Into::into));
    let mut level = match &file.level {
        Some(name) => {
            let blame = |message: String| source.error(Mistake::at(name, message));
            let path = source.neighbour(name).map_err(|mistake| source.error(mistake))?;
            if !is_toml(&path) {
                open_level(&path, units).map_err(|error| blame(error.to_string()))?
            } else if depth < DEEPEST_NESTING {
                let base = Source::read(&path).map_err(|error| blame(error.to_string()))?;
                block_out(&base, units, depth + 1)?
            } else {
                return Err(blame(format!(
                    "levels name each other in a circle, or over {DEEPEST_NESTING} deep"
                )));
            }
        }
        None if file.parts.is_empty() => {
            let help = "name one with `level = \"FILE\"`, or add a [[part]] to stand on";
            return Err(source.error(Mistake::new("there is no level").help(help)));
        }
        None => Level::new(World::new(units.unwrap_or(Units::Studs))),
    };
    add_geometry(&mut level, file).map_err(|mistake| source.error(mistake))?;
    Ok(level)
}

fn add_geometry(level: &mut Level, file: &ScenarioFile) -> Result<(), Mistake> {
    let Level { world, markers, .. } = level;
    let marker = |name: &Name, position: Vec3, tags: &[Name]| Marker {
        name: name.clone(),
        position,
        tags: tags.to_vec(),
        attributes: Vec::new(),
    };
    for part in &file.parts {
        for solid in part.solids(world.units(), &file.palette)? {
            world.add_solid(solid).map_err(|error| Mistake::at(part, error))?;
        }
        // A part may be many solids, so a marker says where the whole of it is.
        markers.extend(part.standing_points().map(|point| marker(&part.name, point, &[])));
    }
    for region in &file.regions {
        world.add_region(region.region()?).map_err(|error| Mistake::at(region, error))?;
    }
    for link in &file.links {
        world.add_link(link.link()).map_err(|error| Mistake::at(link, error))?;
    }
    for spawn in &file.spawns {
        world.add_spawn(spawn.0).map_err(|error| Mistake::at(spawn, error))?;
    }
    // A point replaces whatever else had its name.
    markers.retain(|marker| !file.points.contains_key(&marker.name));
    markers.extend(file.points.iter().map(|(name, point)| marker(name, point.0, &[])));
    Ok(())
}
