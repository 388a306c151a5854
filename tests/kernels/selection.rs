use crate::samples::*;
use ndsift::condition::Condition;
use ndsift::dense::{Operand, Predicate, select};
use ndsift::dtype::DType;
use ndsift::layout::view::{Spec, View};
use ndsift::scalar::{Scalar, integer_raw};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn kept(elements: impl IntoIterator<Item = u64>, mask: &[bool]) -> Vec<u64> {
    elements.into_iter().zip(mask).filter(|&(_, &keep)| keep).map(|(element, _)| element).collect()
}

#[test]
fn filter_and_nonzero() {
    each_sample(|x, random| {
        let mask = random.mask(x.size());
        assert_eq!(raws(&x.filter(&mask, None).unwrap()), kept(raws(x), &truths(&mask)), "{}", label(x));
        assert_eq!(raws(&mask.flatnonzero().unwrap()), kept(0.., &truths(&mask)), "{}", label(x));
    });
}

#[test]
fn choose_with_indices() {
    each_sample(|x, random| {
        let bound = random.tensor(x.dtype, &[]).at(0);
        let mask: Vec<bool> =
            values(x).into_iter().map(|value| order(value, bound).is_some_and(|order| order.is_gt())).collect();
        let (values, indices) = x
            .choose_indexed(&Predicate { condition: Condition::Gt, operand: Operand::Scalar(bound), eps: 0.0 })
            .unwrap();
        assert_eq!((raws(&values), raws(&indices)), (kept(raws(x), &mask), kept(0.., &mask)), "{}", label(x));
    });
}

#[test]
fn select_from_two_tensors() {
    each_sample(|x, random| {
        let (y, mask) = (random.tensor(x.dtype, x.shape()), random.mask(x.size()));
        let sides = raws(x).into_iter().zip(raws(&y)).zip(truths(&mask));
        let expected: Vec<u64> = sides.map(|((x, y), first)| if first { x } else { y }).collect();
        let selected = select(&mask, &Operand::Tensor(x.clone()), &Operand::Tensor(y), None).unwrap();
        assert_eq!(raws(&selected), expected, "{}", label(x));
    });
}

#[test]
fn converting_to_each_dtype() {
    let mut random = Random(3);
    for (&from, &to) in DType::ALL.iter().flat_map(|from| DType::ALL[1..].iter().map(move |to| (from, to))) {
        for length in [0, 1, 3, 4, 7, 66, 299] {
            let x = random.tensor(from, &[length]);
            let expected: Vec<u64> = raws(&x).into_iter().map(|raw| naive_cast(from, to, raw)).collect();
            assert_eq!(raws(&x.astype(to).unwrap()), expected, "{} to {to}", label(&x));
        }
    }
}

fn naive_cast(from: DType, to: DType, raw: u64) -> u64 {
    let value = Scalar::from_raw(from, raw);
    let (least, greatest) = to.integer_range();
    match (from.is_float(), to) {
        (false, DType::Float32) => (value.to_integer().unwrap() as f32).to_bits().into(),
        (_, DType::Float32 | DType::Float64) => value.to_raw(to).unwrap(),
        (true, _) => integer_raw(to, (value.to_f64() as i128).clamp(least, greatest)),
        (false, _) => integer_raw(to, value.to_integer().unwrap()),
    }
}

#[test]
fn copying_a_stepped_view() {
    each_sample(|x, random| {
        let step = [-4, -3, -2, -1, 2, 3, 4, 5][random.below(8)];
        let view = x.view(&View::Slice(vec![Spec::Range { start: None, stop: None, step }])).unwrap();
        let mut expected = raws(x);
        if step < 0 {
            expected.reverse();
        }
        let expected: Vec<u64> = expected.into_iter().step_by(step.unsigned_abs() as usize).collect();
        assert_eq!(raws(&view.copy().unwrap()), expected, "{} step {step}", label(x));
    });
}
