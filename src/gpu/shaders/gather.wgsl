// Element `C + B * step` of A, where B is an index among `length`. Any other index gives `missing`.

struct Args { missing: vec2u, length: u32, step: u32, negative: u32 }

// What a negative index stands for, in the order of `Negative` in `gather.rs`.
const MISSING = 0u;
const FROM_END = 1u;

fn element(index: u32) -> vec2u {
  var chosen = load(B, index);
  if is_negative(B, chosen) {
    if job.args.negative == MISSING { return job.args.missing; }
    let from_end = minus(vec2u(job.args.length, 0u), minus(ZERO, chosen) & all_ones(B));
    chosen = select(ZERO, from_end, job.args.negative == FROM_END);
  }
  if chosen.y != 0u || chosen.x >= job.args.length { return job.args.missing; }
  return load(A, load(C, index).x + chosen.x * job.args.step);
}
