//! Grows a small light bank into a large one, since no large one can be shipped.

const HEADER_SIZE: usize = 0x3C;
const VERSION: u32 = 18;
const RECORD_SIZE: usize = 0xE8;

const VERSION_AT: usize = 0x04;
const COUNT_AT: usize = 0x08;
const NAMES_SIZE_AT: usize = 0x0C;
/// Where a record holds its name's offset into the name block.
const NAME_AT: usize = 0x10;

/// A bank of `count` lights that cycles through those of `seed`, an unpacked version 18 bank.
///
/// Each light gets its own copy of its name, as in a real bank.
pub fn repeat(seed: &[u8], count: usize) -> Result<Vec<u8>, &'static str> {
    let (header, body) = seed.split_at_checked(HEADER_SIZE).ok_or("too short for a bank")?;
    if u32_at(header, VERSION_AT) != VERSION {
        return Err("not a version 18 bank");
    }
    let (seed_names, seed_records) = body
        .split_at_checked(u32_at(header, NAMES_SIZE_AT) as usize)
        .ok_or("the name block is cut short")?;
    if seed_records.is_empty() || seed_records.len() % RECORD_SIZE != 0 {
        return Err("the bank has no lights, or its last is cut short");
    }

    let (mut names, mut records) = (Vec::new(), Vec::new());
    for record in seed_records.chunks(RECORD_SIZE).cycle().take(count) {
        let name = name_at(seed_names, u32_at(record, NAME_AT) as usize)
            .ok_or("a name runs out of the name block")?;
        records.extend(&record[..NAME_AT]);
        records.extend((names.len() as u64).to_le_bytes());
        records.extend(&record[NAME_AT + 8..]);
        names.extend(name);
        // The game's tools pad names this way.
        names.resize(names.len().next_multiple_of(16), 0);
    }

    let mut bank = [header, &names, &records].concat();
    bank[COUNT_AT..][..4].copy_from_slice(&(count as u32).to_le_bytes());
    bank[NAMES_SIZE_AT..][..4].copy_from_slice(&(names.len() as u32).to_le_bytes());
    Ok(bank)
}

/// A UTF-16 name with its terminator.
fn name_at(names: &[u8], offset: usize) -> Option<&[u8]> {
    let rest = names.get(offset..)?;
    let units = rest.chunks_exact(2).position(|unit| unit == [0, 0])?;
    Some(&rest[..2 * (units + 1)])
}

fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap())
}
