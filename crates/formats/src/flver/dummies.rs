//! A model's dummies: the points at which effects start. They lie before its vertices.

use super::{Node, SHAPES, read_header, read_nodes, read_tables};
use crate::{
    Result,
    bytes::{Bytes, Record},
};

/// The tables of dummies, materials and nodes come first.
const TABLES: usize = 3;

/// A point of a model, with a direction. Its vectors are in the frame of its parent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dummy {
    /// The id that tables name it by. Several dummies may share one.
    pub id: i16,
    /// The dummy's position, in metres. It is finite.
    pub position: [f32; 3],
    /// The dummy's +Z, of any length.
    pub forward: [f32; 3],
    /// Roughly the dummy's +Y, of any length, or `None` if the file marks it as not valid.
    pub up: Option<[f32; 3]>,
    /// An index into [`Dummies::nodes`], or `None` for the model's own frame.
    pub parent: Option<usize>,
}

/// A model's dummies, and the nodes that place them.
#[derive(Debug, Clone, PartialEq)]
pub struct Dummies {
    /// The dummies, in file order.
    pub dummies: Vec<Dummy>,
    /// The model's bones. A parent may come after its child.
    pub nodes: Vec<Node>,
}

impl Dummies {
    /// How many of a model's first bytes [`Dummies::parse`] needs, read from the first
    /// [`HEADER_SIZE`](super::HEADER_SIZE) of them.
    pub fn size(start: &[u8]) -> Result<usize> {
        let header = read_header(Bytes { all: start, format: "FLVER" })?;
        let sizes = SHAPES[..TABLES].iter().map(|&(at, size)| header.word(at).saturating_mul(size));
        Ok(sizes.fold(header.bytes.len(), usize::saturating_add))
    }

    /// Reads the dummies from the `start` of an unpacked model.
    pub fn parse(start: &[u8]) -> Result<Self> {
        let file = Bytes { all: start, format: "FLVER" };
        let [dummies, _materials, nodes] = read_tables::<TABLES>(file, read_header(file)?)?;
        let dummy = |(index, record): (usize, &Record<'_>)| {
            let dummy = Dummy {
                id: record.get(0x1C),
                position: record.get(0),
                forward: record.get(0x10),
                up: (record.bytes[0x2F] == 1).then(|| record.get(0x20)),
                parent: record.get::<i16>(0x1E).try_into().ok(),
            };
            if let Some(parent) = dummy.parent.filter(|&parent| parent >= nodes.len()) {
                let problem = format!("dummy {index} names node {parent} of {}", nodes.len());
                return Err(file.fault(record.at + 0x1E, problem));
            }
            if !dummy.position.iter().all(|it| it.is_finite()) {
                let problem = format!("dummy {index} is at {:?}", dummy.position);
                return Err(file.fault(record.at, problem));
            }
            Ok(dummy)
        };
        let dummies = dummies.iter().enumerate().map(dummy).collect::<Result<_>>()?;
        Ok(Self { dummies, nodes: read_nodes(file, &nodes)? })
    }
}
