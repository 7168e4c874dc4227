//! A mesh's vertex buffers, each holding some attributes of the same vertices.

use super::Tables;
use crate::{Result, bytes::Record};

const POSITION: usize = 0;
const NORMAL: usize = 3;
const UV: usize = 5;
const TANGENT: usize = 6;
const UV_STEPS: f32 = 2048.0;

/// A mesh's vertices. Each array but `positions` is either empty or as long as `positions`.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Vertices {
    /// Each vertex's position in the frame of its node, in metres.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's normal, in the frame of its node.
    pub normals: Vec<[f32; 3]>,
    /// The first set of texture coordinates.
    pub uvs: Vec<[f32; 2]>,
    /// Each vertex's tangent, in the frame of its node. XYZ runs along rising V, and cross(normal,
    /// XYZ) × W along rising U.
    pub tangents: Vec<[f32; 4]>,
    /// Each vertex's index into the model's nodes. A vertex is in the model's own frame if this is
    /// empty, or if its index is out of range.
    pub nodes: Vec<i32>,
}

/// One attribute of every vertex.
struct Column<'a> {
    data: &'a [u8],
    stride: usize,
    offset: usize,
}

impl Column<'_> {
    /// `None` if a `T` does not fit in a vertex there.
    fn read<T: bytemuck::AnyBitPattern, V>(&self, convert: impl Fn(T) -> V) -> Option<Vec<V>> {
        let field = self.offset..self.offset + size_of::<T>();
        (field.end <= self.stride).then(|| {
            self.data
                .chunks_exact(self.stride)
                .map(|vertex| convert(bytemuck::pod_read_unaligned(&vertex[field.clone()])))
                .collect()
        })
    }

    /// X, Y and Z, and the fourth value as a fraction and as a whole number.
    fn directions<V>(&self, code: usize, keep: impl Fn([f32; 4], i32) -> V) -> Option<Vec<V>> {
        match code {
            0x02 => self.read(|[x, y, z]: [f32; 3]| keep([x, y, z, 1.0], -1)),
            0x03 => self.read(|all: [f32; 4]| keep(all, all[3] as i32)),
            0x10 | 0x11 | 0x13 | 0x2F => self.read(|all: [u8; 4]| {
                keep(all.map(|byte| (f32::from(byte) - 127.0) / 127.0), all[3].into())
            }),
            0x12 => self.read(|[w, z, y, x]: [i8; 4]| {
                keep([x, y, z, w].map(|byte| f32::from(byte) / 127.0), (w as u8).into())
            }),
            0x1A => self.read(|all: [i16; 4]| {
                keep(all.map(|short| f32::from(short) / 32767.0), all[3].into())
            }),
            0x2E => self.read(|all: [u16; 4]| {
                keep(all.map(|short| (f32::from(short) - 32767.0) / 32767.0), all[3].into())
            }),
            _ => None,
        }
    }

    fn uvs(&self, code: usize) -> Option<Vec<[f32; 2]>> {
        match code {
            0x01..=0x03 => self.read(|uv| uv),
            0x10..=0x12 | 0x15 | 0x16 => {
                self.read(|uv: [i16; 2]| uv.map(|steps| f32::from(steps) / UV_STEPS))
            }
            // Layer weights and pivots travel as UVs too.
            _ => None,
        }
    }
}

impl<'a> Tables<'a> {
    pub(super) fn vertices(&mut self, mesh: Record<'a>) -> Result<Vertices> {
        let file = self.file;
        let mut vertices = Vertices::default();
        let mut count = None;
        let is_posed = mesh.bytes[0] == 0;
        let default_node = mesh.get::<i32>(0x10);
        for buffer in self.listed(mesh, 0x2C, &self.buffers, "vertex buffer")? {
            let stride = buffer.word(8);
            let own_count = buffer.word(0x0C);
            if *count.get_or_insert(own_count) != own_count || stride == 0 {
                return Err(file.fault(
                    buffer.at + 8,
                    format!(
                        "a buffer of {own_count} vertices of {stride} bytes does not fit its mesh"
                    ),
                ));
            }
            let missing = || {
                file.fault(
                    buffer.at + 4,
                    format!("a buffer names layout {} of {}", buffer.word(4), self.layouts.len()),
                )
            };
            let layout = *self.layouts.get(buffer.word(4)).ok_or_else(missing)?;
            let data = self.data(buffer.word(0x1C), stride * own_count)?;
            // Of a semantic that repeats, the first is the one wanted.
            for member in file.table(layout.word(0x0C), layout.word(0).min(64), 20)? {
                let column = Column { data, stride, offset: member.word(4) };
                let code = member.word(8);
                match member.word(12) {
                    POSITION if vertices.positions.is_empty() => {
                        let positions =
                            column.read(|position| position).filter(|_| matches!(code, 2 | 3));
                        vertices.positions = positions.ok_or_else(|| {
                            file.fault(
                                member.at,
                                format!(
                                    "positions of type {code:#x} at byte {} are not known",
                                    column.offset
                                ),
                            )
                        })?;
                    }
                    NORMAL if vertices.normals.is_empty() => {
                        vertices.normals = column
                            .directions(code, |[x, y, z, _], _| [x, y, z])
                            .unwrap_or_default();
                        if is_posed && code != 0x02 {
                            vertices.nodes =
                                column.directions(code, |_, node| node).unwrap_or_default();
                        }
                    }
                    TANGENT if vertices.tangents.is_empty() => {
                        vertices.tangents =
                            column.directions(code, |all, _| all).unwrap_or_default()
                    }
                    UV if vertices.uvs.is_empty() => {
                        vertices.uvs = column.uvs(code).unwrap_or_default()
                    }
                    _ => {}
                }
            }
        }
        if is_posed && vertices.nodes.is_empty() {
            vertices.nodes = vec![default_node; vertices.positions.len()];
        }
        Ok(vertices)
    }
}
