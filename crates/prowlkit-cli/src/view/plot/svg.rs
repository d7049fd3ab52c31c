//! Writes a drawing as SVG.

use super::drawing::{Drawing, Mark, Point};

impl Drawing {
    pub fn svg(&self) -> String {
        let [width, height] = self.size;
        let elements = self.marks.iter().map(|(mark, [red, green, blue, alpha])| {
            let paint = |property: &str| {
                let opacity = f32::from(*alpha) / 255.0;
                format!(r##"{property}="#{red:02x}{green:02x}{blue:02x}" opacity="{opacity:.2}""##)
            };
            match mark {
                Mark::Fill(polygons) => format!("<path {} d=\"{}\"/>\n", paint("fill"), path(polygons)),
                Mark::Lines { lines, width } => {
                    format!("<path {} stroke-width=\"{width}\" d=\"{}\"/>\n", paint("stroke"), path(lines))
                }
                Mark::Text { at: [x, y], size, text } => {
                    let (paint, text) = (paint("fill"), escaped(text));
                    format!("<text {paint} x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\">{text}</text>\n")
                }
            }
        });
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
             height=\"{height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             font-family=\"Ubuntu, Helvetica, Arial, sans-serif\">\n{}</svg>\n",
            elements.collect::<String>()
        )
    }
}

fn path(lines: &[Vec<Point>]) -> String {
    let points = lines.iter().flat_map(|line| line.iter().enumerate());
    points.map(|(index, [x, y])| format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' })).collect()
}

/// Control characters are already spelt out; XML also forbids these two non-characters.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
