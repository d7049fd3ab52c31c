//! Finds the points near a point, among thousands that all move every tick.
//!
//! Points are counting-sorted into cells that wrap around, so the table grows with their number and
//! not with how far apart they are, and a row of cells is one run of memory.

use glam::Vec3;

#[derive(Clone, Copy, Default)]
struct Entry {
    position: Vec3,
    item: u32,
}

/// Numbered points, sorted by cell. Rebuilding reuses its memory.
#[derive(Default)]
pub(crate) struct Grid {
    cells_per_unit: f32,
    /// Cells along each side: a power of two.
    side: u32,
    /// Where each cell's entries begin, and one more for the end of the last.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    unsorted: Vec<(u32, Entry)>,
}

impl Grid {
    /// Fills the grid with about `count` points.
    pub fn rebuild(&mut self, cell: f32, count: usize, points: impl Iterator<Item = (u32, Vec3)>) {
        self.cells_per_unit = cell.recip();
        self.side = (count as u32).isqrt().next_power_of_two();
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.clear();
        unsorted.extend(points.map(|(item, position)| {
            let cell = self.wrap(self.line(position.z)) * self.side + self.wrap(self.line(position.x));
            (cell, Entry { position, item })
        }));
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        for &(cell, _) in &unsorted {
            self.starts[cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(unsorted.len(), Entry::default());
        for &(cell, entry) in unsorted.iter().rev() {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.entries[*start as usize] = entry;
        }
        self.unsorted = unsorted;
    }

    /// Calls `visit` with each point within `range` of `centre`, and its distance squared.
    #[inline]
    pub fn for_each_near(&self, centre: Vec3, range: f32, mut visit: impl FnMut(u32, f32)) {
        if self.entries.is_empty() {
            return;
        }
        let span = |middle: f32| {
            let (low, high) = (self.line(middle - range), self.line(middle + range));
            (self.wrap(low), (i64::from(high) - i64::from(low) + 1).clamp(0, i64::from(self.side)) as u32)
        };
        let ((left, columns), (top, rows)) = (span(centre.x), span(centre.z));
        let mut scan = |first: u32, end: u32| {
            let run = self.starts[first as usize] as usize..self.starts[end as usize] as usize;
            for entries in self.entries[run].chunks(u32::BITS as usize) {
                // Marking first and visiting afterwards spares a branch that cannot be predicted.
                let is_near =
                    |entry: &Entry| u32::from(entry.position.distance_squared(centre) <= range * range);
                let mut near = entries.iter().rfold(0, |marks, entry| marks << 1 | is_near(entry));
                while let Some(entry) = entries.get(near.trailing_zeros() as usize) {
                    visit(entry.item, entry.position.distance_squared(centre));
                    near &= near - 1;
                }
            }
        };
        for row in top..top + rows {
            let start = (row & (self.side - 1)) * self.side;
            scan(start + left, start + self.side.min(left + columns));
            if left + columns > self.side {
                scan(start, start + left + columns - self.side);
            }
        }
    }

    /// The cell along one axis. Truncating makes cell 0 twice as wide, which does no harm.
    fn line(&self, coordinate: f32) -> i32 {
        (coordinate * self.cells_per_unit) as i32
    }

    fn wrap(&self, line: i32) -> u32 {
        line as u32 & (self.side - 1)
    }
}
