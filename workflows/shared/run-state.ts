/** The worker loads the workflows' modules once for all runs, so what belongs to one run stands on its own global. */
export function runState() {
  const own = globalThis as { makegood?: ReturnType<typeof fresh> };
  return (own.makegood ??= fresh());
}

const fresh = () => ({ input: [] as unknown[], signals: 0, story: [] as string[], standing: '' });
