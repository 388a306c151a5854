// Turns flat indices into coordinates and back: `A / divisor % length * scale + B`.

struct Args { divisor: u32, length: u32, scale: u32 }

fn element(index: u32) -> vec2u {
  return vec2u(load(A, index).x / job.args.divisor % job.args.length * job.args.scale + load(B, index).x, 0u);
}
