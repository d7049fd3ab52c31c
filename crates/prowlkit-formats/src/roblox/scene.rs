//! Walks the Workspace, and fills a level with what is in it.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use prowlkit_world::{Aabb, Attribute, LinkId, Name, RegionId, SolidId, Units, World};
use rbx_dom_weak::types::{Ref, Variant};
use rbx_dom_weak::{Instance, WeakDom};

use super::properties::{Properties, blob, is_a, vector};
use super::{PartReader, Place, apply_modifier, is_part, link, read_dom, read_terrain, settings};
use crate::bytes::quoted;
use crate::{Level, LoadError, Marker, Seat, Settings, Sound, limits};

/// `Enum.ModelStreamingMode.Persistent` and `PersistentPerPlayer`.
const PERSISTENT_MODES: [u32; 2] = [2, 3];

pub(crate) fn read(content: &[u8], units: Units) -> Result<Level, LoadError> {
    let dom = read_dom(content)?;
    let workspace = settings::service(&dom, "Workspace").unwrap_or(dom.root());
    let mut scene = Scene {
        dom: &dom,
        level: Level::new(World::new(units)),
        parts: PartReader::default(),
        solids: HashMap::new(),
        regions: HashMap::new(),
        attachments: HashMap::new(),
        links: Vec::new(),
    };
    scene.level.settings = settings::settings(&dom, workspace);
    if let Err(error) = scene.level.agent_profile().validate() {
        scene.level.warn(format!("the place's gravity, walk speed and jump are ignored: {error}"));
        scene.level.settings =
            Settings { fall_limit: scene.level.settings.fall_limit, ..Settings::default() };
    }
    match settings::collision_groups(workspace) {
        Some(groups) => *scene.level.world.groups_mut() = groups,
        None => scene.level.warn("the collision groups are damaged, so every part is in Default".into()),
    }
    scene.walk(workspace)?;
    let links = scene.add_links();
    let (Scene { mut level, solids, regions, .. }, workspace) = (scene, workspace.referent());
    level.place = Some(Place { dom, workspace, solids, regions, links });
    Ok(level)
}

/// What an instance takes from those that it is in.
#[derive(Clone, Default)]
struct Setting {
    model: Option<Name>,
    tags: Vec<Name>,
    character: bool,
    persistent: bool,
}

/// An instance whose children are being visited.
struct Frame<'d> {
    instance: &'d Instance,
    children: std::slice::Iter<'d, Ref>,
    setting: Setting,
    /// Where it is, if it is a part or attachment.
    pose: Option<(Vec3, Quat)>,
    /// The box of the parts found in it so far.
    bounds: Aabb,
}

struct Scene<'d> {
    dom: &'d WeakDom,
    level: Level,
    parts: PartReader,
    solids: HashMap<Ref, SolidId>,
    regions: HashMap<Ref, RegionId>,
    attachments: HashMap<Ref, Vec3>,
    /// They wait until all attachments are known.
    links: Vec<&'d Instance>,
}

impl<'d> Frame<'d> {
    fn new(instance: &'d Instance, setting: Setting) -> Self {
        Self { instance, children: instance.children().iter(), setting, pose: None, bounds: Aabb::EMPTY }
    }
}

