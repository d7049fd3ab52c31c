//! Tests of the formats through their public API, on files that the tests make.

mod awkward;
mod blobs;
mod damage;
mod export;
mod files;
mod gltf;
mod graph;
mod obj;
mod places;
mod shapes;
