use prowlkit_formats::{Format, Settings};
use prowlkit_world::{Attribute, CollisionGroup, Filter, Link, Shape, Vec3};
use rbx_binary::CompressionType;
use rbx_dom_weak::InstanceBuilder;
use rbx_dom_weak::types::{Attributes, BinaryString, CFrame, Enum, Matrix3, Tags};

use crate::files::*;

fn tags(tag: &str) -> Tags {
    vec![tag.to_owned()].into()
}

#[test]
fn each_class_of_part_has_its_shape() {
    let (at, size) = ([0.0; 3], [8.0, 4.0, 6.0]);
    let shaped = |name, shape| part("Part", name, at, size).with_property("Shape", Enum::from_u32(shape));
    let level = open_parts([
        shaped("Ball", 0),
        shaped("Cylinder", 2),
        shaped("Ramp", 3),
        part("CornerWedgePart", "Corner", at, size),
        part("TrussPart", "Ladder", at, size).with_property("Material", Enum::from_u32(512)),
    ]);
    assert_eq!(solid(&level, "Ball").shape, Shape::Ball { radius: 2.0 });
    assert_eq!(solid(&level, "Cylinder").shape, Shape::Cylinder { radius: 2.0, length: 8.0 });
    assert_eq!(solid(&level, "Ramp").shape, Shape::Wedge { size: size.into() });
    assert_eq!(solid(&level, "Corner").shape, Shape::CornerWedge { size: size.into() });
    assert!(solid(&level, "Ladder").climbable && solid(&level, "Ladder").material == "Wood");
}

#[test]
fn a_turned_wedge_rises_the_way_it_faces() {
    let quarter_turn =
        Matrix3::new(vector([0.0, 0.0, 1.0]), vector([0.0, 1.0, 0.0]), vector([-1.0, 0.0, 0.0]));
    let wedge = InstanceBuilder::new("WedgePart").with_property("Size", vector([8.0; 3]));
    let level = open_parts([wedge.with_property("CFrame", CFrame::new(vector([0.0; 3]), quarter_turn))]);
    assert_eq!(height_at(&level, 3.0, 0.0), Some(3.0));
}

#[test]
fn only_the_workspace_is_solid_and_characters_are_not() {
    let rig = InstanceBuilder::new("Model").with_child(InstanceBuilder::new("Humanoid"));
    let rig = rig.with_child(part("Part", "Torso", [0.0, 3.0, 0.0], [2.0; 3]));
    let stored = InstanceBuilder::new("ServerStorage").with_child(part("Part", "Spare", [0.0; 3], [9.0; 3]));
    let level = open_place(&game([workspace([ground(), rig]), stored]));
    assert_eq!((level.world.solids().count(), height_at(&level, 0.0, 0.0)), (1, Some(0.0)));
    assert!(!level.world.line_of_sight(Vec3::Y * 9.0, Vec3::Y, Filter::QUERYABLE));
    assert_eq!(level.place.unwrap().solids.len(), 2);
}

#[test]
fn a_model_file_is_a_level() {
    assert_eq!(
        height_at(&open_place(&game([InstanceBuilder::new("Model").with_child(ground())])), 0.0, 0.0),
        Some(0.0)
    );
}

#[test]
fn modifiers_label_tops_and_make_regions() {
    let modifier = |label: &str| InstanceBuilder::new("PathfindingModifier").with_property("Label", label);
    let block = |name| part("Part", name, [0.0; 3], [4.0; 3]);
    let level = open_parts([
        block("Road").with_child(modifier("Fast")),
        block("Fog").with_property("CanCollide", false).with_child(modifier("Danger")),
        block("Door").with_child(modifier("").with_property("PassThrough", true)),
    ]);
    assert_eq!(solid(&level, "Road").label.as_deref(), Some("Fast"));
    let regions = level
        .world
        .regions()
        .map(|(_, region)| (region.name.as_str(), region.label.as_deref(), region.pass_through));
    assert_eq!(regions.collect::<Vec<_>>(), [("Fog", Some("Danger"), false), ("Door", None, true)]);
}

#[test]
fn a_link_joins_its_attachments() {
    let [near, far] = [-9.0, 9.0].map(|x| placed("Attachment", "End", [x, 0.5, 0.0]));
    let link = |name| {
        InstanceBuilder::new("PathfindingLink").with_name(name).with_property("Attachment0", near.referent())
    };
    let boat =
        link("Boat").with_property("Attachment1", far.referent()).with_property("IsBidirectional", false);
    let level =
        open_parts([boat.with_property("Label", "Boat"), link("Loose"), ground().with_children([near, far])]);
    let links: Vec<_> = level.world.links().map(|(_, link)| link.clone()).collect();
    assert_eq!(links, [Link::new("Boat", Vec3::X * -9.0, Vec3::X * 9.0).one_way()]);
    assert!(warnings(&level).contains("Workspace.Loose"));
}

