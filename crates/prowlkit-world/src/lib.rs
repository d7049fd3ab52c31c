//! Level geometry for Prowlkit: solids, regions, links, rays, sweeps and overlaps.
