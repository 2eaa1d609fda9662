//! Numbers as bytes, in as few as they need.
//!
//! This is zigzag LEB128, as in Protocol Buffers. The sign is moved to the lowest bit, and the
//! number is then written seven bits at a time. Nearly all of a game's numbers lie from -64 to 63,
//! and take one byte.

const BITS_IN_A_BYTE: u32 = 7;
/// Set on every byte of a number but its last.
const MORE: u8 = 1 << BITS_IN_A_BYTE;

#[inline]
pub(super) fn write(bytes: &mut Vec<u8>, value: i64) {
    let sign = value >> (i64::BITS - 1);
    let mut rest = ((value << 1) ^ sign) as u64;
    while rest >= MORE.into() {
        bytes.push(rest as u8 | MORE);
        rest >>= BITS_IN_A_BYTE;
    }
    bytes.push(rest as u8);
}

pub(super) struct Reader<'a>(std::slice::Iter<'a, u8>);

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.iter())
    }

    #[inline]
    pub fn read(&mut self) -> i64 {
        let mut zigzag = 0;
        let mut shift = 0;
        for byte in &mut self.0 {
            zigzag |= u64::from(byte & !MORE) << shift;
            shift += BITS_IN_A_BYTE;
            if byte & MORE == 0 {
                break;
            }
        }
        let sign = -((zigzag & 1) as i64);
        (zigzag >> 1) as i64 ^ sign
    }
}
