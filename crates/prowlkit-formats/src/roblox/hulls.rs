//! The collision hulls of mesh parts and unions: `CSGPHS` data, versions 0 to 8.
//!
//! Each hull is convex, so its points are enough and its triangles are skipped.

use std::io::Read;
use std::sync::Arc;

use glam::Vec3;
use prowlkit_world::Hull;

use crate::bytes::Bytes;

/// The volume, centre and inertia that come before the hulls from version 6 on.
const MASS_BYTES: usize = 40;
/// Hundreds of times the largest real shape.
const MAX_UNPACKED_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(super) enum Collision {
    Block,
    Hulls(Arc<[Hull]>),
}

/// `None` if the data is damaged, of an unknown version, or only names a shape stored online.
/// Adds what it had to decompress to `unpacked_bytes`.
pub(super) fn read(data: &[u8], unpacked_bytes: &mut usize) -> Option<Collision> {
    let mut bytes = Bytes(data.strip_prefix(b"CSGPHS")?);
    let clouds = match bytes.u32()? {
        0 => return Some(Collision::Block),
        3 | 5 => plain(bytes.0)?,
        6 => plain(bytes.0.get(MASS_BYTES..)?)?,
        7 => plain(bytes.0.get(1 + MASS_BYTES..)?)?,
        8 => {
            let mut unpacked = Vec::new();
            let decoder = zstd::Decoder::with_buffer(bytes.0.get(2..)?).ok()?.single_frame();
            let outcome = decoder.take(MAX_UNPACKED_BYTES).read_to_end(&mut unpacked);
            *unpacked_bytes += unpacked.len();
            outcome.ok().and_then(|_| packed(Bytes(&unpacked)))?
        }
        _ => return None,
    };
    if clouds
        .iter()
        .any(|points| points.len() > Hull::MAX_POINTS || !points.iter().all(|point| point.is_finite()))
    {
        return None;
    }
    // A hull that has shrunk to a line blocks nothing.
    let hulls: Arc<[Hull]> = clouds.iter().filter_map(|points| Hull::new(points)).collect();
    (!hulls.is_empty()).then_some(Collision::Hulls(hulls))
}

fn plain(data: &[u8]) -> Option<Vec<Vec<Vec3>>> {
    let (mut bytes, mut clouds) = (Bytes(data), Vec::new());
    while !bytes.is_empty() {
        let (_offset, _rotation) = (bytes.records(1)?, bytes.records(1)?);
        let (floats, _float_size) = (bytes.count()?, bytes.u32()?);
        clouds.push(bytes.points(floats / 3)?);
        let _triangles = bytes.records(4)?;
    }
    Some(clouds)
}

/// Version 8: some hulls stored raw, then the rest with their triangles as Edgebreaker codes.
fn packed(mut bytes: Bytes) -> Option<Vec<Vec<Vec3>>> {
    let coded_hulls = bytes.count()?;
    let _vertex_and_triangle_counts = bytes.take(16)?;
    let (raw_bytes, code_bits, code_bytes) = (bytes.count()?, bytes.count()?, bytes.count()?);
    let _position_bytes_and_bounds = bytes.take(28)?;

    let mut clouds = if raw_bytes == 0 { Vec::new() } else { raw(&mut bytes)? };
    let mut bits = bits(bytes.take(code_bytes)?, code_bits);
    for _ in 0..coded_hulls {
        clouds.push(bytes.points(coded_vertices(&mut bits)?)?);
    }
    Some(clouds)
}

/// Two lists, of indices and of floats, each after a table of where every hull's share ends.
fn raw(bytes: &mut Bytes) -> Option<Vec<Vec<Vec3>>> {
    let table = |bytes: &mut Bytes| {
        let entries = bytes.records(4)?.as_chunks().0.iter();
        Some(entries.map(|&entry| u32::from_le_bytes(entry) as usize).collect::<Vec<_>>())
    };
    let indices = table(bytes)?.last().copied().unwrap_or(0);
    bytes.take(indices.checked_mul(4)?)?;
    table(bytes)?.array_windows().map(|&[start, end]| bytes.points(end.checked_sub(start)? / 3)).collect()
}

/// The bits of 32-bit words, highest first. The last word holds what is left in its low end.
fn bits(words: &[u8], count: usize) -> impl Iterator<Item = bool> {
    words.as_chunks().0.iter().enumerate().flat_map(move |(index, &word)| {
        let used = count.saturating_sub(index * 32).min(32);
        (0..used).rev().map(move |bit| u32::from_le_bytes(word) >> bit & 1 == 1)
    })
}

/// Reads one hull's codes, and counts its vertices: three, and one more for each `C`.
fn coded_vertices(bits: &mut impl Iterator<Item = bool>) -> Option<usize> {
    let (mut vertices, mut open_loops) = (3, 1_u32);
    while open_loops > 0 {
        if !bits.next()? {
            vertices += 1;
            continue;
        }
        match (bits.next()?, bits.next()?) {
            (false, false) => open_loops += 1, // S splits a loop.
            (true, true) => open_loops -= 1,   // E ends one.
            _ => {}                            // L and R add only a triangle.
        }
    }
    Some(vertices)
}
