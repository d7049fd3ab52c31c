//! A navmesh as Wavefront OBJ.

use prowlkit_nav::NavMesh;
use rustc_hash::FxHashMap;

use super::{Drawing, ExportError};

/// An object of faces for each material or region label, and one of lines for each kind of crossing.
pub fn navmesh_obj(mesh: &NavMesh) -> Result<Vec<u8>, ExportError> {
    let drawing = Drawing::of(mesh)?;
    let mut text = String::new();
    let mut count = 0;
    for (objects, element, corners) in [(&drawing.floors, "f", 3), (&drawing.crossings, "l", 2)] {
        for (label, points) in objects {
            // OBJ has no quoting, so a name must not hold what would end it or carry it over.
            text += &format!(
                "o {}\n",
                label.replace(|c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c), "_")
            );
            let (mut numbers, mut elements) = (FxHashMap::default(), String::new());
            for shape in points.chunks(corners) {
                elements += element;
                for point in shape {
                    let number = numbers.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                        text += &format!("v {} {} {}\n", point.x, point.y, point.z);
                        count += 1;
                        count
                    });
                    elements += &format!(" {number}");
                }
                elements.push('\n');
            }
            text += &elements;
        }
    }
    Ok(text.into_bytes())
}
