// The jobs as a careful JS programmer would write them with no library.

/**
 * @param {Float32Array} x
 * @param {number} threshold
 */
export function greater(x, threshold) {
  const mask = new Uint8Array(x.length);
  for (let i = 0; i < x.length; i++) mask[i] = Number(x[i] > threshold);
  return mask;
}

/**
 * @param {Float32Array} x
 * @param {number} threshold
 */
export function countGreater(x, threshold) {
  let count = 0;
  for (let i = 0; i < x.length; i++) count += Number(x[i] > threshold);
  return count;
}

/**
 * The position of the largest of `length` values, counted from `start`.
 * @param {Float32Array | Uint8Array} x
 */
export function argmax(x, start = 0, length = x.length) {
  let [best, at] = [x[start], 0];
  for (let i = 1; i < length; i++) {
    if (x[start + i] > best) {
      best = x[start + i];
      at = i;
    }
  }
  return at;
}

/**
 * @param {Float32Array} x
 * @param {number} columns
 */
export function argmaxOfRows(x, columns) {
  return new Int32Array(x.length / columns).map((_, row) => argmax(x, row * columns, columns));
}

/**
 * @param {Float32Array} x
 * @param {number} planes
 */
export function argmaxOverPlanes(x, planes) {
  const pixels = x.length / planes;
  const best = x.slice(0, pixels);
  const at = new Int32Array(pixels);
  for (let plane = 1; plane < planes; plane++) {
    for (let pixel = 0; pixel < pixels; pixel++) {
      if (x[plane * pixels + pixel] > best[pixel]) {
        best[pixel] = x[plane * pixels + pixel];
        at[pixel] = plane;
      }
    }
  }
  return at;
}

/**
 * @param {Float32Array} x
 * @param {number} threshold
 */
export function chooseGreater(x, threshold) {
  const chosen = new Float32Array(x.length);
  let count = 0;
  for (let i = 0; i < x.length; i++) if (x[i] > threshold) chosen[count++] = x[i];
  return chosen.slice(0, count);
}

/** @param {Uint8Array} mask */
export function nonzero(mask) {
  const found = new Int32Array(mask.length);
  let count = 0;
  for (let i = 0; i < mask.length; i++) if (mask[i]) found[count++] = i;
  return found.slice(0, count);
}

/**
 * @param {Uint8Array} mask
 * @param {Float32Array} a
 * @param {Float32Array} b
 */
export function where(mask, a, b) {
  const result = new Float32Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = mask[i] ? a[i] : b[i];
  return result;
}

/**
 * @param {Float32Array} scores
 * @param {Float32Array} boxes
 * @param {number} threshold
 */
export function detect(scores, boxes, threshold) {
  const rows = boxes.length / 4;
  const columns = scores.length / rows;
  const [classes, bestScores, keptBoxes] = /** @type {number[][]} */ ([[], [], []]);
  for (let row = 0; row < rows; row++) {
    const best = argmax(scores, row * columns, columns);
    if (scores[row * columns + best] > threshold) {
      classes.push(best);
      bestScores.push(scores[row * columns + best]);
      keptBoxes.push(...boxes.subarray(4 * row, 4 * row + 4));
    }
  }
  return [classes, bestScores, keptBoxes];
}

/**
 * @param {Float32Array} x
 * @param {number} k
 */
export function topk(x, k) {
  const values = new Float32Array(k).fill(-Infinity);
  const indices = new Int32Array(k);
  for (let i = 0; i < x.length; i++) {
    if (x[i] <= values[k - 1]) continue;
    let place = k - 1;
    for (; place > 0 && values[place - 1] < x[i]; place--) {
      values[place] = values[place - 1];
      indices[place] = indices[place - 1];
    }
    values[place] = x[i];
    indices[place] = i;
  }
  return [values, indices];
}

/** @param {Float32Array} x */
export function argsort(x) {
  return new Int32Array(x.length).map((_, i) => i).sort((i, j) => x[i] - x[j] || i - j);
}

/**
 * @param {Float32Array} x
 * @param {Int32Array} rows
 * @param {number} columns
 */
export function takeRows(x, rows, columns) {
  const result = new Float32Array(rows.length * columns);
  for (let i = 0; i < rows.length; i++) result.set(x.subarray(rows[i] * columns, (rows[i] + 1) * columns), i * columns);
  return result;
}

/**
 * @param {Float32Array} a
 * @param {Float32Array} b
 */
export function add(a, b) {
  const result = new Float32Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] + b[i];
  return result;
}

/** @param {Float32Array} x */
export function sum(x) {
  let total = 0;
  for (let i = 0; i < x.length; i++) total += x[i];
  return total;
}

/** @param {Float32Array} x */
export function softmax(x) {
  const largest = x[argmax(x)];
  const result = new Float32Array(x.length);
  for (let i = 0; i < x.length; i++) result[i] = Math.exp(x[i] - largest);
  const scale = 1 / sum(result);
  for (let i = 0; i < x.length; i++) result[i] *= scale;
  return result;
}

/**
 * @param {Float32Array} matrix
 * @param {Float32Array} vector
 */
export function matvec(matrix, vector) {
  const result = new Float32Array(matrix.length / vector.length);
  for (let row = 0; row < result.length; row++) {
    let total = 0;
    for (let i = 0; i < vector.length; i++) total += matrix[row * vector.length + i] * vector[i];
    result[row] = total;
  }
  return result;
}

/**
 * @param {Float32Array} a
 * @param {Float32Array} b
 * @param {number} side
 */
export function matmul(a, b, side) {
  const result = new Float32Array(side * side);
  for (let row = 0; row < side; row++) {
    for (let inner = 0; inner < side; inner++) {
      const factor = a[row * side + inner];
      for (let column = 0; column < side; column++) result[row * side + column] += factor * b[inner * side + column];
    }
  }
  return result;
}
