use crate::samples::*;
use ndsift::condition::{Condition, End, Logic};
use ndsift::dense::{Operand, Predicate};
use ndsift::layout::view::{Spec, View};
use std::cmp::Ordering;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

const COMPARISONS: [Condition; 6] =
    [Condition::Lt, Condition::Le, Condition::Gt, Condition::Ge, Condition::Eq, Condition::Ne];

fn holds(condition: Condition, order: Option<Ordering>) -> bool {
    match condition {
        Condition::Lt => order.is_some_and(Ordering::is_lt),
        Condition::Le => order.is_some_and(Ordering::is_le),
        Condition::Gt => order.is_some_and(Ordering::is_gt),
        Condition::Ge => order.is_some_and(Ordering::is_ge),
        Condition::Eq => order.is_some_and(Ordering::is_eq),
        _ => !order.is_some_and(Ordering::is_eq),
    }
}

#[test]
fn comparing_with_a_scalar_counting_and_finding() {
    each_sample(|x, random| {
        let (operand, elements) = (random.tensor(x.dtype, &[]).at(0), values(x));
        for condition in COMPARISONS {
            let expected: Vec<bool> = elements.iter().map(|&value| holds(condition, order(value, operand))).collect();
            let mut matcher = x.scalar_matcher(condition, operand, 0.0).unwrap();
            assert_eq!(truths(&x.mask_from(&mut matcher).unwrap()), expected, "{} {condition:?} {operand}", label(x));
            if condition == COMPARISONS[x.size() % 6] {
                assert_eq!(matcher.count().unwrap(), expected.iter().filter(|&&passes| passes).count());
                assert_eq!(matcher.find(End::First), expected.iter().position(|&passes| passes));
                assert_eq!(matcher.find(End::Last), expected.iter().rposition(|&passes| passes));
            }
        }
    });
}

#[test]
fn comparing_two_tensors() {
    each_sample(|x, random| {
        let (y, condition) = (random.tensor(x.dtype, x.shape()), COMPARISONS[random.below(6)]);
        let expected: Vec<bool> =
            values(x).into_iter().zip(values(&y)).map(|(x, y)| holds(condition, order(x, y))).collect();
        let mask = x.compare(&Predicate { condition, operand: Operand::Tensor(y), eps: 0.0 }).unwrap();
        assert_eq!(truths(&mask), expected, "{} {condition:?}", label(x));
    });
}

#[test]
fn logic_on_masks_that_start_inside_a_word() {
    let mut random = Random(2);
    for length in 0..=LONGEST {
        let [a, b] = [random.below(3) * 32, random.below(70)].map(|skipped| {
            let tail = View::Slice(vec![Spec::Range { start: Some(skipped as i64), stop: None, step: 1 }]);
            random.mask(skipped + length).view(&tail).unwrap()
        });
        let pairs = || truths(&a).into_iter().zip(truths(&b));
        let combined = |logic| truths(&a.logic(logic, &Operand::Tensor(b.clone())).unwrap());
        assert_eq!(combined(Logic::And), pairs().map(|(a, b)| a & b).collect::<Vec<_>>());
        assert_eq!(combined(Logic::Or), pairs().map(|(a, b)| a | b).collect::<Vec<_>>());
        assert_eq!(combined(Logic::Xor), pairs().map(|(a, b)| a ^ b).collect::<Vec<_>>());
        assert_eq!(truths(&b.not().unwrap()), pairs().map(|(_, b)| !b).collect::<Vec<_>>());
    }
}
