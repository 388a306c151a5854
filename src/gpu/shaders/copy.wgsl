// The elements of A, side by side.

struct Args { unused: u32 }

fn element(index: u32) -> vec2u {
  return load(A, index);
}