impl<'d> Scene<'d> {
    fn walk(&mut self, workspace: &'d Instance) -> Result<(), LoadError> {
        let mut frames = vec![Frame::new(workspace, Setting::default())];
        while let Some(mut frame) = frames.pop() {
            match frame.children.next().and_then(|&child| self.dom.get_by_ref(child)) {
                Some(child) => {
                    let entered = self.enter(child, &frame)?;
                    frames.extend([frame, entered]);
                }
                None => {
                    let Some(parent) = frames.last_mut() else { break };
                    parent.bounds = parent.bounds.union(frame.bounds);
                    if !frame.bounds.is_empty() && is_a(&frame.instance.class, "Model") {
                        self.add_marker(frame.instance, frame.bounds.centre().with_y(frame.bounds.min.y));
                    }
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, instance: &'d Instance, parent: &Frame) -> Result<Frame<'d>, LoadError> {
        let properties: &dyn Properties = instance;
        let mut frame = Frame::new(instance, parent.setting.clone());
        match (instance.class.as_str(), parent.pose) {
            (class, _) if is_part(class) => {
                if let Some(bounds) = self.add_part(instance, &frame.setting)? {
                    (frame.pose, frame.bounds) = (Some(properties.pose()), bounds);
                }
            }
            ("Terrain", _) => {
                self.add_terrain(properties)?;
                frame.pose = Some(Default::default());
            }
            ("Attachment" | "Bone", Some((origin, turn))) => {
                let (offset, rotation) = properties.pose();
                let position = origin + turn * offset;
                frame.pose = Some((position, turn * rotation));
                self.attachments.insert(instance.referent(), position);
                if !frame.setting.character && position.is_finite() {
                    self.add_marker(instance, position);
                }
            }
            ("Sound", Some((position, _))) => self.level.sounds.push(sound(properties, position)),
            ("PathfindingLink", _) => self.links.push(instance),
            // What these show is drawn in a frame, and is not in the world.
            ("ViewportFrame" | "WorldModel", _) => frame.children = [].iter(),
            (class, _) if is_a(class, "Model") => self.enter_model(instance, &mut frame.setting),
            _ => {}
        }
        Ok(frame)
    }

    fn enter_model(&self, model: &Instance, setting: &mut Setting) {
        let properties: &dyn Properties = model;
        if !setting.persistent {
            setting.model = Some(model.name.as_str().into());
        }
        setting.persistent |=
            properties.choice("ModelStreamingMode").is_some_and(|mode| PERSISTENT_MODES.contains(&mode));
        setting.character |= children_of_class(self.dom, model, "Humanoid").next().is_some();
        let above = std::mem::replace(&mut setting.tags, properties.tags());
        setting.tags.truncate(limits::INHERITED_TAGS);
        limits::inherit_tags(&mut setting.tags, &above);
    }

    /// Returns the part's box, unless it had to be left out.
    fn add_part(&mut self, instance: &Instance, setting: &Setting) -> Result<Option<Aabb>, LoadError> {
        let properties: &dyn Properties = instance;
        let part = self.parts.solid(properties, self.level.world.groups());
        self.parts.check_size()?;
        let mut solid = part.solid;
        (solid.model, solid.character, solid.persistent) =
            (setting.model.clone(), setting.character, setting.persistent);
        solid.attributes = attributes(self.dom, properties);
        limits::inherit_tags(&mut solid.tags, &setting.tags);
        let modifiers =
            children_of_class(self.dom, instance, "PathfindingModifier").filter(|_| !setting.character);
        let regions: Vec<_> = modifiers
            .filter_map(|modifier| Some((modifier.referent(), apply_modifier(modifier, &mut solid)?)))
            .collect();

        let approximated =
            (part.approximated && solid.collides && !solid.character).then(|| solid.name.clone());
        let bounds = solid.bounds();
        let added = self.level.world.add_solid(solid);
        let Some(id) = self.level.kept(added) else { return Ok(None) };
        self.solids.insert(instance.referent(), id);
        self.level.approximated.extend(approximated);
        for (modifier, region) in regions {
            let added = self.level.world.add_region(region);
            self.regions.extend(self.level.kept(added).map(|region| (modifier, region)));
        }

        let top = bounds.centre().with_y(bounds.max.y);
        match instance.class.as_str() {
            "SpawnLocation" if properties.flag("Enabled") != Some(false) => {
                let added = self.level.world.add_spawn(top);
                self.level.kept(added);
            }
            "Seat" | "VehicleSeat" => {
                self.level.seats.push(Seat {
                    solid: id,
                    position: top,
                    disabled: properties.flag("Disabled") == Some(true),
                });
            }
            _ => {}
        }
        Ok(Some(bounds))
    }

    fn add_terrain(&mut self, terrain: &dyn Properties) -> Result<(), LoadError> {
        let saved = terrain.property("SmoothGrid");
        let Some(grid) = saved.as_deref().and_then(blob).filter(|grid| !grid.is_empty()) else {
            return Ok(());
        };
        let (terrain, out_of_range) = read_terrain(grid)?;
        if out_of_range > 0 {
            self.level.warn(format!("{out_of_range} chunks of terrain lie out of range, and are left out"));
        }
        if !terrain.bounds().is_empty() {
            self.level.world.set_terrain(terrain);
        }
        Ok(())
    }

    fn add_marker(&mut self, instance: &dyn Properties, position: Vec3) {
        let (name, tags) = (instance.name().into(), instance.tags());
        self.level.markers.push(Marker { name, position, tags, attributes: attributes(self.dom, instance) });
    }

    fn add_links(&mut self) -> HashMap<Ref, LinkId> {
        let mut added_links = HashMap::new();
        for &instance in &self.links {
            let end = |name| self.attachments.get(&(instance as &dyn Properties).reference(name)?).copied();
            let Some((start, end)) = end("Attachment0").zip(end("Attachment1")) else {
                let path = quoted(&self.dom.full_path_of(instance.referent(), "."));
                self.level
                    .warn(format!("the link {path} is left out: it needs two attachments in the Workspace"));
                continue;
            };
            let added = self.level.world.add_link(link(instance, start, end));
            added_links.extend(self.level.kept(added).map(|id| (instance.referent(), id)));
        }
        added_links
    }
}

pub(super) fn children_of_class<'d>(
    dom: &'d WeakDom,
    parent: &'d Instance,
    class: &'static str,
) -> impl Iterator<Item = &'d Instance> {
    parent
        .children()
        .iter()
        .filter_map(|&child| dom.get_by_ref(child))
        .filter(move |child| child.class == class)
}

fn sound(sound: &dyn Properties, position: Vec3) -> Sound {
    Sound {
        name: sound.name().into(),
        position,
        volume: sound.number("Volume").unwrap_or_default(),
        range: sound.number("RollOffMaxDistance").unwrap_or_default(),
        playing: sound.flag("Playing").unwrap_or_default(),
        looped: sound.flag("Looped").unwrap_or_default(),
        tags: sound.tags(),
    }
}

/// The attributes of the kinds that a world holds. The others stay in the DOM.
fn attributes(dom: &WeakDom, instance: &dyn Properties) -> Vec<(Name, Attribute)> {
    let saved = instance.property("Attributes");
    let Some(Variant::Attributes(saved)) = saved.as_deref() else { return Vec::new() };
    let convert = |value: &Variant| {
        Some(match *value {
            Variant::Bool(flag) => Attribute::Bool(flag),
            Variant::Int32(number) => Attribute::Number(number.into()),
            Variant::Float32(number) => Attribute::Number(number.into()),
            Variant::Float64(number) => Attribute::Number(number),
            Variant::Vector3(value) => Attribute::Vector(vector(value)),
            Variant::CFrame(frame) => Attribute::Vector(vector(frame.position)),
            Variant::Ref(target) => Attribute::Instance(dom.get_by_ref(target)?.name.as_str().into()),
            _ => Attribute::Text(String::from_utf8_lossy(blob(value)?).into()),
        })
    };
    saved.iter().filter_map(|(name, value)| Some((name.into(), convert(value)?))).collect()
}
