import type { Logger } from 'pino';
import { collectDefaultMetrics } from 'prom-client';
import { keepHeapSmall } from '../../../workers/heap.ts';
import { createLog } from '../../../workers/log.ts';
import { readSettings, type Settings } from '../../../workers/settings.ts';
import { startTracing } from '../../../workers/tracing.ts';

type Stop = () => Promise<unknown>;

export interface Lifecycle {
  settings: Settings;
  log: Logger;
  /** What was started last is stopped first. */
  onStop: (stop: Stop) => void;
  /** Stops everything, and fails the command. */
  fail: (error: unknown) => void;
}

/** A worker that cannot reach Temporal never finishes its shutdown, and nothing is lost by leaving it. */
const LONGEST_STOP_MS = 15_000;

/** The life of `start`, `api` and `worker`: bring things up, wait for a signal or a failure, and take them down. */
export async function runUntilStopped(bringUp: (lifecycle: Lifecycle) => Promise<void>): Promise<void> {
  const settings = readSettings(process.env);
  const log = createLog(settings.LOG_LEVEL);
  let fail: Lifecycle['fail'] = () => {};
  const ended = new Promise<{ error: unknown } | undefined>((resolve) => {
    fail = (error) => resolve({ error });
    // The listeners stay, because npm passes on a Ctrl-C that the terminal has already sent here.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve(undefined));
  });

  const stops: Stop[] = [];
  try {
    keepHeapSmall();
    collectDefaultMetrics();
    if (settings.OTEL_EXPORTER_OTLP_ENDPOINT) stops.push(await startTracing());
    await bringUp({ settings, log, onStop: (stop) => stops.unshift(stop), fail });
    const failure = await ended;
    if (failure) throw failure.error;
    console.log('Stopping…');
  } finally {
    for (const stop of stops) {
      const too_long = new Promise((resolve) => setTimeout(resolve, LONGEST_STOP_MS).unref());
      await Promise.race([stop(), too_long]).catch((err: unknown) =>
        log.error({ err }, 'Something did not stop cleanly'),
      );
    }
  }
}
