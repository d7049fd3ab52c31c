//! A flat picture as a list of marks, which the SVG and PNG writers both draw.

use crate::terminal::harmless;
use crate::view::legend::Color;

/// In pixels, from the top left.
pub type Point = [f32; 2];

pub struct Drawing {
    pub size: Point,
    pub marks: Vec<(Mark, Color)>,
}

pub enum Mark {
    /// Polygons filled as one, so that no seam shows between them.
    Fill(Vec<Vec<Point>>),
    Lines {
        lines: Vec<Vec<Point>>,
        width: f32,
    },
    /// `at` is the left end of the baseline.
    Text {
        at: Point,
        size: f32,
        text: String,
    },
}

impl Drawing {
    pub fn fill(&mut self, mut polygons: Vec<Vec<Point>>, color: Color) {
        // Where polygons that turn opposite ways overlap, they would cancel out.
        for polygon in &mut polygons {
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            if edges.map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum::<f32>() < 0.0 {
                polygon.reverse();
            }
        }
        self.marks.push((Mark::Fill(polygons), color));
    }

    pub fn rectangle(&mut self, [left, top]: Point, [right, bottom]: Point, color: Color) {
        self.fill(vec![vec![[left, top], [right, top], [right, bottom], [left, bottom]]], color);
    }

    pub fn lines(&mut self, lines: Vec<Vec<Point>>, width: f32, color: Color) {
        self.marks.push((Mark::Lines { lines, width }, color));
    }

    /// A line's round ends make the dot.
    pub fn dot(&mut self, [x, y]: Point, radius: f32, color: Color) {
        self.lines(vec![vec![[x, y], [x + 0.1, y]]], radius * 2.0, color);
    }

    pub fn text(&mut self, at: Point, size: f32, text: &str, color: Color) {
        self.marks.push((Mark::Text { at, size, text: harmless(text).into() }, color));
    }
}
