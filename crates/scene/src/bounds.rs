use glam::{Affine3A, BVec3, Vec3, Vec3A};

/// A box along the axes, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds no point.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The least box that holds `points`.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let widen = |(min, max): (Vec3A, Vec3A), point: Vec3| {
            (min.min(point.into()), max.max(point.into()))
        };
        let (min, max) = points.into_iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), widen);
        Self { min: min.into(), max: max.into() }
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box that holds both this box and `other`.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The centre of the box.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Half the size of the box along each axis.
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    /// The eight corners of the box.
    pub fn corners(&self) -> [Vec3; 8] {
        let is_high = |corner: usize| BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        std::array::from_fn(|corner| Vec3::select(is_high(corner), self.max, self.min))
    }

    /// The square of the distance from `point` to the nearest point of the box.
    #[inline]
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        point.distance_squared(point.max(self.min).min(self.max))
    }

    /// The centre and the radius of a sphere round the box. The radius is at least 0.1 mm.
    pub fn sphere(&self) -> (Vec3, f32) {
        if self.is_empty() {
            (Vec3::ZERO, 1.0)
        } else {
            (self.center(), self.half_size().length().max(1e-4))
        }
    }

    /// The least box that holds this one once it is moved by `transform`.
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let center = transform.transform_point3(self.center());
        let half_size = transform.matrix3.abs().mul_vec3(self.half_size());
        Self { min: center - half_size, max: center + half_size }
    }
}

/// The least box that holds them all.
impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
