//! From a file's bytes to its arrays.

use std::{collections::HashMap, fmt};

use gltf_json::Node;
use rayon::prelude::*;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::{Value, value::RawValue};

use super::{
    Item, List,
    container::split_glb,
    item::{Entry, fault},
    repair::repair,
};
use crate::Result;

const EXPORT_AS_2: &str = "export it as glTF 2.0";
/// The extensions that we honour.
const KNOWN_EXTENSIONS: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// Parts of the names of other extensions, which leave geometry and images readable.
const HARMLESS_EXTENSIONS: [&str; 8] =
    ["_material", "_light", "_technique", "_animation", "_audio", "_physics", "_xmp", "KHR_node_"];

/// A glTF file. Unlike `gltf_json::Root`, it types only its nodes and the arrays that are asked
/// for, so a fault in any other does not matter.
pub struct Document<'a> {
    members: HashMap<String, &'a RawValue>,
    pub(super) nodes: List<Node>,
    /// The binary chunk of a `.glb`.
    pub chunk: Option<&'a [u8]>,
}

impl<'a> Document<'a> {
    /// Reads the bytes of a `.gltf` or a `.glb`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let is_binary = bytes.starts_with(b"glTF");
        let (text, chunk) = if is_binary { split_glb(bytes)? } else { (bytes, None) };
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
        let refuse = |error| fault("not glTF", format!("{error} of its JSON; {EXPORT_AS_2}"));
        let mut json = serde_json::Deserializer::from_slice(text);
        let document = json.deserialize_map(Self::new(HashMap::new())).map_err(refuse)?;
        json.end().map_err(refuse)?;
        Ok(Self { chunk, ..document })
    }

    fn new(members: HashMap<String, &'a RawValue>) -> Self {
        Self { members, nodes: List::new("nodes", Vec::new()), chunk: None }
    }

    /// Refuses versions other than 2, and required extensions that hide data, such as Draco.
    /// Returns the names of the other required extensions that are not honoured.
    pub fn check_support(&self) -> Result<Vec<String>> {
        let root = Item::root(&());
        let version: Option<String> = self.part("asset").get("version")?;
        let version = version.ok_or_else(|| root.invalid("asset.version is missing"))?;
        if !version.starts_with("2.") {
            return Err(root.fault(format!("it is version {version:?}; {EXPORT_AS_2}")));
        }
        let mut lacking = self.get::<Vec<String>>("extensionsRequired")?.unwrap_or_default();
        lacking.retain(|name| !KNOWN_EXTENSIONS.contains(&name.as_str()));
        for name in &lacking {
            if !HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part)) {
                let problem = "it is required but not supported; export the file without it";
                return Err(fault(format!("extension {}", name.escape_debug()), problem));
            }
        }
        Ok(lacking)
    }

    /// The top-level array `key`, such as `meshes` but not `nodes`. Empty if there is none.
    pub fn list<T: DeserializeOwned + Send>(&self, key: &'static str) -> List<T> {
        let json = |text: &RawValue| serde_json::from_str(text.get()).unwrap_or_default();
        let entries = self.texts(key).into_par_iter().map(|text| Entry::new(key, json(text)));
        List::new(key, entries.collect())
    }

    pub(super) fn texts(&self, key: &str) -> Vec<&'a RawValue> {
        self.loosely(key).unwrap_or_default()
    }

    pub(super) fn part(&self, key: &str) -> Self {
        Self::new(self.loosely(key).unwrap_or_default())
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let mut value: Value = self.loosely(key).unwrap_or_default();
        repair(key, &mut value);
        Item::root(&()).decode(key, Some(&value))
    }

    fn loosely<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.members.get(key)?.get()).ok()
    }
}

/// Nodes are nearly all of a bank's text, so they are typed in the first pass over it.
impl<'a> Visitor<'a> for Document<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "nodes" {
                self.nodes = List::new("nodes", map.next_value::<Option<_>>()?.unwrap_or_default());
            } else {
                self.members.insert(key, map.next_value()?);
            }
        }
        Ok(self)
    }
}