#[test]
fn spawns_seats_sounds_tags_and_attributes_are_read() {
    let sound = InstanceBuilder::new("Sound").with_name("Hum").with_property("RollOffMaxDistance", 40_f32);
    let attributes = Attributes::new().with("Locked", true).with("Key", "Brass");
    let leaf = part("Part", "Leaf", [5.0, 4.0, 0.0], [4.0, 8.0, 1.0]).with_property("Attributes", attributes);
    let door = InstanceBuilder::new("Model").with_name("Gate").with_property("Tags", tags("Door"));
    let door = door.with_property("ModelStreamingMode", Enum::from_u32(2));
    let level = open_parts([
        part("SpawnLocation", "Start", [1.0, 0.5, 2.0], [6.0, 1.0, 6.0]),
        part("Seat", "Chair", [9.0, 1.0, 9.0], [2.0; 3]).with_child(sound),
        door.with_child(leaf.with_property("Tags", tags("Wooden"))),
    ]);
    assert_eq!((level.world.spawns(), level.seats[0].position), (&[v(1.0, 1.0, 2.0)][..], v(9.0, 2.0, 9.0)));
    assert_eq!(
        (level.sounds[0].position, level.sounds[0].range, level.sounds[0].volume),
        (v(9.0, 1.0, 9.0), 40.0, 0.5)
    );
    let leaf = solid(&level, "Leaf");
    assert_eq!(
        (&leaf.tags[..], leaf.model.as_deref(), leaf.persistent),
        (&["Wooden".into(), "Door".into()][..], Some("Gate"), true)
    );
    assert_eq!(leaf.get_attribute("Key"), Some(&Attribute::Text("Brass".into())));
    assert_eq!((level.markers[0].name.as_str(), level.markers[0].position), ("Gate", v(5.0, 0.0, 0.0)));
}

#[test]
fn an_attribute_that_holds_an_instance_costs_no_other() {
    let dom = game([part("Part", "Lever", [0.0; 3], [1.0; 3])
        .with_child(InstanceBuilder::new("Script").with_name("Gate"))]);
    let in_xml =
        xml(&dom).replacen("</Properties>", r#"<Ref name="__attrRef_Opens">1</Ref></Properties>"#, 1);
    let level = open(in_xml, Format::Roblox).unwrap();
    assert_eq!(solid(&level, "Lever").attributes, [("Opens".into(), Attribute::Instance("Gate".into()))]);

    // The binary writer numbers children before their parents.
    let blob =
        [words([2]), counted(b"Opens"), vec![0x25], words([0]), counted(b"Stiff"), vec![3, 1]].concat();
    let file =
        with_column(&binary(&dom, CompressionType::None), 1, "AttributesSerialize", 1, &counted(&blob));
    let expected =
        [("Opens".into(), Attribute::Instance("Gate".into())), ("Stiff".into(), Attribute::Bool(true))];
    assert_eq!(solid(&open(file, Format::Roblox).unwrap(), "Lever").attributes, expected);
}

#[test]
fn collision_groups_hide_parts_from_queries() {
    let data =
        [&[1, 2, 0, 4][..], &words([!2]), b"\x07Default", &[1, 4], &words([!1]), b"\x05Ghost"].concat();
    let place = workspace([ground().with_property("CollisionGroup", "Ghost")]);
    let level = open_place(&game([place.with_property("CollisionGroupData", BinaryString::from(data))]));
    let passes =
        |group| level.world.line_of_sight(Vec3::Y, Vec3::NEG_Y * 9.0, Filter::COLLIDING.group(group));
    assert!(passes(CollisionGroup::DEFAULT) && !passes(level.world.groups().find("Ghost").unwrap()));
}

#[test]
fn the_places_gravity_and_jump_shape_its_agents() {
    assert_eq!(open_parts([ground()]).settings, Settings::default());

    let weightless = open_place(&game([workspace([]).with_property("Gravity", 0.01_f32)]));
    assert!(weightless.settings == Settings::default() && warnings(&weightless).contains("gravity"));

    let moon = open_place(&game([workspace([]).with_property("Gravity", 98.1_f32)])).agent_profile();
    assert!(moon.gravity == 98.1 && (moon.jump_height - 13.0).abs() < 1e-3, "{moon:?}");

    let player = InstanceBuilder::new("StarterPlayer").with_property("CharacterUseJumpPower", false);
    let player =
        player.with_property("CharacterJumpHeight", 10_f32).with_property("CharacterWalkSpeed", 24_f32);
    let settings = open_place(&game([workspace([]), player])).settings;
    assert_eq!((settings.jump_height, settings.walk_speed), (Some(10.0), Some(24.0)));
}

#[test]
fn a_part_that_is_far_flung_or_nowhere_costs_only_a_warning() {
    let stray = |name, x| part("Part", name, [x, 0.0, 0.0], [1.0; 3]);
    let level = open_parts([stray("Flung", 1e6), stray("Lost", f32::NAN), ground()]);
    assert_eq!(level.world.fingerprint(), open_parts([ground()]).world.fingerprint());
    assert!(
        warnings(&level).contains("\"Flung\" reaches 1000000")
            && warnings(&level).contains("\"Lost\" is not a number")
    );
    assert_eq!(open_parts((0..100).map(|_| stray("Flung", 1e6))).warnings.len(), 11);
}
