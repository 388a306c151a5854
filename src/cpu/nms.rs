//! Greedy non-maximum suppression, in float64.

use crate::buffer;
use crate::error::Result;
use crate::operation::BoxFormat;
use crate::simd::Vector;

/// Two kept boxes, side by side: left, top, right, bottom and area. An unused place has no size, so nothing overlaps it.
type Pair = [[f64; 2]; 5];

/// The boxes that are kept so far, by class.
pub struct KeptBoxes {
    pairs: Vec<Pair>,
    /// For each class, its first pair and how many boxes it has.
    classes: Vec<(usize, usize)>,
    format: BoxFormat,
    iou_threshold: f64,
}

impl KeptBoxes {
    /// With room for as many boxes of each class as `class_sizes` says.
    pub fn new(class_sizes: &[i32], format: BoxFormat, iou_threshold: f64) -> Result<KeptBoxes> {
        let (mut classes, mut pairs) = (buffer::with_capacity(class_sizes.len())?, 0);
        for &size in class_sizes {
            classes.push((pairs, 0));
            pairs += (size as usize).div_ceil(2);
        }
        Ok(KeptBoxes { pairs: buffer::filled([[0.0; 2]; 5], pairs)?, classes, format, iou_threshold })
    }

    /// Keeps the box unless one of its class overlaps it too much, and says whether it did.
    #[inline(never)]
    pub fn admit(&mut self, &[a, b, c, d]: &[f64; 4], class: usize) -> bool {
        let [left, top, right, bottom] = match self.format {
            BoxFormat::Corners => [a, b, c, d],
            BoxFormat::CornerAndSize => [a, b, a + c, b + d],
            BoxFormat::CentreAndSize => [a - c / 2.0, b - d / 2.0, a + c / 2.0, b + d / 2.0],
        };
        let has_size = right > left && bottom > top;
        if !has_size {
            return true;
        }
        let own = [left, top, right, bottom, (right - left) * (bottom - top)];
        let (first, count) = &mut self.classes[class];
        if overlaps(&own, &self.pairs[*first..][..count.div_ceil(2)], self.iou_threshold) {
            return false;
        }
        self.pairs[*first + *count / 2].iter_mut().zip(&own).for_each(|(places, &value)| places[*count % 2] = value);
        *count += 1;
        true
    }
}

fn overlaps(own: &[f64; 5], kept: &[Pair], iou_threshold: f64) -> bool {
    let [left, top, right, bottom, area] = own.map(Vector::splat);
    kept.iter().any(|pair| {
        let field = inlined!(|field: usize| Vector::load(&pair[field], 0));
        let width = right.min::<f64>(field(2)).sub::<f64>(left.max::<f64>(field(0))).max::<f64>(Vector::zero());
        let height = bottom.min::<f64>(field(3)).sub::<f64>(top.max::<f64>(field(1))).max::<f64>(Vector::zero());
        let shared = width.mul::<f64>(height);
        shared.div::<f64>(area.add::<f64>(field(4)).sub::<f64>(shared)).gt::<f64>(Vector::splat(iou_threshold)).any()
    })
}
