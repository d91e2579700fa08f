import fc from 'fast-check';

export const holds = (arbitrary, check, numRuns = 150) =>
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    { seed: 11, numRuns },
  );

export const holdsAsync = (arbitrary, check, numRuns = 150) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => {
      await check(value);
    }),
    { seed: 11, numRuns },
  );

/** The texts in a value, however deep, that Postgres would refuse. */
export function unstorableIn(value) {
  if (typeof value === 'string') return /[\0\p{Surrogate}]/u.test(value) ? [value] : [];
  return typeof value === 'object' && value !== null && !Buffer.isBuffer(value)
    ? Object.entries(value).flat().flatMap(unstorableIn)
    : [];
}

/** Any text, and text made of a parser's own pieces, which gets further into it. */
export const noise = (pieces, maxLength = 12) =>
  fc.oneof(fc.string({ unit: 'binary', maxLength: 40 }), {
    weight: 4,
    arbitrary: fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join('')),
  });
