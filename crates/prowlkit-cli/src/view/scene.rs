//! A level with all that is drawn over it. The types serialise as `page/src/types.d.ts` describes.

use std::path::Path;

use prowlkit::nav::{Action, AgentProfile, Graph};
use prowlkit::sim::recording::{During, NavmeshHistory, Recording};
use prowlkit::world::{Aabb, Name, SolidId, Vec3, World};
use serde::Serialize;

use super::legend::{Color, Legend, Swatch};

pub struct Scene<'w> {
    pub title: String,
    pub summary: String,
    pub world: &'w World,
    pub recording: Recording,
    pub at_fault: Vec<SolidId>,
    /// Where the answer lies, if in one place.
    pub spot: Option<Vec3>,
    /// Whether to frame the pins, rather than all the floor.
    pub is_about_pins: bool,
    pub overlay: Overlay,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    pub navmeshes: Vec<Navmesh>,
    pub floor_swatches: Legend,
    pub stroke_swatches: Legend,
    pub graph: Vec<Stroke>,
    pub route: Vec<Stroke>,
    pub pins: Vec<Pin>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Span {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
}

impl<T> From<&During<T>> for Span {
    fn from(version: &During<T>) -> Self {
        Self { from: version.from.map(to_millisecond), until: version.until.map(to_millisecond) }
    }
}

pub fn to_millisecond(time: f64) -> f64 {
    (time * 1000.0).round() / 1000.0
}

/// Short numbers compress well.
pub fn rounded(point: Vec3) -> Vec3 {
    (point * 1000.0).round() / 1000.0
}

#[derive(Serialize)]
pub struct Navmesh {
    pub name: String,
    pub floors: Vec<Floor>,
    pub crossings: Vec<Stroke>,
}

#[derive(Serialize)]
pub struct Floor {
    pub corners: Vec<Vec3>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relief: Vec<Vec3>,
    pub swatch: usize,
    #[serde(flatten)]
    pub span: Span,
}

impl Floor {
    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    pub fn area(&self) -> f32 {
        let centre = self.centre();
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        edges.map(|(&a, &b)| (a - centre).cross(b - centre).y.abs() / 2.0).sum()
    }
}

#[derive(Serialize)]
pub struct Stroke {
    pub start: Vec3,
    pub end: Vec3,
    pub swatch: usize,
    pub arch: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Name>,
    #[serde(flatten)]
    pub span: Span,
}

#[derive(Serialize)]
pub struct Pin {
    pub position: Vec3,
    pub label: String,
    pub color: Color,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Failure,
    Stuck,
    Warning,
    Event,
}

#[derive(Serialize)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Vec3>,
}

impl Overlay {
    pub fn stroke(&mut self, start: Vec3, end: Vec3, action: Action, label: Option<&Name>) -> Stroke {
        let arch = match action {
            Action::Walk | Action::Climb => 0.0,
            Action::Jump | Action::Drop | Action::Custom => start.distance(end) * 0.3,
        };
        Stroke {
            start: rounded(start),
            end: rounded(end),
            swatch: self.stroke_swatches.index_of(Swatch::of_action(action)),
            arch: (arch * 100.0).round() / 100.0,
            label: label.filter(|_| action == Action::Custom).cloned(),
            span: Span::default(),
        }
    }

