//! A compiled shader's container, and the reflection (`RDEF`) of a Shader Model 5 program.

use crate::{
    Result,
    bytes::{Bytes, Record},
    metaparam::MAX_BUFFER_SIZE,
};

const MAGIC: &[u8] = b"DXBC";
/// How deep structs may nest. Past this, a type holds itself.
const MAX_DEPTH: usize = 16;
/// The most members over all buffers, structs included. Shared types could otherwise multiply.
const MAX_MEMBERS: usize = 1 << 16;
const STRUCT: u16 = 5;

/// A shader program, as far as binding needs it.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Program {
    /// The four-letter tag and the size in bytes of each part of the container.
    pub parts: Vec<(String, usize)>,
    /// The program's `RDEF` part. `None` if it has none, like Elden Ring's, which are DXIL.
    pub reflection: Option<Reflection>,
}

/// What a shader program declares.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reflection {
    /// The program's constant buffers.
    pub buffers: Vec<ConstantBuffer>,
    /// The name and the register of each texture that the program binds.
    pub textures: Vec<(String, usize)>,
}

/// A constant buffer.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ConstantBuffer {
    /// The buffer's name, such as `cbMtdParam`.
    pub name: String,
    /// The buffer's register, or `None` if it is not bound.
    pub register: Option<usize>,
    /// The buffer's size, in bytes.
    pub size: usize,
    /// Every member that is not a struct, with nested ones flattened.
    pub members: Vec<Member>,
}

/// A scalar, vector, matrix or array in a constant buffer.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Member {
    /// The names of the structs that hold the member and then its own, joined by full stops.
    pub path: String,
    /// The member's offset from the start of its buffer, in bytes.
    pub offset: usize,
    /// Whether the member's numbers are floats, rather than booleans or integers.
    pub is_float: bool,
    /// How many numbers are in one row of the member.
    pub columns: usize,
    /// The member's rows, times its length if it is an array.
    pub rows: usize,
    /// Whether the program reads the variable that holds the member.
    pub used: bool,
}

impl Member {
    /// The member's own name, without those of the structs that hold it.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

impl Program {
    /// Whether `bytes` begin as a program does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads a DXBC or DXIL container.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "DXBC" };
        let header = file.header(MAGIC, 0x20)?;
        file.record(0, header.word(0x18))?;
        let mut program = Self::default();
        for entry in file.table(0x20, header.word(0x1C), 4)? {
            let head = file.record(entry.word(0), 8)?;
            let part = file.record(head.at + 8, head.word(4))?;
            if head.bytes.starts_with(b"RDEF") && program.reflection.is_none() {
                program.reflection =
                    Some(reflect(Bytes { all: part.bytes, format: "the RDEF part of a DXBC" })?);
            }
            program.parts.push((head.bytes[..4].escape_ascii().to_string(), part.bytes.len()));
        }
        Ok(program)
    }
}

fn reflect(file: Bytes<'_>) -> Result<Reflection> {
    let header = file.record(0, 32)?;
    if !header.bytes.ends_with(b"RD11") || header.word(16) & 0xFFFF != 0x0500 {
        return Err(file.fault(16, "it is not Shader Model 5.0, whose records alone are known"));
    }
    let mut walk = Walk { file, left: MAX_MEMBERS, members: Vec::new() };
    let mut reflection = Reflection::default();
    let mut registers = std::collections::HashMap::new();
    for binding in file.table(header.word(12), header.word(8), 32)? {
        let name = walk.name(binding)?;
        let register = binding.word(20);
        match binding.word(4) {
            0 => drop(registers.insert(name, register)),
            2 if register < 128 => reflection.textures.push((name, register)),
            2 => {
                return Err(file.fault(
                    binding.at + 20,
                    format!("{name} is at t{register}; Direct3D has 128"),
                ));
            }
            _ => {}
        }
    }
    for buffer in
        file.table(header.word(4), header.word(0), 24)?.filter(|buffer| buffer.word(20) == 0)
    {
        let name = walk.name(buffer)?;
        let size = buffer.word(12);
        if size > MAX_BUFFER_SIZE {
            return Err(file.fault(
                buffer.at + 12,
                format!("{name} has {size} bytes; a constant buffer holds {MAX_BUFFER_SIZE}"),
            ));
        }
        for variable in file.table(buffer.word(8), buffer.word(4), 40)? {
            let top = Member {
                path: walk.name(variable)?,
                offset: variable.word(4),
                used: variable.word(12) & 2 != 0,
                ..Member::default()
            };
            walk.flatten(top, variable.word(16), 0)?;
        }
        let members = std::mem::take(&mut walk.members);
        if let Some(member) = members
            .iter()
            .find(|member| member.offset + 4 * member.columns.min(4) > size && member.rows == 1)
        {
            return Err(file.fault(
                buffer.at,
                format!("{} is at byte {} of {name}, which has {size}", member.path, member.offset),
            ));
        }
        reflection.buffers.push(ConstantBuffer {
            register: registers.get(&name).copied(),
            name,
            size,
            members,
        });
    }
    Ok(reflection)
}

struct Walk<'a> {
    file: Bytes<'a>,
    left: usize,
    members: Vec<Member>,
}

impl Walk<'_> {
    /// The name that a record begins with.
    fn name(&mut self, record: Record<'_>) -> Result<String> {
        let name = self.file.shift_jis(record.word(0))?.to_string();
        // A long name counts for several, since every member below it repeats it.
        self.left = (self.left.checked_sub(1 + name.len() / 128)).ok_or_else(|| {
            self.file
                .fault(record.at, format!("it has more than the limit of {MAX_MEMBERS} members"))
        })?;
        Ok(name)
    }

    fn flatten(&mut self, member: Member, type_at: usize, depth: usize) -> Result<()> {
        let [class, base, rows, columns, length, count] =
            self.file.record(type_at, 16)?.get::<[u16; 6]>(0);
        if class != STRUCT {
            let rows = usize::from(rows) * usize::from(length.max(1));
            self.members.push(Member {
                is_float: base == 3,
                columns: columns.into(),
                rows,
                ..member
            });
            return Ok(());
        }
        if depth == MAX_DEPTH || member.path.len() > 1024 {
            return Err(self.file.fault(
                type_at,
                format!("its types form a cycle, or nest more than {MAX_DEPTH} deep"),
            ));
        }
        for inner in self.file.table(self.file.record(type_at, 16)?.word(12), count.into(), 12)? {
            let path = format!("{}.{}", member.path, self.name(inner)?);
            self.flatten(
                Member { path, offset: member.offset + inner.word(8), ..member },
                inner.word(4),
                depth + 1,
            )?;
        }
        Ok(())
    }
}
