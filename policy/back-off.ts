/** The pause after so many failures in a row. It doubles from `first_ms`, which follows the first, up to `longest_ms`. */
export const backOffMs = (failures: number, first_ms: number, longest_ms = Infinity): number =>
  Math.min(first_ms * 2 ** (failures - 1), longest_ms);
