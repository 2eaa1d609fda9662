//! Numbers as bytes, in as few as they need.
//!
//! This is zigzag LEB128, as in Protocol Buffers. The sign is moved to the lowest bit, and the
//! number is then written seven bits at a time. One is added in between, which turns `ABSENT` from
//! the largest number into 0. It and nearly all of a game's numbers, from -63 to 63, take one byte.

const BITS_IN_A_BYTE: u32 = 7;
/// Set on every byte of a number but its last.
const MORE: u8 = 1 << BITS_IN_A_BYTE;

#[inline]
fn unsigned(value: i64) -> u64 {
    let sign = value >> (i64::BITS - 1);
    (((value << 1) ^ sign) as u64).wrapping_add(1)
}

#[inline]
fn signed(bits: u64) -> i64 {
    let zigzag = bits.wrapping_sub(1);
    let sign = -((zigzag & 1) as i64);
    (zigzag >> 1) as i64 ^ sign
}

/// The number's byte, if it takes only one.
#[inline]
pub(super) fn one_byte(value: i64) -> Option<u8> {
    let bits = unsigned(value);
    (bits < MORE.into()).then_some(bits as u8)
}

#[inline]
pub(super) fn write(bytes: &mut Vec<u8>, value: i64) {
    let mut rest = unsigned(value);
    while rest >= MORE.into() {
        bytes.push(rest as u8 | MORE);
        rest >>= BITS_IN_A_BYTE;
    }
    bytes.push(rest as u8);
}

/// It first supposes that each takes one byte, which needs no test until the end.
#[inline]
pub(super) fn write_all(bytes: &mut Vec<u8>, values: impl Iterator<Item = i64> + Clone) {
    let start = bytes.len();
    let mut all_bits = 0;
    bytes.extend(values.clone().map(unsigned).map(|bits| {
        all_bits |= bits;
        bits as u8
    }));
    if all_bits >= MORE.into() {
        bytes.truncate(start);
        for value in values {
            write(bytes, value);
        }
    }
}

pub(super) struct Reader<'a>(std::slice::Iter<'a, u8>);

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.iter())
    }

    #[inline]
    pub fn read(&mut self) -> i64 {
        let mut bits = 0;
        let mut shift = 0;
        for byte in &mut self.0 {
            bits |= u64::from(byte & !MORE) << shift;
            shift += BITS_IN_A_BYTE;
            if byte & MORE == 0 {
                break;
            }
        }
        signed(bits)
    }

    /// The bytes that have not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.0.as_slice()
    }
}
