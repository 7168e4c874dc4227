//! FLVER2, a model, as far as drawing needs it. Its frame is left-handed, +Y up, in metres.

mod vertices;

use std::ops::Range;

use crate::{
    Result, Text,
    bytes::{Bytes, Record},
};
pub use vertices::Vertices;

const MAGIC: &[u8] = b"FLVER\0L\0";
/// The bytes that [`Flver::bounds`] needs.
pub const HEADER_SIZE: usize = 0x80;
/// Meshes may share buffers, but may not unpack to more than this many times the file.
const MAX_GROWTH: usize = 16;
/// The flags of a face set that is a lower level of detail or a motion-blur copy.
const NOT_THE_FULL_SET: u32 = 0x8700_0000;

/// A model's use of a material.
#[derive(Debug, Clone, PartialEq)]
pub struct Material<'a> {
    /// Its own name.
    pub name: Text<'a>,
    /// The path of its definition, ending in `.mtd` or `.matxml`.
    pub definition: Text<'a>,
    /// Its texture bindings, whose paths are usually empty.
    pub textures: Vec<crate::material::TextureSlot<'a>>,
}

/// A bone. Its matrix is its parent's times T × Ry × Rz × Rx × S.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    /// Metres.
    pub translation: [f32; 3],
    /// Radians about X, Y and Z.
    pub rotation: [f32; 3],
    /// Along its own axes.
    pub scale: [f32; 3],
    /// Another node. No node is its own ancestor.
    pub parent: Option<usize>,
}

/// A mesh at its fullest level of detail.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    /// An index into [`Flver::materials`].
    pub material: usize,
    /// Whether its back faces are drawn.
    pub two_sided: bool,
    /// Counter-clockwise from the front. Each index has a vertex.
    pub triangles: Vec<[u32; 3]>,
    /// Its vertices.
    pub vertices: Vertices,
}

/// A model.
#[derive(Debug, Clone, PartialEq)]
pub struct Flver<'a> {
    /// The least and the greatest corner of a box round its posed vertices.
    pub bounds: [[f32; 3]; 2],
    /// Its materials.
    pub materials: Vec<Material<'a>>,
    /// Its nodes.
    pub nodes: Vec<Node>,
    /// The meshes that are drawn up close.
    pub meshes: Vec<Mesh>,
}

/// The tables that meshes refer to.
struct Tables<'a> {
    file: Bytes<'a>,
    header: Record<'a>,
    face_sets: Vec<Record<'a>>,
    buffers: Vec<Record<'a>>,
    layouts: Vec<Record<'a>>,
    /// Bytes that may still be read.
    budget: usize,
}

