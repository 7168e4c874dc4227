/// A rectangle of pixels, row by row from the top left.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Image<Pixel> {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// Width × height pixels, row by row from the top left.
    pub pixels: Vec<Pixel>,
}

impl<Pixel: Copy + Default> Image<Pixel> {
    /// An image of default pixels.
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, pixels: vec![Pixel::default(); size[0] as usize * size[1] as usize] }
    }

    /// Gives the image `size`, keeping its memory if it has that size already.
    pub fn reshape(&mut self, size: [u32; 2]) {
        if self.size != size {
            *self = Self::new(size);
        }
    }

    /// A copy with default pixels added to the right and below, until it is at least `size`.
    pub fn padded(&self, size: [u32; 2]) -> Self {
        let mut image = Self::new([0, 1].map(|axis| size[axis].max(self.size[axis])));
        let rows = image.pixels.chunks_mut(image.size[0].max(1) as usize);
        rows.zip(self.pixels.chunks(self.size[0].max(1) as usize))
            .for_each(|(row, part)| row[..part.len()].copy_from_slice(part));
        image
    }

    /// The pixel in column `x` of row `y`.
    pub fn at(&self, x: u32, y: u32) -> Pixel {
        self.pixels[y as usize * self.size[0] as usize + x as usize]
    }
}
