// Compressed sparse rows with no library.

/** @typedef {{ starts: Int32Array, rows: Int32Array, columns: Int32Array, values: Float32Array }} Csr */

/**
 * Where each key's run starts once the keys are sorted.
 * @param {Int32Array} keys
 * @param {number} bound
 */
function runStarts(keys, bound) {
  const starts = new Int32Array(bound + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 0; key < bound; key++) starts[key + 1] += starts[key];
  return starts;
}

/**
 * A stable counting sort of entry numbers.
 * @param {Int32Array} entries
 * @param {Int32Array} keys
 * @param {number} bound
 */
function sortedBy(entries, keys, bound) {
  const next = runStarts(keys, bound);
  const sorted = new Int32Array(entries.length);
  for (let i = 0; i < entries.length; i++) sorted[next[keys[entries[i]]]++] = entries[i];
  return sorted;
}

/**
 * A square matrix from unsorted triplets, with duplicates summed.
 * @param {Int32Array} rows
 * @param {Int32Array} columns
 * @param {Float32Array} values
 * @param {number} side
 * @returns {Csr}
 */
export function buildCsr(rows, columns, values, side) {
  const entries = new Int32Array(rows.length).map((_, i) => i);
  const order = sortedBy(sortedBy(entries, columns, side), rows, side);
  const [keptRows, keptColumns, sums] = [rows.slice(), columns.slice(), new Float32Array(values.length)];
  let last = -1;
  for (let i = 0; i < order.length; i++) {
    const entry = order[i];
    if (last < 0 || keptRows[last] !== rows[entry] || keptColumns[last] !== columns[entry]) last++;
    keptRows[last] = rows[entry];
    keptColumns[last] = columns[entry];
    sums[last] += values[entry];
  }
  const kept = { rows: keptRows.subarray(0, last + 1), columns: keptColumns.subarray(0, last + 1) };
  return { ...kept, starts: runStarts(kept.rows, side), values: sums.subarray(0, last + 1) };
}

/**
 * @param {Csr} matrix
 * @param {Float32Array} vector
 */
export function timesVector({ starts, columns, values }, vector) {
  const result = new Float32Array(starts.length - 1);
  for (let row = 0; row < result.length; row++) {
    let total = 0;
    for (let i = starts[row]; i < starts[row + 1]; i++) total += values[i] * vector[columns[i]];
    result[row] = total;
  }
  return result;
}

/**
 * @param {Csr} matrix
 * @param {Float32Array} dense
 * @param {number} width
 */
export function timesMatrix({ starts, rows, columns, values }, dense, width) {
  const result = new Float32Array((starts.length - 1) * width);
  for (let i = 0; i < values.length; i++) {
    const [to, from] = [rows[i] * width, columns[i] * width];
    for (let column = 0; column < width; column++) result[to + column] += values[i] * dense[from + column];
  }
  return result;
}
