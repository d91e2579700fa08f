/** The pause after so many failures in a row. It doubles from `first_ms`, which follows the first, up to `longest_ms`. */
export const backOffMs = (failures: number, first_ms: number, longest_ms = Infinity): number =>
  Math.min(first_ms * 2 ** (failures - 1), longest_ms);

/**
 * Gives the pause after each try that settles nothing. A try that was put off made no call, so it lengthens only the
 * pause before the next call, and not those after it.
 */
export function pausesBetweenCalls(first_ms: number, longest_ms: number) {
  let [calls, put_off] = [0, 0];
  return (put_off_for_ms: number): number => {
    put_off = put_off_for_ms > 0 ? put_off + 1 : 0;
    return Math.max(put_off_for_ms, backOffMs(put_off > 0 ? put_off : ++calls, first_ms, longest_ms));
  };
}
