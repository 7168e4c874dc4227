//! FLVER2, a model, as far as drawing needs it. Its frame is left-handed, +Y up, in metres.

mod dummies;
mod vertices;

use crate::{
    Result, Text,
    bytes::{Bytes, Record},
};
pub use dummies::{Dummies, Dummy};
pub use vertices::Vertices;

const MAGIC: &[u8] = b"FLVER\0L\0";
/// The size of a FLVER's header, in bytes: all that [`Flver::bounds`] needs.
pub const HEADER_SIZE: usize = 0x80;
/// Meshes may share buffers, but may not unpack to more than this many times the file.
const MAX_GROWTH: usize = 16;
/// The flags of a face set that is a lower level of detail or a motion-blur copy.
const NOT_THE_FULL_SET: u32 = 0x8700_0000;

/// A model's use of a material.
#[derive(Debug, Clone, PartialEq)]
pub struct Material<'a> {
    /// The model's own name for the material.
    pub name: Text<'a>,
    /// The path of the material's definition, ending in `.mtd` or `.matxml`.
    pub definition: Text<'a>,
    /// The model's texture bindings for the material, whose paths are usually empty.
    pub textures: Vec<crate::material::TextureSlot<'a>>,
}

/// A bone. Its matrix is its parent's times T × Ry × Rz × Rx × S.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    /// The node's position in its parent's frame, in metres.
    pub translation: [f32; 3],
    /// The node's rotation about X, Y and Z, in radians.
    pub rotation: [f32; 3],
    /// The factors along the node's own X, Y and Z.
    pub scale: [f32; 3],
    /// An index into [`Flver::nodes`], or `None` for a root. No node is its own ancestor.
    pub parent: Option<usize>,
}

/// A mesh at its fullest level of detail.
#[derive(Debug, Clone, PartialEq)]
pub struct Mesh {
    /// An index into [`Flver::materials`].
    pub material: usize,
    /// Whether the mesh's back faces are drawn.
    pub two_sided: bool,
    /// Each triangle's vertex indices, counter-clockwise from the front. All are in range.
    pub triangles: Vec<[u32; 3]>,
    /// The mesh's vertices.
    pub vertices: Vertices,
}

/// A model (FLVER2). Its frame is left-handed, +Y up, in metres.
#[derive(Debug, Clone, PartialEq)]
pub struct Flver<'a> {
    /// The least and the greatest corner of a box round the posed vertices, in the model's frame,
    /// in metres.
    pub bounds: [[f32; 3]; 2],
    /// The materials that the model's meshes use.
    pub materials: Vec<Material<'a>>,
    /// The model's bones. A parent may come after its child.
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

    /// The least and the greatest corner of a model's box, in metres, read from the first
    /// [`HEADER_SIZE`] bytes of its file.
    pub fn bounds(start: &[u8]) -> Result<[[f32; 3]; 2]> {
        Ok(Bytes { all: start, format: "FLVER" }.header(MAGIC, HEADER_SIZE)?.get(0x28))
    }

    /// Reads an unpacked model.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "FLVER" };
        let header = read_header(file)?;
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
            let count = record.word(0x08);
            let first = record.word(0x0C);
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

fn read_header(file: Bytes<'_>) -> Result<Record<'_>> {
    let header = file.header(MAGIC, HEADER_SIZE)?;
    match header.word(8) {
        0x20010..=0x20021 => Ok(header),
        other => Err(file.fault(8, format!("the version is {other:#x}, expected about 0x2001a"))),
    }
}

/// Where the header counts each table's records, and their size: dummies, materials, nodes, meshes,
/// face sets, vertex buffers, layouts and textures.
const SHAPES: [(usize, usize); 8] = [
    (0x14, 64),
    (0x18, 32),
    (0x1C, 128),
    (0x20, 48),
    (0x50, 32),
    (0x24, 32),
    (0x54, 16),
    (0x58, 32),
];

/// The first `N` tables.
fn read_tables<'a, const N: usize>(
    file: Bytes<'a>,
    header: Record<'a>,
) -> Result<[Vec<Record<'a>>; N]> {
    let mut tables = [const { Vec::new() }; N];
    let mut at = HEADER_SIZE;
    for (table, (count_at, size)) in tables.iter_mut().zip(SHAPES) {
        table.extend(file.table(at, header.word(count_at), size)?);
        at += table.len() * size;
    }
    Ok(tables)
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
                Some(walk) => {
                    *walk = start;
                    next = nodes[at].parent;
                }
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

    /// `None` for a mesh that has only lower levels of detail.
    fn mesh(&mut self, mesh: Record<'a>) -> Result<Option<Mesh>> {
        let sets = self.listed(mesh, 0x24, &self.face_sets, "face set")?;
        let Some(set) = sets.into_iter().find(|set| set.get::<u32>(0) & NOT_THE_FULL_SET == 0)
        else {
            return Ok(None);
        };
        let vertices = self.vertices(mesh)?;
        let bits = match set.word(0x18) {
            0 => self.header.bytes[0x48].into(),
            bits => bits,
        };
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