impl<'a> Flver<'a> {
    /// Whether `bytes` begin as a model does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC[..6])
    }

    /// A model's [`bounds`](Flver::bounds), from its header alone.
    pub fn bounds(start: &[u8]) -> Result<[[f32; 3]; 2]> {
        Ok(Bytes { all: start, format: "FLVER" }.header(MAGIC, HEADER_SIZE)?.get(0x28))
    }

    /// Where a model's vertices and indices begin, from its header alone. Its tables come before.
    pub fn data_offset(start: &[u8]) -> Result<usize> {
        Ok(Bytes { all: start, format: "FLVER" }.header(MAGIC, HEADER_SIZE)?.word(0x0C))
    }

    /// From a model's `tables`, the ranges of its bytes that [`Flver::parse`] may read. They leave
    /// out the lower levels of detail and the copies for motion blur, which can be half of it.
    pub fn parts_read(tables: &[u8]) -> Result<Vec<Range<usize>>> {
        let file = Bytes { all: tables, format: "FLVER" };
        let header = file.header(MAGIC, HEADER_SIZE)?;
        let ([.., face_sets, buffers, _, _], data) =
            (read_tables(file, header)?, header.word(0x0C));
        let part = |offset: usize, size: usize| data + offset..(data + offset).saturating_add(size);
        let indices = face_sets
            .iter()
            .filter(|set| is_full(set))
            .map(|set| part(set.word(0x0C), index_bits(header, *set) / 8 * set.word(8)));
        let vertices = buffers.iter().map(|it| part(it.word(0x1C), it.word(8) * it.word(0x0C)));
        Ok([0..data, part(header.word(0x10), usize::MAX)]
            .into_iter()
            .chain(indices)
            .chain(vertices)
            .collect())
    }

    /// Reads a model.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "FLVER" };
        let header = file.header(MAGIC, HEADER_SIZE)?;
        if !(0x20010..=0x20021).contains(&header.word(8)) {
            return Err(file.fault(
                8,
                format!("the version is {:#x}, expected about 0x2001a", header.word(8)),
            ));
        }
        if header.get::<u16>(0x6A) & 0x8000 != 0 {
            return Err(file.fault(0x6A, "it is a SpeedTree model, whose vertices are not known"));
        }
        file.record(header.word(0x0C), header.word(0x10))?;
        let [_dummies, materials, nodes, meshes, face_sets, buffers, layouts, textures] =
            read_tables(file, header)?;
        let mut tables =
            Tables { file, header, face_sets, buffers, layouts, budget: MAX_GROWTH * bytes.len() };

        let string =
            |at: usize| if header.bytes[0x49] == 1 { file.utf16(at) } else { file.shift_jis(at) };
        let texture = |it: &Record<'a>| {
            Ok(crate::material::TextureSlot {
                name: string(it.word(4))?,
                path: string(it.word(0))?,
                scale: Some(it.get(8)),
            })
        };
        let material = |record: &Record<'a>| {
            let (count, first) = (record.word(0x08), record.word(0x0C));
            let own = textures
                .get(first..first + count)
                .filter(|own| own.len() <= 256)
                .or((count == 0).then_some(&[]));
            let own = own.ok_or_else(|| {
                file.fault(
                    record.at + 8,
                    format!(
                        "a material names textures {first} to {} of {}",
                        first + count,
                        textures.len()
                    ),
                )
            })?;
            Ok(Material {
                name: string(record.word(0))?,
                definition: string(record.word(4))?,
                textures: own.iter().map(texture).collect::<Result<_>>()?,
            })
        };
        let mut model = Self {
            bounds: header.get(0x28),
            materials: materials.iter().map(material).collect::<Result<_>>()?,
            nodes: read_nodes(file, &nodes)?,
            meshes: Vec::new(),
        };
        for record in meshes {
            if record.word(4) >= materials.len() {
                return Err(file.fault(
                    record.at + 4,
                    format!("a mesh names material {} of {}", record.word(4), materials.len()),
                ));
            }
            model.meshes.extend(tables.mesh(record)?);
        }
        Ok(model)
    }
}

/// Dummies, materials, nodes, meshes, face sets, vertex buffers, layouts and textures.
fn read_tables<'a>(file: Bytes<'a>, header: Record<'a>) -> Result<[Vec<Record<'a>>; 8]> {
    let shapes = [
        (0x14, 64),
        (0x18, 32),
        (0x1C, 128),
        (0x20, 48),
        (0x50, 32),
        (0x24, 32),
        (0x54, 16),
        (0x58, 32),
    ];
    let (mut tables, mut at) = (<[Vec<_>; 8]>::default(), HEADER_SIZE);
    for (table, (count_at, size)) in tables.iter_mut().zip(shapes) {
        table.extend(file.table(at, header.word(count_at), size)?);
        at += table.len() * size;
    }
    Ok(tables)
}

fn is_full(face_set: &Record<'_>) -> bool {
    face_set.get::<u32>(0) & NOT_THE_FULL_SET == 0
}

fn index_bits(header: Record<'_>, face_set: Record<'_>) -> usize {
    Some(face_set.word(0x18)).filter(|&bits| bits != 0).unwrap_or(header.bytes[0x48].into())
}

