//! What a place sets for all its parts and characters.

use prowlkit_world::{CollisionGroups, Units};
use rbx_dom_weak::{Instance, WeakDom};

use super::properties::{Properties, blob};
use crate::Settings;
use crate::bytes::Bytes;

/// How high a character really jumps at the default power, in default gravity.
const JUMP_HEIGHT: f32 = 7.2;
const JUMP_POWER: f32 = 50.0;

pub(super) fn service<'d>(dom: &'d WeakDom, class: &str) -> Option<&'d Instance> {
    dom.root().children().iter().filter_map(|&child| dom.get_by_ref(child)).find(|child| child.class == class)
}

pub(super) fn settings(dom: &WeakDom, workspace: &dyn Properties) -> Settings {
    let changed = |instance: &dyn Properties, name| {
        instance.property(name).and_then(|_| instance.number(name)).filter(|number| number.is_finite())
    };
    // A place without gravity, or whose players cannot walk, says nothing about its NPCs.
    let gravity = changed(workspace, "Gravity").filter(|&gravity| gravity > 0.0);
    let player = service(dom, "StarterPlayer").map(|player| player as &dyn Properties);
    let setting = |name| changed(player?, name).filter(|&number| number >= 0.0);
    let jump_height = if player.and_then(|player| player.flag("CharacterUseJumpPower")).unwrap_or(true) {
        let power = setting("CharacterJumpPower");
        let lightness = gravity.map_or(1.0, |gravity| Units::Studs.gravity() / gravity);
        power
            .or(gravity.and(Some(JUMP_POWER)))
            .map(|power| JUMP_HEIGHT * (power / JUMP_POWER).powi(2) * lightness)
    } else {
        setting("CharacterJumpHeight")
    };
    Settings {
        gravity,
        walk_speed: setting("CharacterWalkSpeed").filter(|&speed| speed > 0.0),
        jump_height,
        fall_limit: changed(workspace, "FallenPartsDestroyHeight"),
    }
}

/// The place's collision groups, or `None` if their data is damaged.
pub(super) fn collision_groups(workspace: &dyn Properties) -> Option<CollisionGroups> {
    let saved = match (workspace.property("CollisionGroupData"), workspace.text("CollisionGroups")) {
        (Some(data), _) => packed_groups(blob(&data)?)?,
        (None, Some(text)) => text.split_terminator('\\').map(written_group).collect::<Option<_>>()?,
        (None, None) => Vec::new(),
    };
    let mut groups = CollisionGroups::default();
    let ids: Vec<_> = saved
        .iter()
        .take(CollisionGroups::MAX)
        .map(|group| groups.register(&group.name).ok())
        .collect::<Option<_>>()?;
    for (own, &a) in saved.iter().zip(&ids) {
        for (other, &b) in saved.iter().zip(&ids) {
            if own.mask.unbounded_shr(other.bit.into()) & 1 == 0 {
                groups.set_collidable(a, b, false);
            }
        }
    }
    Some(groups)
}

struct SavedGroup {
    name: String,
    /// Its place in the masks.
    bit: u8,
    /// The groups that it collides with.
    mask: u32,
}

fn packed_groups(data: &[u8]) -> Option<Vec<SavedGroup>> {
    let mut bytes = Bytes(data);
    let Some([1, count]) = bytes.array() else { return data.is_empty().then(Vec::new) };
    let mut group = || {
        let ([bit, _mask_size], mask, length) = (bytes.array()?, bytes.u32()?, bytes.u8()?);
        Some(SavedGroup { name: String::from_utf8_lossy(bytes.take(length.into())?).into(), bit, mask })
    };
    (0..count).map(|_| group()).collect()
}

/// The older form: `Name^id^mask`.
fn written_group(text: &str) -> Option<SavedGroup> {
    let mut fields = text.split('^');
    let (name, bit, mask) =
        (fields.next()?.into(), fields.next()?.parse().ok()?, fields.next()?.parse::<i64>().ok()?);
    Some(SavedGroup { name, bit, mask: mask as u32 })
}
