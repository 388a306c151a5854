// What every kernel starts with: its job, its bindings, and how to read an element of any dtype and layout.
//
// An element is its raw bits in a vec2u, low word first. Floats are never compared as floats, because WGSL may flush
// subnormals and assume that NaN does not occur: every comparison is between the integer order keys of `order.rs`.

// Written by `job.rs`.
struct Operand {
  source: u32,
  kind: u32,
  bits: u32,
  // The stride is that of the outermost axis. A constant keeps its value in these two.
  offset: u32,
  stride: u32,
  // Where `job.axes` has the other axes, innermost first.
  first_axis: u32,
  @size(8) end_axis: u32,
  sign: vec2u,
  // All ones for an integer, so that no magnitude is past it.
  infinity: vec2u,
}

struct Job {
  @size(48) args: Args,
  // A range test on operand A.
  low: vec2u,
  high: vec2u,
  outside: u32,
  nan: u32,
  // The elements of the result.
  @size(8) count: u32,
  operands: array<Operand, 5>,
  axes: array<vec4u, 124>,
}

const A = 0u;
const B = 1u;
const C = 2u;
const D = 3u;
const RESULT = 4u;

const CONSTANT = 1u;
const POSITIONS = 2u;

const SIGNED = 2u;
const FLOAT = 3u;

const THREADS = 256u;
const NONE = 0xffffffffu;
const ZERO = vec2u(0u);
const ONE = vec2u(1u, 0u);

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> a: array<u32>;
@group(0) @binding(2) var<storage> b: array<u32>;
@group(0) @binding(3) var<storage> c: array<u32>;
@group(0) @binding(4) var<storage> d: array<u32>;
// The buffer of `a` again, for loads of 16 bytes.
@group(0) @binding(5) var<storage> quads: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> result: array<u32>;
@group(0) @binding(7) var<storage, read_write> extra: array<u32>;

// Workgroups come in rows, since one dimension holds only 65,535. The last row may run past the work.
fn group_of(id: vec3u, grid: vec3u) -> u32 {
  return id.y * grid.x + id.x;
}

fn below(x: vec2u, y: vec2u) -> bool {
  return select(x.y < y.y, x.x < y.x, x.y == y.y);
}

fn minus(x: vec2u, y: vec2u) -> vec2u {
  return x - y - vec2u(0u, u32(x.x < y.x));
}

fn word(which: u32, at: u32) -> u32 {
  if which == A { return a[at]; }
  if which == B { return b[at]; }
  if which == C { return c[at]; }
  return d[at];
}

// Element `index` of an operand, in row-major order.
fn load(which: u32, index: u32) -> vec2u {
  let operand = job.operands[which];
  if operand.source == CONSTANT { return vec2u(operand.offset, operand.stride); }
  var rest = index;
  var at = operand.offset;
  for (var axis = operand.first_axis; axis < operand.end_axis; axis++) {
    let outer = rest / job.axes[axis].x;
    at += (rest - outer * job.axes[axis].x) * job.axes[axis].y;
    rest = outer;
  }
  at += rest * operand.stride;
  if operand.source == POSITIONS { return vec2u(at, 0u); }
  if operand.bits == 64u { return vec2u(word(which, 2u * at), word(which, 2u * at + 1u)); }
  let packed = word(which, at >> (5u - firstTrailingBit(operand.bits)));
  return vec2u((packed >> ((at * operand.bits) & 31u)) & (NONE >> (32u - operand.bits)), 0u);
}

// Every bit of the operand's width, which is also the key of NaN.
fn all_ones(which: u32) -> vec2u {
  return job.operands[which].sign | minus(job.operands[which].sign, ONE);
}

fn is_negative(which: u32, raw: vec2u) -> bool {
  return job.operands[which].kind >= SIGNED && any((raw & job.operands[which].sign) != ZERO);
}

fn is_nan(which: u32, raw: vec2u) -> bool {
  return below(job.operands[which].infinity, raw & ~job.operands[which].sign);
}

fn key_of(which: u32, raw: vec2u) -> vec2u {
  let operand = job.operands[which];
  if operand.kind < SIGNED { return raw; }
  if is_nan(which, raw) { return all_ones(which); }
  if operand.kind == FLOAT && is_negative(which, raw) { return minus(operand.sign, raw ^ operand.sign); }
  return raw ^ operand.sign;
}

fn passes(raw: vec2u) -> bool {
  if is_nan(A, raw) { return job.nan != 0u; }
  let key = key_of(A, raw);
  return (below(key, job.low) || below(job.high, key)) == (job.outside != 0u);
}