fn read_nodes(file: Bytes<'_>, records: &[Record<'_>]) -> Result<Vec<Node>> {
    let node = |it: &Record<'_>| Node {
        translation: it.get(0),
        rotation: it.get(0x10),
        scale: it.get(0x20),
        parent: it.get::<i16>(0x1C).try_into().ok(),
    };
    let nodes: Vec<Node> = records.iter().map(node).collect();
    // Each node is walked up to one that is already known to have a root.
    let mut rooted_by = vec![usize::MAX; nodes.len()];
    for start in 0..nodes.len() {
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| rooted_by.get(at).is_none_or(|&walk| walk >= start))
        {
            match rooted_by.get_mut(at) {
                None => {
                    return Err(file.fault(
                        records[start].at,
                        format!("node {start} descends from node {at} of {}", nodes.len()),
                    ));
                }
                Some(walk) if *walk == start => {
                    return Err(file.fault(
                        records[at].at + 0x1C,
                        format!("the parents of node {at} form a cycle"),
                    ));
                }
                Some(walk) => (*walk, next) = (start, nodes[at].parent),
            }
        }
    }
    Ok(nodes)
}

impl<'a> Tables<'a> {
    /// The records that a mesh lists at `field`, with their count before it.
    fn listed(
        &self,
        mesh: Record<'_>,
        field: usize,
        table: &[Record<'a>],
        what: &str,
    ) -> Result<Vec<Record<'a>>> {
        let record = |index: Record<'_>| {
            let missing = || {
                self.file.fault(
                    index.at,
                    format!("a mesh names {what} {} of {}", index.word(0), table.len()),
                )
            };
            table.get(index.word(0)).copied().ok_or_else(missing)
        };
        self.file.table(mesh.word(field), mesh.word(field - 4).min(64), 4)?.map(record).collect()
    }

    /// `size` bytes at an offset from the start of the data.
    fn data(&mut self, offset: usize, size: usize) -> Result<&'a [u8]> {
        let data = self.file.record(self.header.word(0x0C) + offset, size)?;
        self.budget = (self.budget.checked_sub(size)).ok_or_else(|| {
            self.file.fault(data.at, "its meshes share their data past all reason")
        })?;
        Ok(data.bytes)
    }

    /// Nothing for a mesh that is only a distant stand-in.
    fn mesh(&mut self, mesh: Record<'a>) -> Result<Option<Mesh>> {
        let sets = self.listed(mesh, 0x24, &self.face_sets, "face set")?;
        let Some(set) = sets.into_iter().find(is_full) else {
            return Ok(None);
        };
        let vertices = self.vertices(mesh)?;
        let bits = index_bits(self.header, set);
        let indices: Vec<u32> = match bits {
            16 => self
                .data(set.word(0x0C), 2 * set.word(8))?
                .as_chunks()
                .0
                .iter()
                .map(|&index| u16::from_le_bytes(index).into())
                .collect(),
            32 => bytemuck::pod_collect_to_vec(self.data(set.word(0x0C), 4 * set.word(8))?),
            _ => {
                return Err(self.file.fault(
                    set.at + 0x18,
                    format!("its indices have {bits} bits, expected 16 or 32"),
                ));
            }
        };
        let triangles: Vec<[u32; 3]> = if set.bytes[4] == 0 {
            indices.as_chunks().0.to_vec()
        } else {
            let strips = indices.split(|&index| index == u32::MAX >> (32 - bits));
            strips
                .flat_map(|strip| {
                    strip
                        .array_windows()
                        .enumerate()
                        .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [c, b, a] })
                })
                .collect()
        };
        let count = vertices.positions.len();
        if let Some(index) =
            triangles.as_flattened().iter().max().filter(|&&index| index as usize >= count)
        {
            return Err(self.file.fault(set.at, format!("a face names vertex {index} of {count}")));
        }
        Ok(Some(Mesh { material: mesh.word(4), two_sided: set.bytes[5] == 0, triangles, vertices }))
    }
}