    fn add_navmesh(&mut self, mesh: &NavmeshHistory, is_reachable: &dyn Fn(Vec3) -> bool) {
        let mut floors = Vec::new();
        for version in mesh.floors() {
            let keys = version.item.label.iter().chain([&version.item.material]);
            let cost = keys.into_iter().find_map(|key| Some((key.as_str(), mesh.costs.get(key)?)));
            let corners = version.item.corners.iter().copied().map(rounded).collect();
            let relief = version.item.relief.as_flattened().iter().copied().map(rounded).collect();
            let floor = Floor { corners, relief, swatch: 0, span: version.into() };
            let is_forbidden = cost.is_some_and(|(_, cost)| cost.is_infinite());
            let is_cut_off = !is_forbidden && !is_reachable(floor.centre());
            let swatch = if is_cut_off { Swatch::of_unreachable_floor() } else { Swatch::of_floor(cost) };
            floors.push(Floor { swatch: self.floor_swatches.index_of(swatch), ..floor });
        }
        let crossings = mesh.crossings().iter().map(|version| {
            let crossing = &version.item;
            let stroke = self.stroke(crossing.from, crossing.to, crossing.action, Some(&crossing.label));
            Stroke { span: version.into(), ..stroke }
        });
        let AgentProfile { radius, height, can_jump, .. } = mesh.profile;
        let name =
            format!("Radius {radius}, height {height}, {}", if can_jump { "jumps" } else { "no jumps" });
        let navmesh = Navmesh { name, floors, crossings: crossings.collect() };
        self.navmeshes.push(navmesh);
    }

    fn add_graph(&mut self, graph: &Graph) {
        for link in graph.links() {
            if let (Some(from), Some(to)) = (graph.node(link.from), graph.node(link.to)) {
                let stroke =
                    self.stroke(from.position, to.position, link.passage.action, link.passage.label.as_ref());
                self.graph.push(stroke);
            }
        }
    }
}

impl<'w> Scene<'w> {
    /// The recording's level, navmeshes and graphs, titled after `file`.
    pub(super) fn new(
        file: &Path,
        world: &'w World,
        recording: Recording,
        is_reachable: &dyn Fn(Vec3) -> bool,
    ) -> Self {
        let mut overlay = Overlay::default();
        for mesh in &recording.navmeshes {
            overlay.add_navmesh(mesh, is_reachable);
        }
        for graph in &recording.graphs {
            overlay.add_graph(graph);
        }
        // Every example is called scenario.toml, so its folder says more.
        let named =
            file.parent().filter(|folder| file.ends_with("scenario.toml") && folder.file_name().is_some());
        let title = named.unwrap_or(file).file_stem().unwrap_or_default().to_string_lossy().into();
        Self {
            title,
            summary: String::new(),
            world,
            recording,
            at_fault: Vec::new(),
            spot: None,
            is_about_pins: false,
            overlay,
        }
    }

    pub(super) fn profile(&self) -> AgentProfile {
        let baked = self.recording.navmeshes.first();
        baked.map_or_else(|| AgentProfile::new(self.world.units()), |mesh| mesh.profile.clone())
    }

    pub(super) fn floors(&self) -> &[Floor] {
        self.overlay.navmeshes.first().map_or(&[], |mesh| &mesh.floors)
    }

    /// The box worth looking at: where the actors, the path and the pins are, or else the floors.
    pub(super) fn focus(&self) -> Aabb {
        let poses = self.recording.tracks.iter().flat_map(|track| track.poses()).map(|pose| pose.position);
        let route = self.overlay.route.iter().map(|stroke| stroke.end);
        let pins = self.overlay.pins.iter().filter(|_| self.is_about_pins).map(|pin| pin.position);
        let subjects: Vec<Vec3> = poses.chain(route).chain(pins).collect();
        let margin = self.profile().height * Vec3::new(3.0, 0.0, 3.0);
        if subjects.len() > 1 {
            // An actor that fell out of the world must not drag the view after it.
            let level = self.world.bounds().grown(margin);
            let inside: Vec<Vec3> = subjects.iter().copied().filter(|&point| level.contains(point)).collect();
            return Aabb::from_points(if inside.is_empty() { subjects } else { inside }).grown(margin);
        }
        if self.floors().is_empty() {
            let bounds = self.world.bounds();
            return if bounds.size().is_finite() { bounds } else { Aabb::new(-margin, margin) };
        }
        Aabb::from_points(self.floors().iter().flat_map(|floor| floor.corners.iter().copied()))
    }
}
