import { once } from 'node:events';
import { connect } from 'node:net';
import { z } from 'zod';

const RAW_PORT = 9100;
const TIMEOUT_MS = 5000;
const SHAPE = 'must list location=host:port, with commas between';

const printerAt = z
  .string()
  .transform((given) => /^(.+?)\s*=\s*([\w.-]+|\[[\da-f:]+\])(?::(\d+))?$/i.exec(given.trim()) ?? [])
  .transform(([, location_id, host, port]) => ({ location_id, host, port: Number(port ?? RAW_PORT) }))
  .pipe(
    z.object({
      location_id: z.string(SHAPE),
      host: z.string(SHAPE).transform((host) => host.replaceAll(/[[\]]/g, '')),
      port: z.number(SHAPE).min(1, SHAPE).max(65_535, SHAPE),
    }),
  );

export const printerVariables = {
  LABEL_PRINTERS: z
    .string()
    .transform((list) => list.split(',').filter((given) => given.trim()))
    .pipe(z.array(printerAt))
    .default([])
    .describe('Network printers that take ZPL, as `blr-01=10.0.1.20,blr-02=10.0.2.20:9100`'),
};

export interface LabelPrinter {
  /** Rejects unless the printer took all of it. A raw port never says whether the labels came out. */
  print(zpl: string): Promise<void>;
  /** Prints nothing. */
  answers(): Promise<boolean>;
}

export function labelPrinter(
  { LABEL_PRINTERS }: z.output<z.ZodObject<typeof printerVariables>>,
  location_id: string | null,
): LabelPrinter | undefined {
  const found = LABEL_PRINTERS.find((printer) => printer.location_id === location_id);
  return (
    found && {
      print: (zpl) => send(found, zpl),
      answers: () =>
        send(found, '').then(
          () => true,
          () => false,
        ),
    }
  );
}

async function send({ host, port }: { host: string; port: number }, zpl: string): Promise<void> {
  const socket = connect({ host, port, timeout: TIMEOUT_MS }).resume();
  // A printer that has all of the job need not hang up, but one that hangs up with a reset has lost some.
  socket.on('timeout', () =>
    socket.destroy(socket.writableFinished ? undefined : new Error('The printer did not answer in time')),
  );
  await once(socket.end(zpl), 'close');
}
