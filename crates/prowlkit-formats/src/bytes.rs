//! Reads little-endian values from a slice. Each read is `None` where the bytes run out.

use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub(crate) fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(crate) fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// A 32-bit count or length.
    pub(crate) fn count(&mut self) -> Option<usize> {
        self.u32().map(|count| count as usize)
    }

    /// A count, then that many records of `size` bytes.
    pub(crate) fn records(&mut self, size: usize) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.take(count.checked_mul(size)?)
    }

    pub(crate) fn points(&mut self, count: usize) -> Option<Vec<Vec3>> {
        let (floats, _) = self.take(count.checked_mul(12)?)?.as_chunks();
        Some(floats.as_chunks().0.iter().map(|point| Vec3::from(point.map(f32::from_le_bytes))).collect())
    }
}

/// Bytes as text, without a byte order mark.
pub(crate) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The start of a user's text, quoted and escaped for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", &text[..text.floor_char_boundary(80)])
}

/// A number, also in the ways that Microsoft's C library spells infinity and NaN.
pub(crate) fn float(text: &str) -> Option<f32> {
    text.parse().ok().or_else(|| {
        let unsigned = text.trim_start_matches('-');
        if unsigned.starts_with("1.#INF") {
            return Some(if unsigned == text { f32::INFINITY } else { f32::NEG_INFINITY });
        }
        (unsigned.starts_with("1.#") || unsigned.starts_with("nan(")).then_some(f32::NAN)
    })
}
